import { parseDuration } from "../../../base/go-values.js";
import { repeats, sortedSet } from "../../../base/order.js";
import type { Place, Problems } from "../../../base/problems.js";
import type { Placed } from "../../../manifest/cluster-manifest.js";
import type { InstanceGroupSpec } from "../../../manifest/kops/instance-group.js";
import type { Context } from "../../../model/cloud.js";
import { checkImageFits } from "../../../model/image-size.js";
import type { Group } from "../../../model/topology.js";
import { awsMachine } from "../catalog/instance-types.js";
import type { AwsGroupFacts, Purchase } from "../facts.js";
import { partitionOf } from "../partitions.js";
import { AUTOSCALED_TAG } from "../tags.js";
import { checkImageArchitecture, imageSizes, imageSource } from "./image.js";
import { autoscalerHints, checkLabels } from "./labels.js";
import { profile } from "./profile.js";
import { resolvePurchase } from "./purchase.js";
import { hasSpot } from "./spot.js";
import { checkDisks } from "./volumes.js";

export function groupFacts(
  group: Group,
  written: Placed<InstanceGroupSpec>,
  { name, problems }: Context,
): AwsGroupFacts {
  const { value: spec, place } = written;
  const partition = partitionOf(profile.regionOf(group.zones[0] ?? "") ?? "");
  const loadBalancers = spec.externalLoadBalancers ?? [];
  checkLabels(name, spec.cloudLabels ?? {}, Object.keys(group.labels).length, place.at("cloudLabels"), problems);
  if (spec.autoscale === false && Object.hasOwn(group.labels, AUTOSCALED_TAG)) {
    const message = `the cluster autoscaler will still discover this group by its ${AUTOSCALED_TAG} tag`;
    problems.warn(place.at("autoscale"), message, "Remove it from cloudLabels: Keelson tags the groups to scale.");
  }
  checkAttachments(spec, place, problems);
  checkHardware(group, spec, place, problems);
  checkDisks(group, place, problems);
  checkImageFits(group, imageSizes, place.at("rootVolumeSize"), problems);
  checkImageArchitecture(group, place.at("image"), problems);

  const purchase = resolvePurchase(group, written, problems);
  const maxLifetimeSeconds = resolveLifetime(group, written, problems);
  if (group.karpenter) checkKarpenterGroup(written, purchase, problems);
  if (group.warmPool && hasSpot(purchase)) {
    problems.error(
      place.at("warmPool"),
      "a warm pool cannot hold Spot Instances",
      "Set this group's warmPool.maxSize to 0.",
    );
  }
  return {
    image: imageSource(group.image, partition, place.at("image"), problems),
    instanceProfile: spec.iam?.profile ?? null,
    securityGroupOverride: spec.securityGroupOverride ?? null,
    additionalSecurityGroups: sortedSet(spec.additionalSecurityGroups ?? []),
    classicBalancers: sortedSet(loadBalancers.flatMap(({ loadBalancerName }) => loadBalancerName ?? [])),
    targetGroups: sortedSet(loadBalancers.flatMap(({ targetGroupArn }) => targetGroupArn ?? [])),
    purchase,
    capacityRebalance: spec.capacityRebalance ?? false,
    tenancy: spec.tenancy ?? null,
    metadata: {
      tokens: spec.instanceMetadata?.httpTokens ?? "required",
      hopLimit: resolveHopLimit(group, spec, place, problems),
    },
    detailedMonitoring: spec.detailedInstanceMonitoring ?? false,
    cpuCredits: spec.cpuCredits ?? null,
    ebsOptimized: spec.rootVolumeOptimization ?? null,
    suspendedProcesses: sortedSet(spec.suspendProcesses ?? []),
    scaleInProtection: spec.instanceProtection ?? false,
    ...(maxLifetimeSeconds > 0 && { maxLifetimeSeconds }),
    autoscalerHints: autoscalerHints(group, place, problems),
  };
}

const LIFETIME_SECONDS = { shortest: 86_400, longest: 31_536_000 };

/** 0 for none. Karpenter has no bounds. */
function resolveLifetime(
  { role, karpenter }: Group,
  { value: spec, place }: Placed<InstanceGroupSpec>,
  problems: Problems,
): number {
  const seconds = Math.round(parseDuration(spec.maxInstanceLifetime ?? "0") ?? 0);
  const at = place.at("maxInstanceLifetime");
  if (seconds > 0 && !karpenter && (seconds < LIFETIME_SECONDS.shortest || seconds > LIFETIME_SECONDS.longest)) {
    problems.error(
      at,
      `Auto Scaling does not take a lifetime of ${spec.maxInstanceLifetime}`,
      "Give 24h to 8760h, or 0.",
    );
  } else if (seconds > 0 && role === "master") {
    const message = "masters that started together are replaced together, with no check of etcd's quorum";
    problems.warn(at, message, "Remove this, and run keelson rolling-update --force on a schedule.");
  }
  return seconds;
}

/** What only an Auto Scaling group or its launch template has. */
const NOT_KARPENTERS =
  `capacityRebalance cpuCredits externalLoadBalancers instanceProtection rollingUpdate rootVolumeOptimization
  suspendProcesses`.split(/\s+/);

function checkKarpenterGroup(
  { value: spec, place }: Placed<InstanceGroupSpec>,
  purchase: Purchase,
  problems: Problems,
): void {
  for (const field of Object.keys(spec).filter((field) => NOT_KARPENTERS.includes(field))) {
    problems.warn(
      place.at(field),
      "Karpenter has no such setting, so the group's instances go without it",
      "Remove it.",
    );
  }
  if (spec.maxPrice) problems.warn(place.at("maxPrice"), "Karpenter pays up to the On-Demand price", 'Write "".');
  const excluded = (purchase.kind === "mixed" && purchase.requirements?.excluded) || [];
  for (const pattern of excluded.filter((pattern) => !/^[\w-]+\.(\*|[\w-]+)$/.test(pattern))) {
    const at = place.at("mixedInstancesPolicy", "instanceRequirements", "excludedInstanceTypes");
    problems.warn(at, `Karpenter may still launch ${pattern}`, "Name whole families, such as m5.*, or single types.");
  }
}

function resolveHopLimit({ role }: Group, spec: InstanceGroupSpec, place: Place, problems: Problems): number {
  const hopLimit = spec.instanceMetadata?.httpPutResponseHopLimit ?? 1;
  if (role === "master" && (hopLimit > 1 || spec.instanceMetadata?.httpTokens === "optional")) {
    const message = "any pod on this master can get its IAM role's credentials, and with them the cluster's keys";
    problems.warn(place.at("instanceMetadata"), message, "Keep httpTokens required and httpPutResponseHopLimit at 1.");
  }
  return hopLimit;
}

function checkAttachments(spec: InstanceGroupSpec, place: Place, problems: Problems): void {
  for (const id of repeats(spec.additionalSecurityGroups ?? [], (id) => id)) {
    problems.error(place.at("additionalSecurityGroups"), `${id} is listed twice`, "Keep one.");
  }
  for (const [index, { loadBalancerName, targetGroupArn }] of (spec.externalLoadBalancers ?? []).entries()) {
    if (loadBalancerName || targetGroupArn) continue;
    problems.error(
      place.at("externalLoadBalancers", index),
      "this names no load balancer",
      "Give loadBalancerName or targetGroupArn.",
    );
  }
}

function checkHardware({ machineType }: Group, spec: InstanceGroupSpec, place: Place, problems: Problems): void {
  if (machineType.startsWith("t2.") && (spec.tenancy ?? "default") !== "default") {
    problems.error(
      place.at("tenancy"),
      `${machineType} runs only on shared hardware`,
      "Pick another instance type, or default tenancy.",
    );
  }
  if (spec.tenancy === "host") {
    const message = "Keelson allocates no Dedicated Host and names no host resource group, so instances may not start";
    problems.warn(place.at("tenancy"), message, "Use dedicated for hardware that no other account shares.");
  }
  if (spec.cpuCredits !== undefined && awsMachine(machineType)?.burstable === false) {
    problems.warn(
      place.at("cpuCredits"),
      `${machineType} is not burstable, so it has no CPU credits`,
      "Remove this field.",
    );
  }
}
