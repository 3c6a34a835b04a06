import { Addresses, isWholeInternet, PRIVATE } from "../../../base/addresses.js";
import { listed } from "../../../base/listed.js";
import { sortedSet } from "../../../base/order.js";
import type { Opening } from "../../kind-review.js";
import type { Finding } from "../../types.js";
import { type Comparison, danger, destroyed, type SummarizedSide, warning } from "../comparison.js";

export function judgeApiLockout(comparison: Comparison): Finding[] {
  const { before, after } = comparison;
  const [old, next] = [openingsTo("api", before), openingsTo("api", after)];
  if (old.length === 0 || !after?.summary || destroyed(comparison, "managed-cluster").length > 0) return [];
  if (next.length === 0) {
    const message = "No range may reach the API any more, so kubectl and every pipeline are shut out. Keep one.";
    return [danger("locked-out", "api", message)];
  }
  const sources = listed(sortedSet(next.map(({ source }) => source)));
  if (old.some(isUsable) && !next.some(isUsable)) {
    const why = next.some(({ isPublic }) => isPublic)
      ? `The API has a public address, but admits only the private ${sources}, from which nothing arrives there.`
      : `The API has only a private address, but admits only the public ${sources}, from which there is no route to it.`;
    return [danger("locked-out", "api", `${why} List the ranges that clients will come from.`)];
  }
  const message = `Nobody who can reach the API today still can. Check that you come from ${sources}.`;
  return shareASource(old, next) ? [] : [warning("locked-out", "api", message)];
}

export function openingsTo(service: Opening["service"], side: SummarizedSide | null): Opening[] {
  return side?.summary?.openings.filter((opening) => opening.service === service) ?? [];
}

/** Whether traffic from its source can arrive. Keelson cannot see what a prefix list holds. */
export function isUsable({ source, isPublic }: Opening): boolean {
  if (!source.includes("/") || isWholeInternet([source])) return true;
  return PRIVATE.has(source) !== isPublic;
}

function shareASource(old: readonly Opening[], next: readonly Opening[]): boolean {
  const isCovered = (some: readonly Opening[], by: readonly Opening[]): boolean => {
    const sources = new Set(by.map(({ source }) => source));
    const ranges = new Addresses([...sources].filter((source) => source.includes("/")));
    return some.some(({ source }) => (source.includes("/") ? ranges.has(source) : sources.has(source)));
  };
  // Of two ranges that overlap, one holds the other.
  return isCovered(old, next) || isCovered(next, old);
}
