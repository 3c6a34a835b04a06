import { shortHash } from "../base/hash.js";
import { InputError, type Place } from "../base/problems.js";
import type { IdField } from "../components/library-support.js";
import type { Graph } from "../graph/graph.js";
import { literalsIn, mapLiterals } from "../graph/inputs.js";
import { concat, Input, type Text } from "../graph/value.js";
import type { Diagnostic } from "../manifest/issues.js";

/** How an engine represents what is known only at deploy time. */
export interface Engine {
  /** Undefined for a value that is known now. */
  deferred(value: unknown): Deferred | undefined;
  /** Exchanges each deploy-time value that is embedded in the text. */
  replaceIn(text: string, exchange: (value: string) => string): string;
  /** The value as deploy-time text, or its first match of `pattern`. A deployment fails if there is none. */
  text(value: unknown, pattern: string | undefined, place: Place): unknown;
}

export interface Deferred {
  /** The same for two mentions of one value. */
  readonly identity: unknown;
  /** The resource that gives it, where the engine can tell. */
  readonly origin?: { readonly type: string; readonly name: string } | undefined;
  /** Why it can never stand for an ID. */
  readonly refusal?: Diagnostic | undefined;
}

interface StandIn {
  readonly text: string;
  /** The part of it that no other text has. */
  readonly mark: string;
  readonly place: Place;
}

const LONGEST_LABEL = 32;

const lastWord = (text: string): string => text.slice(text.lastIndexOf("-") + 1);

/**
 * The model decides everything before deployment, so it is given a stand-in for each ID that is not yet known. The
 * program's values then take the stand-ins' place in the graph.
 */
export class StandIns {
  readonly #byKind = new Map<string, Map<unknown, StandIn>>();
  readonly #words = new Set<string>();
  readonly #meanings = new Map<string, Text>();

  constructor(private readonly engine: Engine) {}

  get texts(): string[] {
    return this.#all().map(({ text }) => text);
  }

  /**
   * Addresses are made from some stand-ins, so each is named after the resource that gives its value, and keeps its
   * name when a list is reordered. `label` names one that no resource gives. Undefined if the field cannot take it.
   */
  add(value: unknown, { identity, origin }: Deferred, field: IdField, label: string, place: Place): string | undefined {
    const known = this.#byKind.get(field.kind) ?? new Map<unknown, StandIn>();
    this.#byKind.set(field.kind, known);
    if (known.has(identity)) return known.get(identity)?.text;

    const word = this.#newWord(origin?.name ?? label, `${field.kind} ${origin?.type ?? ""}`);
    const text = field.standIn(word, origin?.type ?? "");
    if (text === undefined) return undefined;
    const mark = lastWord(text.toLowerCase().includes(lastWord(word)) ? word : text);
    known.set(identity, { text, mark, place });
    const input = (pattern?: string): Input => new Input(this.engine.text(value, pattern, place));
    const parts = field.parts?.(text) ?? {};
    if (!(text in parts)) this.#meanings.set(text, input());
    for (const [part, patterns] of Object.entries(parts)) this.#meanings.set(part, concat(...patterns.map(input)));
    return text;
  }

  /** The text with the program's values for its stand-ins. */
  bindText(text: string): Text {
    // The longest comes first, since a stand-in holds its own parts.
    const piece = [...this.#meanings.keys()]
      .filter((each) => text.includes(each))
      .sort((a, b) => b.length - a.length)[0];
    const meaning = piece === undefined ? undefined : this.#meanings.get(piece);
    if (piece === undefined || meaning === undefined) return text;
    const parts = text.split(piece).flatMap((part) => [meaning, this.bindText(part)]);
    const joined = concat(...parts.slice(1));
    return typeof joined !== "string" && joined.kind === "concat" && joined.parts.length === 1
      ? (joined.parts[0] ?? joined)
      : joined;
  }

  bind(graph: Graph): Graph {
    if (this.#meanings.size === 0) return graph;
    const bound = mapLiterals(graph, (text) => this.bindText(text));
    for (const { address, args } of bound.nodes) {
      const texts = literalsIn(args).join("\n").toLowerCase();
      const left = this.#all().find(({ mark }) => texts.includes(mark));
      if (!left) continue;
      const message = `${address} is made from this value, so it must be known before deployment`;
      throw InputError.at(left.place, message, "Give a plain string.");
    }
    return bound;
  }

  #all(): StandIn[] {
    return [...this.#byKind.values()].flatMap((known) => [...known.values()]);
  }

  /** Such as `main-5c1g0e9a7k2p`: a name that every cloud accepts, and a hash that no other text will hold. */
  #newWord(name: string, scope: string): string {
    const label = name
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, "-")
      .replace(/^[^a-z]+/, "")
      .slice(0, LONGEST_LABEL)
      .replace(/-$/, "");
    for (let repeat = 0; ; repeat += 1) {
      const identity = `${scope} ${name} ${repeat}`;
      const word = `${label || "id"}-${shortHash(identity)}${shortHash(`${identity} again`)}`;
      if (this.#words.has(word)) continue;
      this.#words.add(word);
      return word;
    }
  }
}
