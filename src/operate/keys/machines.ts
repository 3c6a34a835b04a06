import { controlPlaneProblems } from "../roll/health.js";
import type { MachineView, View } from "../roll/view.js";
import type { KeyKind, Phase } from "./progress.js";

// Where each machine stands in a rotation. A master gets new keys by being replaced, and a node takes them up in place.

/** A Node that is no master, whether or not it belongs to a group. */
export interface NodeKeys {
  readonly name: string;
  readonly isReady: boolean;
  /** Undefined until it says, which one from an older Keelson never does. */
  readonly generation: number | undefined;
  /** The generation that it has been told to take up. */
  readonly wanted: number;
}

/** A kubelet's restart makes its pods unready for a moment, so only this share of the nodes go at once. */
const SHARE_AT_ONCE = 0.1;

const OUTDATED = "does not say which keys it has, so it may have booted from an older Keelson";

export function mastersIn({ groups }: View): MachineView[] {
  return groups.flatMap(({ role, machines }) => (role === "master" ? machines : [])).filter(isStaying);
}

function isStaying({ state }: MachineView): boolean {
  return state !== "leaving";
}

export function isBehind({ keys }: MachineView, generation: number): boolean {
  return keys !== undefined && keys.generation < generation;
}

/** Nodes hold the CA, and their pods need new tokens once the new key signs. */
export function involvesNodes(kinds: readonly KeyKind[], phase: Phase): boolean {
  return kinds.includes("ca") || (kinds.includes("service-account-key") && phase === "switch");
}

/** Why the masters are not all healthy with that generation. */
export function mastersLacking(view: View, generation: number): string[] {
  if (view.apiProblem !== undefined) return [view.apiProblem];
  const unhealthy = controlPlaneProblems(view);
  if (unhealthy.length > 0) return unhealthy;
  return mastersIn(view).flatMap(({ id, group, keys }) => {
    if (!keys) return `${id} of ${group} ${OUTDATED}`;
    if (keys.generation !== generation) return `${id} of ${group} has other keys than the store`;
    return keys.isPublished ? [] : `${id} of ${group} has not published the keys that verify pods' tokens`;
  });
}

/** Why the nodes are not all known to have at least that generation. A machine with no Node may yet bring older keys. */
export function nodesLacking({ groups }: View, nodes: readonly NodeKeys[], generation: number): string[] {
  const machines = groups.flatMap(({ role, machines }) => (role === "node" ? machines : []));
  const leaving = new Set(machines.flatMap((machine) => (isStaying(machine) ? [] : (machine.node?.name ?? []))));
  return [
    ...machines
      .filter((machine) => isStaying(machine) && !machine.node)
      .map(({ id, group, problem }) => `${id} of ${group} ${problem}`),
    ...nodes.flatMap(({ name, isReady, generation: own }) => {
      if (leaving.has(name)) return [];
      if (!isReady) return `${name} is not ready`;
      if (own === undefined) return `${name} ${OUTDATED}`;
      return own < generation ? `${name} has not taken up the keys yet` : [];
    }),
  ];
}

/** The nodes whose turn it is. A node that its turn has broken keeps it, so the fault spreads no further. */
export function nextTurns(nodes: readonly NodeKeys[], generation: number): string[] {
  const isDone = ({ isReady, generation: own = -1 }: NodeKeys): boolean => isReady && own >= generation;
  const busy = nodes.filter((node) => node.wanted >= generation && !isDone(node));
  const room = Math.max(Math.ceil(nodes.length * SHARE_AT_ONCE) - busy.length, 0);
  return nodes
    .filter(({ isReady, wanted, generation: own = generation }) => isReady && own < generation && wanted < generation)
    .slice(0, room)
    .map(({ name }) => name);
}
