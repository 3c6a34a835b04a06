import { listed } from "../../../base/listed.js";
import { sortedSet } from "../../../base/order.js";
import { ALL_BUT, includes } from "../../../providers/grants.js";
import type { Comparison } from "../comparison.js";
import { type DeclaredGrant, grantsOf } from "./grants.js";
import { beyond } from "./permissions.js";

/**
 * For each new unconditional `Deny` to the principal, the actions that it takes from another of its policies.
 * One that only narrows its own policy's `Allow` takes nothing that Keelson granted.
 */
export function newlyDenied({ before, after }: Comparison, principal: string): string[] {
  const [old = [], next = []] = [before, after].map((side) =>
    grantsOf(side).grants.filter((grant) => grant.principal === principal),
  );
  const allowed = next.filter(({ effect }) => effect === "Allow");
  return beyond(next, old, "Deny")
    .filter(({ condition }) => condition === null)
    .map((denial) => sortedSet(allowed.flatMap((grant) => actionsDenied(grant, denial))))
    .flatMap((actions) => (actions.length > 0 ? listed(actions) : []));
}

function actionsDenied(grant: DeclaredGrant, denial: DeclaredGrant): string[] {
  // The store's name is known only at the apply, so a pattern for all of a service's resources is taken to cover it.
  const isOnSame = denial.resources.some((on) => on.endsWith(":*") || grant.resources.some((own) => overlap(on, own)));
  if (grant.address === denial.address || !isOnSame) return [];
  return grant.actions.filter((own) =>
    denial.actions.some((action) => overlap(action.toLowerCase(), own.toLowerCase())),
  );
}

function overlap(denied: string, allowed: string): boolean {
  return denied.startsWith(ALL_BUT) || includes(denied, allowed) || includes(allowed, denied);
}
