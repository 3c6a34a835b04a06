import type { Firewall, Guard, Permit } from "../firewall.js";
import type { Applied, SecurityRule } from "./applied.js";
import type { Instance } from "./instance.js";

/** The applied security groups, for the running instances and the load balancer. */
export function firewallOf(applied: Applied, instances: readonly Instance[]): Firewall {
  const { loadBalancer, loadBalancerGroups, ingress, egress } = applied;
  const running = instances.filter(({ state }) => state !== "terminated");
  const interfaces = [
    ...running.map(({ address, group }) => ({ address, groups: group.securityGroups })),
    { address: loadBalancer.source, groups: loadBalancerGroups },
  ];

  // A reference stands for the addresses of the group's members, and so not for their pods'.
  const peersOf = (rule: SecurityRule): string[] => {
    if (rule.prefix_list_id) throw new Error(`The lab does not know the prefix list ${rule.prefix_list_id}`);
    const referenced = rule.referenced_security_group_id?.replace(/^\d+\//, "");
    if (!referenced) return [rule.cidr_ipv4 ?? rule.cidr_ipv6 ?? []].flat();
    return interfaces.filter(({ groups }) => groups.includes(referenced)).map(({ address }) => address);
  };
  const permitOf = (rule: SecurityRule): Permit => ({
    peers: peersOf(rule),
    protocol: rule.ip_protocol === "-1" ? "all" : rule.ip_protocol,
    ports: portsOf(rule),
  });
  const guard = (address: string, groups: readonly string[]): Guard => {
    const own = (rules: readonly SecurityRule[]) => rules.filter((rule) => groups.includes(rule.security_group_id));
    return { address, ingress: own(ingress).map(permitOf), egress: own(egress).map(permitOf) };
  };

  return {
    instances: running.map(({ address, group, checksAddresses }) => ({
      ...guard(address, group.securityGroups),
      ownAddresses: checksAddresses ? [address] : null,
      metadataHops: group.metadataHops,
    })),
    proxies: [{ ...guard(loadBalancer.source, loadBalancerGroups), frontend: loadBalancer.address }],
  };
}

function portsOf({ ip_protocol, from_port, to_port }: SecurityRule): string[] {
  if (ip_protocol === "tcp" || ip_protocol === "udp") return [`${from_port}-${to_port}`];
  if (ip_protocol === "icmp" && from_port !== -1) throw new Error("The lab does not tell ICMP's types apart");
  return [];
}
