import { isExpression, type Value } from "../../src/graph/value.js";
import { compiled, type Edit, type Options } from "./clusters.js";

/** A reference reads as the address that it points to, and a secret input as its name. */
function textOf(value: Value | undefined): string {
  if (typeof value === "string") return value;
  if (!isExpression(value) || value.kind === "input") throw new Error(`${JSON.stringify(value)} is not text.`);
  if (value.kind === "ref") return value.node;
  if (value.kind === "secret") return value.name;
  return value.kind === "base64" ? textOf(value.text) : value.parts.map(textOf).join("");
}

/** What a cluster's machines boot from: user data by group, and store objects by key. */
export function booted(edit: Edit = () => {}, options: Options = {}) {
  const { nodes } = compiled(edit, options).graph;
  const of = (type: string) => nodes.filter((node) => node.type === type);
  const templates = of("aws_launch_template").filter(({ args }) => args.userData);
  return {
    userData: Object.fromEntries(templates.map(({ name, args }) => [name.split("_")[0], textOf(args.userData)])),
    objects: Object.fromEntries(of("aws_s3_object").map(({ args }) => [args.key, textOf(args.content)])),
  };
}
