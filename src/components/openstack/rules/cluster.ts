import ipaddr from "ipaddr.js";
import { groupBy, sortedSet } from "../../../base/order.js";
import type { OpenStackConfig } from "../../../manifest/kops/openstack.js";
import type { Context } from "../../../model/cloud.js";
import type { Topology } from "../../../model/topology.js";
import type { FloatingIps, OpenStackFacts, OpenStackGroupFacts } from "../facts.js";
import { UUID } from "../names.js";
import { annotationsOf } from "./group.js";
import { checkLabels } from "./labels.js";
import { checkLimits } from "./limits.js";
import { resolveOctavia } from "./octavia.js";
import { warnOfUnused } from "./unused.js";

/** Neutron's max_dns_nameservers. */
const MOST_DNS_SERVERS = 5;

export function clusterFacts(topology: Topology<unknown, OpenStackGroupFacts>, context: Context): OpenStackFacts {
  const { spec, place, problems } = context;
  const config = spec.cloudConfig?.openstack ?? {};
  const { authUrl = null, endpointType = "public", caBundle = null } = spec.keelson?.openstack ?? {};
  const { blockStorage = {} } = config;
  const hasOwnSubnets = topology.network.subnets.some(({ id }) => id === null);
  const floatingIps = resolveFloatingIps(config, hasOwnSubnets);
  const cloudFacts: OpenStackFacts = {
    authUrl,
    endpointType,
    caBundle,
    insecure: config.insecureSkipVerify ?? false,
    configDrive: config.metadata?.configDrive ?? false,
    floatingIps,
    router: hasOwnSubnets
      ? { zoneHints: sortedSet(config.router?.availabilityZoneHints ?? []) }
      : existingRouter(topology, context),
    dnsServers: resolveDnsServers(config, context),
    networkZoneHints: sortedSet(config.network?.availabilityZoneHints ?? []),
    octavia: resolveOctavia(topology, context, floatingIps),
    blockStorage: {
      ignoresZones: blockStorage["ignore-volume-az"] ?? false,
      zone: blockStorage["override-volume-az"] || null,
      ignoresMicroversion: blockStorage["ignore-volume-microversion"] ?? false,
    },
    nodeAddresses: nodeAddresses(config),
  };
  checkLabels(topology.labels, topology.labels, place.at("cloudLabels"), problems);
  checkServerGroups(topology, context);
  checkLimits({ ...topology, cloudFacts }, context);
  warnOfUnused({ ...topology, cloudFacts }, context);
  return cloudFacts;
}

/** New subnets need a way out. Existing ones have theirs, and may be reachable without floating IPs. */
function resolveFloatingIps({ router }: OpenStackConfig, hasOwnSubnets: boolean): FloatingIps | null {
  const [network, subnet] = [router?.externalNetwork || null, router?.externalSubnet || null];
  return hasOwnSubnets || network || subnet ? { network, subnet } : null;
}

function existingRouter({ podNetwork }: Topology, { spec, place, problems }: Context): { id: string } | null {
  const [id, at] = [spec.keelson?.openstack?.routerId, place.at("keelson", "openstack", "routerId")];
  if (id && !UUID.test(id)) {
    problems.error(
      at,
      `${JSON.stringify(id)} is not the ID of a router`,
      'Give the UUID that "openstack router list" shows.',
    );
  } else if (!id && podNetwork.routing === "cloud-routes") {
    const message = `${podNetwork.plugin} needs the subnets' router, or pods cannot reach those on other machines`;
    problems.warn(at, message, "Give its ID here, or use cilium, calico or flannel.");
  }
  return id ? { id } : null;
}

/** In their order, which is a resolver's too. */
function resolveDnsServers({ router }: OpenStackConfig, { place, problems }: Context): string[] {
  const servers = [...new Set(router?.dnsServers?.match(/[^\s,]+/g))];
  const at = place.at("cloudConfig", "openstack", "router", "dnsServers");
  for (const server of servers.filter((text) => !ipaddr.IPv4.isValidFourPartDecimal(text))) {
    problems.error(at, `${JSON.stringify(server)} is not an IPv4 address`, "Write them like 192.0.2.53,192.0.2.54.");
  }
  if (servers.length > MOST_DNS_SERVERS) {
    problems.warn(at, `a subnet usually takes at most ${MOST_DNS_SERVERS} DNS servers`, "List fewer.");
  }
  return servers;
}

function nodeAddresses({ network = {} }: OpenStackConfig): OpenStackFacts["nodeAddresses"] {
  const options = {
    "ipv6-support-disabled": network.ipv6SupportDisabled ? ["true"] : [],
    "public-network-name": network.publicNetworkNames ?? [],
    "internal-network-name": network.internalNetworkNames ?? [],
    "address-sort-order": [network.addressSortOrder ?? ""],
  };
  return Object.entries(options).flatMap(([option, values]) =>
    values.filter(Boolean).map((value) => [option, value] as const),
  );
}

function checkServerGroups({ groups }: Topology<unknown, OpenStackGroupFacts>, context: Context): void {
  const members = groups.flatMap(({ name, cloudFacts: { serverGroup } }) =>
    serverGroup ? { group: name, ...serverGroup } : [],
  );
  for (const [name, sharing] of groupBy(members, ({ name }) => name)) {
    if (new Set(sharing.map(({ policy }) => policy)).size === 1) continue;
    const asked = sharing.flatMap(({ group }) => annotationsOf(group, context).get("serverGroupAffinity") ?? []);
    const message = `${sharing.map(({ group }) => group).join(", ")} share the server group ${name}, but not its policy`;
    context.problems.error(
      asked[0]?.place ?? context.place,
      message,
      "Give each of them the same serverGroupAffinity.",
    );
  }
}
