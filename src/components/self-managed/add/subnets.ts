import type { Extension } from "../../../add/edit.js";
import type { Plan, SubnetOptions } from "../../../add/request.js";
import { amended, appending, setting } from "../../../add/trees.js";
import { groupBy } from "../../../base/order.js";
import { InputError, type Place, Problems } from "../../../base/problems.js";
import { fromValue, nodeAt } from "../../../manifest/tree.js";
import type { Subnet } from "../../../model/topology.js";
import { hasZonalSubnets, type Subject } from "./subject.js";

export interface SubnetPlan extends Plan {
  /** The subnet of a zone that is like another, whether it is new or not. */
  subnetLike(model: string, zone: string): string;
}

interface NewSubnet extends Pick<Subnet, "name" | "type"> {
  readonly zone: string;
  readonly model: Subnet;
  readonly given: string | undefined;
}

const SUBNETS = ["spec", "subnets"];

/** Gives each zone that has no subnets one of each type that the cluster has, and writes every range down. */
export function planSubnets(subject: Subject, zones: string[], options: SubnetOptions, place: Place): SubnetPlan {
  const { topology, cluster } = subject;
  const old = topology.network.subnets;
  const fresh = hasZonalSubnets(subject) ? zones.filter((zone) => !old.some((own) => own.zone === zone)) : [];
  const added = newSubnets(subject, [...new Set(fresh)], options, place);
  const subnetLike = (model: string, zone: string): string => {
    if (!hasZonalSubnets(subject)) return model;
    const type = old.find(({ name }) => name === model)?.type;
    const inZone = [...old, ...added].filter((subnet) => subnet.zone === zone);
    const like = inZone.find(({ name }) => name === model) ?? inZone.find((subnet) => subnet.type === type);
    if (like) return like.name;
    throw InputError.at(place, `${zone} has no ${type} subnet, as ${model} is`, "Add one to spec.subnets.");
  };

  const extensionsWith = (ranges: readonly Subnet[]): Extension[] => {
    const trees = added.map(({ name, type, zone, model, given }) => {
      const index = subject.spec.subnets.findIndex((subnet) => subnet.name === model.name);
      const { egress } = subject.spec.subnets[index] ?? {};
      const id = model.id === null ? undefined : given;
      const cidr = id ? undefined : (given ?? ranges.find((subnet) => subnet.name === name)?.cidr ?? undefined);
      const own = { cidr, id, name, type, zone, egress: egress?.startsWith("eipalloc-") ? undefined : egress };
      return amended(nodeAt(cluster.tree, [...SUBNETS, index]), own, place);
    });
    return [...recordRanges(subject), ...appending(cluster, SUBNETS, trees), ...balancerSubnets(subject, added, place)];
  };
  const decided = subject.after({ extensions: extensionsWith([]), documents: [] }).network.subnets;
  return { extensions: extensionsWith(decided), documents: [], notes: notesOn(subject, added), subnetLike };
}

/** A range that is not written is chosen afresh on each run, so another subnet could take it. */
export function recordRanges({ cluster, spec, topology }: Subject): Extension[] {
  // Subnets from the Platform's defaults are not this cluster's to write in.
  if (!nodeAt(cluster.tree, SUBNETS)) return [];
  return spec.subnets.flatMap(({ name, cidr }, index) => {
    const range = topology.network.subnets.find((subnet) => subnet.name === name)?.cidr;
    if (cidr !== undefined || !range) return [];
    return [setting(cluster, [...SUBNETS, index, "cidr"], fromValue(range, cluster.place.source))];
  });
}

function newSubnets({ topology }: Subject, zones: string[], options: SubnetOptions, place: Place): NewSubnet[] {
  const problems = new Problems();
  const byType = groupBy(topology.network.subnets, ({ type }) => type);
  const main = byType.has("Private") ? "Private" : "Public";
  // Public subnets beside private ones do a utility subnet's job.
  const utility = main === "Private" && !byType.has("Utility") ? "Public" : "Utility";
  const added = [...byType].flatMap(([type, [model]]) => {
    if (!model) return [];
    const [flag, given = []] =
      type === main
        ? ["--subnets", options.subnets]
        : type === utility
          ? ["--utility-subnets", options.utilitySubnets]
          : [];
    if (zones.length > 0 && (model.id !== null || given.length > 0) && given.length !== zones.length) {
      const what = model.id === null ? "a range" : "the ID of one that exists, as the cluster's others do";
      const remedy = flag ? `Give ${flag} one for each of ${zones.join(", ")}.` : "Add them to spec.subnets.";
      problems.error(place, `each new zone's ${type} subnet needs ${what}`, remedy);
    }
    const prefix = type === main ? "" : `${type.toLowerCase()}-`;
    return zones.map((zone, index) => {
      const name = model.zone && model.name.includes(model.zone) ? model.name.replace(model.zone, zone) : prefix + zone;
      return { name, type, zone, model, given: given[index] };
    });
  });
  if (options.utilitySubnets && !byType.has(utility)) {
    problems.error(place, "the cluster has no utility subnets", "Leave --utility-subnets out.");
  }
  // Asking again for what is there is no error.
  const known = new Set(topology.network.subnets.flatMap(({ cidr, id }) => [cidr, id]));
  const unused = [...(options.subnets ?? []), ...(options.utilitySubnets ?? [])].filter((given) => !known.has(given));
  if (zones.length === 0 && unused.length > 0) {
    const remedy = "Leave it out, or edit spec.subnets.";
    problems.error(place, `no zone needs a new subnet, so ${unused.join(", ")} would not be used`, remedy);
  }
  problems.throwIfFailed();
  return added;
}

/** A load balancer that lists no subnets takes the new ones by itself. */
function balancerSubnets({ cluster, spec, topology, cloud }: Subject, added: NewSubnet[], place: Place): Extension[] {
  if (cloud.loadBalancersUseOneSubnet) return [];
  const [first] = spec.api?.loadBalancer?.subnets ?? [];
  const type = topology.network.subnets.find(({ name }) => name === first?.name)?.type;
  const items = added.filter((subnet) => subnet.type === type).map(({ name }) => fromValue({ name }, place.source));
  return appending(cluster, ["spec", "api", "loadBalancer", "subnets"], items);
}

function notesOn({ spec, topology, groups }: Subject, added: readonly NewSubnet[]): string[] {
  if (added.length === 0) return [];
  const spreading = groups.filter((group) => !group.spec.subnets?.length).map(({ name }) => name);
  const fixed = spec.api?.loadBalancer?.subnets?.some((subnet) => subnet.allocationId ?? subnet.privateIPv4Address);
  return [
    topology.network.id !== null &&
      added.some(({ given }) => given === undefined) &&
      `Only these manifests were asked which ranges of ${topology.network.id} are free. --subnets and --utility-subnets name others.`,
    spec.subnets.some(({ egress }) => egress?.startsWith("eipalloc-")) &&
      "A new zone's NAT gateway gets an address of its own. To choose it, set the new subnet's egress.",
    ...added.map(
      ({ name, model: { egress } }) => egress.via === "existing" && `${name} also leaves through ${egress.id}.`,
    ),
    fixed &&
      "The API's load balancer has fixed addresses in its other subnets. Give the new ones theirs before you apply.",
    spreading.length > 0 && `Groups that list no subnets spread into the new ones: ${spreading.join(", ")}.`,
  ].filter((note) => typeof note === "string");
}
