import type { Adapter } from "../../../src/boot/program.js";
import { addBootObjects } from "../../../src/components/boot.js";
import { found, GraphStack } from "../../../src/components/stack.js";
import type { Graph } from "../../../src/graph/graph.js";
import { concat } from "../../../src/graph/value.js";
import { storeAreas } from "../../../src/model/store.js";
import type { Topology } from "../../../src/model/topology.js";
import { type NimbusResources, nimbus } from "./provider.js";

/** Nothing boots on this cloud, so its scripts only have to reach the output. */
export const adapter: Adapter = {
  store: "# The store of Nimbus.\n",
  machine: "# The machines of Nimbus.\n",
  master: "# What masters ask of Nimbus.\n",
  secret: "# The secrets of Nimbus.\n",
  environment: (_, bucket) => ({ KEELSON_STORE_BUCKET: bucket }),
};

export function buildGraph(topology: Topology): Graph {
  const { name, region, network, groups, etcd, access, deletionProtection: protect } = topology;
  const stack = new GraphStack<NimbusResources, Record<never, never>>(name);

  const sky = stack.component("Network").resource("nimbus_sky", [], { range: network.cidr }).ref("id");
  const layers = new Map(
    network.subnets.map(({ name, cidr }) => [
      name,
      stack
        .component("Network")
        .resource("nimbus_layer", [name], { sky, range: cidr ?? "" })
        .ref("id"),
    ]),
  );
  for (const { from, to, ports } of access) {
    if (!("cidr" in from)) continue;
    const args = { layer: sky, from: from.cidr, ports: String(ports) };
    stack.component("Security").resource("nimbus_fence", [to, from.cidr, args.ports], args);
  }

  const store = stack.component("Store");
  const jar = store.resource("nimbus_jar", [], { name }, { protect }).ref("id");
  for (const [area, { folder, readers }] of Object.entries(storeAreas)) {
    for (const holder of readers) {
      store.resource("nimbus_pass", [holder, area], { holder, verbs: ["read"], on: concat(jar, `/${folder}*`) });
    }
  }

  const volumes = etcd.flatMap((cluster) =>
    cluster.members.map(({ name, group, zone, volume }) => {
      const args = { zone, size: volume.sizeGiB };
      const made = stack.component("Etcd").resource("nimbus_hailstone", [cluster.name, name], args, { protect });
      return { etcd: cluster.name, group, id: made.ref("id") };
    }),
  );
  const slots = groups
    .filter(({ role }) => role === "master")
    .map(({ name, subnets }) => ({
      name,
      address: stack
        .component("ControlPlane")
        .resource("nimbus_perch", [name], { layer: found(layers, subnets[0]) })
        .ref("address"),
      publicAddress: null,
      volumes: Object.fromEntries(volumes.filter(({ group }) => group === name).map(({ etcd, id }) => [etcd, id])),
    }));

  const id = store.resource("nimbus_seal", [], { jar }, { protect }).ref("id");
  const apiEndpoint = `https://${topology.api.publicName}`;
  const boot = addBootObjects(topology, {
    adapter,
    bucket: jar,
    scope: store,
    put: (scope, name, object, dependsOn) => scope.resource("nimbus_note", name, { jar, ...object }, { dependsOn }),
    describe: () => ({ id, apiEndpoint, apiNames: [], cloudConfig: "", slots }),
  });
  for (const group of groups) {
    const scope = group.role === "master" ? stack.component("ControlPlane") : stack.component("NodeGroup", group.name);
    const { userData, objects } = boot.ofGroup(scope, group);
    const { machineType: shape, image, minSize: least, maxSize: most } = group;
    const args = { shape, image, disk: group.rootVolume.sizeGiB, greeting: userData ?? undefined, least, most };
    scope.resource("nimbus_flock", [group.name], args, { dependsOn: objects });
  }

  boot.addAddons(stack.deployValues, []);

  stack.output("cluster_name", "The cluster's name.", name);
  stack.output("region", "The cluster's region.", region);
  stack.output("api_endpoint", "The URL of the Kubernetes API.", apiEndpoint);
  return stack.graph({ ...nimbus, args: { region } }, topology.stateBackend);
}
