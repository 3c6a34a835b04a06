import type { Handle } from "../../../graph/builder.js";
import type { Text } from "../../../graph/value.js";
import type { FloatingIps } from "../facts.js";
import { resourceName, routerName, UUID } from "../names.js";
import { type OpenStackScope, type OpenStackStack, UNIQUE } from "../stack.js";

export interface Network {
  readonly id: Text;
  /** Their IDs, by their names in the manifest. */
  readonly subnets: ReadonlyMap<string, Text>;
  readonly routerId: Text | null;
  /** The router's interfaces. Until they exist, a machine reaches nothing and a port can have no floating IP. */
  readonly uplinks: readonly Handle[];
}

export interface FloatingPool {
  readonly networkId: Text;
  readonly networkName: Text;
  readonly subnetId: Text | undefined;
}

export const listOrNone = <T>(list: readonly T[]): T[] | undefined => (list.length > 0 ? [...list] : undefined);

export function addNetwork(stack: OpenStackStack): Network {
  const { name, network, cloudFacts } = stack.topology;
  const [scope, { tags }] = [stack.component("Network"), stack];
  const availabilityZoneHints = listOrNone(cloudFacts.networkZoneHints);
  const id =
    network.id ??
    scope
      .resource(
        "openstack_networking_network_v2",
        [],
        { name, adminStateUp: true, availabilityZoneHints, tags },
        UNIQUE,
      )
      .ref("id");
  const routerId = addRouter(stack);

  const uplinks: Handle[] = [];
  const subnets = network.subnets.map((subnet): [string, Text] => {
    if (subnet.id !== null) return [subnet.name, subnet.id];
    const args = {
      name: resourceName(name, subnet.name),
      networkId: id,
      cidr: subnet.cidr ?? undefined,
      dnsNameservers: listOrNone(cloudFacts.dnsServers),
      tags,
    };
    const subnetId = scope.resource("openstack_networking_subnet_v2", [subnet.name], args, UNIQUE).ref("id");
    if (routerId !== null) {
      // That removes the routes which the cloud controller adds for pods, and which would hold the interface.
      const uplink = { routerId, subnetId, forceDestroy: true };
      uplinks.push(scope.resource("openstack_networking_router_interface_v2", [subnet.name], uplink, UNIQUE));
    }
    return [subnet.name, subnetId];
  });

  stack.output("network_id", "The ID of the cluster's network.", id);
  stack.output(
    "subnet_ids",
    "The IDs of its subnets, in the order of their names.",
    subnets.map(([, subnetId]) => subnetId),
  );
  return { id, subnets: new Map(subnets), routerId, uplinks };
}

/** Only an administrator may choose a gateway's subnet or address, so Neutron does. */
function addRouter(stack: OpenStackStack): Text | null {
  const { name, cloudFacts } = stack.topology;
  const { router, floatingIps } = cloudFacts;
  if (router === null || "id" in router) return router?.id ?? null;
  const args = {
    name: routerName(name),
    adminStateUp: true,
    externalNetworkId: floatingIps ? findNetwork(stack, floatingIps).ref("id") : undefined,
    availabilityZoneHints: listOrNone(router.zoneHints),
    tags: stack.tags,
  };
  return stack.component("Network").resource("openstack_networking_router_v2", [], args, UNIQUE).ref("id");
}

/** Looking them up makes a wrong name fail in the plan, before anything is built. */
export function findPool(stack: OpenStackStack, source: FloatingIps): FloatingPool {
  const found = findNetwork(stack, source);
  const [networkId, { subnet }] = [found.ref("id"), source];
  const subnetId =
    subnet === null || UUID.test(subnet)
      ? (subnet ?? undefined)
      : stack
          .component("Network")
          .lookup("openstack_networking_subnet_v2", [...lookupName(stack, source), subnet], { networkId, name: subnet })
          .ref("id");
  return { networkId, networkName: found.ref("name"), subnetId };
}

function findNetwork(stack: OpenStackStack, source: FloatingIps): Handle<"id" | "name"> {
  const { network } = source;
  const identity = network === null ? {} : UUID.test(network) ? { networkId: network } : { name: network };
  return stack
    .component("Network")
    .lookup("openstack_networking_network_v2", lookupName(stack, source), { ...identity, external: true });
}

function lookupName({ topology }: OpenStackStack, { network }: FloatingIps): string[] {
  return [network === topology.cloudFacts.floatingIps?.network ? "external" : "load-balancers"];
}

/** It is a resource of its own, so the address outlives the machine or load balancer behind it. */
export function addFloatingIp(
  stack: OpenStackStack,
  scope: OpenStackScope,
  name: readonly string[],
  { source, network, portId, owner }: { source: FloatingIps; network: Network; portId: Text; owner: string },
): Text {
  const { networkName: pool, subnetId } = findPool(stack, source);
  const args = { pool, subnetId, portId, description: `fip-${owner}`, tags: stack.tags };
  return scope
    .resource("openstack_networking_floatingip_v2", name, args, { ...UNIQUE, dependsOn: network.uplinks })
    .ref("address");
}
