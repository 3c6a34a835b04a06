import { sortedSet } from "../../base/order.js";
import type { Size } from "../kind-review.js";
import type { PlannedChange } from "../types.js";

const MOST_LISTED = 5;

/** Such as `a, b and c`. A long list is cut short. */
export function listed(items: readonly string[]): string {
  const shown =
    items.length > MOST_LISTED + 1 ? [...items.slice(0, MOST_LISTED), `${items.length - MOST_LISTED} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown.join("");
}

export function machines({ min, max }: Size): string {
  if (max === Number.POSITIVE_INFINITY) return `${min} or more machines`;
  return `${min === max ? max : `${min} to ${max}`} ${min === 1 && max === 1 ? "machine" : "machines"}`;
}

/** `deleted`, or `replaced` with the arguments that force it. */
export function describeLoss({ action, forcedBy }: PlannedChange): string {
  if (action === "delete") return "deleted";
  return forcedBy.length > 0 ? `replaced (for its ${listed(sortedSet(forcedBy))})` : "replaced";
}

export function sentences(...parts: readonly (string | false)[]): string {
  return parts.filter(Boolean).join(" ");
}

export const MOVE_WORKLOADS = "Build a second cluster and move the workloads instead.";
