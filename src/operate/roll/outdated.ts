import type { Role } from "../../model/topology.js";
import { type GroupView, idOf, type Journal, keyOf, type MachineView, type Request, type View } from "./view.js";

export type Reason = "stale" | "begun" | "annotated" | "forced";

const ORDER: readonly Role[] = ["bastion", "master", "node"];

/**
 * The requested groups, in update order. A partly updated group comes first within its role. If it is a master group it
 * comes first overall, since every other group waits for it.
 */
export function groupsInOrder({ groups }: View, journal: Journal, request: Request): GroupView[] {
  const asked = new Set(request.groups);
  const rank = ({ name, role }: GroupView): number => {
    if (name !== journal.group) return 2 * ORDER.indexOf(role) + 1;
    return role === "master" ? -1 : 2 * ORDER.indexOf(role);
  };
  return groups
    .filter(({ name, isSelfReplacing }) => !isSelfReplacing && (asked.size === 0 || asked.has(name)))
    .sort((a, b) => rank(a) - rank(b));
}

/** Why a machine is to be replaced, if it is. */
export function reasonFor(machine: MachineView, journal: Journal): Reason | undefined {
  if (machine.state === "leaving" || machine.launched === undefined) return undefined;
  if (machine.isDetached || isRetiring(machine, journal)) return "begun";
  if (machine.isStale) return "stale";
  if (machine.node?.needsUpdate) return "annotated";
  return machine.launched.getTime() <= (journal.forcedUpTo ?? -Infinity) ? "forced" : undefined;
}

export function outdatedIn({ machines }: GroupView, journal: Journal): MachineView[] {
  return machines.filter((machine) => reasonFor(machine, journal) !== undefined);
}

/** The machines that a run would terminate, in order. */
export function toTerminate(view: View, journal: Journal, request: Request): MachineView[] {
  return groupsInOrder(view, journal, request)
    .filter(({ policy }) => policy.drainAndTerminate)
    .flatMap((group) => outdatedIn(group, journal));
}

export function isRetiring(machine: MachineView, { retiring }: Journal): boolean {
  return retiring.includes(keyOf(machine));
}

/** The keys whose machines no longer exist. One that is being recreated in place has no launch time, and may still run. */
export function endedAmong(keys: readonly string[], { groups }: View): string[] {
  const machines = groups.flatMap((group) => group.machines);
  const present = new Set(machines.map((machine) => (machine.launched ? keyOf(machine) : machine.id)));
  return keys.filter((key) => !present.has(key) && !present.has(idOf(key)));
}

/** Whether another machine has taken its ID. */
export function hasSuccessor(key: string, { groups }: View): boolean {
  return groups.some(({ machines }) => machines.some(({ id }) => id === idOf(key)));
}

/** `--force` applies to the machines that exist when it is first given, so a resumed run skips their replacements. */
export function withForce(journal: Journal, { groups }: View, { force }: Request): Journal {
  if (!force) return { ...journal, forcedUpTo: undefined };
  const launches = groups.flatMap(({ machines }) => machines.map(({ launched }) => launched?.getTime() ?? 0));
  return { ...journal, forcedUpTo: journal.forcedUpTo ?? launches.reduce((a, b) => Math.max(a, b), 0) };
}
