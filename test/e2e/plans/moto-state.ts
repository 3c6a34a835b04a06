import type { Json } from "../google/api.js";
import type { Case } from "./cases.js";

/** The gaps that `support/moto-gaps.ts` explains. Excusing them in the plan instead would hide real updates. */
export function correctMotoState({ configuration, resources }: Case): void {
  for (const { mode, type, name, instances } of resources) {
    if (mode !== "managed") continue;
    const [{ attributes }] = instances;
    const { description, tags, max_instance_lifetime = 0 } = configuration.resource[type][name];
    if (/^aws_vpc_security_group_\w+_rule$/.test(type)) attributes.description ??= description;
    if (type === "aws_s3_bucket") Object.assign(attributes, { tags, tags_all: tags });
    if (type === "aws_autoscaling_group") Object.assign(attributes, { max_instance_lifetime });
    if (type === "aws_autoscaling_lifecycle_hook")
      Object.assign(attributes, { notification_target_arn: "", role_arn: "" });
    if (type === "aws_launch_template") {
      attributes.tag_specifications = attributes.tag_specifications.filter(
        ({ resource_type }: Json) => resource_type !== "launch-template",
      );
    }
  }
}
