import { concat, Dictionary, type Text } from "../../../graph/value.js";
import type { StandaloneMachine } from "../../../model/standalone.js";
import { found } from "../../stack.js";
import type { OpenStackGroup, OpenStackTopology } from "../facts.js";
import { groupTag, portName } from "../names.js";
import { sendsFromPods } from "../rules/ingress.js";
import { type ArgumentsOf, type OpenStackScope, type OpenStackStack, UNIQUE } from "../stack.js";
import { addFloatingIp, listOrNone, type Network } from "./network.js";
import { type SecurityGroups, securityGroupsOf } from "./security-groups.js";

export interface Port {
  readonly portId: Text;
  readonly subnetId: Text;
  readonly privateAddress: Text;
  readonly publicAddress: Text | null;
}

/** What every port is part of. */
export interface Wiring {
  readonly network: Network;
  readonly securityGroups: SecurityGroups;
}

type PortArgument = keyof ArgumentsOf<"openstack_networking_port_v2">;

/** The arguments that the cloud controller adds to, and that an apply must therefore leave. */
export function editedByController(topology: OpenStackTopology, { role }: OpenStackGroup): PortArgument[] {
  if (role === "bastion") return [];
  return [
    ...(topology.podNetwork.routing === "cloud-routes" ? (["allowedAddressPairs"] as const) : []),
    ...(topology.cloudFacts.octavia?.managesSecurityGroups && role === "node" ? (["securityGroupIds"] as const) : []),
  ];
}

/** A master's port is named after its group, and outlives its server. Another machine's is deleted with the server. */
export function addPort(
  stack: OpenStackStack,
  scope: OpenStackScope,
  { network, securityGroups }: Wiring,
  group: OpenStackGroup,
  machine: StandaloneMachine,
): Port {
  const { topology } = stack;
  const subnetId = found(network.subnets, machine.subnet);
  const pairs = [
    ...(sendsFromPods(topology, group.role) ? [{ ipAddress: topology.podNetwork.podCidr }] : []),
    ...group.cloudFacts.addressPairs.map(({ address, mac }) => ({ ipAddress: address, macAddress: mac ?? undefined })),
  ];
  const args = {
    name: portName(machine.name),
    networkId: network.id,
    adminStateUp: true,
    fixedIp: [{ subnetId }],
    securityGroupIds: securityGroupsOf(stack, securityGroups, group),
    allowedAddressPairs: listOrNone(pairs),
    tags: [...stack.tags, groupTag(group.name)],
  };
  const ignoreChanges = editedByController(topology, group);
  const isMaster = group.role === "master";
  const name = isMaster ? [group.name] : [group.name, `${machine.ordinal}`];

  // The provider would move a port to another subnet in place, under its running machine. For a master that must count
  // as the replacement which protection refuses, so the subnet is in value_specs too, where any change is one.
  const description = concat("The address of a master in the subnet ", subnetId);
  const port = isMaster
    ? scope.resource(
        "openstack_networking_port_v2",
        name,
        { ...args, description, valueSpecs: new Dictionary({ description }) },
        { ...UNIQUE, ignoreChanges, protect: topology.deletionProtection },
      )
    : scope.resource("openstack_networking_port_v2", name, args, {
        ...UNIQUE,
        ignoreChanges: [...ignoreChanges, "fixedIp"],
      });

  const [portId, source] = [port.ref("id"), topology.cloudFacts.floatingIps];
  const floating = group.publicAddress && source && { source, network, portId, owner: machine.name };
  return {
    portId,
    subnetId,
    privateAddress: port.ref("allFixedIps").first(),
    publicAddress: floating ? addFloatingIp(stack, scope, [group.name, `${machine.ordinal}`], floating) : null,
  };
}
