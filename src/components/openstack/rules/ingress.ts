import { contains, parseRange } from "../../../base/cidr.js";
import { sortedSet } from "../../../base/order.js";
import type { AccessRule, Role, Traffic } from "../../../model/topology.js";
import type { OpenStackTopology } from "../facts.js";

// The model's access table, as Neutron and Octavia can enforce it.

type Remote = { readonly role: Role } | { readonly cidr: string } | { readonly master: string };

export interface IngressRule extends Traffic {
  /** Made of all that Neutron compares, since it refuses a rule that a group has already. */
  readonly name: readonly string[];
  readonly to: Role;
  readonly from: Remote;
  readonly purpose: string;
}

export function ingressRules(topology: OpenStackTopology): IngressRule[] {
  const rules = new Map<string, IngressRule>();
  for (const { to, protocol, ports, purpose, ...row } of topology.access) {
    if (to === "api-balancer" || to === "bastion-balancer") continue;
    for (const from of remotesOf(topology, row.from, purpose)) {
      const source = "role" in from ? `${from.role}s` : "cidr" in from ? from.cidr : `address-of-${from.master}`;
      const name = [`${to}s`, "from", source, [protocol, ...new Set(ports)].join("-")];
      if (!rules.has(name.join())) rules.set(name.join(), { name, to, from, protocol, ports, purpose });
    }
  }
  return [...rules.values()];
}

/** The ranges that may reach the API's load balancer, which has an IPv4 address only. */
export function apiClients({ access }: OpenStackTopology): string[] {
  const ranges = access.flatMap(({ from, to }) => (to === "api-balancer" && "cidr" in from ? from.cidr : []));
  return sortedSet(ranges.filter((range) => !range.includes(":")));
}

/** Without an overlay, a port sends packets from pods' addresses. */
export function sendsFromPods({ podNetwork }: Pick<OpenStackTopology, "podNetwork">, role: Role): boolean {
  return podNetwork.routing !== "overlay" && role !== "bastion";
}

function remotesOf(topology: OpenStackTopology, from: AccessRule["from"], purpose: string): Remote[] {
  if (!("party" in from)) return "cidr" in from ? [from] : [];
  if (from.party === "api-balancer" || from.party === "bastion-balancer") return apiBalancerRanges(topology);
  return membersOf(topology, from.party, purpose);
}

/**
 * Neutron counts a port's allowed address pairs as members of its security groups. So a rule cannot name the group
 * where that would let pods reach etcd, or let in addresses from outside the network, as a pair of 0.0.0.0/0 would.
 */
function membersOf(topology: OpenStackTopology, role: Role, purpose: string): Remote[] {
  const { network, podNetwork } = topology;
  const groups = topology.groups.filter((group) => group.role === role);
  const pairs = groups.flatMap(({ cloudFacts }) => cloudFacts.addressPairs.map(({ address }) => address));
  const pods = sendsFromPods(topology, role) ? [podNetwork.podCidr] : [];
  if (purpose === "etcd" && pairs.length + pods.length > 0) return groups.map(({ name }) => ({ master: name }));

  const own = [network.cidr, ...network.additionalCidrs, podNetwork.podCidr].map(parseRange);
  const isOwn = (address: string): boolean =>
    !address.includes(":") &&
    own.some((range) => contains(range, parseRange(address.includes("/") ? address : `${address}/32`)));
  if (pairs.every(isOwn)) return [{ role }];
  const subnets = groups.flatMap((group) => group.subnets);
  return [...rangesOf(topology, subnets), ...pods].map((cidr) => ({ cidr }));
}

/**
 * An amphora is in none of the project's security groups. It connects from an address in its own subnet or in the
 * member's, and so do OVN's health checks. OVN passes on the clients' addresses and cannot filter them, so masters do.
 */
function apiBalancerRanges(topology: OpenStackTopology): Remote[] {
  const { octavia } = topology.cloudFacts;
  const ofMasters = topology.groups.flatMap(({ role, subnets }) => (role === "master" ? subnets : []));
  const ranges = octavia?.keepsSourceAddress
    ? [...rangesOf(topology, ofMasters), ...apiClients(topology)]
    : rangesOf(topology, [...ofMasters, octavia?.apiSubnet ?? []].flat());
  return ranges.map((cidr) => ({ cidr }));
}

/** An existing subnet that states no range lies somewhere in the network's. */
function rangesOf({ network }: OpenStackTopology, names: readonly string[]): string[] {
  const subnets = network.subnets.filter(({ name }) => names.includes(name));
  return sortedSet(subnets.flatMap(({ cidr }) => cidr ?? [network.cidr, ...network.additionalCidrs]));
}
