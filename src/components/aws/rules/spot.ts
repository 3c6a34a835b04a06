import { isRequested } from "../../../model/addons/definition.js";
import type { Context } from "../../../model/cloud.js";
import type { Topology } from "../../../model/topology.js";
import { TERMINATION_HANDLER, TERMINATION_HANDLER_SWITCH } from "../addons/aws-node-termination-handler.js";
import type { AwsGroupFacts, Purchase } from "../facts.js";

export function hasSpot(purchase: Purchase): boolean {
  return purchase.kind === "mixed" ? purchase.onDemandPercent < 100 : purchase.kind === "spot";
}

/** Karpenter drains its own. Switching the handler off in so many words says that something else does. */
export function checkSpotDraining({ groups, addons }: Topology<unknown, AwsGroupFacts>, context: Context): void {
  const { manifest, problems } = context;
  const isDeclined = isRequested(TERMINATION_HANDLER, TERMINATION_HANDLER_SWITCH, context) === false;
  const isHandled = [...addons.installed, ...addons.custom].some(({ name }) => name.includes("termination-handler"));
  if (isDeclined || isHandled) return;
  for (const { value, place } of manifest.groups) {
    const group = groups.find(({ name }) => name === value.metadata.name);
    if (group?.role !== "node" || group.karpenter || !hasSpot(group.cloudFacts.purchase)) continue;
    problems.warn(
      place.at("spec", group.cloudFacts.purchase.kind === "spot" ? "maxPrice" : "mixedInstancesPolicy"),
      `nothing drains the Spot Instances of ${group.name}, so their pods stop without notice when AWS takes one back`,
      "Set spec.nodeTerminationHandler.enabled to true, or to false if you drain them in another way.",
    );
  }
}
