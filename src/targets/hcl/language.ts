// Terraform's JSON syntax does not show what is a block and what is a template. The language and the providers' schemas do.
import type { ProviderDefinition, TypeSchema } from "../../graph/provider.js";

export interface BlockType {
  readonly labels: number;
  /** In JSON, the blocks of this type are a list. */
  readonly repeats: boolean;
}

/** How Terraform reads the strings of an argument in JSON. `json` is a template that gives a JSON document. */
export type Reading = "template" | "json" | "literal" | "source";

const ONE = { labels: 0, repeats: false };
const MANY = { labels: 0, repeats: true };

const BLOCKS: Readonly<Record<string, BlockType>> = {
  terraform: ONE,
  "terraform.required_providers": ONE,
  "terraform.backend": { labels: 1, repeats: false },
  provider: { labels: 1, repeats: true },
  variable: { labels: 1, repeats: false },
  "variable.validation": MANY,
  locals: ONE,
  resource: { labels: 2, repeats: false },
  "resource.lifecycle": ONE,
  "resource.lifecycle.precondition": MANY,
  "resource.lifecycle.postcondition": MANY,
  data: { labels: 2, repeats: false },
  "data.lifecycle": ONE,
  "data.lifecycle.precondition": MANY,
  "data.lifecycle.postcondition": MANY,
  output: { labels: 1, repeats: false },
  "output.precondition": MANY,
  check: { labels: 1, repeats: false },
  "check.data": { labels: 2, repeats: false },
  "check.assert": MANY,
  import: MANY,
  moved: MANY,
  removed: MANY,
  "removed.lifecycle": ONE,
};

const LITERAL = /^(terraform\.|(output|variable)\.description$|provider\.alias$)/;
const SOURCE =
  /^(\w+\.(depends_on|provider|lifecycle\.(ignore_changes|replace_triggered_by))|(import|moved|removed)\.(from|to)|variable\.type)$/;

/** A body in a configuration, as far as it decides what its members are. */
export class Position {
  private constructor(
    private readonly providers: readonly ProviderDefinition[],
    /** The types of the blocks around it, each followed by a dot. */
    private readonly path: string,
    private readonly owner?: { readonly type: string; readonly schema: TypeSchema; readonly json: readonly string[] },
  ) {}

  static top(providers: readonly ProviderDefinition[]): Position {
    return new Position(providers, "");
  }

  /** Undefined for an attribute, and for anything in a type that has no schema here. */
  blockType(name: string): BlockType | undefined {
    if (Object.hasOwn(BLOCKS, this.path + name)) return BLOCKS[this.path + name];
    const path = this.#inSchema(name);
    if (!this.owner?.schema.blocks?.includes(path)) return undefined;
    return this.owner.schema.repeated?.includes(path) ? MANY : ONE;
  }

  reading(name: string): Reading {
    if (LITERAL.test(this.path + name)) return "literal";
    if (SOURCE.test(this.path + name)) return "source";
    return this.owner?.json.includes(`${this.owner.type}.${this.#inSchema(name)}`) ? "json" : "template";
  }

  enter(name: string, [label]: readonly string[]): Position {
    if (label === undefined || !["provider", "resource", "data"].includes(name)) {
      return new Position(this.providers, `${this.path}${name}.`, this.owner);
    }
    const provider = this.providers.find((candidate) => `${label}_`.startsWith(`${candidate.name}_`));
    const type = name === "resource" ? label : name === "data" ? `data.${label}` : name;
    const schema = provider?.schema[type];
    return new Position(this.providers, `${name}.`, schema && { type, schema, json: provider.jsonArguments });
  }

  #inSchema(name: string): string {
    return this.path.slice(this.path.indexOf(".") + 1) + name;
  }
}
