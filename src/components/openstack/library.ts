import type { Graph } from "../../graph/graph.js";
import { Ref, type Text } from "../../graph/value.js";
import type { Members } from "../../library/members.js";
import {
  addressOf,
  type IdField,
  type LibrarySupport,
  nodeOf,
  outputOf,
  requiredOutput,
  subnetMembers,
} from "../library-support.js";
import { found } from "../stack.js";
import { NO_IDENTITIES, uuidFields } from "../standalone/library.js";
import type { OpenStackTopology } from "./facts.js";

const OCTAVIA = "spec.cloudConfig.openstack.loadbalancer";
const ROUTER = "spec.cloudConfig.openstack.router";

const ID_FIELDS: readonly IdField[] = [
  uuidFields("network", `spec.networkID ${ROUTER}.externalNetwork ${OCTAVIA}.floatingNetworkID`),
  uuidFields("subnet", `spec.subnets[].id ${ROUTER}.externalSubnet ${OCTAVIA}.subnetID ${OCTAVIA}.floatingSubnet`),
  uuidFields("router", "spec.keelson.openstack.routerId"),
  uuidFields("zone", "spec.dnsZone"),
  uuidFields("security-group", "groups.*.additionalSecurityGroups[]"),
];

export const openstackLibrary: LibrarySupport<OpenStackTopology> = {
  envelope: null,
  idFields: () => ID_FIELDS,
  members,
  access: (topology, graph) => ({
    deploymentId: new Ref(nodeOf(graph, "openstack_networking_secgroup_v2", "masters").address, "id"),
    address: addressOf(topology, { insecure: topology.cloudFacts.insecure, caBundle: topology.cloudFacts.caBundle }),
    admitsNobody: false,
  }),
  openStore: async (address) => (await import("./operate/store.js")).openSwiftStore(address),
};

function members(topology: OpenStackTopology, graph: Graph): Members<Text> {
  // The output is in the topology's order.
  const ids = new Map(outputOf(graph, "subnet_ids").map((id, index) => [topology.network.subnets[index]?.name, id]));
  return {
    ...NO_IDENTITIES,
    vpcId: requiredOutput(graph, "network_id"),
    ...subnetMembers(topology, ({ name }) => found(ids, name)),
    masterSecurityGroupIds: outputOf(graph, "master_security_group_ids"),
    nodeSecurityGroupIds: outputOf(graph, "node_security_group_ids"),
    bastionSecurityGroupIds: outputOf(graph, "bastion_security_group_ids"),
    oidcIssuer: topology.workloadIdentity?.issuer,
  };
}
