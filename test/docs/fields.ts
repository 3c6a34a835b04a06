import * as z from "zod";
import { KINDS } from "../../src/manifest/kinds.js";
import { effectOf } from "../fields/formats.js";

const INTRODUCTION = `# Fields

Generated from the schemas by \`npx vitest run test/docs -u\`. Keelson does one of three things with a field:

- **Acted on:** every field in a table, unless its row says otherwise. Bold ones are required. One that has no effect
  in your cluster, or on [your cloud](clouds.md), draws a warning.
- **Warned about:** the cluster is built without it, the warning says what you lose, and \`--strict\` makes that an
  error. A value that asks for what Keelson does anyway, shown in brackets, draws none. Any field not named here is
  warned about too, except a near miss of one in a table, which is an error.
- **Refused:** an error, since the cluster would not be the one that you described.

**In a review** gives the [rules](findings.md) under which a change to the field can be a danger. With none, it never is.
*Partly judged* and *not judged* mark the free-form fields, whose changes the report shows and may say it did not judge.
`;

/** When each field that a format.prechecks for is refused. */
const REFUSED = {
  "spec.subnets[].ipv6CIDR": "with any range",
  "spec.subnets[].type": "as `DualStack`",
  "spec.role": "as `APIServer`, `Etcd`, `Scheduler` or `KubeControllerManager`",
};

const code = (text) => `\`${text}\``;
/** Within a code span, only a table's bar needs a backslash, and any other would be shown. */
const escaped = (text) =>
  text.replace(/`[^`]*`|[\\|<*]/g, (found) => (found.length > 1 ? found.replaceAll("|", "\\|") : `\\${found}`));

/** The names and entries of the fields under `parent` that are left out whatever their value. */
function leftOutUnder(kind, parent) {
  return [...(KINDS[kind].format.leftOut ?? [])]
    .filter(([pattern, { only }]) => !only && pattern.replace(/\.\w+$/, "") === parent)
    .map(([pattern, entry]) => ({ name: pattern.slice(parent.length + 1), ...entry }));
}

function typeOf(schema) {
  if (schema.enum || schema.const) return (schema.enum ?? [schema.const]).map(code).join(", ");
  if (schema.type === "array") return `list of ${typeOf(schema.items)}`;
  if (schema.type === "object") return schema.properties ? "mapping" : `map of ${typeOf(schema.additionalProperties)}`;
  return schema.type === "string" ? "text" : typeof schema.type === "string" ? schema.type : "any";
}

function inReview(kind, pattern) {
  const { dangers = [], judged = "full" } = effectOf(kind, pattern) ?? {};
  const caveat = { full: [], partial: ["*partly judged*"], none: ["*not judged*"] }[judged];
  return [...caveat, ...(dangers.length > 5 ? ["most rules"] : dangers.map(code))].join(", ");
}

/** A section for the mapping at `path`, then those below it. A mapping that is the same as an earlier one points to it. */
function sections(kind, schema, path, seen) {
  const fields = Object.entries(schema.properties ?? {});
  const title = `### ${path ? code(path) : "The document"}`;
  const identity = JSON.stringify(fields);
  if (fields.length > 2 && seen.has(identity)) return [`${title}\n\nAs ${seen.get(identity)}.`];
  seen.set(identity, `${kind}'s ${code(path)}`);

  const isRemoved = (field) => /removed this flag/.test(field.description ?? "");
  const rows = fields
    .filter(([, field]) => !isRemoved(field))
    .map(([name, field]) => {
      const shown = schema.required?.includes(name) ? `**${code(name)}**` : code(name);
      return `| ${shown} | ${typeOf(field)} | ${escaped(field.description ?? "")} | ${inReview(kind, path ? `${path}.${name}` : name)} |`;
    });
  const leftOut = leftOutUnder(kind, path);
  const warned = [
    ...fields.filter(([, field]) => isRemoved(field)).map(([name]) => code(name)),
    ...leftOut
      .filter(({ loss }) => loss !== null)
      .map(({ name, restating }) => code(name) + (restating ? ` (${restating.map(code).join(" or ")})` : "")),
  ];
  const idle = leftOut.filter(({ loss }) => loss === null).map(({ name }) => code(name));
  const refused = Object.keys(KINDS[kind].format.prechecks ?? {})
    .filter((pattern) => pattern.replace(/\.\w+$/, "") === path)
    .map((pattern) => [code(pattern.slice(path.length + 1)), REFUSED[pattern] ?? "with some values"].join(" "));
  const parts = [
    rows.length > 0 && ["| Field | Type | Meaning | In a review |", "|---|---|---|---|", ...rows].join("\n"),
    warned.length > 0 && `**Warned about:** ${warned.sort().join(", ")}.`,
    idle.length > 0 && `**Ignored, since nothing is lost:** ${idle.sort().join(", ")}.`,
    refused.length > 0 && `**Refused:** ${refused.join("; ")}.`,
  ].filter(Boolean);
  const below = fields.flatMap(([name, field]) => {
    const own = path ? `${path}.${name}` : name;
    const inner = field.items ?? field;
    return inner.properties ? sections(kind, inner, field.items ? `${own}[]` : own, seen) : [];
  });
  return parts.length > 0 ? [[title, ...parts].join("\n\n"), ...below] : [];
}

export function fieldReference() {
  const seen = new Map();
  const kinds = Object.entries(KINDS).flatMap(([kind, { format }]) => [
    `## ${kind}`,
    ...sections(kind, z.toJSONSchema(format.schema, { io: "input" }), "", seen),
  ]);
  return `${INTRODUCTION}\n${kinds.join("\n\n")}\n`;
}
