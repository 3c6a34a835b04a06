import type { Extension } from "../../../add/edit.js";
import type { Plan, ZoneRequest } from "../../../add/request.js";
import { appending } from "../../../add/trees.js";
import { InputError, Place, Problems } from "../../../base/problems.js";
import { chooseFrom } from "../../../base/suggest.js";
import { fromValue } from "../../../manifest/tree.js";
import { hasZonalSubnets, type Subject, type WrittenGroup } from "./subject.js";
import { planSubnets, type SubnetPlan } from "./subnets.js";

export function planZones(subject: Subject, request: ZoneRequest): Plan {
  const place = Place.ofOption("add zone");
  const { zones, groups = [] } = request;
  checkZones(subject, zones, place);
  if (!hasZonalSubnets(subject) && groups.length === 0) {
    const message = `on ${subject.cloud.title}, one subnet serves the whole region, so only groups have zones`;
    throw InputError.at(place, message, "Name the groups that are to run there with --group.");
  }
  const plan = planSubnets(subject, zones, request, place);
  const spread = [...new Set(groups)].flatMap((name) =>
    spreadGroup(subject, nodeGroup(subject, name, "--group"), zones, plan),
  );
  const isIdle = groups.length === 0 && plan.extensions.length > 0;
  const notes = isIdle ? ["No group is moved. Spread one with --group, or use add group or add master."] : [];
  return { ...plan, extensions: [...plan.extensions, ...spread], notes: [...plan.notes, ...notes] };
}

export function checkZones({ cloud, topology }: Subject, zones: readonly string[], place: Place): void {
  const problems = new Problems();
  if (zones.length === 0) problems.error(place, "no zone is given", `Give one, such as ${cloud.exampleZone}.`);
  // Where operators name the zones, a name shows no region.
  const hasShape = Boolean(cloud.regionOf(cloud.exampleZone));
  for (const zone of zones.filter((zone) => hasShape && cloud.regionOf(zone) !== topology.region)) {
    const remedy = `A cluster stays in one region. Its zones look like ${topology.groups[0]?.zones[0] ?? cloud.exampleZone}.`;
    problems.error(place, `${JSON.stringify(zone)} is not a zone of ${topology.region}`, remedy);
  }
  problems.throwIfFailed();
}

export function nodeGroup({ groups }: Subject, name: string, flag: string): WrittenGroup {
  const nodes = groups.filter(({ role }) => role === "node");
  const group = nodes.find((group) => group.name === name);
  if (group) return group;
  const names = nodes.map((group) => group.name);
  throw InputError.at(Place.ofOption(flag), `no node group is named ${JSON.stringify(name)}`, chooseFrom(name, names));
}

function spreadGroup(subject: Subject, group: WrittenGroup, zones: string[], plan: SubnetPlan): Extension[] {
  const { source } = Place.ofOption("--group");
  const add = (field: string, values: readonly string[]): Extension[] =>
    appending(
      group.document,
      ["spec", field],
      values.map((value) => fromValue(value, source)),
    );
  const missing = [...new Set(zones)].filter((zone) => !group.zones.includes(zone));
  if (missing.length === 0) return [];
  const listed = group.spec.zones?.length ? add("zones", missing) : [];
  if (!hasZonalSubnets(subject)) return listed.length > 0 ? listed : add("zones", [...group.zones, ...missing]);
  const [model] = group.spec.subnets ?? [];
  const subnets = model === undefined ? [] : missing.map((zone) => plan.subnetLike(model, zone));
  return [...add("subnets", subnets), ...listed];
}
