/** One rule of a cloud's firewall. Whatever no rule allows is dropped. */
export interface Permit {
  /** Addresses and ranges of the other end. */
  readonly peers: readonly string[];
  /** A name or a number, or "all". */
  readonly protocol: string;
  /** Each a port or FIRST-LAST. Empty for any. */
  readonly ports: readonly string[];
  /** Of an ingress rule, the only destinations that it covers. */
  readonly destinations?: readonly string[];
}

/** What a cloud filters at one instance or load balancer. */
export interface Guard {
  readonly address: string;
  readonly ingress: readonly Permit[];
  readonly egress: readonly Permit[];
}

export interface InstanceGuard extends Guard {
  /** The only addresses that it may send from and receive for. Null if the cloud does not check them. */
  readonly ownAddresses: readonly string[] | null;
  /** The time to live of the metadata service's answers. */
  readonly metadataHops?: number;
}

export interface Firewall {
  readonly instances: readonly InstanceGuard[];
  /** Load balancers that make connections of their own. Clients call `frontend`, and targets see `address`. */
  readonly proxies: readonly (Guard & { readonly frontend: string })[];
}

/** The router's end of the cable to the machine with that address. */
export const cableOf = (address: string): string => `m${Buffer.from(address.split(".").map(Number)).toString("hex")}`;

/**
 * The router's nftables. A new connection must pass its sender's egress rules and its receiver's ingress rules, and its
 * later packets pass both ways. Like a cloud's metadata service and DNS, the gateway is never filtered.
 */
export function ruleset({ instances, proxies }: Firewall, gateway: string): string {
  const ends = [
    ...instances.map((guard) => ({
      ...guard,
      leaving: `iifname ${cableOf(guard.address)}`,
      arriving: `oifname ${cableOf(guard.address)}`,
    })),
    ...proxies.map((guard) => ({
      ...guard,
      leaving: `ip saddr ${guard.address}`,
      arriving: `ip daddr ${guard.frontend}`,
    })),
  ];
  const chains = ends.flatMap(({ egress, ingress }, index) => [
    chain(`egress${index}`, [...egress.flatMap((permit) => allow(permit, "daddr")), "drop"]),
    chain(`ingress${index}`, [...ingress.flatMap((permit) => allow(permit, "saddr")), "drop"]),
  ]);
  const check = chain("check", [
    ...instances.flatMap((guard) => instanceChecks(guard, gateway)),
    "ct state established,related accept",
    `ip daddr ${gateway} accept`,
    `ip saddr ${gateway} accept`,
    ...ends.flatMap(({ leaving, arriving }, index) => [
      `${leaving} jump egress${index}`,
      `${arriving} jump ingress${index}`,
    ]),
  ]);
  const hooks = ["input", "forward", "output"].map((hook) =>
    chain(`on_${hook}`, [`type filter hook ${hook} priority 0`, "jump check"]),
  );
  return `flush ruleset\ntable ip cloud {\n${[...chains, check, ...hooks].join("")}}\n`;
}

function instanceChecks({ address, ownAddresses, metadataHops }: InstanceGuard, gateway: string): string[] {
  const cable = cableOf(address);
  const own = ownAddresses && set(ownAddresses);
  return [
    ...(own ? [`iifname ${cable} ip saddr != ${own} drop`, `oifname ${cable} ip daddr != ${own} drop`] : []),
    ...(metadataHops ? [`oifname ${cable} ip saddr ${gateway} tcp sport 80 ip ttl set ${metadataHops}`] : []),
  ];
}

/** No rule for a group that has no members. The lab has no IPv6. */
function allow({ peers, protocol, ports, destinations = [] }: Permit, peer: "saddr" | "daddr"): string[] {
  const ranges = peers.filter((range) => !range.includes(":"));
  if (ranges.length === 0) return [];
  const matches = [
    `ip ${peer} ${set(ranges)}`,
    destinations.length > 0 && `ip daddr ${set(destinations)}`,
    protocol !== "all" && `ip protocol ${protocol}`,
    ports.length > 0 && `th dport ${set(ports)}`,
  ];
  return [`${matches.filter(Boolean).join(" ")} return`];
}

const set = (members: readonly string[]): string => `{ ${[...new Set(members)].join(", ")} }`;
const chain = (name: string, rules: readonly string[]): string => `chain ${name} {\n${rules.join("\n")}\n}\n`;
