import { parseDuration } from "../../../base/go-values.js";
import type { Place } from "../../../base/problems.js";
import type { ClusterSpec } from "../../../manifest/kops/cluster.js";
import type { Context } from "../../../model/cloud.js";
import type { Api, Topology } from "../../../model/topology.js";
import type { FloatingIps, HealthMonitor, Octavia } from "../facts.js";
import { UUID } from "../names.js";

/** The only method that OVN has, and one that an amphora lacks. */
const OVN_METHOD = "SOURCE_IP_PORT";
/** kOps' word for Neutron's own load balancers, which OpenStack has retired. */
const RETIRED_PROVIDER = "haproxy";

/** As in kOps, a manifest that describes its site but no load balancers has none. */
function hasOctavia({ cloudConfig }: ClusterSpec): boolean {
  const written = cloudConfig?.openstack?.loadbalancer;
  return written !== undefined && written.useOctavia !== false;
}

/** One that says nothing of its site gets a load balancer wherever another cloud's would. */
export function lacksLoadBalancers(spec: ClusterSpec): boolean {
  return spec.cloudConfig?.openstack !== undefined && !hasOctavia(spec);
}

export function proxiesServices(spec: ClusterSpec, { balancer }: Api): boolean {
  return (balancer !== null || hasOctavia(spec)) && !managesSecurityGroups(spec);
}

/** With OVN a node sees the clients' own addresses, and only the Service says which of those to admit. */
function managesSecurityGroups({ cloudConfig }: ClusterSpec): boolean {
  const { manageSecurityGroups, provider } = cloudConfig?.openstack?.loadbalancer ?? {};
  return manageSecurityGroups ?? provider === "ovn";
}

export function resolveOctavia(topology: Topology, context: Context, ofRouter: FloatingIps | null): Octavia | null {
  const { spec, problems } = context;
  const place = context.place.at("cloudConfig", "openstack", "loadbalancer");
  const written = spec.cloudConfig?.openstack?.loadbalancer ?? {};
  if (!topology.api.balancer && !hasOctavia(spec)) return null;
  if (written.useOctavia === false) {
    const message = "only Octavia makes load balancers, so the API's comes from there all the same";
    problems.warn(
      place.at("useOctavia"),
      message,
      "Remove this or, if the site has no Octavia, spec.api.loadBalancer.",
    );
  }
  if (written.provider === RETIRED_PROVIDER) {
    problems.warn(place.at("provider"), "Octavia has no such provider, so the site's default is used", "Remove it.");
  }
  if (written.subnetID && !UUID.test(written.subnetID)) {
    const remedy = 'Give the UUID that "openstack subnet list" shows.';
    problems.error(place.at("subnetID"), `${JSON.stringify(written.subnetID)} is not the ID of a subnet`, remedy);
  }
  if (written.ingressHostnameSuffix && !written.enableIngressHostname) {
    problems.warn(
      place.at("ingressHostnameSuffix"),
      "this has an effect only with enableIngressHostname",
      "Remove it.",
    );
  }

  const isOvn = written.provider === "ovn";
  const network = written.floatingNetworkID || written.floatingNetwork || null;
  const isRouters = network === null || network === ofRouter?.network;
  const subnet = written.floatingSubnet || (isRouters ? (ofRouter?.subnet ?? null) : null);
  const floatingIps = network || subnet || ofRouter ? { network: network ?? ofRouter?.network ?? null, subnet } : null;
  const apiSubnet = resolveApiSubnet(topology, context);
  if (!floatingIps) warnOfHiddenApi(topology, apiSubnet, context);
  return {
    provider: written.provider === RETIRED_PROVIDER ? null : written.provider || null,
    keepsSourceAddress: isOvn,
    method: resolveMethod(written.method, isOvn, place.at("method"), context),
    flavorId: written.flavorID || null,
    floatingIps,
    apiSubnet,
    subnetId: written.subnetID || null,
    managesSecurityGroups: managesSecurityGroups(spec),
    ingressHostnameSuffix: written.enableIngressHostname ? (written.ingressHostnameSuffix ?? "nip.io") : null,
    monitor: resolveMonitor(context),
  };
}

/** In existing subnets, nothing gets a floating IP unless the manifest says where from. */
function warnOfHiddenApi({ api, network }: Topology, subnet: string | null, { place, problems }: Context): void {
  const isPrivate = network.subnets.some(({ name, type }) => name === subnet && type === "Private");
  if (!isPrivate || api.balancer?.internal) return;
  problems.warn(
    place.at("api", "loadBalancer"),
    `no external network is named, so the public load balancer has only an address in the private subnet ${subnet}`,
    "Name one in cloudConfig.openstack.router.externalNetwork (--os-ext-net), or make the load balancer Internal.",
  );
}

function resolveMethod(written: string | undefined, isOvn: boolean, at: Place, { problems }: Context): string {
  const usual = isOvn ? OVN_METHOD : "ROUND_ROBIN";
  if (!written || (written === OVN_METHOD) === isOvn) return written || usual;
  problems.warn(at, `${isOvn ? "OVN" : "an amphora"} has no method ${written}, so ${usual} is used`, "Remove it.");
  return usual;
}

/** Neutron's subnets span the region, so one is enough: the first master's, unless the manifest names another. */
function resolveApiSubnet({ api }: Topology, { spec, place, problems }: Context): string | null {
  if (!api.balancer) return null;
  if ((spec.api?.loadBalancer?.subnets?.length ?? 0) > 1) {
    problems.warn(place.at("api", "loadBalancer", "subnets"), "an Octavia load balancer uses one subnet", "Keep one.");
  }
  return spec.api?.loadBalancer?.subnets?.[0]?.name ?? api.balancer.subnets[0]?.name ?? null;
}

function resolveMonitor({ spec, place, problems }: Context): HealthMonitor {
  const { delay = "10s", timeout, maxRetries = 3 } = spec.cloudConfig?.openstack?.monitor ?? {};
  const seconds = (duration: string): number => Math.round(parseDuration(duration) ?? 0);
  const delaySeconds = seconds(delay);
  const timeoutSeconds = timeout === undefined ? Math.min(5, delaySeconds) : seconds(timeout);
  if (timeoutSeconds > delaySeconds) {
    const at = place.at("cloudConfig", "openstack", "monitor", "timeout");
    problems.warn(at, `a check cannot take longer than the ${delay} between two, so that is used`, "Shorten it.");
  }
  return { delaySeconds, timeoutSeconds: Math.min(timeoutSeconds, delaySeconds), maxRetries };
}
