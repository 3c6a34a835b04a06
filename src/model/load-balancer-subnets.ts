import { contains, parseRange } from "../base/cidr.js";
import { groupBy, repeats, sortedBy } from "../base/order.js";
import type { Place } from "../base/problems.js";
import { chooseFrom } from "../base/suggest.js";
import type { ClusterSpec } from "../manifest/kops/cluster.js";
import type { Context } from "./cloud.js";
import { edgeKindOf, preferRegional } from "./edge-zones.js";
import type { Group, LoadBalancerSubnet, Network, Subnet } from "./topology.js";

type Written = NonNullable<NonNullable<NonNullable<ClusterSpec["api"]>["loadBalancer"]>["subnets"]>;

export interface SubnetChoice {
  readonly network: Network;
  readonly internal: boolean;
  /** The groups behind the load balancer. */
  readonly targets: readonly Group[];
  readonly written: Written;
  /** The place of the load balancer's own fields. */
  readonly place: Place;
}

/** An existing subnet without a stated zone is assumed to be alone in its zone. */
const zoneOf = ({ zone, name }: Subnet): string => zone ?? name;

/** A load balancer has one subnet in each of its zones, and reaches only the instances in those zones. */
export function resolveLoadBalancerSubnets(context: Context, choice: SubnetChoice): LoadBalancerSubnet[] {
  const { network, internal, targets, written, place } = choice;
  const chosen = written.length > 0 ? checkWritten(context, choice) : suitableSubnets(context, choice);
  const subnets = network.subnets.filter(({ name }) => chosen.some((subnet) => subnet.name === name));
  const zones = new Set(subnets.map(({ zone }) => zone));
  const isZonal = context.cloud.profile.subnetSpan === "zone";
  const unreached = targets.flatMap((group) => group.zones).find((zone) => isZonal && !zones.has(zone));

  if (chosen.length === 0 && written.length === 0) {
    const remedy = "Add a Utility subnet in each zone, or set the load balancer's type to Internal.";
    if (!internal) context.problems.error(place, "a public load balancer needs a public or utility subnet", remedy);
  } else if (unreached !== undefined && !zones.has(null) && chosen.length >= written.length) {
    const message = `the load balancer has no subnet in ${unreached}, so it sends no traffic to the instances there`;
    const isAtEdge = edgeKindOf(context.cloud.profile, { zone: unreached }) !== undefined;
    const remedy = isAtEdge ? "Move them to one of the region's own zones." : "Give it a subnet in that zone.";
    context.problems.warn(place.at("subnets"), message, remedy);
  }
  checkEdgeZones(context, subnets, choice);
  for (const subnet of repeats(subnets, zoneOf)) {
    context.problems.error(place.at("subnets"), `the load balancer has two subnets in ${subnet.zone}`, "Keep one.");
  }
  return sortedBy(chosen, ({ name }) => name);
}

function checkEdgeZones({ cloud, problems }: Context, subnets: readonly Subnet[], choice: SubnetChoice): void {
  const atEdge = subnets.filter((subnet) => edgeKindOf(cloud.profile, subnet) !== undefined);
  for (const subnet of atEdge) {
    const index = choice.written.findIndex(({ name }) => name === subnet.name);
    const at = index < 0 ? choice.place : choice.place.at("subnets", index, "name");
    const where = `${subnet.name} is in the ${edgeKindOf(cloud.profile, subnet)} ${subnet.zone}`;
    if (atEdge.length < subnets.length) {
      problems.error(at, `${where}, and a load balancer cannot span that and the region's own zones`, "Leave it out.");
    } else {
      const remedy = "Give the load balancer a subnet in one of the region's own zones instead.";
      problems.warn(at, `${where}, which may not offer this kind of load balancer`, remedy);
    }
  }
}

function suitableSubnets({ cloud }: Context, { network, internal, targets }: SubnetChoice): LoadBalancerSubnet[] {
  const preferred = internal ? "Private" : "Utility";
  const used = new Set(targets.flatMap((group) => group.subnets));
  if (cloud.profile.loadBalancersUseOneSubnet && used.size > 0) {
    return [...used].slice(0, 1).map((name) => ({ name, addressId: null, privateAddress: null }));
  }
  const rank = ({ type, name }: Subnet): number => (type === preferred ? 0 : 2) + (used.has(name) ? 0 : 1);
  const isAnywhere = internal || cloud.profile.subnetSpan === "region";
  const candidates = network.subnets.filter(({ type }) => isAnywhere || type !== "Private");
  return [...groupBy(preferRegional(cloud.profile, candidates), zoneOf).values()].flatMap((inZone) =>
    inZone
      .toSorted((a, b) => rank(a) - rank(b))
      .slice(0, 1)
      .map(({ name }) => ({ name, addressId: null, privateAddress: null })),
  );
}

function checkWritten(
  { cloud, problems }: Context,
  { network, internal, written, place }: SubnetChoice,
): LoadBalancerSubnet[] {
  for (const { name } of repeats(written, ({ name }) => name)) {
    problems.error(place.at("subnets"), `${name} is listed twice`, "Keep one.");
  }
  return written.flatMap(({ name, allocationId = null, privateIPv4Address = null }, index) => {
    const at = place.at("subnets", index);
    const subnet = network.subnets.find((subnet) => subnet.name === name);
    if (!subnet) {
      const remedy = chooseFrom(
        name,
        network.subnets.map(({ name }) => name),
      );
      problems.error(at.at("name"), `the cluster has no subnet ${name}`, remedy);
      return [];
    }
    if (!internal && subnet.type === "Private" && cloud.profile.subnetSpan === "zone") {
      problems.error(
        at.at("name"),
        `a public load balancer cannot be reached in the private subnet ${name}`,
        "Use a utility subnet.",
      );
    }
    if (internal ? allocationId : privateIPv4Address) {
      const [wrong, right] = internal ? ["allocationId", "privateIPv4Address"] : ["privateIPv4Address", "allocationId"];
      problems.error(
        at.at(wrong),
        `this does not apply to ${internal ? "an internal" : "a public"} load balancer`,
        `Use ${right}.`,
      );
    }
    if (
      privateIPv4Address &&
      subnet.cidr &&
      !contains(parseRange(subnet.cidr), parseRange(`${privateIPv4Address}/32`))
    ) {
      problems.error(
        at.at("privateIPv4Address"),
        `${privateIPv4Address} is outside ${name}`,
        `Pick one in ${subnet.cidr}.`,
      );
    }
    return [{ name, addressId: allocationId, privateAddress: privateIPv4Address }];
  });
}
