import { groupBy, sortedSet } from "../base/order.js";
import type { CloudProfile } from "../model/cloud.js";
import { type Draft, from, ifAny, listOf } from "./draft.js";
import type { CreateOptions, ExistingSubnet } from "./options.js";
import type { Report } from "./report.js";

/** The fields that say where a group runs. */
export interface GroupPlacement {
  readonly subnets: readonly string[] | undefined;
  readonly zones?: readonly string[] | undefined;
}

export interface SubnetLayout {
  readonly drafts: readonly Draft[];
  forMaster(zone: string): GroupPlacement;
  readonly forNodes: GroupPlacement;
  readonly forBastions: GroupPlacement;
}

export function layOutSubnets(options: CreateOptions, cloud: CloudProfile, report: Report): SubnetLayout {
  const isByZone = cloud.subnetSpan === "zone" || cloud.newCluster.subnetPerZone;
  return isByZone ? layOutByZone(options, cloud, report) : layOutByRegion(options, cloud, report);
}

/** A subnet for each zone, named after it; in a private topology, a utility subnet for each as well. */
function layOutByZone(options: CreateOptions, cloud: CloudProfile, report: Report): SubnetLayout {
  const nodeZones = sortedSet(options.zones);
  const zones = sortedSet([...nodeZones, ...(options.masterZones ?? [])]);
  const isPrivate = options.topology === "private";
  const type = from("topology", isPrivate ? "Private" : "Public");
  const egress = from("egress", options.egress);
  const inZone = (zone: string, fields: object): Draft =>
    from(nodeZones.includes(zone) ? "zones" : "masterZones", { zone, cidr: from("networkCidr", undefined), ...fields });

  const usesExisting = checkPairing(options, cloud, report);
  const existing = (option: "subnets" | "utilitySubnets"): Map<string, object> =>
    usesExisting ? matchToZones(option, options[option] ?? [], zones, report) : new Map();
  const [main, utility] = [existing("subnets"), isPrivate ? existing("utilitySubnets") : new Map<string, object>()];

  const extras = (options.vpc === undefined ? listOf(options.networkCidr).slice(1) : []).map((cidr, index) => {
    const zone = nodeZones[index % nodeZones.length] ?? "";
    return { name: `${zone}-${2 + Math.floor(index / nodeZones.length)}`, zone, cidr: from("networkCidr", cidr) };
  });
  const utilityZones = isPrivate && !(usesExisting && utility.size === 0) ? zones : [];
  return {
    drafts: [
      ...zones.map((zone) => inZone(zone, { name: zone, type, egress, ...main.get(zone) })),
      ...extras.map((extra) => inZone(extra.zone, { ...extra, type, egress })),
      ...utilityZones.map((zone) => inZone(zone, { name: `utility-${zone}`, type: "Utility", ...utility.get(zone) })),
    ],
    forMaster: (zone) => ({ subnets: [zone] }),
    forNodes: { subnets: [...nodeZones, ...extras.map(({ name }) => name)] },
    forBastions: { subnets: ifAny(utilityZones.map((zone) => `utility-${zone}`)) },
  };
}

/** A subnet for the region, named after it, and groups that list their zones. The model refuses a second region. */
function layOutByRegion(options: CreateOptions, cloud: CloudProfile, report: Report): SubnetLayout {
  const regionOf = (zone: string): string => cloud.regionOf(zone) ?? zone;
  const regions = groupBy([...sortedSet(options.zones), ...sortedSet(options.masterZones ?? [])], regionOf);
  const [existing, ...others] = options.subnets ?? [];
  const whole = `on ${cloud.title}, one subnet serves the whole region`;
  if (others.length > 0) report.error("subnets", whole, "Give one.");
  if (options.utilitySubnets?.length) report.error("utilitySubnets", whole, "Leave these out.");

  const drafts = [...regions].map(([region, zones]) =>
    from(zones.some((zone) => options.zones.includes(zone)) ? "zones" : "masterZones", {
      name: region,
      region: cloud.regionOf(zones[0] ?? ""),
      // Either the region is its own only zone, or this is no zone at all, which the model then reports.
      zone: zones.includes(region) ? region : undefined,
      type: from("topology", options.topology === "private" ? "Private" : "Public"),
      egress: from("egress", options.egress),
      id: from("subnets", existing?.id),
      cidr: from("subnets", existing?.cidr),
    }),
  );
  const placeIn = (zones: readonly string[]): GroupPlacement => ({
    subnets: sortedSet(zones.map(regionOf)),
    zones: ifAny(sortedSet(zones).filter((zone) => zone !== regionOf(zone))),
  });
  const forNodes = placeIn(options.zones);
  return { drafts, forMaster: (zone) => placeIn([zone]), forNodes, forBastions: forNodes };
}

/** Whether the existing subnets that were given make a whole layout. */
function checkPairing(options: CreateOptions, cloud: CloudProfile, report: Report): boolean {
  const [hasMain, hasUtility] = [Boolean(options.subnets?.length), Boolean(options.utilitySubnets?.length)];
  const isPrivate = options.topology === "private";
  // A regional load balancer gets its public address in any subnet.
  const isZonal = cloud.subnetSpan === "zone";
  const needsUtility =
    isPrivate && (options.bastion === true || (isZonal && options.apiLoadBalancerType !== "internal"));
  const internal = isZonal ? ` and ${report.nameOf("apiLoadBalancerType")} internal` : "";
  const before = report.problems.errorCount;
  if (hasUtility && !isPrivate) {
    const remedy = `Set ${report.nameOf("topology")} to private, or leave these out.`;
    report.error("utilitySubnets", "a public topology has no utility subnets", remedy);
  } else if (hasUtility && !hasMain) {
    const remedy = `Give ${report.nameOf("subnets")} as well.`;
    report.error("utilitySubnets", "a cluster's subnets are either all new or all existing", remedy);
  } else if (hasMain && !hasUtility && needsUtility) {
    report.error(
      "utilitySubnets",
      `existing private subnets need public ones beside them for the ${options.bastion ? "bastion" : "API's load balancer"}`,
      `Give one in each zone. A cluster with no bastion${internal} needs none.`,
    );
  }
  return hasMain && report.problems.errorCount === before;
}

function matchToZones(
  option: "subnets" | "utilitySubnets",
  subnets: readonly ExistingSubnet[],
  zones: readonly string[],
  report: Report,
): Map<string, object> {
  const byZone = groupBy(subnets, ({ zone }) => zone);
  for (const [zone, found] of byZone) {
    const ids = found.map(({ id }) => id).join(" and ");
    if (!zones.includes(zone)) {
      const remedy = `Add the zone to ${report.nameOf("zones")}, or leave the subnet out.`;
      report.error(option, `${zone}, the zone of ${ids}, is not one of the cluster's`, remedy);
    } else if (found.length > 1) {
      report.error(option, `${ids} are in the same zone, ${zone}`, "Give one subnet for each zone.");
    }
  }
  for (const zone of zones.filter((zone) => subnets.length > 0 && !byZone.has(zone))) {
    report.error(option, `no subnet is in ${zone}`, "Give one subnet for each zone.");
  }
  return new Map(subnets.map(({ id, zone, cidr }) => [zone, { id: from(option, id), cidr: from(option, cidr) }]));
}
