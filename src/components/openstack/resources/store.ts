import type { Deployment } from "../../../boot/deployment.js";
import { concat, type Text } from "../../../graph/value.js";
import { addBootObjects, type Boot } from "../../boot.js";
import { adapter } from "../boot/adapter.js";
import { containerName } from "../names.js";
import { type OpenStackScope, type OpenStackStack, UNIQUE } from "../stack.js";
import { type SignIn, signInVariables } from "./credentials.js";

/**
 * Returns the container's name. It keeps no versions: Swift never expires them, and masters rewrite join tokens and
 * delete snapshots all day.
 */
export function addStore(stack: OpenStackStack): Text {
  const { store, deletionProtection } = stack.topology;
  const args = { name: containerName(stack.topology), forceDestroy: !deletionProtection };
  const container =
    store.bucket ??
    stack
      .component("Store")
      .resource("openstack_objectstorage_container_v1", [], args, { ...UNIQUE, protect: deletionProtection })
      .ref("name");
  const url = concat("swift://", container, `/${store.prefix}`.slice(0, -1));
  stack.output("config_base", "Where machines find their configuration and keys.", url);
  return container;
}

export function addBoot(
  stack: OpenStackStack,
  container: Text,
  signIn: SignIn,
  deployment: Deployment,
): Boot<OpenStackScope> {
  const { topology } = stack;
  return addBootObjects(topology, {
    adapter,
    bucket: container,
    scope: stack.component("Store"),
    put: (scope, name, { key, ...object }, dependsOn) =>
      scope.resource(
        "openstack_objectstorage_object_v1",
        name,
        { containerName: container, name: key, region: topology.store.region || undefined, ...object },
        { ...UNIQUE, dependsOn },
      ),
    describe: () => deployment,
    credentials: ({ role }) => signInVariables(topology, role, signIn),
  });
}
