import type { Graph, GraphNode } from "../graph/graph.js";
import { isList, type Ref, type Text } from "../graph/value.js";
import type { Members } from "../library/members.js";
import type { Topology } from "../model/topology.js";
import type { Plugin } from "../operate/access.js";
import type { Store } from "../operate/store.js";

/** A cloud's or managed service's part in the Pulumi component and the CDKTF construct. */
export interface LibrarySupport<T> {
  /** A managed service's spec is an argument under the service's name, and this makes a document of it. */
  readonly envelope: { readonly apiVersion: string; readonly kind: string } | null;
  /** `spec` is as the program gave it, and not yet checked. */
  idFields(spec: Readonly<Record<string, unknown>>): readonly IdField[];
  members(topology: T, graph: Graph): Members<Text>;
  access(topology: T, graph: Graph): StoredKeys | ServiceLogin;
  /** Opens the store of a `StoredKeys`. Null for a service. */
  readonly openStore: ((address: StoreAddress<never>) => Promise<Store>) | null;
}

/** Fields that take one kind of ID, which a program may know only at deploy time. The model is given a stand-in. */
export interface IdField {
  /** Stand-ins, and so addresses, are made from it. It must never change. */
  readonly kind: string;
  /** Such as `spec.subnets[].id` or `groups.*.image`. */
  readonly paths: readonly string[];
  /**
   * Text that passes the model's checks, and holds `word` or ends in a hash of it after a dash. `origin` is the
   * type of the resource that gives the value, or empty. Undefined if the model would have to know more.
   */
  standIn(word: string, origin: string): string | undefined;
  /**
   * By a piece of the stand-in that reaches the resources, the patterns whose matches in the value are joined to take
   * its place. They have no groups and no backslashes. The whole stand-in otherwise stands for the whole value.
   */
  parts?(standIn: string): Readonly<Record<string, readonly string[]>>;
  /** The fields hold a JSON list of statements, any text of which may be such an ID. */
  readonly isPolicy?: true;
}

/** The pattern of a name at the end of a path or an ARN. */
export const LAST_STEP = "[^/]+$";

/** The masters make the CA, and keep it in the store. */
export interface StoredKeys {
  /** Unknown until the cluster has been created, and known from then on. */
  readonly deploymentId: Text;
  readonly address: StoreAddress;
  /** Whether the store's policy keeps everyone from the CA's key. */
  readonly admitsNobody: boolean;
}

/** All that opening a store takes. Pulumi's state keeps it in a kubeconfig, so later releases must read it too. */
export interface StoreAddress<Facts = object> extends Pick<Topology, "name" | "cloud" | "region" | "store"> {
  readonly cloudFacts: Facts;
}

/** A service reports its CA, and has a plug-in for signing in. */
export interface ServiceLogin {
  readonly authority: Ref;
  /** The PEM in that attribute's value. */
  certificateIn(authority: unknown): string | undefined;
  readonly plugin: Plugin;
}

/** Turns a list of paths with white space between them into the paths. */
export function paths(list: string): string[] {
  return list.trim().split(/\s+/);
}

export function addressOf<Facts>({ name, cloud, region, store }: Topology, cloudFacts: Facts): StoreAddress<Facts> {
  // The administrators serve only a message, and a change to them should not change the kubeconfig.
  const located = { bucket: store.bucket, prefix: store.prefix, region: store.region, administrators: [] };
  return { name, cloud, region, store: located, cloudFacts };
}

/** The ID of each subnet, as the members list them. */
export function subnetMembers(
  { network, groups }: Topology,
  idOf: (subnet: Topology["network"]["subnets"][number]) => Text,
): Pick<Members<Text>, "subnetIds" | "privateSubnetIds" | "publicSubnetIds" | "nodeSubnetIds"> {
  const ofNodes = groups.flatMap(({ role, subnets }) => (role === "node" ? subnets : []));
  return {
    subnetIds: network.subnets.map(idOf),
    privateSubnetIds: network.subnets.filter(({ type }) => type === "Private").map(idOf),
    publicSubnetIds: network.subnets.filter(({ type }) => type !== "Private").map(idOf),
    nodeSubnetIds: network.subnets.filter(({ name }) => ofNodes.includes(name)).map(idOf),
  };
}

/** An output's values. None if the cluster has no such output. */
export function outputOf({ outputs }: Graph, name: string): Text[] {
  const value = outputs[name]?.value ?? [];
  return isList(value) ? [...value] : [value];
}

/** An output that every such cluster has. */
export function requiredOutput(graph: Graph, name: string): Text {
  const [value] = outputOf(graph, name);
  if (value === undefined) throw new Error(`The graph has no output ${name}.`);
  return value;
}

/** The node of a type that every such cluster has. `label` is the first part of its name. */
export function nodeOf({ nodes }: Graph, type: string, label?: string): GraphNode {
  const node = nodes.find((each) => each.type === type && (label === undefined || each.name.startsWith(`${label}_`)));
  if (!node) throw new Error(`The graph has no ${type} ${label ?? ""}.`);
  return node;
}
