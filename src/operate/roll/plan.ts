import type { Amount } from "../../model/topology.js";
import { controlPlaneProblems, groupProblems, keepsQuorumWithout } from "./health.js";
import { groupsInOrder, isRetiring, outdatedIn } from "./outdated.js";
import { olderMasters, runsVersion } from "./skew.js";
import { type GroupView, type Journal, keyOf, type MachineView, type Request, type View } from "./view.js";

export interface Action {
  /** `avoid` taints a Node, `detach` surges, `drain` evicts its pods, and `terminate` ends its instance. */
  readonly kind: "avoid" | "detach" | "drain" | "terminate";
  readonly group: GroupView;
  readonly machines: readonly MachineView[];
}

export type Step = Action | { readonly kind: "wait"; readonly reasons: readonly string[] } | { readonly kind: "done" };

export interface Situation {
  readonly view: View;
  readonly journal: Journal;
  readonly request: Request;
  /** The keys of the machines that this run has tainted or drained. A resumed run repeats both. */
  readonly done: Readonly<Record<"avoid" | "drain", ReadonlySet<string>>>;
}

/** The next step. It depends only on observed state, so a run resumes correctly after an interruption. */
export function nextStep(situation: Situation): Step {
  const { view, journal, request } = situation;
  if (view.apiProblem !== undefined) return { kind: "wait", reasons: [view.apiProblem] };
  for (const group of groupsInOrder(view, journal, request)) {
    const step = group.role === "master" ? masterStep(group, situation) : poolStep(group, situation);
    if (step) return step;
  }
  const ending = view.groups
    .flatMap(({ machines }) => machines)
    .filter((machine) => machine.state === "leaving" && isRetiring(machine, journal));
  return waitFor(ending.map(({ id, group }) => `${id} of ${group} has not ended yet`)) ?? { kind: "done" };
}

/** An unhealthy master may be replaced only if a run disrupted it, or if its group is the only one requested. */
export function mayRepair(group: string, journal: Journal, { groups }: Request): boolean {
  return journal.group === group || (groups.length === 1 && groups[0] === group);
}

function masterStep(group: GroupView, situation: Situation): Step | undefined {
  const { view, journal, request } = situation;
  const [machine] = group.policy.drainAndTerminate ? outdatedIn(group, journal) : [];
  if (!machine) return journal.group === group.name ? waitFor(controlPlaneProblems(view)) : undefined;
  const reasons = controlPlaneProblems(view, mayRepair(group.name, journal, request) ? group.name : undefined);
  if (reasons.length === 0 && !request.allowOutage && !keepsQuorumWithout(view, group.name)) {
    reasons.push(`etcd would lose its quorum without ${group.name}`);
  }
  // Health is checked again between draining and terminating, since a drain can take a long time.
  return waitFor(reasons) ?? retire(group, [machine], situation);
}

function poolStep(group: GroupView, situation: Situation): Step | undefined {
  const { view, journal, request, done } = situation;
  const outdated = outdatedIn(group, journal);
  if (outdated.length === 0) return journal.group === group.name ? waitFor(groupProblems(group)) : undefined;
  const { drainAndTerminate } = group.policy;
  const broken = drainAndTerminate ? outdated.filter(({ problem }) => problem !== undefined) : [];
  const waiting = waitFor([
    ...controlPlaneProblems(view),
    ...(group.role === "node" ? olderMasters(view, request).map(runsVersion) : []),
    ...groupProblems(group, broken),
  ]);
  if (waiting) return waiting;

  const exposed = outdated.filter((machine) => machine.node && !done.avoid.has(keyOf(machine)));
  if (exposed.length > 0) return { kind: "avoid", group, machines: exposed };

  // Replace one machine at a time until one with the new configuration is healthy.
  const isProven = group.machines.filter(({ state }) => state !== "leaving").length > outdated.length;
  const limit = (count: number): number => (isProven ? count : Math.min(count, 1));
  const surge = countOf(group.policy.maxSurge, group.desired, Math.ceil);
  const unavailable = countOf(group.policy.maxUnavailable, group.desired, Math.floor);

  // Broken machines serve no pods, and the group cannot become healthy until they are replaced.
  if (broken.length > 0) return retire(group, broken.slice(0, limit(Math.max(unavailable, 1))), situation);
  const begun = outdated.filter((machine) => isRetiring(machine, journal));
  if (drainAndTerminate && begun.length > 0) return retire(group, begun, situation);

  const detached = outdated.filter(({ isDetached }) => isDetached);
  const attached = outdated.filter(({ isDetached }) => !isDetached);
  const surging = attached.slice(0, Math.max(limit(surge) - detached.length, 0));
  if (surging.length > 0) return { kind: "detach", group, machines: surging };
  if (!drainAndTerminate) return undefined;
  const batch = [...detached, ...attached.slice(0, unavailable)];
  return retire(group, batch.slice(0, limit(batch.length)), situation);
}

function retire(group: GroupView, machines: readonly MachineView[], { done }: Situation): Action {
  const occupied = machines.filter((machine) => machine.node && !done.drain.has(keyOf(machine)));
  return occupied.length > 0 ? { kind: "drain", group, machines: occupied } : { kind: "terminate", group, machines };
}

function waitFor(reasons: readonly string[]): Step | undefined {
  return reasons.length > 0 ? { kind: "wait", reasons } : undefined;
}

function countOf(amount: Amount, size: number, round: (share: number) => number): number {
  return "count" in amount ? amount.count : Math.max(round((size * amount.percent) / 100), 1);
}
