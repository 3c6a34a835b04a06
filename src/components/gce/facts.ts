import type { Group, ServiceAccount, Topology } from "../../model/topology.js";
import type { GoogleStack } from "../google/stack.js";

export interface GceFacts {
  readonly project: string;
  readonly impersonateServiceAccount: string | null;
  /** The name of the Cloud DNS managed zone, which differs from the domain that it serves. */
  readonly managedZone: string | null;
  /** Machines may read the project's Artifact Registry. */
  readonly containerRegistry: boolean;
  /** An existing account's address, or `default`. */
  readonly nodeServiceAccount?: string;
  /** Left out where etcd's disks do not get their members' keys. */
  readonly usesDiskKeys?: true;
  /** Left out where add-ons may act on every disk, snapshot and firewall rule of the project. */
  readonly narrowing?: Narrowing;
  /** What Kubernetes service accounts are granted. A null bucket means the project. */
  readonly serviceAccountRoles?: readonly (ServiceAccount & {
    readonly role: string;
    readonly bucket: string | null;
  })[];
}

export interface Narrowing {
  /** How the names start of the disks and snapshots that the cluster may use besides its own. */
  readonly additionalDisks: readonly string[];
}

export interface GceGroupFacts {
  /** Such as projects/ubuntu-os-cloud/global/images/NAME. */
  readonly imagePath: string;
  /** The number of instances in each of its zones. */
  readonly sizes: Readonly<Record<string, number>>;
  /** GPUs to attach, besides any that come with the machine type. */
  readonly accelerators: readonly { readonly type: string; readonly count: number }[];
  /** An instance with a GPU cannot be live-migrated. */
  readonly onHostMaintenance: "MIGRATE" | "TERMINATE";
}

export type GceTopology = Topology<GceFacts, GceGroupFacts>;
export type GceGroup = Group<GceGroupFacts>;
export type GceStack = GoogleStack<GceTopology>;
