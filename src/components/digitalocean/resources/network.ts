import type { Text } from "../../../graph/value.js";
import { type DigitalOceanStack, UNIQUE } from "../facts.js";
import { resourceName } from "../names.js";

/** Gives the VPC's ID. */
export function addNetwork(stack: DigitalOceanStack): Text {
  const id = stack.topology.network.id ?? addVpc(stack);
  stack.output("vpc_id", "The cluster's VPC.", id);
  stack.deployValues.set("network.id", id);
  return id;
}

/** It is protected, since a replacement would delete the load balancer and then fail on the droplets that are in it. */
function addVpc(stack: DigitalOceanStack): Text {
  const { name, region, network, deletionProtection } = stack.topology;
  const args = { name: resourceName(name, "vpc"), region, ipRange: network.cidr };
  return stack
    .component("Network")
    .resource("digitalocean_vpc", [], args, { ...UNIQUE, protect: deletionProtection })
    .ref("id");
}
