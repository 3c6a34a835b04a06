import { isDeepStrictEqual } from "node:util";
import type { Attributes, PlannedChange } from "./terraform.js";

/** Given what moto reported and what the plan wants, says whether this argument's difference is moto's doing. */
type Gap = (reported: Attributes, wanted: Attributes, name: string) => boolean;

// ec2/models/security_groups.py reads a rule's description only from its address range.
const groupRuleDescription: Gap = (reported, wanted) =>
  reported.description === null && typeof wanted.referenced_security_group_id === "string";

// s3/responses.py ignores the tags in a CreateBucket request.
const bucketTags: Gap = (reported, _, name) => isDeepStrictEqual(reported[name], {});

// ec2/responses/launch_templates.py adds the template's own tags to those it gives its machines.
const templateTags: Gap = (reported, wanted, name) =>
  isDeepStrictEqual(
    blocks(reported[name]).filter(({ resource_type }) => resource_type !== "launch-template"),
    wanted[name],
  );

// Removing those again would make a new version of the template, whose number a plan cannot know.
const templateVersion: Gap = (_, wanted, name) => wanted[name] === undefined;
const groupTemplateVersion: Gap = (reported, wanted, name) =>
  isDeepStrictEqual(
    blocks(reported[name]).map(({ version, ...rest }) => rest),
    wanted[name],
  );
const mixedTemplateVersion: Gap = (reported, wanted, name) =>
  isDeepStrictEqual(JSON.parse(JSON.stringify(reported[name]), withoutVersion), wanted[name]);
const withoutVersion = (key: string, value: unknown): unknown => (key === "version" ? undefined : value);

// autoscaling/models.py keeps no lifetime, and makes up a target and a role for every lifecycle hook.
const instanceLifetime: Gap = (reported, _, name) => reported[name] === 0;
const hookNotification: Gap = (reported, wanted, name) =>
  wanted[name] === null && /:my-queue$|\/my-auto-scaling-role$/.test(String(reported[name]));

// moto's groups have no such setting, and the provider respells the empty block whenever it updates one.
const capacityReservation: Gap = (reported, wanted, name) =>
  isDeepStrictEqual(
    [reported[name], wanted[name]],
    [null, ""].map((preference) => [{ capacity_reservation_preference: preference, capacity_reservation_target: [] }]),
  );

const gaps: Readonly<Record<string, Gap>> = {
  "aws_autoscaling_group.capacity_reservation_specification": capacityReservation,
  "aws_autoscaling_group.launch_template": groupTemplateVersion,
  "aws_autoscaling_group.max_instance_lifetime": instanceLifetime,
  "aws_autoscaling_group.mixed_instances_policy": mixedTemplateVersion,
  "aws_autoscaling_lifecycle_hook.notification_target_arn": hookNotification,
  "aws_autoscaling_lifecycle_hook.role_arn": hookNotification,
  "aws_launch_template.default_version": templateVersion,
  "aws_launch_template.latest_version": templateVersion,
  "aws_launch_template.tag_specifications": templateTags,
  "aws_s3_bucket.tags": bucketTags,
  "aws_s3_bucket.tags_all": bucketTags,
  "aws_vpc_security_group_egress_rule.description": groupRuleDescription,
  "aws_vpc_security_group_ingress_rule.description": groupRuleDescription,
};

export interface Difference {
  readonly address: string;
  /** `name: old -> new` for an argument, or the action on a whole resource. */
  readonly change: string;
}

/** What a plan would change, leaving out only what moto fails to report faithfully. */
export function realChanges(plan: readonly PlannedChange[]): Difference[] {
  return plan.flatMap(({ address, type, change: { actions, before, after } }) => {
    if (actions.join() !== "update" || !before || !after) return [{ address, change: actions.join(" and ") }];
    return Object.keys({ ...before, ...after })
      .filter((name) => !isDeepStrictEqual(before[name], after[name]))
      .filter((name) => !gaps[`${type}.${name}`]?.(before, after, name))
      .map((name) => ({
        address,
        change: `${name}: ${JSON.stringify(before[name])} -> ${JSON.stringify(after[name])}`,
      }));
  });
}

function blocks(value: unknown): Attributes[] {
  return Array.isArray(value) ? value : [];
}
