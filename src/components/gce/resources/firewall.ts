import { groupBy, sortedSet } from "../../../base/order.js";
import type { Handle } from "../../../graph/builder.js";
import { concat } from "../../../graph/value.js";
import type { AccessRule, Party, Role, Traffic } from "../../../model/topology.js";
import { found } from "../../stack.js";
import type { GceStack } from "../facts.js";
import { named, networkTag, UNIQUE } from "../tags.js";
import type { Identity } from "./identity.js";
import type { LoadBalancerFrontend } from "./load-balancer.js";
import type { Network } from "./network.js";

const BACKEND_ROLE: Readonly<Record<Party, Role>> = {
  master: "master",
  node: "node",
  bastion: "bastion",
  "api-balancer": "master",
  "bastion-balancer": "bastion",
};

/**
 * Renders the access table. Rules match instances by service account, which, unlike a network tag, takes an IAM
 * permission to use. A passthrough load balancer has no firewall and preserves packets' addresses. So a rule to one
 * allows its clients to reach the backends, at the load balancer's IP only, and a rule from one allows its health
 * checks.
 */
export function addFirewall(
  stack: GceStack,
  network: Network,
  { accounts }: Identity,
  loadBalancers: ReadonlyMap<Party, LoadBalancerFrontend>,
): Handle[] {
  const { topology } = stack;
  const accountOf = (party: Party) => [found(accounts, BACKEND_ROLE[party]).email];
  // An existing account may be other instances' too, and a rule cannot mix accounts with tags.
  const isByTag = topology.cloudFacts.nodeServiceAccount !== undefined;
  const tagOf = (party: Party) => [networkTag(topology.name, BACKEND_ROLE[party])];
  const usable = topology.access.filter((rule) => !(loadBalancers.has(rule.to) && isIpv6(rule)));

  return [...groupBy(usable, (rule) => nameOf(rule).join(" ")).values()].flatMap((rules) =>
    rules.slice(0, 1).map((first) => {
      const { from, to } = first;
      const ranges = sortedSet(rules.flatMap(({ from }) => ("cidr" in from ? from.cidr : [])));
      const sourceRanges = "party" in from ? loadBalancers.get(from.party)?.healthCheckRanges : ranges;
      const source = "party" in from && !sourceRanges ? from.party : undefined;
      const frontend = loadBalancers.get(to);
      const args = {
        ...named(topology, ...nameOf(first)),
        description: sortedSet(rules.map(({ purpose }) => purpose)).join("; "),
        network: network.id,
        direction: "INGRESS",
        sourceRanges,
        destinationRanges: frontend && [concat(frontend.address, "/32")],
        ...(isByTag
          ? { sourceTags: source && tagOf(source), targetTags: tagOf(to) }
          : { sourceServiceAccounts: source && accountOf(source), targetServiceAccounts: accountOf(to) }),
        allow: allowed(rules),
      };
      return stack.component("Security").resource("google_compute_firewall", nameOf(first), args, UNIQUE);
    }),
  );
}

function isIpv6({ from }: AccessRule): boolean {
  return "cidr" in from && from.cidr.includes(":");
}

/**
 * Access rules with the same name become one firewall rule. CIDRs with one purpose share their ports, but a rule cannot
 * mix IPv4 and IPv6.
 */
function nameOf(rule: AccessRule): string[] {
  const { from, to, purpose } = rule;
  if ("party" in from) return [from.party, "to", to];
  return [purpose.toLowerCase().replace(/[^a-z]+/g, "-"), ...(isIpv6(rule) ? ["v6"] : []), "to", to];
}

function allowed(traffic: readonly Traffic[]): { protocol: string; ports: string[] | undefined }[] {
  if (traffic.some(({ protocol }) => protocol === "all")) return [{ protocol: "all", ports: undefined }];
  return [...groupBy(traffic, ({ protocol }) => protocol)].map(([protocol, kinds]) => {
    const ports = sortedSet(kinds.flatMap(({ ports }) => (ports ? [...new Set(ports)].join("-") : [])));
    return { protocol, ports: ports.length > 0 ? ports : undefined };
  });
}
