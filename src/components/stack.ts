import { type Catalogue, Scope } from "../graph/builder.js";
import type { ComponentKind, Graph, GraphNode, Output } from "../graph/graph.js";
import type { Provider } from "../graph/provider.js";
import type { Address, Text } from "../graph/value.js";
import type { StateBackend } from "../model/topology.js";
import { backendOf } from "./backend.js";

/** One cluster's graph while its components are being added. */
export class GraphStack<Resources extends Catalogue<Resources>, Lookups extends Catalogue<Lookups>> {
  readonly nodes = new Map<Address, GraphNode>();
  readonly outputs = new Map<string, Output>();
  /** What add-ons may name, by the names in `model/addons/deploy-values.ts`. */
  readonly deployValues = new Map<string, Text>();
  readonly #otherProviders = new Map<string, Provider>();

  constructor(private readonly cluster: string) {}

  component(kind: ComponentKind, name?: string): Scope<Resources, Lookups> {
    return new Scope(this.cluster, this.nodes, name === undefined ? { kind } : { kind, name });
  }

  output(name: string, description: string, value: Output["value"]): void {
    this.outputs.set(name, { description, value });
  }

  /** For a component that needs a provider beside the cloud's own. Adding one again changes nothing. */
  addProvider(provider: Provider): void {
    if (!this.#otherProviders.has(provider.name)) this.#otherProviders.set(provider.name, provider);
  }

  graph(provider: Provider, state: StateBackend | null): Graph {
    return {
      cluster: this.cluster,
      providers: [provider, ...this.#otherProviders.values()],
      backend: state ? backendOf(state) : undefined,
      nodes: [...this.nodes.values()],
      outputs: Object.fromEntries(this.outputs),
    };
  }
}

/** What the model has promised to be there. */
export function found<Key, Value>(map: ReadonlyMap<Key, Value>, key: Key): Value {
  const value = map.get(key);
  if (value === undefined) throw new Error(`the topology refers to ${key}, which was not built`);
  return value;
}
