import type { Placed } from "../manifest/cluster-manifest.js";
import type { InstanceGroupSpec } from "../manifest/kops/instance-group.js";
import { isRequested } from "./addons/definition.js";
import type { Context } from "./cloud.js";
import type { Group, KarpenterPool, Role, WarmPool } from "./topology.js";

// How many machines a group has, and what launches them.

type Written = Placed<InstanceGroupSpec>;

const HOOK_SECONDS = 600;
/** Each has a copy of the user data in the output and in the engine's state. */
const MOST_STANDALONE_MACHINES = 500;

export function resolveCapacity(
  context: Context,
  name: string,
  role: Role,
  written: Written,
): Pick<Group, "minSize" | "maxSize" | "karpenter" | "warmPool"> {
  const karpenter = resolveKarpenter(context, name, role, written);
  const warmPool = resolveWarmPool(context, role === "node" && !karpenter, written);
  return {
    ...resolveSize(context, role, karpenter !== undefined, written),
    ...(karpenter && { karpenter }),
    ...(warmPool && { warmPool }),
  };
}

/** Infinite where Karpenter has no limit. */
export function mostMachinesOf({ maxSize, karpenter }: Pick<Group, "maxSize" | "karpenter">): number {
  return karpenter && !karpenter.isStatic && !karpenter.isLimited ? Number.POSITIVE_INFINITY : maxSize;
}

function resolveSize(
  { cloud: { profile }, problems }: Context,
  role: Role,
  isOnDemand: boolean,
  { value: spec, place }: Written,
): Pick<Group, "minSize" | "maxSize"> {
  const usual = isOnDemand ? 0 : role === "node" ? 2 : 1;
  const minSize = spec.minSize ?? Math.min(usual, spec.maxSize ?? Infinity);
  const maxSize = spec.maxSize ?? minSize;
  if (minSize > maxSize) {
    problems.error(
      place.at("minSize"),
      `${minSize} exceeds maxSize, ${maxSize}`,
      `Raise maxSize to ${minSize} or more.`,
    );
  } else if (role === "master" && (minSize !== 1 || maxSize !== 1)) {
    const message = `a master group has one instance, not ${minSize} to ${maxSize}`;
    problems.error(place.at(minSize === 1 ? "maxSize" : "minSize"), message, "For more masters, add a group for each.");
  } else if (profile.standaloneMachines && minSize > MOST_STANDALONE_MACHINES) {
    const message = `each machine on ${profile.title} is a resource of its own, and a group has at most ${MOST_STANDALONE_MACHINES}`;
    problems.error(place.at("minSize"), message, "Divide them among several groups.");
    return { minSize: 1, maxSize: 1 };
  } else if (profile.standaloneMachines && minSize < maxSize) {
    const message = `nothing scales a group on ${profile.title}, so it stays at minSize, ${minSize}`;
    problems.warn(place.at("maxSize"), message, "Make the two equal.");
    return { minSize, maxSize: minSize };
  }
  return { minSize, maxSize };
}

function resolveKarpenter(
  context: Context,
  name: string,
  role: Role,
  { value: spec, place }: Written,
): KarpenterPool | undefined {
  if (spec.manager !== "Karpenter") return undefined;
  const { cloud, problems } = context;
  const refuse = (message: string, remedy: string): undefined =>
    void problems.error(place.at("manager"), message, remedy);
  if (!cloud.profile.addons.some((addon) => addon.name === "karpenter")) {
    return refuse(
      `Karpenter does not run on ${cloud.profile.title}`,
      "Remove this, and size the group with minSize and maxSize.",
    );
  }
  if (role !== "node") return refuse(`Karpenter launches only nodes, not a ${role}`, "Remove this.");
  if (!isRequested("karpenter", "karpenter.enabled", context)) {
    return refuse(
      "the add-on karpenter is off, so nothing would launch this group's instances",
      "Set spec.karpenter.enabled to true.",
    );
  }
  if (/[A-Z_]/.test(name))
    return refuse(`a NodePool cannot be named ${name}`, "Rename the group, without capitals or underscores.");
  return {
    isStatic: (spec.minSize ?? 0) > 0,
    isLimited: spec.maxSize !== undefined,
    isAnyType: spec.machineType === undefined && !spec.mixedInstancesPolicy?.instances?.length,
  };
}

function resolveWarmPool(
  { spec: cluster, problems }: Context,
  isPossible: boolean,
  { value: spec, place }: Written,
): WarmPool | undefined {
  const {
    minSize = 0,
    maxSize = null,
    enableLifecycleHook,
    lifecycleHookTimeout = HOOK_SECONDS,
  } = { ...cluster.warmPool, ...spec.warmPool };
  if ((!cluster.warmPool && !spec.warmPool) || maxSize === 0) return undefined;
  if (!isPossible) {
    const message = "only nodes that Karpenter does not manage can wait in a warm pool, so this group has none";
    if (spec.warmPool) problems.warn(place.at("warmPool"), message, "Remove this.");
    return undefined;
  }
  if (maxSize !== null && maxSize < minSize) {
    problems.error(
      place.at("warmPool"),
      `the warm pool's minSize, ${minSize}, exceeds its maxSize, ${maxSize}`,
      "Raise maxSize.",
    );
  }
  return { minSize, maxSize, hookSeconds: enableLifecycleHook ? lifecycleHookTimeout : null };
}
