import type { KeyProgress } from "../keys/progress.js";
import type { Machine, MachineGroup } from "../machines.js";
import type { MasterKeys } from "./reports.js";

/** A cluster at one moment. */
export interface ClusterStatus {
  readonly name: string;
  /** By the API server's clock, if it answers. */
  readonly time: Date;
  /** There are no `problems`. Stale machines and warnings do not count. */
  readonly isHealthy: boolean;
  readonly problems: readonly Finding[];
  readonly warnings: readonly Finding[];
  /** `problem` is undefined when it is ready. Without `isReachable`, nothing is known of Nodes. */
  readonly api: { readonly server: string; readonly isReachable: boolean; readonly problem: string | undefined };
  readonly groups: readonly GroupStatus[];
  readonly etcd: readonly EtcdStatus[];
  readonly addons: readonly AddonStatus[];
  /** The CAs, and each master's first leaf certificate to expire. Soonest first. */
  readonly certificates: readonly Certificate[];
  /** The newest snapshot. */
  readonly backup: { readonly name: string; readonly time: Date } | undefined;
  /** The last attempt, unless a snapshot has been taken since. */
  readonly backupFailure: { readonly group: string; readonly time: Date; readonly reason: string } | undefined;
  /** Undefined until keys are first rotated. */
  readonly keys: KeyProgress | undefined;
  readonly secrets: SecretsStatus;
}

/** `encrypting` lasts until every Secret is under the key that masters write with. `unknown` lacks the evidence. */
export type SecretsStatus = "encrypted" | "encrypting" | "not encrypted" | "unknown";

export interface Finding {
  readonly kind: "api" | "group" | "machine" | "etcd" | "certificate" | "backup" | "store" | "addon" | "keys";
  /** The name of the group, machine or etcd cluster, and so on. */
  readonly subject: string;
  /** The group that it is about, if it is about only one. */
  readonly group: string | undefined;
  /** Names its subject. */
  readonly message: string;
}

export interface GroupStatus extends MachineGroup {
  readonly machines: readonly MachineStatus[];
}

export interface MachineStatus extends Machine {
  /** Undefined until it has joined, and for a bastion. */
  readonly node: NodeStatus | undefined;
  /** It runs and, unless it is a bastion, its Node is ready; on a master, so is the control plane. */
  readonly isReady: boolean;
  /** Why not, as the rest of a sentence that begins with the machine's name. */
  readonly problem: string | undefined;
  /** From a master's fresh report. */
  readonly keys?: MasterKeys | undefined;
  /** From its console, when that was asked for. */
  readonly waitingFor: string | undefined;
}

export interface NodeStatus {
  readonly name: string;
  readonly isReady: boolean;
  /** Why it is not ready. */
  readonly reason: string | undefined;
  readonly isCordoned: boolean;
  /** Without a leading `v`. */
  readonly kubeletVersion: string;
}

export interface EtcdStatus {
  readonly name: string;
  readonly hasQuorum: boolean;
  /** How many more voting members could fail with the quorum kept. */
  readonly spare: number;
  readonly members: readonly MemberStatus[];
}

export interface MemberStatus {
  /** Its master's group. */
  readonly name: string;
  /** `absent` is in the manifest but not in etcd, and `unknown` means that no member reported the membership. */
  readonly membership: "voter" | "learner" | "absent" | "unknown";
  /** It is a voting member, and has just completed a quorum read. */
  readonly isHealthy: boolean;
  readonly isLeader: boolean;
  readonly version: string | undefined;
  readonly problem: string | undefined;
}

export interface AddonStatus {
  readonly name: string;
  /**
   * `applied` says nothing of its pods. `pending` is in the manifest, but not yet in the cluster. `waiting` gets no edit
   * until every master is upgraded. `unknown` means that no master has reported.
   */
  readonly state: "applied" | "pending" | "waiting" | "failed" | "not removed" | "unknown";
  /** What the masters last tried, and when. */
  readonly version: string | undefined;
  readonly time: Date | undefined;
  readonly error: string | undefined;
}

export interface Certificate {
  /** Its file in /etc/kubernetes/pki. */
  readonly name: string;
  /** Undefined for a CA, which all masters share. */
  readonly group: string | undefined;
  readonly expires: Date;
}
