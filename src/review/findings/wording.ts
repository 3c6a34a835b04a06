import { listed } from "../../base/listed.js";
import { sortedSet } from "../../base/order.js";
import type { Size } from "../kind-review.js";
import type { PlannedChange } from "../types.js";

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
