import type { Adapter } from "../../../boot/program.js";
import discovery from "./discovery.sh";
import machine from "./machine.sh";
import master from "./master.sh";
import secret from "./secret.sh";
import store from "./store.sh";
import volumes from "./volumes.sh";

export const adapter: Adapter = {
  store,
  machine,
  master,
  secret,
  discovery,
  volumes,
  environment: (topology, bucket) => ({ KEELSON_STORE_BUCKET: bucket, KEELSON_STORE_PREFIX: topology.store.prefix }),
};

/** The metadata item from which master.sh learns an instance's group. A label could not hold every name. */
export const GROUP_METADATA_KEY = "keelson-group";
