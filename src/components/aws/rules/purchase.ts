import { parseQuantity } from "../../../base/go-values.js";
import { sortedSet } from "../../../base/order.js";
import type { Place, Problems } from "../../../base/problems.js";
import { nearMiss } from "../../../base/suggest.js";
import type { Placed } from "../../../manifest/cluster-manifest.js";
import type { InstanceGroupSpec } from "../../../manifest/kops/instance-group.js";
import type { Group } from "../../../model/topology.js";
import { awsMachine, awsMachineTypes } from "../catalog/instance-types.js";
import type { InstanceRequirements, Purchase } from "../facts.js";
import { profile } from "./profile.js";

/** In dollars an hour, from EC2's reference for MaxPrice. */
const LOWEST_PRICE = 0.001;

/** A group's instance types and purchase option: On-Demand, Spot or mixed. */
export function resolvePurchase(
  group: Group,
  { value: spec, place }: Placed<InstanceGroupSpec>,
  problems: Problems,
): Purchase {
  checkInstanceType(group.machineType, place.at("machineType"), problems);
  const maxPrice = spec.maxPrice || null;
  if (maxPrice !== null && Number(maxPrice) < LOWEST_PRICE) {
    const remedy = `Give more than ${LOWEST_PRICE}, or "" for the on-demand price.`;
    problems.error(place.at("maxPrice"), `AWS refuses a spot price of ${maxPrice}`, remedy);
  }
  const policy = spec.mixedInstancesPolicy;
  if (!policy) return spec.maxPrice === undefined ? { kind: "on-demand" } : { kind: "spot", maxPrice };

  const at = place.at("mixedInstancesPolicy");
  if (group.role === "master") {
    const remedy = "Give the master one machineType, and remove the policy.";
    problems.error(at, "a group with a fixed network interface cannot mix instance types", remedy);
  }
  const machineTypes = policy.instances?.length ? policy.instances : [group.machineType];
  for (const [index, type] of machineTypes.entries()) {
    if (type === group.machineType) continue;
    checkInstanceType(type, at.at("instances", index), problems);
    if (profile.architectureOf(type) === group.architecture) continue;
    const message = `${type} cannot boot the ${group.architecture} image of ${group.machineType}`;
    problems.error(at.at("instances", index), message, "Make a group for each architecture.");
  }

  const requirements = resolveRequirements(policy, at, problems);
  const { spotInstancePools: pools } = policy;
  const spotStrategy =
    policy.spotAllocationStrategy ?? (pools === undefined ? "price-capacity-optimized" : "lowest-price");
  const usesPools = spotStrategy === "lowest-price";
  if (pools !== undefined && !usesPools) {
    problems.warn(
      at.at("spotInstancePools"),
      `${spotStrategy} takes no number of pools`,
      "Remove it, or use lowest-price.",
    );
  }
  const wantsSpot = [spec.maxPrice, policy.spotAllocationStrategy, pools].some((field) => field !== undefined);
  if (wantsSpot && policy.onDemandAboveBase === undefined) {
    const message = "this has spot settings, but by default every instance is on demand";
    problems.warn(at, message, "Set onDemandAboveBase, to 0 for all spot.");
  }
  return {
    kind: "mixed",
    machineTypes: [...new Set(machineTypes)],
    ...(requirements && { requirements }),
    onDemandStrategy: policy.onDemandAllocationStrategy ?? (requirements ? "lowest-price" : "prioritized"),
    onDemandBase: policy.onDemandBase ?? 0,
    onDemandPercent: policy.onDemandAboveBase ?? 100,
    spotStrategy,
    spotPools: usesPools ? (pools ?? 2) : null,
    maxPrice,
  };
}

type Policy = NonNullable<InstanceGroupSpec["mixedInstancesPolicy"]>;

function resolveRequirements(policy: Policy, place: Place, problems: Problems): InstanceRequirements | undefined {
  const { instanceRequirements: written, instances = [] } = policy;
  const at = place.at("instanceRequirements");
  if (!written) return undefined;
  if (instances.length > 0) {
    problems.warn(at, "a group takes either requirements or a list, so only instances counts", "Keep one of the two.");
    return undefined;
  }
  for (const field of ["onDemandAllocationStrategy", "spotAllocationStrategy"] as const) {
    if (policy[field]?.endsWith("prioritized"))
      problems.error(place.at(field), "requirements give no order of preference", "Remove this.");
  }
  const range = (field: "cpu" | "memory", unit: number): InstanceRequirements["vcpu"] => {
    const [least, most] = [written[field]?.min, written[field]?.max].map(
      (amount) => amount && (parseQuantity(amount) ?? 0) / unit,
    );
    const [min, max] = [Math.ceil(least || 0), most ? Math.floor(most) : null];
    if (max !== null && max < Math.max(min, 1)) {
      problems.error(
        at.at(field, "max"),
        "no instance type lies between min and this",
        "Raise it. Write memory like 16Gi.",
      );
    }
    return { min, max };
  };
  return {
    vcpu: range("cpu", 1),
    memoryMiB: range("memory", 2 ** 20),
    excluded: sortedSet(written.excludedInstanceTypes ?? []),
  };
}

function checkInstanceType(type: string, place: Place, problems: Problems): void {
  if (awsMachine(type)) return;
  const guess = nearMiss(type, awsMachineTypes());
  const suggestion = guess && `Did you mean ${guess}?`;
  if (/^[a-z][a-z0-9-]*\.[a-z0-9-]+$/.test(type)) {
    problems.warn(place, `${type} is not in Keelson's catalogue`, suggestion ?? "Check that the region offers it.");
  } else {
    const remedy = suggestion ?? "Name one, such as m7i.large. Several go in mixedInstancesPolicy.";
    problems.error(place, `${JSON.stringify(type)} is not an instance type`, remedy);
  }
}
