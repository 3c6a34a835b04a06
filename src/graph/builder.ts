import { shortHash } from "../base/hash.js";
import { memoised } from "../base/memo.js";
import { sortedSet } from "../base/order.js";
import type { Component, GraphNode } from "./graph.js";
import type { Described } from "./provider.js";
import { type Address, type Block, Ref } from "./value.js";

/** A node that has been added. Nothing else can be referred to, so the graph is in order and has no cycle. */
export interface Handle<Attribute extends string = never> {
  readonly address: Address;
  ref(attribute: Attribute): Ref;
}

export interface Options<Argument extends string = never> {
  readonly dependsOn?: readonly Handle[];
  readonly protect?: boolean;
  readonly deleteBeforeReplace?: boolean;
  readonly createBeforeDestroy?: boolean;
  readonly ignoreChanges?: readonly Argument[];
  /** More of those, which may be within a block or newer than the schema. */
  readonly ignorePaths?: readonly string[];
  readonly ignoreKeys?: { readonly [Name in Argument]?: readonly string[] };
  readonly replaceWith?: readonly Handle[];
  readonly importId?: string | undefined;
}

export type Catalogue<Self> = { readonly [Type in keyof Self]: Described };

/** Adds typed nodes to one component of a cluster's graph. */
export class Scope<Resources extends Catalogue<Resources>, Lookups extends Catalogue<Lookups>> {
  constructor(
    private readonly cluster: string,
    private readonly nodes: Map<Address, GraphNode>,
    private readonly component: Component,
  ) {}

  /** `name` is made of the names that identify it in the manifest, never of positions. */
  resource<Type extends keyof Resources & string>(
    type: Type,
    name: readonly string[],
    args: Resources[Type]["args"],
    options: Options<keyof Resources[Type]["args"] & string> = {},
  ): Handle<Resources[Type]["attribute"]> {
    const node = this.#node("resource", type, name, args, options);
    if (this.nodes.has(node.address)) throw new Error(`two resources have the address ${node.address}`);
    return this.#add(node);
  }

  /** Asking again under the same name gives the same look-up. */
  lookup<Type extends keyof Lookups & string>(
    type: Type,
    name: readonly string[],
    args: Lookups[Type]["args"],
  ): Handle<Lookups[Type]["attribute"]> {
    const node = this.#node("lookup", type, name, args, {});
    return this.#add(this.nodes.get(node.address) ?? node);
  }

  #node(
    mode: GraphNode["mode"],
    type: string,
    parts: readonly string[],
    args: unknown,
    options: Options<string>,
  ): GraphNode {
    const name = identifier(this.cluster, parts);
    const { ignoreChanges, ignorePaths, ignoreKeys } = options;
    return {
      address: `${mode === "lookup" ? "data." : ""}${type}.${name}`,
      mode,
      type,
      name,
      component: this.component,
      // Each type's arguments are a Block, but the compiler cannot show that for an unknown type.
      args: args as Block,
      dependsOn: addressesOf(options.dependsOn),
      protect: options.protect ?? false,
      deleteBeforeReplace: options.deleteBeforeReplace ?? false,
      createBeforeDestroy: options.createBeforeDestroy ?? false,
      ignoreChanges: ignoreChanges || ignorePaths ? sortedSet([...(ignoreChanges ?? []), ...(ignorePaths ?? [])]) : [],
      ignoreKeys: ignoreKeys
        ? Object.fromEntries(Object.entries(ignoreKeys).map(([argument, keys = []]) => [argument, sortedSet(keys)]))
        : {},
      replaceWith: addressesOf(options.replaceWith),
      ...(options.importId !== undefined && { importId: options.importId }),
    };
  }

  #add(node: GraphNode): Handle<string> {
    this.nodes.set(node.address, node);
    return { address: node.address, ref: (attribute) => new Ref(node.address, attribute) };
  }
}

function addressesOf(handles: readonly Handle[] | undefined): Address[] {
  return handles ? sortedSet(handles.map(({ address }) => address)) : [];
}

/** Such as `utility-zone-a_prod-example-com`. Underscores only ever separate parts, so no two names collide. */
function identifier(cluster: string, parts: readonly string[]): string {
  const joined = [...parts.map(identifierPart), dashed(cluster)].join("_");
  return /^[A-Za-z]/.test(joined) ? joined : `_${joined}`;
}

const dashed = memoised((cluster: string) => cluster.replaceAll(".", "-"), 1);

/** Text that an identifier cannot hold becomes dashes, and a hash keeps the result distinct. */
export function identifierPart(text: string): string {
  return /^[A-Za-z0-9-]*$/.test(text) ? text : `${text.replace(/[^A-Za-z0-9-]/g, "-")}-${shortHash(text)}`;
}
