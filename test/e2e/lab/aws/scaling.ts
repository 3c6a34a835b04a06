import type { Machine } from "../machine.js";
import type { ScalingGroup } from "./applied.js";
import type { Instance } from "./instance.js";
import type { Authorize } from "./policy.js";
import { element, fields, listOf } from "./query.js";
import { Refusal } from "./signature.js";

/** Auto Scaling for the lab's instances. moto's would say that every instance has its group's newest template. */
export class Scaling {
  /** By group: how many machines an autoscaler has asked for beyond the minimum. */
  readonly extra = new Map<string, number>();

  constructor(
    private readonly instances: readonly Instance[],
    private readonly groups: () => readonly ScalingGroup[],
  ) {}

  /** The machines that have been told to go. */
  get leaving(): Machine[] {
    return this.instances.flatMap(({ state, machine }) => (state === "shutting-down" && machine ? machine : []));
  }

  /** A group's name for each machine that it lacks. */
  get lacking(): string[] {
    return this.groups().flatMap((group) =>
      Array<string>(Math.max(0, this.desired(group) - this.members(group).length)).fill(group.name),
    );
  }

  answer(query: URLSearchParams, authorize: Authorize): string {
    const action = query.get("Action");
    authorize(`autoscaling:${action}`, "*");
    return element(`${action}Response`, element(`${action}Result`, this.result(action, query)));
  }

  private result(action: string | null, query: URLSearchParams): string {
    if (query.get("ShouldDecrementDesiredCapacity") === "true") throw new Refusal(501, "NotImplemented");
    switch (action) {
      case "DescribeAutoScalingGroups": {
        const names = listOf(query, "AutoScalingGroupNames.member");
        const groups = this.groups().filter(({ cloudName }) => names.length === 0 || names.includes(cloudName));
        return element("AutoScalingGroups", ...groups.map((group) => element("member", this.describe(group))));
      }
      case "DescribeScalingActivities":
        return element("Activities");
      case "TerminateInstanceInAutoScalingGroup":
        this.member(query.get("InstanceId")).state = "shutting-down";
        return "";
      case "DetachInstances":
        for (const instance of listOf(query, "InstanceIds.member").map((id) => this.member(id))) {
          instance.isDetached = true;
          delete instance.tags["aws:autoscaling:groupName"];
        }
        return "";
      default:
        throw new Refusal(400, "InvalidAction");
    }
  }

  private describe(group: ScalingGroup): string {
    const templateOf = ({ template }: ScalingGroup) =>
      fields({ LaunchTemplateId: template.id, Version: template.version });
    const instances = this.members(group).map(({ id, state, group }) =>
      fields({
        InstanceId: id,
        AvailabilityZone: group.zone,
        LifecycleState: state === "running" ? "InService" : "Terminating",
        LaunchTemplate: templateOf(group),
      }),
    );
    return fields({
      AutoScalingGroupName: group.cloudName,
      MinSize: group.size,
      MaxSize: Math.max(group.max, this.desired(group)),
      DesiredCapacity: this.desired(group),
      LaunchTemplate: templateOf(group),
      Tags: Object.entries(group.tags)
        .map(([Key, Value]) => element("member", fields({ Key, Value })))
        .join(""),
      Instances: instances.map((instance) => element("member", instance)).join(""),
    });
  }

  private desired({ name, size }: ScalingGroup): number {
    return size + (this.extra.get(name) ?? 0);
  }

  private members({ name }: ScalingGroup): Instance[] {
    return this.instances.filter((each) => each.group.name === name && each.state !== "terminated" && !each.isDetached);
  }

  private member(wanted: string | null): Instance {
    const found = this.groups()
      .flatMap((group) => this.members(group))
      .find(({ id }) => id === wanted);
    if (found) return found;
    throw new Refusal(400, "ValidationError", `Instance Id not found - No managed instance found for ${wanted}`);
  }
}
