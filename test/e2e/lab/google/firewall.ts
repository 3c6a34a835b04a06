import type { Firewall, Permit } from "../firewall.js";
import type { Applied, FirewallRule } from "./applied.js";
import type { Instance } from "./instance.js";

/** Every network's implied rules allow all egress, and deny all ingress. */
const anywhere: Permit = { peers: ["0.0.0.0/0"], protocol: "all", ports: [] };

/** The applied firewall rules, for these instances. */
export function firewallOf({ rules, loadBalancer }: Applied, instances: readonly Instance[]): Firewall {
  const permitsOf = (rule: FirewallRule): Permit[] => {
    // A source service account stands for its instances' primary addresses, and so not for their pods'.
    const members = instances.filter(({ account }) => rule.source_service_accounts?.includes(account));
    const peers = [...(rule.source_ranges ?? []), ...members.map(({ address }) => address)];
    const destinations = rule.destination_ranges ?? [];
    return rule.allow.map(({ protocol, ports }) => ({ peers, protocol, ports: ports ?? [], destinations }));
  };
  for (const rule of rules) requireKnown(rule);
  return {
    instances: instances.map(({ address, account, manager }) => ({
      address,
      ingress: rules.filter((rule) => rule.target_service_accounts?.includes(account)).flatMap(permitsOf),
      egress: [anywhere],
      ownAddresses: manager.canForward ? null : [address, loadBalancer.address],
    })),
    proxies: [],
  };
}

function requireKnown(rule: FirewallRule): void {
  const unknown = [rule.deny, rule.source_tags, rule.target_tags].some((list) => list?.length);
  if (unknown || rule.disabled || rule.direction !== "INGRESS" || !rule.target_service_accounts?.length) {
    throw new Error(`The lab cannot enforce the firewall rule ${rule.name}`);
  }
}
