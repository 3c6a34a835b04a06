import type { Edits, Extension } from "../../../add/edit.js";
import type { MasterRequest, Plan } from "../../../add/request.js";
import { amended, appending, setting } from "../../../add/trees.js";
import { InputError, Place } from "../../../base/problems.js";
import { fromValue, nodeAt } from "../../../manifest/tree.js";
import { copyOfGroup, withoutDefaults } from "./group.js";
import { hasZonalSubnets, type Subject } from "./subject.js";
import { planSubnets } from "./subnets.js";
import { checkZones } from "./zone.js";

interface NewMaster {
  readonly zone: string;
  readonly group: string;
  readonly member: string;
}

/** New masters are copies of the first, down to the version of the image and the settings of the etcd volumes. */
export function planMasters(subject: Subject, request: MasterRequest): Plan {
  const place = Place.ofOption("add master");
  checkZones(subject, request.zones, place);
  const masters = subject.groups.filter(({ role }) => role === "master");
  const [model] = masters;
  if (!model) throw new Error("a valid cluster has no master");
  const added = newMastersIn(subject, request.zones);
  if ((masters.length + added.length) % 2 === 0) {
    const remedy =
      "Add two at a time. List a zone once for each master that it is to have, counting those that it has.";
    throw InputError.at(place, `etcd needs an odd number of members, not ${masters.length + added.length}`, remedy);
  }

  const plan = planSubnets(subject, request.zones, request, place);
  const documents = added.map(({ zone, group }) => {
    const subnets = [plan.subnetLike(model.subnets[0] ?? "", zone)];
    const zones = model.spec.zones?.length || !hasZonalSubnets(subject) ? [zone] : undefined;
    const { image, machineType } = model;
    const tree = copyOfGroup(
      subject,
      model,
      group,
      withoutDefaults({ image, machineType, subnets, zones }, model),
      place,
    );
    return { tree, beside: model.document };
  });
  const members = subject.spec.etcdClusters.flatMap(({ etcdMembers }, index) => {
    const path = ["spec", "etcdClusters", index, "etcdMembers"];
    const own = etcdMembers.findIndex(({ instanceGroup }) => instanceGroup === model.name);
    const like = nodeAt(subject.cluster.tree, [...path, own]);
    const trees = added.map(({ group, member }) => amended(like, { instanceGroup: group, name: member }, place));
    return appending(subject.cluster, path, trees);
  });
  const extensions = [...plan.extensions, ...members];
  const kept = keepBalancerSubnet(subject, { extensions, documents }, place);
  return { extensions: [...extensions, ...kept], documents, notes: plan.notes };
}

/** By default it is the first master's. A new master that sorts earlier would move it, which replaces the load balancer. */
function keepBalancerSubnet(subject: Subject, edits: Edits, place: Place): Extension[] {
  const { cluster, topology, cloud } = subject;
  const name = topology.api.balancer?.subnets[0]?.name;
  if (!cloud.loadBalancersUseOneSubnet || subject.after(edits).api.balancer?.subnets[0]?.name === name) return [];
  // The manifest may lack the mappings around the field.
  const path = ["spec", "api", "loadBalancer", "subnets"];
  const missing = path.findIndex((_, index) => !nodeAt(cluster.tree, path.slice(0, index + 1)));
  if (missing < 0) return appending(cluster, path, [fromValue({ name }, place.source)]);
  const value = path.slice(missing + 1).reduceRight<unknown>((inner, key) => ({ [key]: inner }), [{ name }]);
  return [setting(cluster, path.slice(0, missing + 1), fromValue(value, place.source))];
}

function newMastersIn({ groups, spec }: Subject, zones: readonly string[]): NewMaster[] {
  const masters = groups.filter(({ role }) => role === "master");
  const existing = masters.map(({ zones }) => zones[0]);
  const groupNames = new Set(groups.map(({ name }) => name));
  const memberNames = new Set(spec.etcdClusters.flatMap(({ etcdMembers }) => etcdMembers.map(({ name }) => name)));
  const prefix = masters.every(({ name }) => name.startsWith("control-plane-")) ? "control-plane" : "master";
  return zones.flatMap((zone) => {
    if (existing.includes(zone)) {
      existing.splice(existing.indexOf(zone), 1);
      return [];
    }
    const letter = /[\d-]([a-z])$/.exec(zone)?.[1] ?? zone.toLowerCase();
    return [{ zone, group: claim(`${prefix}-${zone}`, groupNames), member: claim(letter, memberNames) }];
  });
}

function claim(wanted: string, taken: Set<string>): string {
  let name = wanted;
  for (let turn = 2; taken.has(name); turn++) name = `${wanted}-${turn}`;
  taken.add(name);
  return name;
}
