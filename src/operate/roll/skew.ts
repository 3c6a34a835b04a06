import { minorOf } from "../../catalog/kubernetes.js";
import type { Role } from "../../model/topology.js";
import { attachedIn } from "./health.js";
import type { MachineView, Request, View } from "./view.js";

/** Kubernetes' version skew policy, in minor versions behind the newest API server. */
const MAY_LAG = { master: 1, node: 3 };

export function olderMasters(view: View, request: Request): MachineView[] {
  return lagging(view, request, "master", 0);
}

/** The machines that could not work with an API server of the manifest's version. */
export function tooOld(view: View, request: Request): MachineView[] {
  return [...lagging(view, request, "master", MAY_LAG.master), ...lagging(view, request, "node", MAY_LAG.node)];
}

/**
 * Every master, if all run a later minor version than the manifest's. Until all do, etcd's data can still be
 * downgraded.
 */
export function newerMasters({ groups }: View, { kubernetesVersion }: Request): MachineView[] {
  const masters = groups.filter(({ role }) => role === "master").flatMap(attachedIn);
  return masters.every(({ node }) => node && minorOf(node.version) > minorOf(kubernetesVersion)) ? masters : [];
}

/**
 * Warns a user who edited the version but did not apply it, and might mistake a run that does nothing for an upgrade.
 */
export function unappliedNotice({ groups }: View, { kubernetesVersion }: Request): string | undefined {
  const release = (version: string): string => version.replace(/[-+].*/, "");
  const machine = groups
    .flatMap((group) => (group.isSelfReplacing ? [] : attachedIn(group)))
    .find(({ isStale, node }) => !isStale && node && release(node.version) !== release(kubernetesVersion));
  if (!machine) return undefined;
  return `${runsVersion(machine)} and is not stale, so the manifest's ${kubernetesVersion} has not been applied.`;
}

export function runsVersion({ id, group, node }: MachineView): string {
  return `${id} of ${group} still runs Kubernetes ${node?.version}`;
}

function lagging({ groups }: View, { kubernetesVersion }: Request, role: Role, minors: number): MachineView[] {
  return groups
    .flatMap((group) => (group.role === role ? group.machines : []))
    .filter(
      ({ state, node }) => state !== "leaving" && node && minorOf(node.version) + minors < minorOf(kubernetesVersion),
    );
}
