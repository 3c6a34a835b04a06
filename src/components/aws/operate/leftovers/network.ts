import {
  DeleteNetworkInterfaceCommand,
  DeleteRouteCommand,
  type EC2Client,
  paginateDescribeNetworkInterfaces,
  paginateDescribeRouteTables,
  type Route,
} from "@aws-sdk/client-ec2";
import { contains, parseRange } from "../../../../base/cidr.js";
import type { Topology } from "../../../../model/topology.js";
import type { Leftover } from "../../../../operate/delete/leftover.js";
import { GROUP_TAG, ownershipKey } from "../../tags.js";
import { listing, tagged, unlessGone } from "./calls.js";
import { ownInstances } from "./instances.js";

/**
 * Routes have no tags. The cloud controller's lead from part of the pod CIDR to an instance, or to a blackhole if it is
 * gone.
 */
export async function routes(client: EC2Client, { name, podNetwork }: Topology): Promise<Leftover[]> {
  const pages = paginateDescribeRouteTables({ client, pageSize: 100 }, tagged(ownershipKey(name), "owned", "shared"));
  const tables = await listing("ec2:DescribeRouteTables", pages, (page) => page.RouteTables);
  const instances = new Set((await ownInstances(client, name)).map(({ InstanceId }) => InstanceId));
  const pods = parseRange(podNetwork.podCidr);

  function isControllerOwned({ DestinationCidrBlock, InstanceId, NetworkInterfaceId, State }: Route): boolean {
    if (!DestinationCidrBlock || !contains(pods, parseRange(DestinationCidrBlock))) return false;
    if (InstanceId && instances.has(InstanceId)) return true;
    return podNetwork.routing === "cloud-routes" && State === "blackhole" && Boolean(InstanceId ?? NetworkInterfaceId);
  }

  return tables.flatMap(({ RouteTableId, Routes = [] }) =>
    Routes.filter(isControllerOwned).map(({ DestinationCidrBlock }) => ({
      kind: "route",
      name: `${DestinationCidrBlock} in ${RouteTableId}`,
      remove: () =>
        unlessGone("ec2:DeleteRoute", client.send(new DeleteRouteCommand({ RouteTableId, DestinationCidrBlock }))),
    })),
  );
}

/**
 * The ENIs that the Amazon VPC CNI attaches to instances. One that outlives its instance blocks deleting the subnet.
 */
export async function interfaces(client: EC2Client, cluster: string): Promise<Leftover[]> {
  const filter = tagged("cluster.k8s.amazonaws.com/name", cluster);
  const pages = paginateDescribeNetworkInterfaces({ client, pageSize: 1000 }, filter);
  const found = await listing("ec2:DescribeNetworkInterfaces", pages, (page) => page.NetworkInterfaces);
  return (
    found
      // The CNI also tags an instance's primary interface, and a master's is deleted by the engine's destroy.
      .filter(({ TagSet = [] }) => !TagSet.some(({ Key }) => Key === GROUP_TAG))
      .map(({ NetworkInterfaceId = "", Description }) => ({
        kind: "network interface",
        name: NetworkInterfaceId,
        detail: Description || undefined,
        remove: () =>
          unlessGone(
            "ec2:DeleteNetworkInterface",
            client.send(new DeleteNetworkInterfaceCommand({ NetworkInterfaceId })),
          ),
      }))
  );
}
