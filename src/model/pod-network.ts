import { portableAddons } from "../addons/index.js";
import { contains, formatAddress, formatRange, overlaps, parseRange, part, type Range } from "../base/cidr.js";
import { parsePortRange } from "../base/go-values.js";
import { knownAddons } from "../manifest/kops/addons.js";
import { type AddonDefinition, writtenField } from "./addons/definition.js";
import type { Context } from "./cloud.js";
import { exposureOf } from "./groups.js";
import type { Group, Network, PodNetwork, PortRange } from "./topology.js";

const DEFAULT_NON_MASQUERADE = "100.64.0.0/10";
const DEFAULT_NODE_PORTS: PortRange = [30000, 32767];
const DNS_OFFSET = 10;
/** The prefix lengths that kubeadm accepts, given a /24 of pods for each machine. */
const LIMITS = { podCIDR: [8, 24], serviceClusterIPRange: [12, 28] } as const;
/** The default with private subnets, and on a cloud without routes. */
const DEFAULT_OVERLAY = "cilium";
/** They need routes in the one public route table, so their machines cannot be private. */
const PUBLIC_ONLY = ["kubenet", "classic", "external"];

export function resolvePodNetwork(context: Context, network: Network, groups: readonly Group[]): PodNetwork {
  const { spec } = context;
  const plugin = choosePlugin(context, network, groups);
  const { routing, traffic, assignsPrefixes } = routingOf(plugin, context);
  const inNetwork = routing === "cloud-addresses";
  const nonMasqueradeCidr = spec.nonMasqueradeCIDR ?? (inNetwork ? network.cidr : DEFAULT_NON_MASQUERADE);

  // 0.0.0.0/0 turns masquerading off and pods in the network need no range, so neither says where ranges come from.
  const isPool = !inNetwork && parseRange(nonMasqueradeCidr).bits > 0;
  const pool = parseRange(isPool ? nonMasqueradeCidr : DEFAULT_NON_MASQUERADE);
  const pods = spec.podCIDR
    ? parseRange(spec.podCIDR)
    : inNetwork
      ? parseRange(network.cidr)
      : part(pool, pool.bits + 1, 1);
  const services = spec.serviceClusterIPRange
    ? parseRange(spec.serviceClusterIPRange)
    : part(pool, Math.max(pool.bits + 3, LIMITS.serviceClusterIPRange[0]), 0);

  const networks = [network.cidr, ...network.additionalCidrs].map(parseRange);
  if (!isPool || isApart(context, "nonMasqueradeCIDR", pool, networks, "the network")) {
    const bounds = { pool: isPool ? pool : undefined, networks };
    checkRange(context, "serviceClusterIPRange", services, bounds);
    if (!inNetwork) checkRange(context, "podCIDR", pods, bounds);
    if (!inNetwork) isApart(context, "serviceClusterIPRange", services, [pods], "the pod range");
  }

  return {
    plugin,
    traffic,
    routing,
    ...(assignsPrefixes && { assignsPrefixes }),
    nonMasqueradeCidr,
    podCidr: formatRange(pods),
    serviceCidr: formatRange(services),
    dnsAddress: formatAddress(services.first + DNS_OFFSET),
    domain: spec.clusterDNSDomain ?? "cluster.local",
    nodePorts: parsePortRange(spec.kubeAPIServer?.serviceNodePortRange ?? "") ?? DEFAULT_NODE_PORTS,
  };
}

function routingOf(plugin: string, context: Context): Pick<PodNetwork, "routing" | "traffic" | "assignsPrefixes"> {
  // A plug-in of another cloud counts too, so that it is refused as that.
  for (const addon of [...context.cloud.profile.addons, ...portableAddons, ...knownAddons.values()]) {
    const { install, field } = addon;
    if (install.when !== "networking" || field?.key !== plugin) continue;
    const { settings } = writtenField(addon, context);
    const prefixes = install.assignsPrefixes?.(settings) && ({ assignsPrefixes: true } as const);
    return { routing: install.routing(settings), traffic: install.ports(settings), ...prefixes };
  }
  return { routing: plugin === "kubenet" ? "cloud-routes" : "unknown", traffic: [] };
}

/** Their keys under `spec.networking`. */
function pluginsAmong(addons: Iterable<AddonDefinition>): string[] {
  return [...addons].flatMap(({ install, field }) => (install.when === "networking" && field ? field.key : []));
}

function choosePlugin(context: Context, network: Network, groups: readonly Group[]): string {
  const { spec, place, cloud, problems } = context;
  const isPrivate = groups.some((group) => exposureOf(group, network) === "private");
  const written = Object.keys(spec.networking ?? {});
  const { needsOverlay, title } = cloud.profile;
  const [plugin = isPrivate || needsOverlay ? DEFAULT_OVERLAY : "kubenet"] = written;
  const at = place.at("networking", plugin);
  const choices = [...new Set([DEFAULT_OVERLAY, ...pluginsAmong([...portableAddons, ...cloud.profile.addons])])];
  const remedy = `Use ${choices.slice(0, -1).join(", ")} or ${choices.at(-1)}.`;

  if (written.length > 1) {
    problems.error(place.at("networking"), `several plug-ins are chosen: ${written.join(", ")}`, "Keep one.");
  } else if (plugin === "classic") {
    problems.error(at, "classic networking ended with Kubernetes 1.4", remedy);
  } else if (pluginsAmong(knownAddons.values()).includes(plugin) && !choices.includes(plugin)) {
    problems.error(at, `${plugin} does not run on ${title}`, remedy);
  } else if (plugin === "kubenet" && needsOverlay) {
    // Not an error, since `create cluster` wrote it there while such a cloud could only be described.
    problems.warn(at, `kubenet needs routes, which ${title} does not have, so ${DEFAULT_OVERLAY} is installed`, remedy);
    return DEFAULT_OVERLAY;
  } else if (isPrivate && PUBLIC_ONLY.includes(plugin) && cloud.profile.subnetSpan === "zone") {
    problems.error(at, `${plugin} needs a single route table, and private subnets have one each`, remedy);
  } else if (routingOf(plugin, context).routing === "unknown") {
    const message = `Keelson installs no network plug-in for ${plugin}`;
    problems.warn(at, message, "Install it yourself once the API answers. Nodes are not Ready until then.");
  }
  return plugin;
}

function checkRange(
  context: Context,
  field: keyof typeof LIMITS,
  range: Range,
  { pool, networks }: { pool: Range | undefined; networks: readonly Range[] },
): void {
  const { spec, place, problems } = context;
  const at = place.at(spec[field] === undefined ? "nonMasqueradeCIDR" : field);
  const [shortest, longest] = LIMITS[field];
  if (range.bits < shortest || range.bits > longest) {
    const message = `Kubernetes cannot use a /${range.bits} as ${field}`;
    problems.error(at, message, `Set ${field} to a range of /${shortest} to /${longest}.`);
  } else if (pool && !contains(pool, range)) {
    const message = `${formatRange(range)} lies outside nonMasqueradeCIDR, ${formatRange(pool)}`;
    problems.error(at, message, "Pick a range inside it, or widen it.");
  } else isApart(context, field, range, networks, "the network");
}

function isApart(
  { place, problems }: Context,
  field: string,
  range: Range,
  others: readonly Range[],
  what: string,
): boolean {
  const clash = others.find((other) => overlaps(range, other));
  if (!clash) return true;
  const message = `${formatRange(range)} overlaps ${what}, ${formatRange(clash)}`;
  problems.error(place.at(field), message, `Set spec.${field} to a range that is clear of it.`);
  return false;
}
