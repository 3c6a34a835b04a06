import type { Graph } from "../../graph/graph.js";
import { digitalocean as provider } from "../../providers/digitalocean/provider.js";
import { noBoot } from "../boot.js";
import type { Cloud, GraphOptions } from "../cloud.js";
import { guardAgainstKops } from "../kops-guards.js";
import { adapter } from "./boot/adapter.js";
import { ciSignIn } from "./ci-sign-in.js";
import { type DigitalOceanFacts, DigitalOceanStack, type DigitalOceanTopology } from "./facts.js";
import { CLUSTER_TOKEN_INPUT } from "./names.js";
import { networkLookUp, operator } from "./operate/index.js";
import { operatorPermissions } from "./operate/permissions.js";
import { pricing } from "./pricing.js";
import { addApiEndpoint, addLoadBalancer } from "./resources/api.js";
import { type Addresses, addBoot } from "./resources/boot-objects.js";
import { addCredentials } from "./resources/credentials.js";
import { addDroplets, addSshKey } from "./resources/droplets.js";
import { addFirewalls, addTags } from "./resources/firewall.js";
import { kopsTraces } from "./resources/kops-traces.js";
import { addEtcdVolumes } from "./resources/masters.js";
import { addNetwork } from "./resources/network.js";
import { addStore } from "./resources/store.js";
import { clusterFacts } from "./rules/cluster.js";
import { fitVolume, groupFacts } from "./rules/droplets.js";
import { profile } from "./rules/profile.js";
import { quotaUses } from "./rules/quotas.js";

export const digitalocean: Cloud<DigitalOceanFacts, null> = {
  profile,
  fitVolume,
  groupFacts,
  clusterFacts,
  // No two VPCs of a team may overlap, in any region. Clusters may well share one that exists.
  networkOf: ({ network }) => (network.id === null ? "DigitalOcean, where a team's VPCs must not overlap" : null),
  joinsNetworks: () => false,
  prerequisites,
  deploy: {
    providers: [provider],
    buildGraph,
    boot: adapter,
    pricing,
    quotaUses,
    ciSignIn,
    operator,
    operatorPermissions,
    networkLookUp,
    defaultProject: null,
  },
};

function prerequisites({ sshKey }: DigitalOceanTopology): string[] {
  const refused = "If your team has this SSH key already, replace the SSHCredential with its name in spec.sshKeyName.";
  return [
    ...(sshKey && "publicKey" in sshKey ? [refused] : []),
    `Create an API token for the cluster, and give it to the engine as ${CLUSTER_TOKEN_INPUT}.`,
  ];
}

function buildGraph(topology: DigitalOceanTopology, { withoutBoot }: GraphOptions = {}): Graph {
  const stack = new DigitalOceanStack(topology);
  stack.output("cluster_name", "The cluster's name.", topology.name);
  stack.output("region", "The cluster's region.", topology.region);

  const vpcUuid = addNetwork(stack);
  const store = addStore(stack);
  const credentials = addCredentials(stack, store);
  const tags = addTags(stack);
  const loadBalancer = addLoadBalancer(stack, vpcUuid, tags.master);
  const firewalls = addFirewalls(stack, tags, loadBalancer?.ref("id"));

  const describe = (): Addresses => ({ apiEndpoint, apiNames: loadBalancer ? [loadBalancer.ref("ip")] : [], slots });
  const boot = withoutBoot ? noBoot : addBoot(stack, { id: firewalls.master.ref("id"), store, credentials, describe });
  const safeguards = [tags.owner, firewalls.master, firewalls.node];
  const foundation = { vpcUuid, sshKey: addSshKey(stack), safeguards, boot };

  const masters = topology.groups
    .filter(({ role }) => role === "master")
    .flatMap((group) => addDroplets(stack, stack.component("ControlPlane"), foundation, group));
  const nodes = topology.groups
    .filter(({ role }) => role === "node")
    .flatMap((group) => addDroplets(stack, stack.component("NodeGroup", group.name), foundation, group));
  const slots = masters.map((droplet) => addEtcdVolumes(stack, tags.owner, droplet));
  const apiEndpoint = addApiEndpoint(stack, loadBalancer, slots);
  boot.recordMachines([...masters, ...nodes].map(({ launch }) => launch));
  boot.addAddons(stack.deployValues, []);

  return guardAgainstKops(
    stack.graph({ ...provider, args: {} }, topology.stateBackend),
    topology,
    kopsTraces(topology),
  );
}
