import type { RuleNotes } from "../manifest/acknowledge.js";
import type { Manifest } from "../manifest/cluster-manifest.js";
import type { Effects } from "../manifest/effects.js";
import type { AccessRule, Party, Role, Subnet, Traffic } from "../model/topology.js";
import type { ReviewedDocument } from "./edits/compare.js";
import type { Comparison } from "./findings/comparison.js";
import type { Finding } from "./types.js";

/** What a review needs of a kind of cluster, whose topologies are of type `T` and manifests of type `M`. */
export interface KindReview<T, M extends Manifest = Manifest> {
  /** What changing each field can do, by the kind of document. */
  effects(): Readonly<Record<string, Effects>>;
  /** `effective` is the cluster's own document with the Platform's settings. A side with errors has no topology. */
  documents(manifest: M, effective: unknown, topology: T | null): ReviewedDocument[];
  summarize(topology: T): ClusterSummary;
  /**
   * The findings that only this kind has. Every kind is asked about every change, since a cluster may change its kind,
   * and a base with only committed output has none.
   */
  judge(comparison: Comparison): Finding[];
  /** Whether the cluster gets another network or other ranges, though no network resource is destroyed. */
  changesNetwork(comparison: Comparison): boolean;
  readonly ruleNotes?: RuleNotes;
}

/** The facts by which clusters of any two kinds are compared. */
export interface ClusterSummary {
  /** Null if Keelson does not manage the cluster. */
  readonly deletionProtection: boolean | null;
  /** The manifest's names that resources are named after. */
  readonly names: readonly string[];
  readonly groups: readonly GroupSummary[];
  /** Whether a service runs pods on nodes that are in no group. */
  readonly hasManagedNodes: boolean;
  /** Null if the manifest does not say what is in each subnet. */
  readonly subnets: readonly SubnetSummary[] | null;
  readonly openings: readonly Opening[];
  /** The firewall rules among the cluster's own machines and pods. Null if a service manages them. */
  readonly innerRules: readonly AccessRule[] | null;
}

export interface Size {
  readonly min: number;
  readonly max: number;
}

/** An instance group or a node pool. */
export interface GroupSummary {
  readonly name: string;
  readonly role: Role;
  /** Over all its zones. */
  readonly size: Size;
  readonly zones: readonly string[];
  /** Their names, if it has standalone machines. A group that shrinks loses the last ones. */
  readonly machines?: readonly string[];
  readonly hasPublicAddresses: boolean;
  readonly isDrainedOnDeletion: boolean;
  /** Whether something adds machines when pods are pending. */
  readonly isAutoscaled: boolean;
  /** The keys of the taints that keep ordinary pods off its nodes. */
  readonly repellingTaints: readonly string[];
  /** On each machine. */
  readonly disks: readonly DiskSummary[];
}

export interface DiskSummary {
  /** As a message names it. */
  readonly name: string;
  readonly sizeGiB: number;
  readonly isEncrypted: boolean;
  readonly outlivesMachine: boolean;
}

export interface SubnetSummary extends Pick<Subnet, "name" | "id" | "cidr" | "zone"> {
  /** The groups, load balancers and gateways in it, as a message names them. */
  readonly contents: readonly string[];
}

/** A way in from outside the cluster. */
export interface Opening extends Traffic {
  readonly service: "api" | "ssh" | "node-ports";
  /** A range or a prefix list. */
  readonly source: string;
  readonly to: Party | "control-plane";
  /** Whether what it leads to has an address on the internet. */
  readonly isPublic: boolean;
  readonly purpose: string;
  /** A sentence for the finding, if the opening is new. */
  readonly caveat?: string;
}
