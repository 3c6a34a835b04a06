import type { Place } from "../../../base/problems.js";
import type { Context } from "../../../model/cloud.js";
import type { Topology } from "../../../model/topology.js";
import type { DigitalOceanFacts } from "../facts.js";
import { bucketsOf, SPACES_REGIONS, spacesRegionOf } from "../names.js";
import { checkLabels } from "./droplets.js";
import { checkNetwork } from "./network.js";

export function clusterFacts(topology: Topology, context: Context): DigitalOceanFacts {
  checkNetwork(topology, context);
  checkLabels(topology.labels, context.place.at("cloudLabels"), context.problems);
  checkStore(topology, context);
  checkCopy(topology, context);
  return {};
}

function checkStore(topology: Topology, context: Context): void {
  const { region, store } = topology;
  const { place, problems } = context;
  // The zone is at fault, which is reported.
  if (region === "") return;
  const spacesRegion = spacesRegionOf(topology);
  if (store.bucket !== null) {
    checkNotForNodes(topology, store.bucket, place.at("configBase"), context);
    if (store.prefix !== "") {
      const message = `a Spaces key covers a whole bucket, so the masters can read and change all of ${store.bucket}`;
      const remedy = "Keep nothing of another cluster there, or leave this out to get a bucket for this cluster.";
      problems.warn(place.at("configBase"), message, remedy);
    }
    if (spacesRegion === store.region) return;
    const message = `Keelson uses no Spaces in ${store.region}, so it looks for ${store.bucket} in ${spacesRegion}`;
    problems.warn(place.at("configBase"), message, "State the bucket's region as spec.keelson.storeRegion.");
  } else if (spacesRegion.slice(0, 3) !== region.slice(0, 3)) {
    const message = `Keelson uses no Spaces in ${region}, so the cluster's keys and backups are kept in ${spacesRegion}`;
    const remedy =
      "To keep them elsewhere, name a bucket in spec.configBase and its region in spec.keelson.storeRegion.";
    problems.warn(place.at("subnets", 0), message, remedy);
  }
}

function checkCopy(topology: Topology, context: Context): void {
  const copy = topology.backup?.copy;
  if (!copy) return;
  const at = context.place.at("keelson", "etcd", "backup", "copyTo");
  checkNotForNodes(topology, copy.bucket, at.at("url"), context);
  // The model reports a `configBase` that is the same bucket.
  if (topology.store.bucket === null && copy.bucket === bucketsOf(topology).masters) {
    const remedy = "Name a bucket that would survive the store's loss.";
    context.problems.error(at.at("url"), `${copy.bucket} holds the store too`, remedy);
  }
  if (SPACES_REGIONS.includes(copy.region)) return;
  const remedy = `State the bucket's region, which is one of ${SPACES_REGIONS.join(", ")}.`;
  context.problems.error(at.at("region"), `Keelson uses no Spaces in ${copy.region}`, remedy);
}

function checkNotForNodes(topology: Topology, bucket: string, at: Place, { problems }: Context): void {
  if (bucket !== bucketsOf(topology).nodes) return;
  problems.error(at, `every node can read ${bucket}, so it must not hold the cluster's keys`, "Name another bucket.");
}
