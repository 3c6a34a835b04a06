import { listed } from "../../../base/listed.js";
import { sortedSet } from "../../../base/order.js";
import type { Topology } from "../../../model/topology.js";
import {
  type Comparison,
  danger,
  destroyed,
  nameReader,
  resourcesOf,
  warning,
} from "../../../review/findings/comparison.js";
import { sentences } from "../../../review/findings/wording.js";
import { hasRole } from "../../../review/roles.js";
import type { Finding } from "../../../review/types.js";
import { lostVolumes } from "./data.js";
import { selfManaged } from "./summary.js";

export function judgeQuorum(comparison: Comparison): Finding[] {
  const masters = oldMasters(comparison);
  const remaining = new Set(mastersOf(selfManaged(comparison.after)));
  const removed = masters.filter((name) => !remaining.has(name));
  const disturbed = disturbedGroups(comparison);
  const down = masters.filter((name) => !remaining.has(name) || disturbed.has(name));
  if (down.length === 0) return [];

  const [up, quorum] = [masters.length - down.length, Math.floor(masters.length / 2) + 1];
  const rebuilt = down.filter((name) => remaining.has(name));
  const message = sentences(
    removed.length > 0 && `This removes ${listed(removed)}.`,
    rebuilt.length > 0 && `This takes the machine, address or etcd volume from ${listed(rebuilt)}.`,
    `That leaves ${up} of etcd's ${masters.length} ${masters.length === 1 ? "member" : "members"}, and it needs ${quorum}.`,
    up < quorum && "The API stops.",
    removed.length > 0
      ? "etcd keeps counting a removed master as a member, so run etcdctl member remove for each one first."
      : "Take a snapshot of etcd, and check that every member is healthy first.",
  );
  return [(removed.length > 0 || up < quorum ? danger : warning)("quorum-at-risk", "etcd", message)];
}

function mastersOf(topology: Topology | null): string[] {
  return (topology?.groups ?? []).filter(({ role }) => role === "master").map(({ name }) => name);
}

function oldMasters(comparison: Comparison): string[] {
  const { before } = comparison;
  if (before?.topology) return mastersOf(selfManaged(before));
  const namesOf = nameReader(comparison);
  const slots = resourcesOf(before).filter((resource) => hasRole(resource, "master-address"));
  return sortedSet(slots.flatMap(({ address }) => namesOf(address).slice(0, 1)));
}

function disturbedGroups(comparison: Comparison): Set<string | undefined> {
  const namesOf = nameReader(comparison);
  const rebuilt = destroyed(comparison, "master-address", "machine-group", "machine").map(
    ({ address }) => namesOf(address)[0],
  );

  const lost = lostVolumes(comparison).filter(({ etcd }) => etcd === "main");
  const [old = [], next = []] = [comparison.before, comparison.after].map(
    (side) => selfManaged(side)?.etcd[0]?.members,
  );
  const withoutData = old.filter(
    ({ name, group }) =>
      lost.some(({ member }) => member === name) || !next.some((kept) => kept.name === name && kept.group === group),
  );
  return new Set([...rebuilt, ...withoutData.map(({ group }) => group)]);
}
