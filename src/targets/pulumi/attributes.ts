import * as pulumi from "@pulumi/pulumi";
import { InputError, Place } from "../../base/problems.js";
import type { TypeSchema } from "../../graph/provider.js";
import type { Ref } from "../../graph/value.js";
import { snakeCase } from "../terraform/template.js";
import { applyChecked } from "./apply.js";

/** The property that holds a reference's attribute. Pulumi respells only the lists among those that the graph reads. */
export function propertyOf({ attribute, steps }: Ref, { pulumiNames }: TypeSchema): string {
  return (steps.length > 0 && pulumiNames?.[snakeCase(attribute)]) || attribute;
}

/** `source` is the resource, or the look-up's Output. */
export function readAttribute(source: object, ref: Ref, schema: TypeSchema): pulumi.Output<string> {
  const output: unknown = Reflect.get(source, propertyOf(ref, schema));
  if (!pulumi.Output.isInstance<string>(output)) throw new Error(`Pulumi has no ${ref.attribute} of ${ref.node}.`);
  return ref.steps.length === 0 ? output : applyChecked(output, (list) => String(follow(list, ref, schema)));
}

function follow(start: unknown, { node, attribute, steps }: Ref, { pulumiNames }: TypeSchema): unknown {
  let path = snakeCase(attribute);
  const read = (item: unknown, member: string): unknown =>
    Object(item)[pulumiNames?.[`${path}.${snakeCase(member)}`] ?? member];
  let value = start;
  for (const step of steps) {
    const wanted = "where" in step ? Object.entries(step.where) : [];
    if ("member" in step) {
      value = read(value, step.member);
      path += `.${snakeCase(step.member)}`;
    } else {
      value = [value ?? []].flat().find((item) => wanted.every(([member, text]) => read(item, member) === text));
    }
    if (value !== undefined) continue;
    const which = wanted.map(([member, text]) => ` whose ${member} is ${text}`).join(" and");
    throw InputError.at(Place.ofOption(node), `the cloud reports no ${path}${which}`, "Check that it has one.");
  }
  return value;
}
