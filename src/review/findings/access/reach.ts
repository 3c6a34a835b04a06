import ipaddr from "ipaddr.js";
import { Addresses, isWholeInternet, PRIVATE } from "../../../base/addresses.js";
import { listed } from "../../../base/listed.js";
import { groupBy, sortedSet } from "../../../base/order.js";
import type { AccessRule, Traffic } from "../../../model/topology.js";
import type { Opening } from "../../kind-review.js";
import { specOf } from "../../roles.js";
import type { Finding, NewReach } from "../../types.js";
import { type Comparison, danger, note, type Side, warning } from "../comparison.js";
import { sentences } from "../wording.js";

type Service = Opening["service"];

const TITLES: Readonly<Record<Service, string>> = { api: "the API", ssh: "SSH", "node-ports": "the node ports" };
/** As the JSON report spells them. */
const PARTIES: Readonly<Record<Opening["to"], string>> = {
  master: "masters",
  node: "nodes",
  bastion: "bastions",
  "api-balancer": "API balancer",
  "bastion-balancer": "bastion balancer",
  "control-plane": "control plane",
};

export function judgeReach(comparison: Comparison): { findings: Finding[]; network: NewReach[] } {
  const exposed = newlyPublicRoles(comparison);
  const old = (comparison.before?.summary?.openings ?? []).map((was) =>
    exposed.has(was.to) ? { ...was, isPublic: false } : was,
  );
  const byTarget = groupBy(
    comparison.after?.summary?.openings ?? [],
    ({ service, to, protocol, ports }) => `${service} ${to} ${protocol} ${ports}`,
  );
  const widenings = [...byTarget.values()].flatMap((openings) => wideningOf(openings, old) ?? []);
  const inner = newInnerRules(comparison);
  const findings = [...groupBy(widenings, ({ opening }) => opening.service)].map(([service, some]) =>
    describe(service, some),
  );
  if (inner.length > 0) {
    const purposes = listed(sortedSet(inner.map(({ purpose }) => purpose)));
    findings.push(note("access-widened", "machines", `More is open among the cluster's own machines: ${purposes}.`));
  }
  const network = [
    ...widenings.flatMap(({ opening, sources }) => sources.map((source) => row(source, opening))),
    ...inner.map((rule) => row(originOf(rule), rule)),
  ];
  return { findings, network };
}

/** Without the old manifest there are no openings to compare, but the firewalls still show the plainest case. */
export function judgeRenderedReach({ before, after, changes }: Comparison): Finding[] {
  const isOpen = (side: Side | null, address: string): boolean => {
    const declared = side?.configuration?.resources.get(address);
    const sources = declared && specOf(declared.type)?.openings?.(declared.arguments);
    return isWholeInternet(sources?.filter((source) => ipaddr.isValidCIDR(source)) ?? []);
  };
  const opened = changes.map(({ address }) => address).filter((at) => isOpen(after, at) && !isOpen(before, at));
  const message = `The whole internet is newly admitted by ${listed(opened)}. List only the ranges that need it.`;
  return opened.length > 0 ? [danger("access-widened", "firewall", message)] : [];
}

/** Rules are by role, so a group that gains public addresses would hide behind another of its role that has them. */
function newlyPublicRoles({ before, after }: Comparison): Set<string> {
  const wasPrivate = new Set(before?.summary?.groups.flatMap((group) => (group.hasPublicAddresses ? [] : group.name)));
  const exposed = after?.summary?.groups.filter((group) => group.hasPublicAddresses && wasPrivate.has(group.name));
  return new Set(exposed?.map(({ role }) => role));
}

interface Widening {
  /** Any one of the openings that differ only in their source. */
  readonly opening: Opening;
  readonly sources: readonly string[];
  readonly admitsInternet: boolean;
  readonly turnsPublic: boolean;
}

function wideningOf(openings: readonly Opening[], old: readonly Opening[]): Widening | undefined {
  const [opening] = openings;
  if (!opening) return undefined;
  const alike = old.filter((was) => givesSameAccess(was, opening));
  // A rule that admitted the internet to a private address let none of it in.
  const effective = alike.filter((was) => was.isPublic || !opening.isPublic);
  const [admitted, reached] = [new Addresses(rangesOf(alike)), new Addresses(rangesOf(effective))];
  const fresh = openings.filter(({ source }) =>
    isRange(source)
      ? !(PRIVATE.has(source) ? admitted : reached).has(source)
      : !effective.some((was) => was.source === source),
  );
  if (fresh.length === 0) return undefined;

  // One more office beside a rule that is as good as open is no new danger, but IPv6 beside IPv4 is.
  const admitsInternet = [false, true].some((isIpv6) => {
    const isWhole = (some: readonly Opening[]): boolean =>
      isWholeInternet(rangesOf(some).filter((range) => range.includes(":") === isIpv6));
    return isWhole(fresh) || (isWhole(openings) && !isWhole(effective));
  });
  const turnsPublic = effective.length === 0 && alike.length > 0;
  return { opening, sources: fresh.map(({ source }) => source), admitsInternet, turnsPublic };
}

/** A load balancer or a bastion put in front gives nobody more than they had. */
function givesSameAccess(was: Opening, now: Opening): boolean {
  if (was.service !== now.service) return false;
  if (now.service === "api") return true;
  return (was.to === now.to || now.to === "bastion-balancer" || now.to === "bastion") && carries(was, now);
}

function carries(wide: Traffic, { protocol, ports }: Traffic): boolean {
  if (wide.protocol !== protocol) return wide.protocol === "all";
  return !wide.ports || (ports !== null && wide.ports[0] <= ports[0] && ports[1] <= wide.ports[1]);
}

function describe(service: Service, widenings: readonly Widening[]): Finding {
  const isWorld = widenings.some(({ admitsInternet }) => admitsInternet);
  const sources = listed(sortedSet(widenings.flatMap(({ sources }) => sources)));
  const who = isWorld ? `The whole internet (${sources})` : sources;
  const message = sentences(
    `${who} can newly reach ${TITLES[service]}${widenings.some(({ turnsPublic }) => turnsPublic) ? ", through a new public address" : ""}.`,
    isWorld &&
      !widenings.some(({ opening }) => opening.isPublic) &&
      "The firewall allows it, although there is no public IP address to connect to.",
    ...sortedSet(widenings.flatMap(({ opening }) => opening.caveat ?? [])),
    isWorld && "List only the ranges that need it.",
  );
  return (isWorld ? danger : warning)("access-widened", service, message);
}

function newInnerRules({ before, after }: Comparison): AccessRule[] {
  const [known, next] = [before?.summary?.innerRules, after?.summary?.innerRules];
  if (!known || !next) return [];
  const isKnown = (rule: AccessRule): boolean =>
    known.some((was) => originOf(was) === originOf(rule) && was.to === rule.to && carries(was, rule));
  return next.filter((rule) => !isKnown(rule));
}

function originOf({ from }: AccessRule): string {
  if ("party" in from) return PARTIES[from.party];
  return "cidr" in from ? from.cidr : from.prefixList;
}

function row(from: string, { to, protocol, ports, purpose }: Opening | AccessRule): NewReach {
  const traffic = ports ? `${protocol} ${[...new Set(ports)].join("-")}` : protocol;
  return { from, to: PARTIES[to], traffic, purpose };
}

function isRange(source: string): boolean {
  return source.includes("/");
}

function rangesOf(openings: readonly Opening[]): string[] {
  return openings.map(({ source }) => source).filter(isRange);
}
