import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { isRecord } from "../../../../src/base/record.js";
import { evaluateTemplate } from "../../../targets/support/evaluate.js";

export type Values = Readonly<Record<string, unknown>>;

/** A provider's part, for one type of resource. Without a function, the resource exists only in the state. */
export interface ResourceType<Resource = Values> {
  /** Gives the attributes that the cloud chooses. */
  create(args: Resource): Values;
  exists?(resource: Resource): boolean;
  /** The arguments that cannot change in place. */
  readonly replacedBy: readonly string[];
  update?(resource: Resource, changed: readonly string[]): void;
  remove?(resource: Resource): void;
}

interface Body extends Values {
  readonly depends_on?: readonly string[];
  readonly lifecycle?: { readonly prevent_destroy?: boolean; readonly ignore_changes?: readonly string[] };
}

interface Document {
  readonly variable?: Readonly<Record<string, unknown>>;
  readonly locals?: Record<string, string[]>;
  readonly resource: Readonly<Record<string, Readonly<Record<string, Body>>>>;
}

interface Entry {
  readonly args: Values;
  readonly computed: Values;
}

/** `moved` serves only to refuse a state that kOps made, and this one starts empty. */
const KNOWN_SECTIONS = ["//", "moved", "terraform", "provider", "variable", "locals", "resource", "output"];

/** In Terraform's place, for a provider that cannot be had. It throws on whatever it does not understand. */
export class Engine {
  /** By address, in the order of creation. */
  private readonly state = new Map<string, Entry>();

  constructor(
    private readonly types: Readonly<Record<string, ResourceType<never>>>,
    private readonly variables: Readonly<Record<string, string>>,
  ) {}

  /** Each resource of that type in the state. */
  all<Resource = Values>(type: string): Resource[] {
    return [...this.state].flatMap(([address, entry]) =>
      typeOf(address) === type ? [valuesOf(entry) as Resource] : [],
    );
  }

  /** Applies a main.tf.json, or only the resources of one type and what they depend on. It gives what it did. */
  apply(file: string, onlyType?: string): string[] {
    const bodies = new Map<string, Body>();
    const document = readDocument(file, bodies);
    const actions: string[] = [];
    const [begun, done] = [new Set<string>(), new Set<string>()];

    const reference = (expression: string): string => {
      const [type = "", name = "", attribute = ""] = expression.split(".");
      const declared = type === "var" && document.variable?.[name] !== undefined;
      const value = declared ? this.variables[name] : realise(`${type}.${name}`)[attribute];
      if (typeof value !== "string" && typeof value !== "number") throw new Error(`${expression} has no value`);
      return String(value);
    };
    const evaluate = (value: unknown): unknown => {
      if (typeof value === "string") return evaluateTemplate(value, reference, document.locals);
      if (Array.isArray(value)) return value.map(evaluate);
      return isRecord(value)
        ? Object.fromEntries(Object.entries(value).map(([key, each]) => [key, evaluate(each)]))
        : value;
    };
    const realise = (address: string): Values => {
      const body = bodies.get(address);
      if (!body) throw new Error(`${address} is not declared`);
      if (!done.has(address)) {
        if (begun.has(address)) throw new Error(`${address} depends on itself`);
        begun.add(address);
        const { depends_on: earlier = [], lifecycle = {}, ...args } = body;
        for (const each of earlier) realise(each);
        const action = this.converge(address, evaluate(args) as Values, lifecycle);
        if (action) actions.push(`${action} ${address}`);
        done.add(address);
      }
      return valuesOf(this.state.get(address));
    };

    this.refresh();
    for (const address of bodies.keys()) if ((onlyType ?? typeOf(address)) === typeOf(address)) realise(address);
    const surplus = onlyType ? [] : [...this.state.keys()].filter((address) => !bodies.has(address)).reverse();
    for (const address of surplus) this.remove(address);
    return [...actions, ...surplus.map((address) => `delete ${address}`)];
  }

  destroy(file: string): void {
    const bodies = new Map<string, Body>();
    readDocument(file, bodies);
    this.refresh();
    for (const address of this.state.keys()) requireUnprotected(address, bodies.get(address)?.lifecycle);
    for (const address of [...this.state.keys()].reverse()) this.remove(address);
  }

  private refresh(): void {
    for (const [address, entry] of this.state) {
      if (this.typeAt(address).exists?.(valuesOf(entry)) === false) this.state.delete(address);
    }
  }

  private converge(address: string, written: Values, lifecycle: NonNullable<Body["lifecycle"]>): string | undefined {
    const type = this.typeAt(address);
    const before = this.state.get(address);
    if (before) {
      const kept = (lifecycle.ignore_changes ?? []).map((name) => [name, before.args[name]]);
      const args = { ...written, ...Object.fromEntries(kept) };
      const changed = Object.keys({ ...before.args, ...args }).filter(
        (name) => !isDeepStrictEqual(before.args[name], args[name]),
      );
      if (changed.length === 0) return undefined;
      type.update?.({ ...args, ...before.computed }, changed);
      if (!changed.some((name) => type.replacedBy.includes(name))) {
        this.state.set(address, { ...before, args });
        return "update";
      }
      requireUnprotected(address, lifecycle);
      this.remove(address);
    }
    this.state.set(address, { args: written, computed: type.create(written) });
    return before ? "replace" : "create";
  }

  private remove(address: string): void {
    this.typeAt(address).remove?.(valuesOf(this.state.get(address)));
    this.state.delete(address);
  }

  private typeAt(address: string): ResourceType {
    const type = this.types[typeOf(address)];
    if (!type) throw new Error(`The lab cannot apply ${address}`);
    return type as ResourceType;
  }
}

function readDocument(file: string, bodies: Map<string, Body>): Document {
  const document: Document = JSON.parse(readFileSync(file, "utf8"));
  const unknown = Object.keys(document).filter((section) => !KNOWN_SECTIONS.includes(section));
  for (const [type, byName] of Object.entries(document.resource)) {
    for (const [name, body] of Object.entries(byName)) {
      if (body.count !== 0) bodies.set(`${type}.${name}`, body);
      unknown.push(
        ...Object.keys(body.lifecycle ?? {}).filter((key) => !/^(prevent_destroy|ignore_changes)$/.test(key)),
      );
    }
  }
  if (unknown.length > 0) throw new Error(`The lab cannot apply ${unknown.join(", ")}`);
  return document;
}

function requireUnprotected(address: string, lifecycle: Body["lifecycle"]): void {
  if (lifecycle?.prevent_destroy) throw new Error(`${address} has lifecycle.prevent_destroy set`);
}

const typeOf = (address: string): string => address.slice(0, address.indexOf("."));
const valuesOf = (entry: Entry | undefined): Values => ({ ...entry?.args, ...entry?.computed });
