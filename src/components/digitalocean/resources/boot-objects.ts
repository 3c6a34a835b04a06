import type { Deployment } from "../../../boot/deployment.js";
import type { Text } from "../../../graph/value.js";
import { addBootObjects, type Boot } from "../../boot.js";
import { adapter } from "../boot/adapter.js";
import { type DigitalOceanScope, type DigitalOceanStack, UNIQUE } from "../facts.js";
import { holderOf, spacesRegionOf } from "../names.js";
import type { Credentials } from "./credentials.js";
import type { Store } from "./store.js";

export type Addresses = Pick<Deployment, "apiEndpoint" | "apiNames" | "slots">;

interface Deployed {
  readonly id: Text;
  readonly store: Store;
  readonly credentials: Credentials;
  /** Called once the masters' droplets are in the graph, since only then do they have addresses. */
  describe(): Addresses;
}

export function addBoot(stack: DigitalOceanStack, deployed: Deployed): Boot<DigitalOceanScope> {
  const { topology } = stack;
  const { id, store, credentials, describe } = deployed;
  const region = spacesRegionOf(topology);
  return addBootObjects(topology, {
    adapter,
    bucket: store.masters,
    scope: stack.component("Store"),
    put: (scope, name, object, dependsOn) => {
      const args = { region, bucket: store[holderOf(topology, object.key)], ...object };
      return scope.resource("digitalocean_spaces_bucket_object", name, args, { ...UNIQUE, dependsOn });
    },
    deploymentId: id,
    describe: () => ({ id, ...describe(), cloudConfig: "" }),
    credentials: ({ role }) => credentials(role),
  });
}
