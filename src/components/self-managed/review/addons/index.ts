import { groupBy } from "../../../../base/order.js";
import { isSame } from "../../../../base/record.js";
import type { Topology } from "../../../../model/topology.js";
import type { Concern } from "../concerns.js";
import { judgeChart, judgeCustomChart, judgeGenerated } from "./charts.js";
import { byKey, type ClusterObject, keyOf, objectsOf } from "./cluster-objects.js";
import { judgeLifecycle, outlivesAddon } from "./lifecycle.js";
import { judgeObject, judgePruned } from "./objects.js";
import { judgeRbac } from "./rbac.js";
import { judgeLastAdministrator, judgeSignIns } from "./sign-ins.js";

/**
 * An edit of an add-on that is installed once is judged too: it takes effect when the add-on is ensured later, or the
 * cluster is rebuilt, and no review would see it then.
 */
export function judgeAddons(old: Topology, next: Topology): Concern[] {
  if (isSame(old.addons, next.addons)) return [];
  const [before, after] = [objectsOf(old), objectsOf(next)];
  const [earlier, kept] = [groupBy(before, keyOf), byKey(after)];
  const earlierSelf = (object: ClusterObject): ClusterObject | undefined => {
    const same = earlier.get(keyOf(object));
    return same?.find(({ fields }) => isSame(fields, object.fields)) ?? same?.at(-1);
  };
  const dropped = before.filter((object) => !kept.has(keyOf(object)));
  const remaining = next.addons.custom.map(({ name }) => name);
  // Of an add-on that goes whole, one finding tells what is deleted and what is kept.
  const pruned = dropped
    .filter((object) => object.isCustom && (remaining.includes(object.addon) || !outlivesAddon(object)))
    .flatMap((object) =>
      judgePruned(object).filter(({ rule }) => remaining.includes(object.addon) || rule !== "not-judged"),
    );
  const installed = new Map(old.addons.installed.map((addon) => [addon.name, addon]));
  const custom = new Map(old.addons.custom.map((addon) => [addon.name, addon]));
  // Another range for pods is one danger already, whichever values carry it.
  const isSameNetwork = old.podNetwork.podCidr === next.podNetwork.podCidr;
  return [
    ...judgeLifecycle(old, next, dropped),
    ...next.addons.installed.flatMap((addon) => [
      ...judgeChart(installed.get(addon.name), addon),
      ...(isSameNetwork ? judgeGenerated(installed.get(addon.name), addon) : []),
    ]),
    ...next.addons.custom.flatMap((addon) => judgeCustomChart(custom.get(addon.name), addon)),
    ...after.filter(({ isCustom }) => isCustom).flatMap((object) => judgeObject(earlierSelf(object), object)),
    ...pruned,
    ...judgeRbac(before, after),
    ...judgeSignIns(old, next, after),
    ...judgeLastAdministrator([old, before], [next, after]),
  ];
}
