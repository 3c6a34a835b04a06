import { groupBy, sortedBy } from "../../../base/order.js";
import type { AccessRule, Role, Topology, Traffic } from "../../../model/topology.js";

/** All that a cloud firewall can let through. */
export const PROTOCOLS = ["icmp", "tcp", "udp"] as const;

export interface FirewallTraffic {
  readonly protocol: (typeof PROTOCOLS)[number];
  /** Undefined for ICMP. */
  readonly portRange: string | undefined;
}

export interface InboundRule extends FirewallTraffic {
  readonly sources: readonly AccessRule["from"][];
}

export const ALL_TRAFFIC = inFirewallTerms({ protocol: "all", ports: null });

/** The access table's rows for a role, as one rule for each protocol and range of ports. */
export function inboundRules({ access }: Pick<Topology, "access">, role: Role): InboundRule[] {
  const rows = access
    .filter(({ to }) => to === role)
    .flatMap(({ from, ...traffic }) => inFirewallTerms(traffic).map((kind) => ({ from, kind })));
  const alike = groupBy(rows, ({ kind }) => `${kind.protocol} ${kind.portRange}`);
  return sortedBy(alike, ([key]) => key).flatMap(([, same]) =>
    same.slice(0, 1).map(({ kind }) => ({ ...kind, sources: same.map(({ from }) => from) })),
  );
}

/** Nothing for another protocol, which `checkPodNetwork` reports. */
function inFirewallTerms({ protocol: wanted, ports }: Traffic): FirewallTraffic[] {
  // The provider reads every port back as "all".
  const isEveryPort = !ports || (ports[0] <= 1 && ports[1] === 65535);
  const range = isEveryPort ? "all" : [...new Set(ports)].join("-");
  return PROTOCOLS.filter((protocol) => wanted === protocol || wanted === "all").map((protocol) => ({
    protocol,
    portRange: protocol === "icmp" ? undefined : range,
  }));
}
