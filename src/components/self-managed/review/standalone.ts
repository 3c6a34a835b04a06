import { groupBy, sortedSet } from "../../../base/order.js";
import {
  type Comparison,
  danger,
  destroys,
  nameReader,
  resourcesOf,
  warning,
} from "../../../review/findings/comparison.js";
import { describeLoss, listed } from "../../../review/findings/wording.js";
import type { Declaration } from "../../../review/plan/configuration.js";
import { nameOf, type Resource, roleOf } from "../../../review/roles.js";
import type { Finding } from "../../../review/types.js";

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

export function judgeCredentials(comparison: Comparison): Finding[] {
  return [...lostCredentials(comparison), ...outdatedCredentials(comparison)];
}

/** An apply ignores what would replace a credential, so only a new generation gets other permissions. */
function outdatedCredentials({ before, after }: Comparison): Finding[] {
  const credentials = resourcesOf(after).filter(isCredential);
  const current = Math.max(...credentials.map(generationOf));
  const outdated = credentials.filter(({ address, arguments: now, lifecycle }) => {
    const was = before?.configuration?.resources.get(address)?.arguments;
    return was && lifecycle.ignoreChanges.some((name) => JSON.stringify(was[name]) !== JSON.stringify(now[name]));
  });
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
