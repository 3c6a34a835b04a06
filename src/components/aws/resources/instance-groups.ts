import type { Handle } from "../../../graph/builder.js";
import type { Text } from "../../../graph/value.js";
import type { Bastion } from "../../../model/topology.js";
import type { AddRecord } from "./dns.js";
import type { EtcdVolume } from "./etcd.js";
import { addKarpenterGroup } from "./karpenter.js";
import { addLoadBalancer, HEALTH_TIMING } from "./load-balancer.js";
import { addScalingGroup, type Foundation, inSubnets } from "./scaling-group.js";
import type { Slot } from "./slots.js";
import type { Stack } from "./stack.js";

/** Each master is an Auto Scaling group of one, which relaunches its instance in the same slot. */
export function addControlPlane(
  stack: Stack,
  foundation: Foundation,
  slots: readonly Slot[],
  volumes: readonly EtcdVolume[],
): void {
  const scope = stack.component("ControlPlane");
  const ids = slots.map(({ group, interfaceId, associations, anchors }) =>
    addScalingGroup(stack, scope, foundation, group, {
      networkInterface: { networkInterfaceId: interfaceId },
      // The network interface determines the subnet, so the Auto Scaling group takes only the zone.
      placement: { availabilityZones: group.zones },
      dependsOn: [
        ...associations,
        ...volumes.filter(({ member }) => member.group === group.name).map(({ volume }) => volume),
      ],
      // EC2 never detaches an instance's first interface, so the instance must go before the interface can.
      replaceWith: anchors,
    }),
  );
  stack.output("master_autoscaling_group_ids", "The masters' groups.", ids);
}

export interface NodeGroups {
  /** The Auto Scaling groups' names, by their groups'. */
  readonly scalingGroups: ReadonlyMap<string, Text>;
  /** What must exist before Karpenter launches an instance. */
  readonly forKarpenter: readonly Handle[];
}

export function addNodeGroups(stack: Stack, foundation: Foundation): NodeGroups {
  const nodes = stack.topology.groups.filter(({ role }) => role === "node");
  const scalingGroups = new Map<string, Text>();
  for (const group of nodes.filter(({ karpenter }) => !karpenter)) {
    const scope = stack.component("NodeGroup", group.name);
    scalingGroups.set(group.name, addScalingGroup(stack, scope, foundation, group, inSubnets(foundation, group)));
  }
  stack.output("node_autoscaling_group_ids", "The nodes' groups.", [...scalingGroups.values()]);
  const forKarpenter = nodes.flatMap((group) => (group.karpenter ? addKarpenterGroup(stack, foundation, group) : []));
  return { scalingGroups, forKarpenter };
}

export function addBastion(stack: Stack, foundation: Foundation, bastion: Bastion, addRecord: AddRecord): void {
  const scope = stack.component("Bastion");
  const { loadBalancer, targetGroups, listeners } = addLoadBalancer(stack, scope, foundation.network, {
    purpose: "bastion",
    loadBalancer: bastion.balancer,
    securityGroups: foundation.security.ofLoadBalancer("bastion-balancer", bastion.balancer),
    route: ({ port }) => ({
      label: "bastion",
      args: { protocol: "TCP", port, targetType: "instance", healthCheck: { protocol: "TCP", ...HEALTH_TIMING } },
    }),
  });

  const behindLoadBalancer = { targetGroups: targetGroups.map(({ arn }) => arn), dependsOn: listeners };
  const ids = stack.topology.groups
    .filter(({ role }) => role === "bastion")
    .map((group) =>
      addScalingGroup(stack, scope, foundation, group, { ...inSubnets(foundation, group), ...behindLoadBalancer }),
    );

  if (bastion.publicName !== null) addRecord(scope, "bastion", bastion.publicName, { loadBalancer });
  stack.output("bastion_autoscaling_group_ids", "The bastions' groups.", ids);
  stack.output("bastion_host", "Where SSH reaches the bastion.", bastion.publicName ?? loadBalancer.ref("dnsName"));
}
