import * as z from "zod";
import type { Leftover, Leftovers, Versions } from "../../../../operate/delete/leftover.js";
import { eachOf } from "../../../../operate/delete/sweep.js";
import { type GoogleClient, openGoogle } from "../../../google/operate/client.js";
import { routePrefix } from "../../addons/gcp-cloud-controller.js";
import type { GceTopology } from "../../facts.js";
import { claimLabel } from "../../tags.js";
import { locateBucket } from "../store.js";
import { instances, managerSizes } from "./instances.js";
import { loadBalancerStages } from "./load-balancers.js";
import { type Project, pagesOf, projectOf, wasDone } from "./project.js";

const objectsSchema = z.array(z.object({ name: z.string(), generation: z.string() })).default([]);

interface Generation {
  readonly key: string;
  readonly generation: string;
}

export async function openGceLeftovers(topology: GceTopology): Promise<Leftovers<Generation>> {
  const { name, cloudFacts } = topology;
  const client = await openGoogle(name, cloudFacts.impersonateServiceAccount);
  const project = projectOf(client, cloudFacts.project);
  return {
    stages: [
      () => managerSizes(project, topology),
      () => instances(project, name),
      ...loadBalancerStages(project, topology),
      () => routes(project, name),
      () => disks(project, name),
    ],
    versions: generations(client, topology),
    deploymentId: /^\d{15,}$/,
    copyCommand: "gcloud storage rsync --recursive --exclude '.*keys.json'",
    close: () => {},
  };
}

async function routes(project: Project, cluster: string): Promise<Leftover[]> {
  const prefix = `${routePrefix(cluster)}-`;
  return (await project.list("global", "routes"))
    .filter(({ name, description }) => name.startsWith(prefix) && description === "k8s-node-route")
    .map((route) => ({ kind: "route", name: route.name, remove: () => project.remove(route) }));
}

async function disks(project: Project, cluster: string): Promise<Leftover[]> {
  const [key, value] = claimLabel(cluster);
  return (await project.list("aggregated", "disks"))
    .filter(({ labels }) => labels?.[key] === value)
    .map((disk) => ({ kind: "volume", name: disk.name, data: "volumes", remove: () => project.remove(disk) }));
}

function generations(client: GoogleClient, topology: GceTopology): Versions<Generation> {
  const { objects } = locateBucket(topology);
  const { prefix } = topology.store;
  return {
    list: (folder) =>
      pagesOf(client, objects, { query: { prefix: prefix + folder, versions: "true" }, mayBeAbsent: true }, (items) =>
        objectsSchema.parse(items).map(({ name, generation }) => ({ key: name.slice(prefix.length), generation })),
      ),
    remove: (versions) =>
      eachOf(versions, async ({ key, generation }) =>
        wasDone(key, await client.delete(`${objects}/${encodeURIComponent(prefix + key)}?generation=${generation}`)),
      ),
  };
}
