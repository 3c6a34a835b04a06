// No set of edits reaches every argument. A probe is a copy of a resource whose state differs from its configuration in
// one value, so the provider says what changing that argument does.
import { planResource } from "../../../src/review/plan/resource.js";
import type { Json } from "../google/api.js";
import type { Actions, Case } from "./cases.js";

type Path = readonly (string | number)[];

// The provider parses these, or looks them up, so not just any other value will do.
const OTHER_VALUES: Readonly<Record<string, string>> = {
  assume_role_policy: '{"Version":"2012-10-17","Statement":[]}',
  event_pattern: '{"source":["other"]}',
  ip_cidr_range: "192.168.0.0/24",
  policy: '{"Version":"2012-10-17","Statement":[]}',
  source_image: "projects/other/global/images/other",
  start_time: "23:00",
};

/** One probe for each argument of each type, and the action that Keelson's tables give for each. */
export function withProbes({ configuration, resources }: Case): Case & { readonly predicted: Actions } {
  const declared = structuredClone(configuration.resource);
  const copies: Json[] = [];
  const predicted: Actions = {};
  for (const resource of resources.filter(({ mode }) => mode === "managed")) {
    const { type, instances } = resource;
    const body = configuration.resource[type][resource.name];
    const { lifecycle, depends_on, ...written } = body;
    for (const ignored of lifecycle?.ignore_changes ?? []) delete written[ignored];
    const applied = instances[0].attributes;

    for (const path of leaves(written, applied, [])) {
      const name = `probe-${argumentAt(path).join("-").replaceAll(".", "-")}`;
      if (name in declared[type]) continue;
      const [argument = ""] = path;
      const attributes = withOtherValue(applied, path);
      declared[type][name] = body;
      copies.push({ ...resource, name, instances: [{ ...instances[0], attributes }] });
      const plan = planResource(type, { [argument]: attributes[argument] }, { [argument]: applied[argument] });
      if (plan.arguments.length > 0) predicted[`${type}.${name}`] = plan.forcedBy.length > 0 ? "replace" : "update";
    }
  }
  return { configuration: { ...configuration, resource: declared }, resources: [...resources, ...copies], predicted };
}

const MAPS = ["labels", "metadata", "resource_labels", "tags"];

/** The paths in the state of the values that the configuration sets: one for a list or a map. */
function leaves(written: Json | undefined, applied: Json | null | undefined, path: Path): Path[] {
  // An empty list is there to take the last member away.
  if (Array.isArray(written) && written.length === 0) return [path];
  if (written === undefined || applied === undefined || applied === null) return [];
  if (Array.isArray(applied)) return leaves([written].flat()[0], applied[0], [...path, 0]);
  if (typeof applied !== "object") return [path];
  const names = Object.keys(written).slice(0, MAPS.includes(String(path.at(-1))) ? 1 : undefined);
  return names.flatMap((name) => leaves(written[name], applied[name], [...path, name]));
}

function argumentAt(path: Path): Path {
  return path.filter((step, index) => typeof step === "string" && !MAPS.includes(String(path[index - 1])));
}

function withOtherValue(attributes: Json, path: Path): Json {
  const copy = JSON.parse(JSON.stringify(attributes));
  const last = path.at(-1) ?? "";
  const holder = path.slice(0, -1).reduce((value, step) => value[step], copy);
  holder[last] = OTHER_VALUES[last] ?? otherThan(holder[last]);
  // Google's provider compares its own copies of the labels.
  if (path[0] === "labels")
    for (const name of ["terraform_labels", "effective_labels"]) Object.assign(copy[name], holder);
  return copy;
}

function otherThan(value: string | number | boolean | [] | null): string | number | boolean | string[] {
  if (typeof value === "object") return ["other"];
  if (typeof value === "boolean") return !value;
  if (typeof value === "number") return value + 1;
  return value === "true" || value === "false" ? String(value === "false") : `${value}1`;
}
