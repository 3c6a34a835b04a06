import {
  type AutoScalingClient,
  type AutoScalingGroup,
  DeleteWarmPoolCommand,
  paginateDescribeAutoScalingGroups,
  UpdateAutoScalingGroupCommand,
} from "@aws-sdk/client-auto-scaling";
import {
  DeleteLaunchTemplateCommand,
  type EC2Client,
  type Instance,
  paginateDescribeInstances,
  paginateDescribeLaunchTemplates,
  TerminateInstancesCommand,
} from "@aws-sdk/client-ec2";
import { CAPACITY, type Leftover } from "../../../../operate/delete/leftover.js";
import { GROUP_TAG, NODE_POOL_TAG, ownershipKey } from "../../tags.js";
import { isOwned, listing, tagged, tagsOf, unlessGone } from "./calls.js";

async function ownGroups(client: AutoScalingClient, cluster: string): Promise<AutoScalingGroup[]> {
  const pages = paginateDescribeAutoScalingGroups({ client, pageSize: 100 }, tagged(ownershipKey(cluster), "owned"));
  const groups = await listing("autoscaling:DescribeAutoScalingGroups", pages, (page) => page.AutoScalingGroups);
  return groups.filter(({ Tags }) => isOwned(tagsOf(Tags), cluster));
}

/** A warm pool would refill itself to its own minimum, whatever the group's size. */
export async function warmPools(client: AutoScalingClient, cluster: string): Promise<Leftover[]> {
  return (await ownGroups(client, cluster))
    .filter(({ WarmPoolConfiguration: pool }) => pool && pool.Status !== "PendingDelete")
    .map(({ AutoScalingGroupName = "" }) => ({
      kind: "warm pool",
      name: AutoScalingGroupName,
      remove: () =>
        unlessGone(
          "autoscaling:DeleteWarmPool",
          client.send(new DeleteWarmPoolCommand({ AutoScalingGroupName, ForceDelete: true })),
        ),
    }));
}

/**
 * The engine's destroy deletes the Auto Scaling groups. With a maximum size of 0, neither AWS nor an autoscaler can
 * refill them.
 */
export async function groupSizes(client: AutoScalingClient, cluster: string): Promise<Leftover[]> {
  return (await ownGroups(client, cluster))
    .filter(({ MaxSize }) => MaxSize !== 0)
    .map(({ AutoScalingGroupName = "", DesiredCapacity }) => ({
      kind: CAPACITY,
      name: AutoScalingGroupName,
      detail: `from ${DesiredCapacity} to 0`,
      remove: () =>
        unlessGone(
          "autoscaling:UpdateAutoScalingGroup",
          client.send(
            new UpdateAutoScalingGroupCommand({ AutoScalingGroupName, MinSize: 0, MaxSize: 0, DesiredCapacity: 0 }),
          ),
        ),
    }));
}

/** Includes recently terminated instances. */
export function ownInstances(client: EC2Client, cluster: string): Promise<Instance[]> {
  const pages = paginateDescribeInstances({ client, pageSize: 1000 }, tagged(ownershipKey(cluster), "owned"));
  return listing("ec2:DescribeInstances", pages, (page) => page.Reservations?.flatMap((each) => each.Instances ?? []));
}

/**
 * Terminates through EC2, since an Auto Scaling group leaves instances that are detached or protected from scale-in.
 */
export async function instances(client: EC2Client, cluster: string): Promise<Leftover[]> {
  return (await ownInstances(client, cluster))
    .filter(({ State }) => State?.Name !== "terminated")
    .map(({ InstanceId = "", State, Tags }) => ({
      kind: "instance",
      name: InstanceId,
      detail: tagsOf(Tags).get(GROUP_TAG),
      isMaster: ["master", "control-plane"].some((role) => tagsOf(Tags).has(`k8s.io/role/${role}`)),
      async remove() {
        if (State?.Name === "shutting-down") return;
        const command = new TerminateInstancesCommand({ InstanceIds: [InstanceId] });
        await unlessGone("ec2:TerminateInstances", client.send(command));
      },
    }));
}

/** Karpenter deletes one only after it has gone unused for a while, so some outlive it. */
export async function launchTemplates(client: EC2Client, cluster: string): Promise<Leftover[]> {
  const pages = paginateDescribeLaunchTemplates({ client, pageSize: 200 }, tagged(ownershipKey(cluster), "owned"));
  const templates = await listing("ec2:DescribeLaunchTemplates", pages, (page) => page.LaunchTemplates);
  return templates
    .filter(({ Tags }) => isOwned(tagsOf(Tags), cluster) && tagsOf(Tags).has(NODE_POOL_TAG))
    .map(({ LaunchTemplateId = "", Tags }) => ({
      kind: "launch template",
      name: LaunchTemplateId,
      detail: tagsOf(Tags).get(NODE_POOL_TAG),
      remove: () =>
        unlessGone("ec2:DeleteLaunchTemplate", client.send(new DeleteLaunchTemplateCommand({ LaunchTemplateId }))),
    }));
}
