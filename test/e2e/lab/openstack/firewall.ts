import type { Firewall, InstanceGuard, Permit } from "../firewall.js";
import type { LoadBalancer } from "../load-balancer.js";
import { type Applied, addressesOf, type Octavia, type Port, type Rule } from "./applied.js";

const ANYWHERE = "0.0.0.0/0";

/** An amphora calls its members from an address of its own in the subnet, and not from the load balancer's. */
export function loadBalancerOf(octavia: Octavia): LoadBalancer {
  return {
    name: octavia.floatingAddress,
    address: octavia.floatingAddress,
    port: octavia.port,
    source: octavia.subnet.replace(/\d+\/\d+$/, "250"),
    isPassthrough: false,
    targets: octavia.members.map(({ address, protocol_port }) => ({ host: address, port: protocol_port })),
    healthPath: octavia.healthPath,
  };
}

/** What Neutron's agents and the amphorae would enforce. */
export function firewallOf(applied: Applied, octavia: Octavia): Firewall {
  const { address, source, port } = loadBalancerOf(octavia);
  const listener: Permit = { peers: octavia.allowedRanges, protocol: "tcp", ports: [String(port)] };
  const egress: Permit[] = [{ peers: [ANYWHERE], protocol: "all", ports: [] }];
  return {
    instances: applied.ports.filter(({ security_groups }) => security_groups.length > 0).flatMap(guardsIn(applied)),
    proxies: [{ frontend: address, address: source, ingress: [listener], egress }],
  };
}

function guardsIn({ ports, rules }: Applied): (port: Port) => InstanceGuard[] {
  // A remote group stands for its ports' allowed address pairs too, and so for their pods.
  const membersOf = (group: string) => ports.filter((port) => port.security_groups.includes(group)).flatMap(sourcesOf);
  const permitOf = (rule: Rule): Permit => ({
    peers: rule.remote_group_id ? membersOf(rule.remote_group_id) : [rule.remote_ip_prefix ?? ANYWHERE],
    protocol: rule.protocol ?? "all",
    ports: rule.port_range_min === null ? [] : [[...new Set([rule.port_range_min, rule.port_range_max])].join("-")],
  });
  return (port) => {
    const own = rules.filter(
      (rule) => port.security_groups.includes(rule.security_group_id) && rule.ethertype === "IPv4",
    );
    const permits = (direction: Rule["direction"]) => own.filter((rule) => rule.direction === direction).map(permitOf);
    return addressesOf(port).map((address) => ({
      address,
      ingress: permits("ingress"),
      egress: permits("egress"),
      ownAddresses: sourcesOf(port),
    }));
  };
}

/** Port security drops whatever is sent from any other address. */
function sourcesOf(port: Port): string[] {
  return [...addressesOf(port), ...port.allowed_address_pairs.map(({ ip_address }) => ip_address)];
}
