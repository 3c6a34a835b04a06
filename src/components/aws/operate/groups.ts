import {
  type AutoScalingClient,
  type AutoScalingGroup,
  DescribeScalingActivitiesCommand,
  paginateDescribeAutoScalingGroups,
} from "@aws-sdk/client-auto-scaling";
import { type EC2Client, type Instance, paginateDescribeInstances } from "@aws-sdk/client-ec2";
import { sortedBy } from "../../../base/order.js";
import type { Group, Topology } from "../../../model/topology.js";
import { isShort, type Machine, type MachineGroup, unappliedGroup } from "../../../operate/machines.js";
import { groupName } from "../names.js";
import { NODE_POOL_TAG, ownershipKey } from "../tags.js";
import type { Call } from "./calls.js";
import { type Sighting, type Staleness, tagOf } from "./staleness.js";

/** kOps' tag. Its value is the name of the Auto Scaling group that the instance was detached from. */
export const DETACHED_TAG = "kops.k8s.io/detached-from-asg";
const NAMES_PER_REQUEST = 50;
/** As in "Interface: [eni-0a1b] in use. Launching EC2 instance failed." */
const INTERFACE_IN_USE = /\binterface\b.*\bin use\b/i;

export interface Account {
  readonly topology: Topology;
  readonly scaling: AutoScalingClient;
  readonly ec2: EC2Client;
  readonly call: Call;
}

export async function readGroups(account: Account, staleness: Staleness): Promise<MachineGroup[]> {
  const { name: cluster, groups } = account.topology;
  const names = groups.map((group) => groupName(cluster, group));
  // Read in this order, an instance that is detached between the two calls appears in at least one of them.
  const scalingGroups = await readScalingGroups(account, names);
  const instances = await readInstances(account);
  const detached = new Map<string | undefined, Instance[]>();
  for (const instance of instances.values()) {
    const from = tagOf(instance, DETACHED_TAG);
    if (from) detached.set(from, [...(detached.get(from) ?? []), instance]);
  }

  const result: MachineGroup[] = [];
  for (const group of groups) {
    const name = groupName(cluster, group);
    const found = scalingGroups.get(name);
    if (!found) {
      result.push(group.karpenter ? karpenterGroup(group, [...instances.values()]) : unappliedGroup(group));
      continue;
    }
    const members = (found.Instances ?? []).filter(isAttached);
    const ids = new Set(members.map(({ InstanceId }) => InstanceId));
    const sightings = [
      ...members.map((member) => ({ member, instance: instances.get(member.InstanceId) })),
      ...(detached.get(name) ?? [])
        .filter(({ InstanceId, State }) => !ids.has(InstanceId) && State?.Name !== "terminated")
        .map((instance) => ({ member: undefined, instance })),
    ];
    const launch = await staleness.launchOf(found);
    const machines: Machine[] = [];
    for (const seen of sightings) machines.push(machineOf(group, seen, await staleness.isStale(seen, launch)));
    const { DesiredCapacity: desired = 0, MinSize: min = 0, MaxSize: max = 0 } = found;
    result.push({
      ...{ name: group.name, role: group.role, exists: true, desired, min, max },
      machines: sortedBy(machines, ({ id }) => id),
      problem: isShort(machines, desired) ? await launchFailure(account, found, group) : undefined,
    });
  }
  return result;
}

/** Karpenter replaces its own machines, so none counts as stale. */
function karpenterGroup(group: Group, instances: readonly Instance[]): MachineGroup {
  const machines = instances
    .filter((instance) => tagOf(instance, NODE_POOL_TAG) === group.name && instance.State?.Name !== "terminated")
    .map((instance) => ({ ...machineOf(group, { member: undefined, instance }, false), isDetached: false }));
  const present = machines.filter(({ state }) => state !== "leaving").length;
  const desired = group.karpenter?.isStatic ? group.minSize : present;
  return {
    ...unappliedGroup(group),
    exists: true,
    desired,
    max: Math.max(group.maxSize, present),
    machines: sortedBy(machines, ({ id }) => id),
    problem: isShort(machines, desired) ? "kubectl describe nodeclaims says what Karpenter is waiting for" : undefined,
  };
}

/** A warm pool's instances have the group's tag, but are stopped and not among its members. */
export async function staleWarmInstances(account: Account, staleness: Staleness, name: string): Promise<string[]> {
  const group = (await readScalingGroups(account, [name])).get(name);
  if (!group?.WarmPoolConfiguration) return [];
  const members = new Set(group.Instances?.map(({ InstanceId }) => InstanceId));
  const launch = await staleness.launchOf(group);
  const stale: string[] = [];
  for (const [id, instance] of await readInstances(account)) {
    const isWarm = tagOf(instance, "aws:autoscaling:groupName") === name && instance.State?.Name === "stopped";
    if (id && isWarm && !members.has(id) && (await staleness.isStale({ member: undefined, instance }, launch)))
      stale.push(id);
  }
  return stale;
}

/**
 * By name. Group `a.b` of cluster `c` has the same name as group `a` of cluster `b.c`, so the ownership tag decides.
 */
export function readScalingGroups(
  { topology, scaling, call }: Account,
  names: readonly string[],
): Promise<Map<string | undefined, AutoScalingGroup>> {
  return call("autoscaling:DescribeAutoScalingGroups", async () => {
    const found: AutoScalingGroup[] = [];
    for (let start = 0; start < names.length; start += NAMES_PER_REQUEST) {
      const AutoScalingGroupNames = names.slice(start, start + NAMES_PER_REQUEST);
      for await (const page of paginateDescribeAutoScalingGroups({ client: scaling }, { AutoScalingGroupNames })) {
        found.push(...(page.AutoScalingGroups ?? []));
      }
    }
    const owned = found.filter((group) => tagOf(group, ownershipKey(topology.name)) === "owned");
    return new Map(owned.map((group) => [group.AutoScalingGroupName, group]));
  });
}

/** An Auto Scaling group still lists a detached instance while its load balancers drain connections. */
export function isAttached({ LifecycleState = "" }: { readonly LifecycleState?: string | undefined }): boolean {
  return !LifecycleState.startsWith("Detach");
}

function readInstances({ topology, ec2, call }: Account): Promise<Map<string | undefined, Instance>> {
  const Filters = [{ Name: `tag:${ownershipKey(topology.name)}`, Values: ["owned"] }];
  return call("ec2:DescribeInstances", async () => {
    const found: Instance[] = [];
    for await (const page of paginateDescribeInstances({ client: ec2, pageSize: 1000 }, { Filters })) {
      found.push(...(page.Reservations ?? []).flatMap(({ Instances = [] }) => Instances));
    }
    return new Map(found.map((instance) => [instance.InstanceId, instance]));
  });
}

function machineOf(group: Group, { member, instance }: Sighting, isStale: boolean): Machine {
  const id = member?.InstanceId ?? instance?.InstanceId ?? "";
  const zone = member?.AvailabilityZone ?? instance?.Placement?.AvailabilityZone ?? "";
  return {
    id,
    providerId: `aws:///${zone}/${id}`,
    group: group.name,
    zone,
    address: instance?.PrivateIpAddress,
    launched: instance?.LaunchTime,
    state: stateOf(member?.LifecycleState ?? "InService", instance?.State?.Name ?? "pending"),
    isStale,
    isDetached: !member,
  };
}

function stateOf(inGroup: string, inEc2: string): Machine["state"] {
  if (inGroup.includes("Terminat") || inEc2 === "shutting-down" || inEc2 === "terminated") return "leaving";
  if (inEc2.startsWith("stop")) return "stopped";
  return inGroup.startsWith("Pending") || inEc2 === "pending" ? "starting" : "running";
}

async function launchFailure(
  { scaling, call }: Account,
  { AutoScalingGroupName, SuspendedProcesses = [] }: AutoScalingGroup,
  { role }: Group,
): Promise<string | undefined> {
  if (SuspendedProcesses.some(({ ProcessName }) => ProcessName === "Launch")) return "its Launch process is suspended";
  // Activities in progress come first, then the newest.
  const { Activities: [last] = [] } = await call("autoscaling:DescribeScalingActivities", () =>
    scaling.send(new DescribeScalingActivitiesCommand({ AutoScalingGroupName, MaxRecords: 1 })),
  );
  if (last?.StatusCode !== "Failed" && last?.StatusCode !== "Cancelled") return undefined;
  // Auto Scaling launches a successor without waiting for the last instance to end.
  if (role !== "master" || !INTERFACE_IN_USE.test(last.StatusMessage ?? "")) return last.StatusMessage;
  return `the last master still held the network interface, which is expected for a few minutes, and Auto Scaling will try again. AWS said: ${last.StatusMessage}`;
}
