import { listed } from "../../base/listed.js";
import type { GroupSummary } from "../kind-review.js";
import { hasRole } from "../roles.js";
import type { Finding } from "../types.js";
import { type Comparison, danger, destroyed, nameReader, resourcesOf, warning } from "./comparison.js";
import { machines, sentences } from "./wording.js";

/** Masters are left out, since losing one is a matter of quorum. */
export function judgeCapacity(comparison: Comparison): Finding[] {
  return [...shrunkGroups(comparison), ...lossOfAllNodes(comparison)];
}

function shrunkGroups({ before, after }: Comparison): Finding[] {
  const [old = [], next = []] = [before, after].map((side) =>
    side?.summary?.groups.filter(({ role }) => role !== "master"),
  );
  const remaining = new Map(next.map((group) => [group.name, group]));
  const hasNodes = after?.summary?.hasManagedNodes || next.some(({ role, size }) => role === "node" && size.max > 0);
  return old.flatMap((was) => {
    const loss = was.size.max > 0 && lossOf(was, remaining.get(was.name));
    if (!loss) return [];
    const runsPods = was.role === "node";
    const isAbrupt = runsPods && !remaining.has(was.name) && !was.isDrainedOnDeletion;
    const surplus = runsPods && remaining.has(was.name) ? was.machines?.slice(remaining.get(was.name)?.size.min) : [];
    const message = sentences(
      loss,
      !!surplus?.length &&
        `The apply deletes ${listed(surplus)} without a drain, so drain ${surplus.length > 1 ? "them" : "it"} first.`,
      isAbrupt && "The apply drains nothing, so drain them first.",
      runsPods && (hasNodes ? "Check that its pods fit elsewhere." : "No node is left to run pods."),
    );
    return warning("capacity-removed", was.name, message);
  });
}

function lossOf(was: GroupSummary, now: GroupSummary | undefined): string | false {
  if (!now) return `It is removed, with its ${machines(was.size)}.`;
  const left = was.role === "node" ? was.zones.filter((zone) => !now.zones.includes(zone)) : [];
  const shrinks = now.size.min < was.size.min || now.size.max < was.size.max;
  return sentences(
    shrinks && `It had ${machines(was.size)}, and will have ${machines(now.size)}.`,
    left.length > 0 && `It leaves ${listed(left)}, where its pods may have volumes.`,
  );
}

/** New groups do not count: their machines start only as the old ones go. */
function lossOfAllNodes(comparison: Comparison): Finding[] {
  const [old = [], next = []] = [comparison.before, comparison.after].map((side) =>
    side?.summary?.groups.filter(runsPods),
  );
  if (old.length === 0 || destroyed(comparison, "managed-cluster").length > 0) return [];
  const general = old.filter(takesAnyPod);
  const reliedOn = (general.length > 0 ? general : old).map(({ name }) => name);
  const rebuilt = rebuiltGroups(comparison);
  const remaining = new Set(next.map(({ name }) => name).filter((name) => !rebuilt.has(name)));
  const say = (message: string): Finding[] => [danger("capacity-removed", "all-nodes", message)];
  if (!reliedOn.some((name) => remaining.has(name))) {
    const kind = general.length > 0 && general.length < old.length ? "node without a taint" : "node";
    return say(
      `The apply leaves no running ${kind}: ${listed(reliedOn)} ${reliedOn.length > 1 ? "are" : "is"} removed, replaced or scaled to zero. Add the new group first, drain the old one, and remove it in a later change.`,
    );
  }
  if (general.length === 0 || next.some(takesAnyPod)) return [];
  return say(
    "Every group of nodes gets a taint, so pods that tolerate none have nowhere to run. Keep one group without.",
  );
}

function runsPods({ role, size, isAutoscaled }: GroupSummary): boolean {
  return role === "node" && (isAutoscaled ? size.max : size.min) > 0;
}

/** An agent on the node lifts a taint such as `node.cilium.io/agent-not-ready`. */
function takesAnyPod({ repellingTaints }: GroupSummary): boolean {
  return repellingTaints.every((key) => key.endsWith("-not-ready"));
}

/** The groups of which the apply destroys every machine. A group may have a resource for each zone or machine. */
function rebuiltGroups(comparison: Comparison): Set<string | undefined> {
  const namesOf = nameReader(comparison);
  const lost = new Set(destroyed(comparison, "machine-group", "machine", "node-pool").map(({ address }) => address));
  const rebuilt = new Set([...lost].map((address) => namesOf(address)[0]));
  for (const resource of resourcesOf(comparison.before)) {
    if (hasRole(resource, "machine-group", "machine") && !lost.has(resource.address))
      rebuilt.delete(namesOf(resource.address)[0]);
  }
  return rebuilt;
}
