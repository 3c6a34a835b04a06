import { listed } from "../../../../base/listed.js";
import { groupBy } from "../../../../base/order.js";
import { isSame } from "../../../../base/record.js";
import { SYSTEM_NAMESPACE } from "../../../../model/addons/objects.js";
import type { Harm } from "../../../../model/meanings.js";
import { type Concern, concern, grave, mild, unjudged } from "../concerns.js";
import { byKey, type ClusterObject, keyOf } from "./cluster-objects.js";
import { type Grant, grantsOf, isBinding, isRole, resolveRole, unknownHolders } from "./grants.js";
import { covers, EVERYTHING, newPowers } from "./permissions.js";

const fieldsOf = ({ fields }: ClusterObject): object => fields;

/** Judges what subjects may newly do, whether a binding, a role or a label brought that about. */
export function judgeRbac(old: readonly ClusterObject[], next: readonly ClusterObject[]): Concern[] {
  const earlier = groupBy(old, keyOf);
  const isEdited = (object: ClusterObject): boolean =>
    object.isCustom && !earlier.get(keyOf(object))?.some(({ fields }) => isSame(fields, object.fields));
  const edited = new Set(next.filter((object) => (isRole(object) || isBinding(object)) && isEdited(object)));
  const before = groupBy(grantsOf(old), ({ holder }) => holder);
  const after = grantsOf(next);
  const bound = after.flatMap((grant) => {
    // A binding that was there already may lead to the role of a built-in add-on that is new.
    const cause = grant.sources.find((source) => edited.has(source)) ?? grant.sources.find(({ isCustom }) => isCustom);
    const held = (before.get(grant.holder) ?? []).filter(({ namespace }) =>
      [null, grant.namespace].includes(namespace),
    );
    const isKept = held.some(
      ({ role, sources }) => role === grant.role && isSame(sources.map(fieldsOf), grant.sources.map(fieldsOf)),
    );
    return cause && !isKept ? judgeGrant(grant, held, cause.addon) : [];
  });
  const inUse = new Set(after.flatMap(({ sources }) => sources));
  const unbound = [...edited].filter((object) => isRole(object) && !inUse.has(object));
  return [...bound, ...unbound.flatMap((role) => judgeUnbound(role, old, next))];
}

function judgeGrant(grant: Grant, held: readonly Grant[], addon: string): Concern[] {
  const { holder, role, namespace, permissions } = grant;
  const had = held.flatMap((earlier) => earlier.permissions);
  const scope = namespace === null ? "in the whole cluster" : `in the namespace ${namespace}`;
  const say = (make: typeof grave, consequence: string): Concern[] => [
    concern(
      make("access-widened", consequence),
      addon,
      `The add-on ${addon} widens what ${holder} may do, through the role ${role}`,
    ),
  ];
  const powers = newPowers(permissions, had, namespace === null);
  if (powers.length > 0) return say(severityOf(grant, powers), `They may ${listed(powers)} ${scope}.`);

  const isNewRole = !grant.isKnown && !held.some((earlier) => earlier.role === role);
  if (grant.isCrowd && (isNewRole || permissions.some((wanted) => !had.some((one) => covers(one, wanted))))) {
    return say(grave, `That is not one person or program, so whoever falls under that name gets it ${scope}.`);
  }
  if (!isNewRole) return [];
  return /^(system|kubeadm):/.test(role)
    ? say(severityOf(grant, []), `That role is meant for one of Kubernetes' own components, and applies ${scope}.`)
    : [unjudged(addon, `the binding of ${role} (a role that no add-on defines)`, [addon])];
}

/** Running one's own namespace is a team's everyday work, but the system's has credentials for the whole cluster. */
function severityOf(
  { namespace, isCrowd }: Grant,
  powers: readonly string[],
): (rule: Harm["rule"], text: string) => Harm {
  return namespace === null || namespace === SYSTEM_NAMESPACE || isCrowd || powers.includes(EVERYTHING) ? grave : mild;
}

/** Something outside the manifest probably binds a role that was there before, or that Kubernetes made. */
function judgeUnbound(role: ClusterObject, old: readonly ClusterObject[], next: readonly ClusterObject[]): Concern[] {
  const [was, now] = [old, next].map((objects) => ({
    ...unknownHolders(role.name),
    ...resolveRole(role, objects.filter(isRole)),
    namespace: role.namespace || null,
  }));
  if (!was || !now) return [];
  const isHeld = byKey(old).has(keyOf(role)) || /^(system|kubeadm):/.test(role.name);
  return judgeGrant(now, [was], role.addon).map((found) => (isHeld ? found : { ...found, severity: "warning" }));
}
