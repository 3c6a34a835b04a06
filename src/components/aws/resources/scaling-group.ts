import { sortedBy } from "../../../base/order.js";
import type { Handle } from "../../../graph/builder.js";
import { concat, type Text } from "../../../graph/value.js";
import type { AwsResources } from "../../../providers/aws/resource-types.js";
import type { Boot } from "../../boot.js";
import { addonNodeTags } from "../addons/index.js";
import type { AwsGroup, InstanceRequirements, Purchase } from "../facts.js";
import { groupName } from "../names.js";
import type { Identity } from "./identity.js";
import { addLaunchTemplate, type NetworkInterface } from "./launch-template.js";
import type { Network } from "./network.js";
import type { Security } from "./security.js";
import type { AwsHandle, AwsScope, Stack } from "./stack.js";

/** The shared resources that every Auto Scaling group depends on. */
export interface Foundation {
  readonly network: Network;
  readonly security: Security;
  readonly identity: Identity;
  readonly boot: Boot<AwsScope>;
}

/** How a group's instances attach to the network. */
export interface Attachment {
  readonly networkInterface: NetworkInterface;
  readonly placement: Pick<GroupArguments, "availabilityZones" | "vpcZoneIdentifier">;
  readonly targetGroups?: readonly Text[];
  readonly dependsOn?: readonly Handle[];
  readonly replaceWith?: readonly Handle[];
}

type GroupArguments = AwsResources["aws_autoscaling_group"]["args"];

/** Gives each instance a new network interface in one of the group's subnets. */
export function inSubnets({ network, security }: Foundation, group: AwsGroup): Attachment {
  return {
    networkInterface: {
      associatePublicIpAddress: String(group.publicAddress),
      deleteOnTermination: "true",
      securityGroups: security.ofGroup(group).groupIds,
    },
    placement: { vpcZoneIdentifier: group.subnets.map(network.subnetId) },
  };
}

/** Sets no desired capacity, which autoscalers own, and no instance refresh, which could cost etcd its quorum. */
export function addScalingGroup(
  stack: Stack,
  scope: AwsScope,
  { network, security, identity, boot }: Foundation,
  group: AwsGroup,
  attachment: Attachment,
): Text {
  const facts = group.cloudFacts;
  const { userData, objects } = boot.ofGroup(scope, group);
  const { networkInterface } = attachment;
  const template = addLaunchTemplate(stack, scope, group, identity, { networkInterface, userData, objects });
  const { warmPool } = group;
  const ofAddons = group.role === "node" ? addonNodeTags(stack.topology) : {};
  const tags = Object.entries({ ...facts.autoscalerHints, ...ofAddons, ...stack.tags.ofGroup(group).entries });
  const args: GroupArguments = {
    name: groupName(stack.topology.name, group),
    minSize: group.minSize,
    maxSize: group.maxSize,
    // ELB health checks would replace every master at once whenever etcd briefly loses quorum.
    healthCheckType: "EC2",
    // Auto Scaling retries a failed launch. Failing on it would taint the group, and the next apply would destroy it.
    ignoreFailedScalingActivities: true,
    // After an update the provider waits for an exact size, which an autoscaler may have changed since the plan.
    waitForCapacityTimeout: group.role === "node" ? "0" : undefined,
    ...attachment.placement,
    ...launchArguments(template, facts.purchase),
    // Set even when empty, or the provider would leave the last load balancer attached.
    loadBalancers: facts.classicBalancers,
    targetGroupArns: [...(attachment.targetGroups ?? []), ...facts.targetGroups],
    suspendedProcesses: unlessEmpty(facts.suspendedProcesses),
    capacityRebalance: facts.capacityRebalance || undefined,
    protectFromScaleIn: facts.scaleInProtection || undefined,
    maxInstanceLifetime: facts.maxLifetimeSeconds,
    warmPool: warmPool && { minSize: warmPool.minSize, maxGroupPreparedCapacity: warmPool.maxSize ?? undefined },
    tag: sortedBy(tags, ([key]) => key).map(([key, value]) => ({
      key,
      value,
      propagateAtLaunch: !Object.hasOwn(facts.autoscalerHints, key),
    })),
  };
  const dependsOn = [
    ...network.routesOf(group.subnets),
    ...security.ofGroup(group).rules,
    ...identity.ofGroup(group).policies,
    ...objects,
    ...(attachment.dependsOn ?? []),
  ];
  const options = { dependsOn, deleteBeforeReplace: true, replaceWith: attachment.replaceWith };
  const id = scope.resource("aws_autoscaling_group", [group.name], args, options).ref("id");
  if (warmPool?.hookSeconds) {
    // warm-pool.sh knows it by this name.
    scope.resource("aws_autoscaling_lifecycle_hook", [group.name, "warm"], {
      name: "kops-warmpool",
      autoscalingGroupName: id,
      lifecycleTransition: "autoscaling:EC2_INSTANCE_LAUNCHING",
      heartbeatTimeout: warmPool.hookSeconds,
      defaultResult: "ABANDON",
    });
  }
  return id;
}

function launchArguments(
  template: AwsHandle<"aws_launch_template">,
  purchase: Purchase,
): Pick<GroupArguments, "launchTemplate" | "mixedInstancesPolicy"> {
  const id = template.ref("id");
  const version = concat(template.ref("latestVersion"));
  if (purchase.kind !== "mixed") return { launchTemplate: { id, version } };
  return {
    mixedInstancesPolicy: {
      launchTemplate: {
        launchTemplateSpecification: { launchTemplateId: id, version },
        override: purchase.requirements
          ? [{ instanceRequirements: requirementsOf(purchase.requirements) }]
          : purchase.machineTypes.map((instanceType) => ({ instanceType })),
      },
      instancesDistribution: {
        onDemandAllocationStrategy: purchase.onDemandStrategy,
        onDemandBaseCapacity: purchase.onDemandBase,
        onDemandPercentageAboveBaseCapacity: purchase.onDemandPercent,
        spotAllocationStrategy: purchase.spotStrategy,
        // AWS's default, or none. If omitted, the provider would keep the old number, which other strategies reject.
        spotInstancePools: purchase.spotPools ?? (purchase.spotStrategy === "lowest-price" ? 2 : 0),
        spotMaxPrice: purchase.maxPrice ?? undefined,
      },
    },
  };
}

function requirementsOf({ vcpu, memoryMiB, excluded }: InstanceRequirements) {
  return {
    vcpuCount: { min: vcpu.min, max: vcpu.max ?? undefined },
    memoryMib: { min: memoryMiB.min, max: memoryMiB.max ?? undefined },
    excludedInstanceTypes: unlessEmpty(excluded),
    burstablePerformance: "included",
  };
}

function unlessEmpty<T>(items: readonly T[]): readonly T[] | undefined {
  return items.length > 0 ? items : undefined;
}
