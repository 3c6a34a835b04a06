import { jsonText } from "../graph/json.js";
import { concat, type Text } from "../graph/value.js";
import { storeAreas } from "../model/store.js";
import type { Topology } from "../model/topology.js";

export const DEPLOYMENT_KEY = `${storeAreas.nodeConfig.folder}deployment.json`;

/** All that is known only at deploy time. Running machines reread it, so a change here replaces none of them. */
export type Deployment = {
  /** New each time the cluster is built, and part of every key that machines write. */
  readonly id: Text;
  readonly apiEndpoint: Text;
  /** Names for the API's certificate, beyond those in kubeadm's configuration. */
  readonly apiNames: readonly Text[];
  readonly cloudConfig: Text;
  readonly slots: readonly {
    readonly name: string;
    readonly address: Text;
    readonly publicAddress: Text | null;
    /** Where a master's addresses change with its machine: the machine that has these. */
    readonly providerId?: Text;
    /** By etcd cluster. */
    readonly volumes: Readonly<Record<string, Text>>;
  }[];
};

/** It also says whose store this is, and whether the cluster is protected as applied. Only the engine's state knows that. */
export function deploymentText(
  { slots, ...facts }: Deployment,
  { name: cluster, region, deletionProtection }: Topology,
): Text {
  const fields = Object.entries({ cluster, region, ...facts, deletionProtection }).map(([name, value]) =>
    concat(`  "${name}": `, jsonText(value), ",\n"),
  );
  const rows = slots.map((slot, index) => concat("    ", jsonText(slot), index < slots.length - 1 ? ",\n" : "\n"));
  return concat('{\n  "format": 1,\n', ...fields, '  "slots": [\n', ...rows, "  ]\n}\n");
}
