import ipaddr from "ipaddr.js";
import { contains, parseRange } from "../../base/cidr.js";
import type { Problems } from "../../base/problems.js";
import type { InstanceGroupSpec } from "../../manifest/kops/instance-group.js";
import type { Context } from "../cloud.js";
import type { Group, Infrastructure } from "../topology.js";
import { type Layer, listOf, writtenAt } from "./settings.js";
import type { Settings } from "./types.js";

const LINK_LOCAL = "169.254.0.0/16";

/** An old kubeadm file may have a clusterDNS from its own service CIDR, where nothing answers in this cluster. */
export function checkResolver(
  kubelet: Settings,
  layers: readonly Layer[],
  { network, podNetwork }: Infrastructure,
  problems: Problems,
): void {
  const place = writtenAt(layers, "clusterDNS");
  if (!place) return;
  const near = [podNetwork.serviceCidr, network.cidr, ...network.additionalCidrs, LINK_LOCAL].map(parseRange);
  for (const address of listOf(kubelet.clusterDNS).map(String)) {
    const remedy = `Remove this setting to use the cluster's resolver, ${podNetwork.dnsAddress}.`;
    if (!ipaddr.IPv4.isValidFourPartDecimal(address)) {
      problems.error(place, `${JSON.stringify(address)} is not an IPv4 address`, remedy);
    } else if (!near.some((range) => contains(range, parseRange(`${address}/32`)))) {
      problems.warn(place, `${address} is outside the cluster, so pods may not find Services by name`, remedy);
    }
  }
}

export const KUBELET_MAX_PODS = 110;

/**
 * Limits a node's pods to the IP addresses that it can assign. Masters are not limited, since most of their pods use
 * the host network and would still count toward the limit.
 */
export function podLimit(
  { cloud }: Context,
  { podNetwork }: Infrastructure,
  { role, machineType }: Group,
  written: InstanceGroupSpec | undefined,
): Settings {
  if (podNetwork.routing !== "cloud-addresses" || podNetwork.assignsPrefixes || role === "master") return {};
  const mixed = written?.mixedInstancesPolicy?.instances ?? [];
  const capacities = (mixed.length > 0 ? mixed : [machineType]).flatMap(
    (type) => cloud.profile.podCapacity(type) ?? [],
  );
  return { maxPods: Math.min(KUBELET_MAX_PODS, ...capacities) };
}
