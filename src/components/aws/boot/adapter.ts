import type { Adapter } from "../../../boot/program.js";
import { partitionOf } from "../partitions.js";
import discovery from "./discovery.sh";
import machine from "./machine.sh";
import master from "./master.sh";
import secret from "./secret.sh";
import store from "./store.sh";
import volumes from "./volumes.sh";
import warmPool from "./warm-pool.sh";

export const adapter: Adapter = {
  store,
  machine,
  master,
  secret,
  discovery,
  volumes,
  warmPool,
  environment: (topology, bucket) => ({
    KEELSON_AWS_DOMAIN: partitionOf(topology.region).domain,
    KEELSON_REGION: topology.region,
    KEELSON_STORE_REGION: topology.store.region,
    KEELSON_STORE_BUCKET: bucket,
    KEELSON_STORE_PREFIX: topology.store.prefix,
  }),
};

/** Where master.sh attaches the etcd volumes. */
export const ETCD_DEVICES = ["/dev/xvdu", "/dev/xvdv"];
