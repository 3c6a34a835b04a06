import { isLoadBalancer } from "../../../model/access.js";
import { mostMachinesOf } from "../../../model/capacity.js";
import { isStandalone, machinesOf } from "../../../model/standalone.js";
import type { AccessRule, Group, Party, Topology } from "../../../model/topology.js";
import { type Side, topologyOf } from "../../../review/findings/comparison.js";
import type { ClusterSummary, DiskSummary, Opening, Size } from "../../../review/kind-review.js";

const SERVICES = new Map<string, Opening["service"]>([
  ["Kubernetes API", "api"],
  ["SSH", "ssh"],
  ["node ports", "node-ports"],
]);

export function selfManaged(side: Side | null): Topology | null {
  return topologyOf("self-managed", side);
}

export function summarize(topology: Topology): ClusterSummary {
  const { deletionProtection, groups, network, etcd, access } = topology;
  return {
    deletionProtection,
    names: [...groups, ...network.subnets, ...etcd.flatMap(({ members }) => members)].map(({ name }) => name),
    groups: groups.map((group) => ({
      name: group.name,
      role: group.role,
      size: sizeOf(group),
      zones: group.zones,
      ...(isStandalone(topology) && { machines: machinesOf(topology, group).map(({ name }) => name) }),
      hasPublicAddresses: group.publicAddress,
      isDrainedOnDeletion: group.karpenter !== undefined,
      isAutoscaled: group.autoscaling !== null || group.karpenter?.isStatic === false,
      repellingTaints: group.taints.filter(({ effect }) => effect !== "PreferNoSchedule").map(({ key }) => key),
      disks: disksOf(group),
    })),
    hasManagedNodes: false,
    subnets: network.subnets.map((subnet) => ({ ...subnet, contents: contentsOf(subnet.name, topology) })),
    openings: access.flatMap((rule) => openingOf(rule, topology) ?? []),
    innerRules: access.filter(isInner),
  };
}

export function sizeOf(group: Group): Size {
  return { min: group.minSize, max: mostMachinesOf(group) };
}

function disksOf({ rootVolume, volumes }: Group): DiskSummary[] {
  return [{ ...rootVolume, device: null, deleteOnTermination: true }, ...volumes].map((volume) => ({
    name: volume.device === null ? "root volume" : `volume at ${volume.device}`,
    sizeGiB: volume.sizeGiB,
    isEncrypted: volume.encrypted,
    outlivesMachine: !volume.deleteOnTermination,
  }));
}

function contentsOf(subnet: string, { groups, api, bastion, network }: Topology): string[] {
  const loadBalancers = [
    ["the API's load balancer", api.balancer],
    ["the bastion's load balancer", bastion?.balancer],
  ] as const;
  return [
    ...groups.filter(({ subnets }) => subnets.includes(subnet)).map(({ name }) => name),
    ...loadBalancers
      .filter(([, loadBalancer]) => loadBalancer?.subnets.some(({ name }) => name === subnet))
      .map(([what]) => what),
    ...network.natGateways.filter((gateway) => gateway.subnet === subnet).map(() => "a NAT gateway"),
  ];
}

/** A rule from a load balancer only carries on an opening. */
function isInner({ from, purpose }: AccessRule): boolean {
  return "party" in from ? !isLoadBalancer(from.party) : !SERVICES.has(purpose);
}

function openingOf({ from, to, protocol, ports, purpose }: AccessRule, topology: Topology): Opening | undefined {
  const service = SERVICES.get(purpose);
  if ("party" in from || !service) return undefined;
  const source = "cidr" in from ? from.cidr : from.prefixList;
  return { service, source, to, isPublic: isPublic(to, topology), protocol, ports, purpose };
}

function isPublic(party: Party, { api, bastion, groups }: Topology): boolean {
  if (party === "api-balancer") return api.balancer?.internal === false;
  if (party === "bastion-balancer") return bastion?.balancer.internal === false;
  return groups.some(({ role, publicAddress }) => role === party && publicAddress);
}
