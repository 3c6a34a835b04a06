import { listed } from "../../../base/listed.js";
import { groupBy, sortedSet } from "../../../base/order.js";
import {
  type Comparison,
  danger,
  destroys,
  nameReader,
  resourcesOf,
  warning,
} from "../../../review/findings/comparison.js";
import { describeLoss } from "../../../review/findings/wording.js";
import type { Declaration } from "../../../review/plan/configuration.js";
import { hasRole, nameOf, type Resource, roleOf } from "../../../review/roles.js";
import type { Finding } from "../../../review/types.js";
import { selfManaged } from "./summary.js";

// Machines that are resources of their own, and the credentials in their user data.

/** By group, how many of the machines that stay get another stamp. An apply ignores that, so no change shows it. */
export function staleCounts(comparison: Comparison): Map<string | undefined, number> {
  const { before, after } = comparison;
  const stampOf = (resource: Declaration | undefined): string | undefined => {
    const spec = resource && roleOf(resource);
    return resource && spec?.role === "machine" ? spec.template(resource.arguments) : undefined;
  };
  const stale = resourcesOf(before).filter((was) => {
    const wanted = stampOf(after?.configuration?.resources.get(was.address));
    return wanted !== undefined && wanted !== stampOf(was);
  });
  const namesOf = nameReader(comparison);
  return new Map([...groupBy(stale, ({ address }) => namesOf(address)[0])].map(([name, all]) => [name, all.length]));
}

export function judgeStandalone(comparison: Comparison): Finding[] {
  if (!resourcesOf(comparison.after).some((resource) => hasRole(resource, "machine"))) return [];
  return [lostCredentials, outdatedCredentials, changedAddresses, outdatedSlots].flatMap((judge) => judge(comparison));
}

function changedAddresses(comparison: Comparison): Finding[] {
  const namesOf = nameReader(comparison);
  const owners = comparison.changes
    .filter((change) => change.action === "replace" && hasRole(change, "machine-address"))
    .map(({ address }) => namesOf(address)[0]);
  const { groups = [], api } = selfManaged(comparison.after) ?? {};
  const moved = groups.filter(({ name }) => owners.includes(name));
  const servesApi = !api?.balancer && moved.some(({ role }) => role === "master");
  const until = api?.publicName ? "DNS catches up" : "you replace the masters and export each kubeconfig again";
  const ofApi = `The masters get other public addresses, so the API's clients are cut off until ${until}.`;
  const ofGroup = "Its machines get other public addresses. Update every allowlist that has them.";
  return [
    ...(servesApi ? [warning("endpoint-changed", "api", ofApi)] : []),
    ...moved.map(({ name }) => warning("endpoint-changed", name, ofGroup)),
  ];
}

/** A master's address outlives its machine, so not even a rolling update brings what an apply ignores there. */
function outdatedSlots(comparison: Comparison): Finding[] {
  const namesOf = nameReader(comparison);
  const rebuilt = new Set(comparison.changes.filter(destroys).map(({ address }) => address));
  return resourcesOf(comparison.after)
    .filter((resource) => hasRole(resource, "master-address") && !rebuilt.has(resource.address))
    .flatMap((slot) => {
      const ignored = ignoredEdits(comparison, slot);
      if (ignored.length === 0) return [];
      const message = `An apply leaves ${listed(ignored)} of ${slot.address} to the cloud controller, and a new master keeps that resource. Make the same edit there by hand.`;
      return warning("edit-ignored", namesOf(slot.address)[0] ?? "cluster", message);
    });
}

/** The arguments that differ, but that an apply is told to ignore. */
function ignoredEdits({ before }: Comparison, { address, arguments: now, lifecycle }: Declaration): string[] {
  const was = before?.configuration?.resources.get(address)?.arguments;
  return lifecycle.ignoreChanges.filter((name) => was && JSON.stringify(was[name]) !== JSON.stringify(now[name]));
}

/** An apply ignores what would replace a credential, so only a new generation gets other permissions. */
function outdatedCredentials(comparison: Comparison): Finding[] {
  const credentials = resourcesOf(comparison.after).filter(isCredential);
  const current = Math.max(...credentials.map(generationOf));
  const outdated = credentials.filter((credential) => ignoredEdits(comparison, credential).length > 0);
  const holders = outdated.filter((credential) => generationOf(credential) === current).map(holderOf);
  if (holders.length === 0) return [];
  const message = `The ${listed(holders)} need other permissions, but their credentials cannot change. Add a higher number to spec.keelson.credentialGenerations too, and run \`keelson rolling-update\`.`;
  return [warning("edit-ignored", "machine-credentials", message)];
}

function lostCredentials({ before, after, changes }: Comparison): Finding[] {
  const lost = changes.filter((change) => destroys(change) && isCredential(change));
  // With another cloud or none, the whole cluster is lost, which other findings say.
  if (lost.length === 0 || !resourcesOf(after).some(isCredential)) return [];
  const current = Math.max(...resourcesOf(before).filter(isCredential).map(generationOf));
  const inUse = lost.find((change) => generationOf(change) === current);
  if (inUse) {
    const message = `The credential of generation ${current} is ${describeLoss(inUse)}, and running machines hold it. They lose the store, and their controllers may lose the cloud. Keep it as it is, add a higher number to spec.keelson.credentialGenerations, and run \`keelson rolling-update\` before you remove it.`;
    return [danger("locked-out", "machine-credentials", message)];
  }
  const old = listed(sortedSet(lost.map((change) => String(generationOf(change)))));
  const message = `The credentials of generation ${old} stop working. Check first that \`keelson rolling-update\` finds no machine left to replace.`;
  return [warning("locked-out", "machine-credentials", message)];
}

function isCredential(resource: Resource): boolean {
  return roleOf(resource)?.isMachineCredential === true;
}

function holderOf({ address }: Resource): string {
  return nameOf(address)[0] ?? "machines";
}

function generationOf({ address }: Resource): number {
  return Number(nameOf(address).at(-1));
}
