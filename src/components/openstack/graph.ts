import type { Graph } from "../../graph/graph.js";
import type { Role } from "../../model/topology.js";
import { noBoot } from "../boot.js";
import type { GraphOptions } from "../cloud.js";
import { found } from "../stack.js";
import type { OpenStackGroup, OpenStackTopology } from "./facts.js";
import { cloudConfig } from "./resources/cloud-config.js";
import { addCredentials } from "./resources/credentials.js";
import { addApiEndpoint, addRecord, publishedAddress } from "./resources/dns.js";
import { addLoadBalancer } from "./resources/load-balancer.js";
import { addNetwork } from "./resources/network.js";
import { addRules, addSecurityGroups } from "./resources/security-groups.js";
import { addKeyPair, addServerGroups, addServers, type Foundation, type Server } from "./resources/servers.js";
import { addSlots } from "./resources/slots.js";
import { addBoot, addStore } from "./resources/store.js";
import { OpenStackStack } from "./stack.js";

/** kOps writes no Terraform for OpenStack, so there is no state of its to guard against. */
export function buildGraph(topology: OpenStackTopology, { withoutBoot }: GraphOptions = {}): Graph {
  const { api, cloudFacts } = topology;
  const stack = new OpenStackStack(topology);
  stack.output("cluster_name", "The cluster's name.", topology.name);

  const network = addNetwork(stack);
  const securityGroups = addSecurityGroups(stack);
  const container = addStore(stack);
  const signIn = addCredentials(stack, container);
  stack.output("region", "The cluster's region.", signIn.region);
  const slots = addSlots(stack, { network, securityGroups });
  const rules = addRules(stack, securityGroups, slots);
  const frontend =
    api.balancer && cloudFacts.octavia && addLoadBalancer(stack, network, slots, api.balancer, cloudFacts.octavia);

  const deployment = {
    // Each build of the cluster has a new one, and no edit replaces it.
    id: found(securityGroups, "master"),
    apiEndpoint: addApiEndpoint(stack, frontend, slots),
    apiNames: frontend ? [...new Set([frontend.address, frontend.privateAddress])] : [],
    cloudConfig: cloudConfig(stack, network),
    slots: slots.map(({ group, privateAddress: address, publicAddress, volumes }) => ({
      name: group.name,
      address,
      publicAddress,
      volumes,
    })),
  };
  const boot = withoutBoot ? noBoot : addBoot(stack, container, signIn, deployment);

  const [keyPair, serverGroups] = [addKeyPair(stack), addServerGroups(stack)];
  const foundation = { network, securityGroups, rules, boot, keyPair, serverGroups };
  boot.recordMachines([
    ...slots.flatMap((slot) => addServers(stack, stack.component("ControlPlane"), foundation, slot.group, slot)),
    ...groupsOf(topology, "node").flatMap((group) =>
      addServers(stack, stack.component("NodeGroup", group.name), foundation, group),
    ),
    ...addBastion(stack, foundation),
  ]);
  stack.deployValues.set("network.id", network.id);
  boot.addAddons(stack.deployValues, []);
  return stack.finish();
}

function groupsOf({ groups }: OpenStackTopology, wanted: Role): OpenStackGroup[] {
  return groups.filter(({ role }) => role === wanted);
}

function addBastion(stack: OpenStackStack, foundation: Foundation): Server[] {
  const [{ topology }, scope] = [stack, stack.component("Bastion")];
  const servers = groupsOf(topology, "bastion").flatMap((group) => addServers(stack, scope, foundation, group));
  const addresses = servers.map((server) => publishedAddress(stack, server));
  const [first] = addresses;
  if (first === undefined) return [];
  const publicName = topology.bastion?.publicName;
  if (publicName) addRecord(stack, scope, "bastion", publicName, addresses);
  stack.output("bastion_host", "Where SSH reaches the bastion.", publicName ?? first);
  return servers;
}
