// Text of several lines, such as a script, gets a file of its own. In the JSON it is a local with a list of lines.
import { shortened, shortHash } from "../../base/hash.js";
import { groupBy } from "../../base/order.js";
import { isRecord } from "../../base/record.js";
import { TEXT_FOLDER } from "./layout.js";
import { parseTemplate } from "./scanner.js";
import { sharedTemplate, sortIntoAlike } from "./shared-text.js";
import { templateFile } from "./strings.js";
import { call, type Entry, type Expression, literalOf, type Part, raw } from "./syntax.js";

const JOINED_LINES = /^\$\{(base64encode\()?join\("\\n", local\.([\w-]+)\)\)?\}$/;

/** An argument that has such text. */
export interface Use {
  /** The argument's value in the JSON. */
  readonly template: string;
  readonly local: string;
  readonly isBase64: boolean;
  /** The resource's name without the cluster's. */
  readonly owner: string;
  readonly argument: string;
  /** Templates. */
  readonly lines: readonly string[];
}

export interface TextFiles {
  /** By path in the cluster's folder. */
  readonly files: ReadonlyMap<string, string>;
  /** By template of the JSON, the expression that reads its file. */
  readonly replacements: ReadonlyMap<string, Expression>;
  /** The locals that are not such text. */
  readonly otherLocals: Readonly<Record<string, unknown>>;
}

export function textFiles(sections: readonly unknown[], locals: Readonly<Record<string, unknown>>): TextFiles {
  const uses = sections
    .flatMap(entriesOf)
    .flatMap(([, byName]) => entriesOf(byName))
    .flatMap(([name, body]) => usesIn(body, withoutCluster(name), "", locals));
  const files = new Map<string, string>();
  const replacements = new Map<string, Expression>();
  const groups = [...groupBy(uses, ({ argument, lines }) => `${argument} ${lines.length}`).values()];
  const alike = groups.flatMap(sortIntoAlike);
  const rivals = groupBy(alike, stemOf);
  for (const group of alike) {
    const [first] = group;
    const { parts, values } = withVariables(group);
    const literal = literalOf(parts);
    const stem =
      rivals.get(stemOf(group))?.length === 1 ? stemOf(group) : `${stemOf([first])}-${shortHash(first.local)}`;
    const name = `${TEXT_FOLDER}/${stem}.${extensionOf(first.lines[0] ?? "")}${literal === undefined ? ".tftpl" : ""}`;
    files.set(name, literal ?? templateFile(parts));
    const path = raw(`"\${path.module}/${name}"`);
    group.forEach(({ template, isBase64 }, index) => {
      const entries = [...values].map(([variable, all]): Entry => [[variable], all[index] ?? raw("null")]);
      const content =
        literal === undefined ? call("templatefile", path, { kind: "object", entries }) : call("file", path);
      replacements.set(template, isBase64 ? call("base64encode", content) : content);
    });
  }
  const used = new Set(uses.map(({ local }) => local));
  return {
    files,
    replacements,
    otherLocals: Object.fromEntries(entriesOf(locals).filter(([name]) => !used.has(name))),
  };
}

function entriesOf(value: unknown): [string, unknown][] {
  return isRecord(value) ? Object.entries(value) : [];
}

function usesIn(value: unknown, owner: string, argument: string, locals: Readonly<Record<string, unknown>>): Use[] {
  if (Array.isArray(value)) return value.flatMap((item) => usesIn(item, owner, argument, locals));
  if (typeof value !== "string") return entriesOf(value).flatMap(([key, inner]) => usesIn(inner, owner, key, locals));
  const [, base64, local = ""] = JOINED_LINES.exec(value) ?? [];
  const lines = locals[local];
  return Array.isArray(lines)
    ? [{ template: value, local, isBase64: base64 !== undefined, owner, argument, lines }]
    : [];
}

/** The last part of a resource's name is the cluster's. */
function withoutCluster(name: string): string {
  return name.split("_").slice(0, -1).join("_");
}

/** A template sees only its own variables. So each interpolation becomes one, with a value for each use. */
function withVariables(group: readonly [Use, ...Use[]]): { parts: Part[]; values: Map<string, readonly Expression[]> } {
  const values = new Map<string, readonly Expression[]>();
  const declared = new Map<string, Part>();
  const counts = new Map<string, number>();
  const declare = (hint: string, each: readonly Expression[]): Part => {
    const known = declared.get(JSON.stringify(each));
    if (known) return known;
    const word = shortened(wordOf(hint), 60).replaceAll("-", "_");
    const base = /^[a-z]/.test(word) && !/^(for|null|true|false)$/.test(word) ? word : `value_${word}`;
    const count = (counts.get(base) ?? 0) + 1;
    // No word has two underscores in a row, so a numbered name is never taken.
    const source = count === 1 ? base : `${base}__${count}`;
    counts.set(base, count);
    values.set(source, each);
    declared.set(JSON.stringify(each), { source });
    return { source };
  };
  const parts = sharedTemplate(group).flatMap((piece): Part[] => {
    if (typeof piece !== "string") return [declare(piece.hint, piece.values)];
    return parseTemplate(piece).map((part) =>
      typeof part === "string"
        ? part
        : declare(
            hintOf(part.source),
            group.map(() => raw(part.source)),
          ),
    );
  });
  return { parts, values };
}

/** Such as `bucket_backups_id`: a reference without its provider's and its cluster's name. */
function hintOf(source: string): string {
  if (/^var\.\w+$/.test(source)) return source.slice("var.".length);
  const [, list, member] = /^\[for .*?\.(\w+) : .*\.(\w+)$/.exec(source) ?? [];
  if (list) return `${list}_${member}`;
  const [, type, name = "", attribute] = /^(?:data\.)?[a-z\d]+_(\w+)\.([\w-]+)\.(\w+)(?:\[0\])?$/.exec(source) ?? [];
  // Of a type such as `networking_port_v2`, the service and its version say nothing.
  return type ? `${type.replace(/^\w+_([a-z]+)_v\d$/, "$1")}_${withoutCluster(name)}_${attribute}` : "value";
}

/** What the owners' names begin with, and the argument, unless the text is all that its owner holds. */
function stemOf([first, ...others]: readonly [Use, ...Use[]]): string {
  const words = first.owner.split(/(?=[_-])/);
  const otherWords = others.map(({ owner }) => owner.split(/(?=[_-])/));
  const end = words.findIndex((word, index) => otherWords.some((other) => other[index] !== word));
  const owners = words.slice(0, end < 0 ? undefined : end).join("");
  const argument = first.argument === "content" ? "" : first.argument;
  return shortened(wordOf(`${owners} ${argument}`).replaceAll("_", "-") || "text", 100);
}

function wordOf(text: string): string {
  return (text.toLowerCase().match(/[a-z\d]+/g) ?? []).join("_");
}

function extensionOf(firstLine: string): string {
  if (firstLine.startsWith("#cloud-config")) return "yaml";
  if (/^#!.*sh\b/.test(firstLine)) return "sh";
  return firstLine === "{" ? "json" : "txt";
}
