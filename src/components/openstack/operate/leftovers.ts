import { InputError, Place } from "../../../base/problems.js";
import type { Leftover, Leftovers } from "../../../operate/delete/leftover.js";
import type { OpenStackTopology } from "../facts.js";
import { CLAIM_METADATA_KEY, containerName, UUID } from "../names.js";
import { OpenStack } from "./client.js";
import { SNAPSHOTS, VOLUMES } from "./collections.js";
import { deleteServer, serversOf } from "./machines.js";
import { floatingIps, loadBalancers, removeUnlessInUse, routes, securityGroups } from "./network-leftovers.js";
import { swiftObjects } from "./store.js";

export async function openOpenStackLeftovers(topology: OpenStackTopology): Promise<Leftovers> {
  const { name, region, store } = topology;
  const cloud = await OpenStack.open(topology);
  const swift = store.region === region ? cloud : await OpenStack.open({ ...topology, region: store.region });
  return {
    stages: [
      () => servers(cloud, name),
      () => loadBalancers(cloud, name),
      () => floatingIps(cloud, name),
      () => securityGroups(cloud, name),
      () => routes(cloud, topology),
      () => claimed(cloud, name, "snapshot"),
      () => claimed(cloud, name, "volume"),
    ],
    versions: swiftObjects(swift, topology),
    deploymentId: UUID,
    copyCommand: "rclone copy --swift-env-auth --exclude keys.json",
    copySource: (folder) => `:swift:${containerName(topology)}/${store.prefix}${folder}`,
    close: () => {},
  };
}

async function servers(cloud: OpenStack, cluster: string): Promise<Leftover[]> {
  const found = await serversOf(cloud, cluster);
  // kOps marks its servers alike, and its controllers' load balancers and volumes could not be told from this cluster's.
  const foreign = found.find(({ stamp }) => stamp === undefined);
  if (foreign) {
    const message = `the server ${foreign.name} belongs to a cluster of this name that Keelson did not build`;
    const remedy = `Delete that cluster with its own tool first, or check that ${cloud.project.name} is the right project.`;
    throw InputError.at(Place.ofOption(cluster), message, remedy);
  }
  return found.map((server) => ({
    kind: "server",
    name: server.id,
    isMaster: server.isMaster,
    remove: () => deleteServer(cloud, server),
  }));
}

/** What the CSI driver made. Cinder answers 400 for one that is attached, has snapshots, or is already being deleted. */
async function claimed(cloud: OpenStack, cluster: string, kind: "volume" | "snapshot"): Promise<Leftover[]> {
  const rule = kind === "volume" ? "volume:delete" : "volume:delete_snapshot";
  return (await cloud.list(kind === "volume" ? VOLUMES : SNAPSHOTS))
    .filter(({ metadata }) => metadata[CLAIM_METADATA_KEY] === cluster)
    .map(({ id, name, status }) => ({
      kind,
      name: id,
      detail: name,
      data: "volumes",
      remove: async () =>
        status === "deleting" || removeUnlessInUse(cloud, { service: "Cinder", path: `/${kind}s/${id}`, rule }, 400),
    }));
}
