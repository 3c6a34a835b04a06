import type { Path } from "../../../base/problems.js";
import type { Context } from "../../../model/cloud.js";
import type { OpenStackTopology } from "../facts.js";
import { warnOfEncryption } from "./volumes.js";

/** Warns of the settings that have no effect on OpenStack, or none beside the cluster's others. */
export function warnOfUnused(topology: OpenStackTopology, context: Context): void {
  const { spec, place, problems } = context;
  const { api, network, podNetwork, store, cloudFacts } = topology;
  const { router, blockStorage, monitor, loadbalancer } = spec.cloudConfig?.openstack ?? {};
  const unused = (isSet: unknown, path: Path, why: string): void => {
    if (isSet) problems.warn(place.at("cloudConfig", "openstack", ...path), why, "Remove it.");
  };

  const hasOwnRouter = cloudFacts.router !== null && "zoneHints" in cloudFacts.router;
  unused(!hasOwnRouter && router?.dnsServers, ["router", "dnsServers"], "existing subnets keep their DNS servers");
  unused(
    !hasOwnRouter && router?.availabilityZoneHints?.length,
    ["router", "availabilityZoneHints"],
    "existing subnets keep their router",
  );
  unused(
    network.id && cloudFacts.networkZoneHints.length,
    ["network", "availabilityZoneHints"],
    "an existing network keeps its zones",
  );
  unused(
    !["", "v3", "auto"].includes(blockStorage?.["bs-version"] ?? ""),
    ["blockStorage", "bs-version"],
    "only Cinder's v3 is used",
  );
  unused(
    blockStorage?.clusterName && blockStorage.clusterName !== topology.name,
    ["blockStorage", "clusterName"],
    "volumes are marked with the cluster's own name, by which delete cluster finds them",
  );
  if (!cloudFacts.octavia) {
    const why = "the cluster does not use Octavia, so this has no effect";
    unused(monitor, ["monitor"], why);
    for (const field of Object.keys(loadbalancer ?? {})) unused(field !== "useOctavia", ["loadbalancer", field], why);
  }
  if (spec.keelson?.openstack?.routerId && (hasOwnRouter || podNetwork.routing !== "cloud-routes")) {
    const message = "this has an effect only with kubenet in existing subnets";
    problems.warn(place.at("keelson", "openstack", "routerId"), message, "Remove it.");
  }

  for (const [cluster, { etcdMembers }] of spec.etcdClusters.entries()) {
    for (const [member, { encryptedVolume }] of etcdMembers.entries()) {
      warnOfEncryption(
        encryptedVolume,
        place.at("etcdClusters", cluster, "etcdMembers", member, "encryptedVolume"),
        problems,
      );
    }
  }
  if (store.refusesKops && context.manifest.cluster.value.metadata.creationTimestamp) {
    const message = "a plan cannot list a Swift container, so it will not notice a cluster of kOps' in this folder";
    const remedy =
      "Keelson builds a new cluster, so give it a folder of its own. Then set keelson.refuseKopsStore to false.";
    problems.warn(place.at("configBase"), message, remedy);
  }
  for (const [index, source] of (api.balancer ? (spec.kubernetesApiAccess ?? []) : []).entries()) {
    if (!source.includes(":")) continue;
    const message = "the load balancer has no IPv6 address, so this has no effect";
    problems.warn(place.at("kubernetesApiAccess", index), message, "Remove it.");
  }
  warnOfPrivateApi(topology, context);
}

function warnOfPrivateApi({ api, groups, cloudFacts }: OpenStackTopology, { place, problems }: Context): void {
  const isPublic = groups.some(({ role, publicAddress }) => role === "master" && publicAddress);
  if (api.balancer || isPublic || !cloudFacts.floatingIps) return;
  const message = "the masters have no floating IPs and no load balancer, so only their own network reaches the API";
  problems.warn(place.at("api"), message, "Add api.loadBalancer if the site has Octavia, or use Public subnets.");
}
