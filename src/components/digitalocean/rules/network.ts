import { Addresses } from "../../../base/addresses.js";
import { overlaps, parseRange } from "../../../base/cidr.js";
import type { Context } from "../../../model/cloud.js";
import type { Topology } from "../../../model/topology.js";
import { ALL_TRAFFIC, inboundRules, PROTOCOLS } from "./firewall.js";

const RFC_1918 = ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"];
/** In every region. Each also has one of its own, which the apply reports. */
const RESERVED = ["10.229.0.0/16", "10.244.0.0/16", "10.245.0.0/16", "10.246.0.0/24"];
const MAX_RULES = 50;
const MAX_SOURCES = 1000;

export function checkNetwork(topology: Topology, context: Context): void {
  checkSubnets(context);
  checkRange(topology, context);
  checkPodNetwork(topology, context);
  checkFirewalls(topology, context);
  checkApi(topology, context);
}

function checkSubnets({ spec, place, problems }: Context): void {
  // Subnets in several regions are reported as that.
  const regions = new Set(spec.subnets.map(({ zone, region }) => zone ?? region));
  if (spec.subnets.length > 1 && regions.size === 1) {
    const message = `a cluster on DigitalOcean has one subnet, not ${spec.subnets.length}`;
    problems.error(place.at("subnets", 1), message, "Keep one, named after its region.");
  }
  for (const [index, { type }] of spec.subnets.entries()) {
    if (type === "Public") continue;
    const message = `Keelson has no ${type.toLowerCase()} subnets on DigitalOcean`;
    problems.error(place.at("subnets", index, "type"), message, "Use a public topology.");
  }
}

function checkRange({ network: { id, cidr } }: Topology, { spec, place, problems }: Context): void {
  if (id !== null) return;
  const at = spec.networkCIDR === undefined ? place.at("subnets", 0, "cidr") : place.at("networkCIDR");
  const reserved = RESERVED.find((range) => overlaps(parseRange(range), parseRange(cidr)));
  if (reserved) {
    const message = `DigitalOcean keeps ${reserved} for itself, so it will refuse a VPC of ${cidr}`;
    problems.warn(at, message, "Pick another range.");
  } else if (!new Addresses(RFC_1918).has(cidr)) {
    const message = `${cidr} is not a private range, so DigitalOcean will refuse the VPC`;
    problems.warn(at, message, `Pick a range in ${RFC_1918.join(" or ")}.`);
  }
}

function checkPodNetwork({ podNetwork: { plugin, routing, traffic } }: Topology, { place, problems }: Context): void {
  const at = place.at("networking", plugin);
  const passes = "DigitalOcean's firewalls pass only TCP, UDP and ICMP";
  const blocked = traffic.find(({ protocol }) => !PROTOCOLS.some((known) => known === protocol))?.protocol;
  if (blocked) {
    const remedy = blocked === "esp" ? "Encrypt with WireGuard." : "Encapsulate with VXLAN.";
    problems.error(at, `this needs the protocol ${blocked.toUpperCase()}, and ${passes}`, remedy);
  } else if (routing === "unknown") {
    const message = `${passes}, and only from a droplet's own address`;
    problems.warn(at, message, "Set your plug-in to encapsulate all traffic with VXLAN, Geneve or WireGuard.");
  }
}

function checkFirewalls(topology: Topology, { spec, place, problems }: Context): void {
  for (const field of ["kubernetesApiAccess", "sshAccess", "nodePortAccess"] as const) {
    // The cluster's own tags and range may share a rule with them.
    const room = MAX_SOURCES - 2;
    const { size } = new Set(spec[field]);
    if (size <= room) continue;
    problems.error(
      place.at(field),
      `a firewall rule has room for ${room} ranges, not ${size}`,
      "Use fewer, wider ones.",
    );
  }
  const needed = inboundRules(topology, "master").length + ALL_TRAFFIC.length;
  if (needed > MAX_RULES) {
    const message = `the masters' firewall needs ${needed} rules, and DigitalOcean allows ${MAX_RULES}`;
    problems.error(place.at("etcdClusters"), message, "Open fewer ports for metrics.");
  }
}

function checkApi({ api, dns }: Topology, { spec, place, problems }: Context): void {
  if (dns?.visibility === "private") {
    const message = "DigitalOcean has no private DNS, so anyone can resolve the API's name";
    problems.warn(place.at("topology", "dns"), message, "Use Public, or None for no records.");
  }
  if (!api.balancer) return;
  for (const [index, source] of (spec.kubernetesApiAccess ?? []).entries()) {
    if (!source.includes(":")) continue;
    const message = "the load balancer has no IPv6 address, so this has no effect";
    problems.warn(place.at("kubernetesApiAccess", index), message, "Remove it.");
  }
  if (api.balancer.subnets.some(({ privateAddress }) => privateAddress !== null)) {
    const message = "DigitalOcean chooses a load balancer's address, so this has no effect";
    problems.warn(place.at("api", "loadBalancer", "subnets"), message, "Remove it.");
  }
}
