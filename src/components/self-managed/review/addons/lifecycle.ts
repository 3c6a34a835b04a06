import { listed } from "../../../../base/listed.js";
import { sortedSet } from "../../../../base/order.js";
import { isSame } from "../../../../base/record.js";
import { knownAddons } from "../../../../manifest/kops/addons.js";
import { DATA_KINDS, isCustomResource } from "../../../../model/addons/kept.js";
import type { Addon, CustomAddon } from "../../../../model/addons/types.js";
import type { Topology } from "../../../../model/topology.js";
import { sentences } from "../../../../review/findings/wording.js";
import { type Concern, concern, grave, mild } from "../concerns.js";
import { textAt } from "../documents.js";
import { addonsOf, type ClusterObject, isBuiltIn, titleOf } from "./cluster-objects.js";

/** What masters do with an add-on that leaves the manifest, and with an edit that they do not follow. */
export function judgeLifecycle(old: Topology, next: Topology, dropped: readonly ClusterObject[]): Concern[] {
  const current = new Map(addonsOf(next).map((addon) => [addon.name, addon]));
  return addonsOf(old).flatMap((was) => {
    const now = current.get(was.name);
    if (now) return judgeEdit(was, now);
    if (next.addons.leftToUser?.includes(was.name)) return handedOver(was.name, next);
    // One that only amends kubeadm's objects has its fields' edits to show.
    if (was.objects.length === 0 && !was.chart && isBuiltIn(was)) return [];
    const kept = dropped.filter((object) => object.addon === was.name && outlivesAddon(object));
    return uninstalled(was, kept, old);
  });
}

/** As `remove_addon` in the boot program decides. */
export function outlivesAddon({ kind, isCustom, fields }: ClusterObject): boolean {
  return DATA_KINDS.includes(kind) || (isCustom && isCustomResource(textAt(fields, "apiVersion")));
}

const KEPT_OF_CHART = "its chart's CRDs, namespaces, volume claims and Secrets";

function uninstalled(addon: Addon | CustomAddon, kept: readonly ClusterObject[], old: Topology): Concern {
  const { name } = addon;
  const removal = isBuiltIn(addon) ? knownAddons.get(name)?.removal : undefined;
  const spared = [
    ...sortedSet(kept.map((object) => `the ${titleOf(object)}`)),
    ...(addon.chart ? [KEPT_OF_CHART] : []),
  ];
  const stranded = name === "karpenter" ? old.groups.filter(({ karpenter }) => karpenter).map(({ name }) => name) : [];
  const harm =
    stranded.length > 0
      ? grave(
          "capacity-removed",
          `Nothing is left to drain or terminate the machines of ${listed(stranded)}. Remove those groups in an earlier change.`,
        )
      : (removal ?? mild("capacity-removed", ""));
  const consequence = sentences(
    spared.length > 0 ? `Masters delete its objects, but keep ${listed(spared)}.` : "Masters delete its objects.",
    harm.consequence,
  );
  return concern({ ...harm, consequence }, name, `The add-on ${name} is uninstalled`);
}

function handedOver(name: string, next: Topology): Concern {
  const loss = lossWithout(name, next);
  const harm = loss
    ? grave("capacity-removed", `It loses its cloud permissions, and without it, ${loss}.`)
    : mild("edit-ignored", "A running cluster keeps it, and it is yours to update. It loses any cloud permissions.");
  return concern(harm, name, `The add-on ${name} is switched off`);
}

/** What goes wrong when an add-on that the cluster still needs keeps running, but may no longer call the cloud. */
function lossWithout(name: string, { podNetwork }: Topology): string | null {
  const { install, permissions } = knownAddons.get(name) ?? {};
  if (!install || !permissions) return null;
  if (install.when === "networking") return podNetwork.routing === "cloud-addresses" ? "pods get no addresses" : null;
  // Only a storage driver can be left out of a new cluster at no loss, but a running one has volumes.
  return install.when === "always" ? (install.without ?? "pods' volumes cannot be attached") : null;
}

function judgeEdit(was: Addon | CustomAddon, now: Addon | CustomAddon): Concern[] {
  const { name } = now;
  if (now.applied === "once" && !("followsEdits" in now)) {
    if (isSame([was.objects, was.chart], [now.objects, now.chart])) return [];
    const event = `The add-on ${name} is installed once, so a cluster that has it does not get this edit`;
    return [concern(mild("edit-ignored", "Ensure it, or make the edit in the cluster."), name, event)];
  }
  if (!was.chart || was.chart.namespace === now.chart?.namespace) return [];
  const harm = mild("capacity-removed", `Masters delete its objects there, but keep ${KEPT_OF_CHART}.`);
  return [concern(harm, name, `The add-on ${name} is uninstalled from the namespace ${was.chart.namespace}`)];
}
