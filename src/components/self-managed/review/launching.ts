import { listed } from "../../../base/listed.js";
import { groupBy, sortedSet } from "../../../base/order.js";
import type { Group, Topology } from "../../../model/topology.js";
import { includes } from "../../../providers/grants.js";
import { newlyDenied } from "../../../review/findings/access/denials.js";
import {
  type Comparison,
  danger,
  nameReader,
  resourcesOf,
  type Side,
  warning,
} from "../../../review/findings/comparison.js";
import { specOf } from "../../../review/roles.js";
import type { Finding } from "../../../review/types.js";
import { selfManaged, sizeOf } from "./summary.js";

type Member = Group & { readonly role: "master" | "node" };

/** Edits that leave running machines alone, but may keep the next one from starting. */
export function judgeLaunching(comparison: Comparison): Finding[] {
  const [old, next] = [selfManaged(comparison.before), selfManaged(comparison.after)];
  if (!old || !next) return [];
  const [known, found] = [obstaclesOn(comparison.before, comparison), obstaclesOn(comparison.after, comparison)];
  const groups = membersOf(next);
  const lostLogin = losesRegistryLogin(old, next) ? [`it cannot sign in to ${next.hosts.registry}`] : [];
  const ofRole = (role: Member["role"]) => ({
    // A new group may do as the others of its role do.
    usual: sortedSet(membersOf(old).flatMap((group) => (group.role === role && known.get(group.name)) || [])),
    shared: [...lostLogin, ...newlyDenied(comparison, `${role}s`).map((actions) => `a new Deny takes away ${actions}`)],
  });
  const roles = { master: ofRole("master"), node: ofRole("node") };
  const hindered = groups.flatMap(({ name, role }) => {
    const { usual, shared } = roles[role];
    const own = (found.get(name) ?? []).filter((obstacle) => !(known.get(name) ?? usual).includes(obstacle));
    return own.length + shared.length > 0 ? [{ name, role, why: listed([...own, ...shared]) }] : [];
  });

  const names = new Set(hindered.map(({ name }) => name));
  const canGrow = groups.some(({ name, role }) => role === "node" && !names.has(name));
  return hindered.map(({ name, role, why }) =>
    role === "master"
      ? danger("quorum-at-risk", name, `A master that stops may not come back: ${why}.`)
      : (canGrow ? warning : danger)("capacity-removed", name, `A new node may not start: ${why}.`),
  );
}

function membersOf({ groups }: Topology): Member[] {
  return groups.filter((group): group is Member => group.role !== "bastion" && sizeOf(group).max > 0);
}

/** By group. */
function obstaclesOn(side: Side | null, comparison: Comparison): Map<string, string[]> {
  const topology = selfManaged(side);
  if (!topology) return new Map();
  const namesOf = nameReader(comparison);
  const resources = groupBy(resourcesOf(side), ({ address }) => namesOf(address)[0]);
  return new Map(
    membersOf(topology).map((group) => {
      const declared = (resources.get(group.name) ?? []).flatMap(
        ({ type, arguments: args }) => specOf(type)?.launchObstacles?.(args, group.role) ?? [],
      );
      return [group.name, [...declared, ...egressObstacles(group, topology)]];
    }),
  );
}

/** A machine fetches its configuration from the store, and its programs from the internet or a mirror. */
function egressObstacles({ subnets, publicAddress }: Group, { network, proxy }: Topology): string[] {
  if (proxy) return [];
  const routes = network.subnets.filter(({ name }) => subnets.includes(name)).map(({ egress }) => egress.via);
  return [
    routes.includes("unmanaged") && "its route to the store and to its downloads is not one that Keelson manages",
    routes.includes("internet") && !publicAddress && "it has neither a public IP address nor a NAT gateway",
  ].filter((obstacle) => obstacle !== false);
}

function losesRegistryLogin({ hosts: was }: Topology, { hosts: now }: Topology): boolean {
  if (now.registry === null || now.registry !== was.registry) return false;
  const [host = ""] = now.registry.split("/");
  const signsIn = ({ registryCredentials, registryLogin }: Topology["hosts"]): boolean =>
    registryCredentials !== null || (registryLogin?.hosts.some((pattern) => includes(pattern, host)) ?? false);
  return signsIn(was) && !signsIn(now);
}
