import type { Text } from "../../../graph/value.js";
import { DELETED_SNAPSHOT_DAYS, OLD_VERSION_DAYS, SNAPSHOTS_FOLDER } from "../../../model/store.js";
import { type DigitalOceanStack, UNIQUE } from "../facts.js";
import { type Buckets, bucketsOf, spacesRegionOf } from "../names.js";

/** The buckets' names. */
export type Store = Readonly<Record<keyof Buckets, Text>>;

const OLD_VERSIONS = {
  id: "old-versions",
  enabled: true,
  noncurrentVersionExpiration: { days: OLD_VERSION_DAYS },
  expiration: { expiredObjectDeleteMarker: true },
};
const DELETED_SNAPSHOTS = {
  id: "deleted-snapshots",
  enabled: true,
  prefix: SNAPSHOTS_FOLDER,
  noncurrentVersionExpiration: { days: DELETED_SNAPSHOT_DAYS },
};

export function addStore(stack: DigitalOceanStack): Store {
  const { bucket, prefix } = stack.topology.store;
  const masters = bucket ?? addBucket(stack, "masters");
  const url = `do://${bucketsOf(stack.topology).masters}/${prefix}`.slice(0, -1);
  stack.output("config_base", "Where masters find their configuration and keys.", url);
  return { masters, nodes: addBucket(stack, "nodes") };
}

/** It has no bucket policy, which Spaces does not combine with keys that are scoped to a bucket. */
function addBucket(stack: DigitalOceanStack, holder: keyof Buckets): Text {
  const { topology } = stack;
  const args = {
    name: bucketsOf(topology)[holder],
    region: spacesRegionOf(topology),
    acl: "private",
    versioning: { enabled: true },
    lifecycleRule: holder === "masters" ? [OLD_VERSIONS, DELETED_SNAPSHOTS] : [OLD_VERSIONS],
    forceDestroy: !topology.deletionProtection,
  };
  const options = { ...UNIQUE, protect: topology.deletionProtection };
  return stack.component("Store").resource("digitalocean_spaces_bucket", [holder], args, options).ref("name");
}
