import { listed } from "../../../../base/listed.js";
import type { SignIn } from "../../../../model/addons/types.js";
import type { Topology } from "../../../../model/topology.js";
import { type Concern, concern, grave, mild } from "../concerns.js";
import type { ClusterObject } from "./cluster-objects.js";
import { grantsOf } from "./grants.js";
import { allowsEverything } from "./permissions.js";

const ADMIN_GROUPS = ["kubeadm:cluster-admins", "system:masters"];

/** The cloud's identities that an add-on newly lets in, and as whom. */
export function judgeSignIns(old: Topology, next: Topology, objects: readonly ClusterObject[]): Concern[] {
  const known = signInsOf(old);
  return next.addons.installed.flatMap(({ name, signIns = [] }) =>
    signIns.flatMap((signIn) => {
      const held = known.filter(({ identity }) => identity === signIn.identity).flatMap(holdersOf);
      const gained = holdersOf(signIn).filter((holder) => !held.includes(holder));
      if (gained.length === 0) return [];
      const almighty = [...ADMIN_GROUPS.map((group) => `the group ${group}`), ...administratorsAmong(objects)];
      const harm = gained.some((holder) => almighty.includes(holder))
        ? grave("access-widened", "They may do everything in the cluster.")
        : gained.some((holder) => holder.includes(" system:"))
          ? grave("access-widened", "That name is meant for one of Kubernetes' own components.")
          : mild("access-widened", "They get whatever RBAC grants to those names.");
      return concern(harm, name, `The add-on ${name} lets ${signIn.identity} sign in as ${listed(gained)}`);
    }),
  );
}

/** People whom an add-on makes administrators, as is usual with OIDC or the cloud's own identities. */
export function judgeLastAdministrator(
  [old, before]: readonly [Topology, readonly ClusterObject[]],
  [next, after]: readonly [Topology, readonly ClusterObject[]],
): Concern[] {
  const administrators = (topology: Topology, objects: readonly ClusterObject[]): string[] => [
    ...administratorsAmong(objects),
    ...signInsOf(topology).flatMap(({ identity, groups }) =>
      groups.some((group) => ADMIN_GROUPS.includes(group)) ? identity : [],
    ),
  ];
  const [last] = administrators(old, before);
  if (!last || administrators(next, after).length > 0) return [];
  const harm =
    next.store.administrators.length > 0
      ? mild("locked-out", "Only spec.keelson.administrators can still administer the cluster.")
      : grave("locked-out", "spec.keelson.administrators names nobody either.");
  return [concern(harm, "cluster-admin", `No add-on makes anyone an administrator any more, as one did ${last}`)];
}

function signInsOf({ addons }: Topology): SignIn[] {
  return addons.installed.flatMap(({ signIns = [] }) => signIns);
}

/** As a grant names its holder. */
function holdersOf({ username, groups }: SignIn): string[] {
  return [`the user ${username}`, ...groups.map((group) => `the group ${group}`)];
}

function administratorsAmong(objects: readonly ClusterObject[]): string[] {
  return grantsOf(objects)
    .filter(({ isPerson, namespace, permissions }) => isPerson && namespace === null && allowsEverything(permissions))
    .map(({ holder }) => holder);
}
