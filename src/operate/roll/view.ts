import type { Role, RollingUpdate, Topology } from "../../model/topology.js";
import type { Machine } from "../machines.js";
import type { ClusterStatus, MachineStatus } from "../status/types.js";

/** What the planner knows of a cluster at one moment. */
export interface View {
  readonly groups: readonly GroupView[];
  readonly etcd: readonly EtcdView[];
  /** Why the API gave no answer. Nothing is then known of any Node. */
  readonly apiProblem: string | undefined;
}

export interface GroupView {
  readonly name: string;
  readonly role: Role;
  readonly desired: number;
  readonly policy: RollingUpdate;
  /** Karpenter replaces its machines, so a run leaves them alone. */
  readonly isSelfReplacing?: boolean;
  readonly machines: readonly MachineView[];
  /** Why the cloud is failing to launch an instance, if it gives a reason. */
  readonly problem: string | undefined;
  /** The names of the standalone machines that only an apply makes again. */
  readonly missing?: readonly string[] | undefined;
}

export interface MachineView extends Machine {
  readonly node: NodeView | undefined;
  readonly keys?: MachineStatus["keys"];
  /** Why it is unhealthy, as the end of a sentence that starts with its ID. */
  readonly problem: string | undefined;
}

export interface NodeView {
  readonly name: string;
  readonly isReady: boolean;
  /** The kubelet's, without the `v`. A master's API server has the same. */
  readonly version: string;
  /** It is annotated as needing an update. */
  readonly needsUpdate: boolean;
}

export interface EtcdView {
  readonly name: string;
  /** Those of the manifest, and any other that etcd counts. */
  readonly members: readonly MemberView[];
}

export interface MemberView {
  /** Its master's group. */
  readonly name: string;
  /** Why it is not a healthy voter, as the end of a sentence that starts with its name. */
  readonly problem: string | undefined;
}

/** The progress that a run saves in the cluster, so that the next run can resume. */
export interface Journal {
  /** The group that was last disrupted. It is expected to be unhealthy, so a run waits for it. */
  readonly group?: string | undefined;
  /** The keys of the machines that a run has started to drain or terminate, until their Nodes are removed. */
  readonly retiring: readonly string[];
  /** The launch time of the newest machine that `--force` found, in milliseconds by the cloud's clock. */
  readonly forcedUpTo?: number | undefined;
}

export interface Request {
  /** Empty for all. */
  readonly groups: readonly string[];
  readonly force: boolean;
  readonly allowOutage: boolean;
  /** The manifest's. */
  readonly kubernetesVersion: string;
}

/** Distinguishes a machine from a replacement that reuses its ID. */
export function keyOf({ id, launched }: Machine): string {
  return `${id}@${launched?.getTime() ?? ""}`;
}

export function idOf(key: string): string {
  return key.slice(0, key.lastIndexOf("@"));
}

/** `annotated` has the keys of the machines whose Nodes ask for replacement. */
export function viewOf(topology: Topology, status: ClusterStatus, annotated: ReadonlySet<string>): View {
  const declared = new Map(topology.groups.map((group) => [group.name, group]));
  const machineView = ({ node, problem, ...machine }: MachineStatus): MachineView => ({
    ...machine,
    problem,
    node: node && {
      name: node.name,
      isReady: node.isReady,
      version: node.kubeletVersion,
      needsUpdate: annotated.has(keyOf(machine)),
    },
  });
  return {
    apiProblem: status.api.problem,
    groups: status.groups.flatMap(({ name, role, desired, machines, problem, missing }) => {
      const { rollingUpdate: policy, karpenter } = declared.get(name) ?? {};
      const isSelfReplacing = karpenter !== undefined;
      return policy
        ? { name, role, desired, policy, isSelfReplacing, problem, missing, machines: machines.map(machineView) }
        : [];
    }),
    etcd: status.etcd.map(({ name, members }) => ({
      name,
      members: members.map(({ name, problem }) => ({ name, problem })),
    })),
  };
}
