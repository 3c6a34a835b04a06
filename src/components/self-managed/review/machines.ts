import { listed } from "../../../base/listed.js";
import { groupBy } from "../../../base/order.js";
import { isStale, type Launch, NO_CHOICES } from "../../../model/staleness.js";
import type { Group, Topology } from "../../../model/topology.js";
import { type Comparison, destroyed, nameReader, resourcesOf, warning } from "../../../review/findings/comparison.js";
import { machines } from "../../../review/findings/wording.js";
import type { Size } from "../../../review/kind-review.js";
import type { Declaration } from "../../../review/plan/configuration.js";
import { hasRole, type Resource, roleOf } from "../../../review/roles.js";
import type { Finding, PlannedChange } from "../../../review/types.js";
import { staleCounts } from "./standalone.js";
import { selfManaged, sizeOf } from "./summary.js";

export function judgeMachines(comparison: Comparison): Finding[] {
  const { before, after } = comparison;
  const [old, next] = [selfManaged(before), selfManaged(after)];
  if (!next) return [];
  const namesOf = nameReader(comparison);
  const byGroup = <T extends Resource>(resources: readonly T[]) =>
    groupBy(
      resources.filter((resource) => hasRole(resource, "machine-group", "machine-template", "machine")),
      ({ address }) => namesOf(address)[0],
    );
  const changesOf = byGroup(comparison.changes);
  const [oldResources, newResources] = [byGroup(resourcesOf(before)), byGroup(resourcesOf(after))];
  const oldGroups = new Map(old?.groups.map((group) => [group.name, group]));
  const restamped = staleCounts(comparison);
  const lostSubnets = destroyed(comparison, "subnet").map(({ address }) => `\${${address}.`);

  return next.groups.flatMap((group) => {
    const was = oldGroups.get(group.name);
    const size = sizeOf(was ?? group);
    if ((old && !was) || size.max === 0) return [];
    const changes = changesOf.get(group.name) ?? [];
    const endsGroup = ({ action }: PlannedChange): boolean =>
      action === "replace" || (action === "delete" && !!group.karpenter);
    if (changes.some((change) => endsGroup(change) && hasRole(change, "machine-group"))) {
      const message = `The apply replaces the group, which terminates its ${machines(size)} at once. Nothing is drained.`;
      return warning("machines-replaced", group.name, message);
    }
    const replaced = changes.filter((change) => change.action === "replace" && hasRole(change, "machine")).length;
    if (replaced > 0) {
      const message = `The apply replaces ${machines(exactly(replaced))} at once. Nothing is drained.`;
      return warning("machines-replaced", group.name, message);
    }
    const reasons = old && was ? differences([old, was], [next, group]) : [];
    if (was?.karpenter) {
      const isRebooted = comparison.changes.some(({ address }) => namesOf(address).join() === `group,${group.name}`);
      return judgeKarpenter(was, group, listed(reasons) || (isRebooted && "the new configuration"));
    }
    const launched = launchOf(oldResources.get(group.name) ?? [], []);
    // A subnet that is replaced keeps its address, and gets another ID.
    const subnets = launched.subnets.map((id) => (lostSubnets.some((lost) => id.startsWith(lost)) ? `old ${id}` : id));
    const wanted = launchOf(newResources.get(group.name) ?? [], changes);
    // With nothing rendered, the topology is all that there is to go by.
    const isOutdated = after?.configuration ? isStale({ ...launched, subnets }, wanted) : reasons.length > 0;
    const count = restamped.get(group.name);
    if (!isOutdated && !count) return [];

    const stale = count ? exactly(count) : size;
    const isRetagged = was && JSON.stringify([old?.labels, was.labels]) !== JSON.stringify([next.labels, group.labels]);
    const gain = listed(reasons) || (isRetagged ? "the new configuration and cloud labels" : "the new configuration");
    const message = `${machines(stale)} must be replaced to get ${gain}. Run \`keelson rolling-update\` after the apply.`;
    return { ...warning("machines-replaced", group.name, message), machines: stale };
  });
}

function exactly(count: number): Size {
  return { min: count, max: count };
}

/** Karpenter drains and replaces the machines that no longer match their NodePool, with no command. */
function judgeKarpenter(was: Group, { name, karpenter }: Group, gain: string | false): Finding[] {
  const say = (message: string): Finding[] => [warning("machines-replaced", name, message)];
  if (!karpenter)
    return say("Karpenter drains and terminates the group's machines, as the cloud's group launches others.");
  if (karpenter.isStatic !== was.karpenter?.isStatic) {
    const message =
      "Karpenter refuses to change a NodePool between a fixed size and none, so its add-on fails. Add a group of another name instead.";
    return [warning("edit-ignored", name, message)];
  }
  return gain ? say(`After the apply, Karpenter replaces the group's machines by itself to get ${gain}.`) : [];
}

/** A template is told from its predecessor by what the plan changes in it. */
function launchOf(resources: readonly Declaration[], changes: readonly PlannedChange[]): Launch {
  const [group, template] = (["machine-group", "machine-template"] as const).map((role) =>
    resources.find((resource) => hasRole(resource, role)),
  );
  const spec = group && roleOf(group);
  const choices = group && spec?.role === "machine-group" && spec.choices?.(group.arguments, template?.arguments ?? {});
  return { ...(choices || NO_CHOICES), template: changes.flatMap(machineArguments).join() };
}

/** Those of a change's arguments that make a machine what it is. */
function machineArguments(change: PlannedChange): readonly string[] {
  const spec = roleOf(change);
  if (spec?.role === "machine-group") return change.arguments.filter((name) => spec.machineArguments.includes(name));
  return spec?.role === "machine-template" ? change.arguments.filter((name) => !spec.tagArguments.includes(name)) : [];
}

function differences([old, was]: [Topology, Group], [next, group]: [Topology, Group]): string[] {
  const differs = (...fields: (keyof Group)[]): boolean =>
    fields.some((field) => JSON.stringify(was[field]) !== JSON.stringify(group[field]));
  const isUpgraded = group.role !== "bastion" && old.kubernetesVersion !== next.kubernetesVersion;
  return [
    isUpgraded && `Kubernetes ${next.kubernetesVersion}`,
    differs("machineType") && `the type ${group.machineType}`,
    differs("image") && `the image ${group.image}`,
    differs("rootVolume", "volumes") && "the new disks",
    differs("taints", "nodeLabels") && "the new labels and taints",
    was.subnets.some((name) => !group.subnets.includes(name)) && "the new subnets",
  ].filter((reason) => reason !== false);
}
