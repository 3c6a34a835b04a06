import { shellWord } from "../../../base/escape.js";
import { groupBy } from "../../../base/order.js";
import { InputError, Place } from "../../../base/problems.js";
import { causeOf } from "../../../operate/cause.js";
import type { Leftover, Leftovers, Versions } from "../../../operate/delete/leftover.js";
import { type S3Version, s3Versions } from "../../s3/operate/versions.js";
import type { DigitalOceanTopology } from "../facts.js";
import {
  bucketsOf,
  claimTag,
  holderOf,
  ownerTag,
  RESOURCE_ID,
  resourceName,
  roleTag,
  spacesRegionOf,
} from "../names.js";
import { type Api, openApi } from "./api.js";
import * as all from "./collections.js";
import { openSpaces, type Spaces } from "./store.js";

/** The driver also tags any volume that it attaches, such as one that a user made. */
const MADE_BY_DRIVER = "Created by DigitalOcean CSI driver";
/** What Kubernetes calls a Service's load balancer, unless an annotation names it. */
const SERVICE_NAME = /^a[0-9a-f]{31}$/;
/** kube-proxy's, which the cloud controller checks unless an annotation says otherwise. */
const SERVICE_HEALTH_PATH = "/healthz";

export function openDigitalOceanLeftovers(topology: DigitalOceanTopology): Leftovers<S3Version> {
  const api = openApi(topology.name);
  const spaces = openSpaces(spacesRegionOf(topology));
  return {
    stages: [
      // The controllers run on the masters. The nodes must outlast the load balancers, which may be known only by them.
      async () => (await droplets(api, topology)).filter(({ isMaster }) => isMaster),
      () => loadBalancers(api, topology),
      async () => (await droplets(api, topology)).filter(({ isMaster }) => !isMaster),
      () => volumes(api, topology),
      () => snapshots(api, topology),
    ],
    versions: versions(spaces, topology),
    deploymentId: RESOURCE_ID,
    copyCommand: `AWS_ACCESS_KEY_ID="$SPACES_ACCESS_KEY_ID" AWS_SECRET_ACCESS_KEY="$SPACES_SECRET_ACCESS_KEY" aws s3 sync --endpoint-url ${shellWord(spaces.endpoint)} --exclude '*keys.json'`,
    close: spaces.close,
  };
}

async function droplets(api: Api, topology: DigitalOceanTopology): Promise<Leftover[]> {
  return (await all.dropletsOf(api, topology)).map(({ id, name, tags }) => ({
    kind: "droplet",
    name: String(id),
    detail: name,
    isMaster: tags.includes(roleTag(topology.name, "master")),
    remove: () => api.remove(all.droplets, id),
  }));
}

/**
 * The cloud controller tags its load balancers, but the API does not promise to show those tags. Without any, one is
 * the cluster's if it looks like a Service's, and sends to this cluster's droplets and no others.
 */
async function loadBalancers(api: Api, topology: DigitalOceanTopology): Promise<Leftover[]> {
  const own = new Set((await all.dropletsOf(api, topology)).map(({ id }) => id));
  const isOwn = ({ name, tag, tags, droplet_ids: targets, health_check: check }: all.LoadBalancer): boolean => {
    if (name === resourceName(topology.name, "api")) return false;
    if (tags.length > 0) return tags.includes(`k8s:${ownerTag(topology.name)}`);
    const isOfService = !tag && (SERVICE_NAME.test(name) || check?.path === SERVICE_HEALTH_PATH);
    return isOfService && targets.length > 0 && targets.every((id) => own.has(id));
  };
  return (await all.loadBalancersIn(api, topology.region)).filter(isOwn).map(({ id, name, ip }) => ({
    kind: "load balancer",
    name: id,
    detail: `${name} ${ip ?? ""}`.trim(),
    remove: () => api.remove(all.loadBalancers, id),
  }));
}

/** Those of PersistentVolumeClaims. The engine's destroy deletes etcd's. */
async function volumes(api: Api, { name: cluster, region }: DigitalOceanTopology): Promise<Leftover[]> {
  return (await api.list(all.volumes, { region }))
    .filter(({ tags, description }) => tags.includes(claimTag(cluster)) && description === MADE_BY_DRIVER)
    .map(({ id, name, size_gigabytes: size }) => ({
      kind: "volume",
      name: id,
      detail: `${size} GiB ${name}`,
      data: "volumes",
      remove: () => api.remove(all.volumes, id),
    }));
}

async function snapshots(api: Api, { name: cluster, region }: DigitalOceanTopology): Promise<Leftover[]> {
  return (await api.list(all.snapshots, { resource_type: "volume" }))
    .filter(({ tags, regions }) => tags.includes(claimTag(cluster)) && regions.includes(region))
    .map(({ id, name }) => ({
      kind: "snapshot",
      name: id,
      detail: name,
      data: "volumes",
      remove: () => api.remove(all.snapshots, id),
    }));
}

/** Each folder of the store is wholly in one of the two buckets. */
function versions(spaces: Spaces, topology: DigitalOceanTopology): Versions<S3Version> {
  const { prefix } = topology.store;
  const bucketFor = (key: string): string => bucketsOf(topology)[holderOf(topology, prefix + key)];
  const versionsIn = (bucket: string): Versions<S3Version> =>
    s3Versions(spaces.bucket(bucket), prefix, (action, error) => {
      const remedy = spaces.remedyFor(error instanceof Error ? error.name : "", bucket) ?? "Run the command again.";
      return InputError.at(Place.ofOption(`s3://${bucket}`), `${action} failed: ${causeOf(error)}`, remedy);
    });
  return {
    list: (folder) => versionsIn(bucketFor(folder)).list(folder),
    async remove(found) {
      for (const [bucket, own] of groupBy(found, ({ key }) => bucketFor(key))) await versionsIn(bucket).remove(own);
    },
  };
}
