import {
  AutoScalingClient,
  DetachInstancesCommand,
  type Instance as Member,
  TerminateInstanceInAutoScalingGroupCommand,
} from "@aws-sdk/client-auto-scaling";
import { CreateTagsCommand, EC2Client, GetConsoleOutputCommand, TerminateInstancesCommand } from "@aws-sdk/client-ec2";
import { groupOf, type Machine, type Machines } from "../../../operate/machines.js";
import type { AwsTopology } from "../facts.js";
import { groupName } from "../names.js";
import { callsAs, ignoring, MAX_ATTEMPTS, requestHandler } from "./calls.js";
import { DETACHED_TAG, isAttached, readGroups, readScalingGroups, staleWarmInstances } from "./groups.js";
import { openSession } from "./session.js";
import { Staleness } from "./staleness.js";

const NO_SUCH_INSTANCE = "InvalidInstanceID.NotFound";

export async function openAwsMachines(topology: AwsTopology): Promise<Machines> {
  const { caller, credentials } = await openSession(topology);
  const config = { region: topology.region, credentials, requestHandler, maxAttempts: MAX_ATTEMPTS };
  const [scaling, ec2] = [new AutoScalingClient(config), new EC2Client(config)];
  const call = callsAs(caller, topology.name);
  const account = { topology, scaling, ec2, call };
  const staleness = new Staleness(ec2, call);
  const scalingGroupOf = (machine: Machine): string => groupName(topology.name, groupOf(topology, machine));

  /** Reads the membership again, since the caller's view may predate a long drain. */
  async function membership(machine: Machine): Promise<Member | undefined> {
    const name = scalingGroupOf(machine);
    const group = (await readScalingGroups(account, [name])).get(name);
    return group?.Instances?.find((member) => member.InstanceId === machine.id && isAttached(member));
  }

  /** Auto Scaling rejects a request that has already taken effect, as when the SDK retries after a lost response. */
  async function removeFromGroup(machine: Machine, action: string, send: () => Promise<unknown>): Promise<void> {
    try {
      await call(action, send);
    } catch (error) {
      if (isStaying(await membership(machine))) throw error;
    }
  }

  /** Otherwise the group would replace a machine with one that is just as old. */
  async function discardStaleWarmInstances(machine: Machine): Promise<void> {
    if (!groupOf(topology, machine).warmPool) return;
    for (const id of await staleWarmInstances(account, staleness, scalingGroupOf(machine))) await terminateInEc2(id);
  }

  async function terminateInEc2(id: string): Promise<void> {
    const command = new TerminateInstancesCommand({ InstanceIds: [id] });
    await call("ec2:TerminateInstances", () => ec2.send(command).catch(ignoring(NO_SUCH_INSTANCE)));
  }

  async function detach(machine: Machine): Promise<void> {
    if (!isStaying(await membership(machine))) return;
    await discardStaleWarmInstances(machine);
    const [AutoScalingGroupName, ids] = [scalingGroupOf(machine), [machine.id]];
    // Tag first, or an interruption would leave a detached instance that nothing can find. The tag is ignored while the
    // instance is still in the group.
    const Tags = [{ Key: DETACHED_TAG, Value: AutoScalingGroupName }];
    await call("ec2:CreateTags", () => ec2.send(new CreateTagsCommand({ Resources: ids, Tags })));
    const request = { AutoScalingGroupName, InstanceIds: ids, ShouldDecrementDesiredCapacity: false };
    await removeFromGroup(machine, "autoscaling:DetachInstances", () =>
      scaling.send(new DetachInstancesCommand(request)),
    );
  }

  async function terminate(machine: Machine): Promise<void> {
    const member = await membership(machine);
    if (!member) {
      await terminateInEc2(machine.id);
    } else if (isStaying(member)) {
      await discardStaleWarmInstances(machine);
      const request = { InstanceId: machine.id, ShouldDecrementDesiredCapacity: false };
      await removeFromGroup(machine, "autoscaling:TerminateInstanceInAutoScalingGroup", () =>
        scaling.send(new TerminateInstanceInAutoScalingGroupCommand(request)),
      );
    }
  }

  async function consoleOutput({ id: InstanceId }: Machine): Promise<string | undefined> {
    const ask = (Latest?: true) => ec2.send(new GetConsoleOutputCommand({ InstanceId, Latest }));
    // Only Nitro instances support `Latest`. Others return the output that was buffered soon after they started.
    const read = async () => (await ask(true).catch(ignoring("UnsupportedOperation"))) ?? ask();
    const answer = await call("ec2:GetConsoleOutput", () => read().catch(ignoring(NO_SUCH_INSTANCE)));
    return Buffer.from(answer?.Output ?? "", "base64").toString() || undefined;
  }

  function close(): void {
    scaling.destroy();
    ec2.destroy();
  }

  return { groups: () => readGroups(account, staleness), detach, terminate, consoleOutput, close };
}

function isStaying(member: Member | undefined): boolean {
  return member !== undefined && !member.LifecycleState?.includes("Terminat");
}
