import type { Deployment } from "../../../boot/deployment.js";
import { concat, type Text } from "../../../graph/value.js";
import { addBootObjects, type Boot } from "../../boot.js";
import type { GoogleScope } from "../../google/stack.js";
import { found } from "../../stack.js";
import type { GceStack, GceTopology } from "../facts.js";
import type { Network } from "../resources/network.js";
import type { Slot } from "../resources/slots.js";
import type { Store } from "../resources/store.js";
import { networkTag, UNIQUE } from "../tags.js";
import { adapter } from "./adapter.js";

interface Deployed extends Pick<Deployment, "id" | "apiEndpoint" | "apiNames"> {
  readonly network: Network;
  readonly slots: readonly Slot[];
}

export function addBoot(stack: GceStack, { bucket, safeguards }: Store, deployed: Deployed): Boot<GoogleScope> {
  const { network, slots, ...facts } = deployed;
  return addBootObjects(stack.topology, {
    adapter,
    bucket,
    scope: stack.component("Store"),
    put: (scope, name, { key, ...object }, after) =>
      scope.resource(
        "google_storage_bucket_object",
        name,
        { bucket, name: key, ...object },
        { ...UNIQUE, dependsOn: [...safeguards, ...after] },
      ),
    describe: () => ({
      ...facts,
      cloudConfig: cloudConfig(stack.topology, network),
      slots: slots.map(({ group, privateAddress, publicAddress, disks }) => ({
        name: group.name,
        address: privateAddress,
        publicAddress,
        volumes: Object.fromEntries(disks.map(({ etcd, deviceName }) => [etcd, deviceName])),
      })),
    }),
  });
}

/** What the cloud controller reads from /etc/kubernetes/cloud.conf on each master. */
function cloudConfig({ name, groups, cloudFacts, workloadIdentity }: GceTopology, network: Network): Text {
  const subnet = found(network.subnets, groups.find(({ role }) => role === "master")?.subnets[0]);
  return concat(
    `[global]\nproject-id = ${cloudFacts.project}\nmultizone = true\nnode-tags = ${networkTag(name, "node")}\n`,
    concat("network-name = ", network.name, "\nsubnetwork-name = ", subnet.name, "\n"),
    // Otherwise it ignores a credential configuration, and always asks the metadata server.
    workloadIdentity ? "token-url = nil\n" : "",
  );
}
