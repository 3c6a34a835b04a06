import type { IResourceRequirements } from "kubernetes-models/v1";
import { parseQuantity } from "../../base/go-values.js";
import type { Amounts } from "../../manifest/resource-fields.js";
import type { AddonInput } from "./definition.js";

export function resourcesOf(settings: Amounts, defaults: Amounts = {}): IResourceRequirements {
  const [requests, limits]: [Record<string, string>, Record<string, string>] = [{}, {}];
  for (const resource of ["cpu", "memory"] as const) {
    const request = settings[`${resource}Request`] ?? defaults[`${resource}Request`];
    const written = settings[`${resource}Limit`];
    const limit = written ?? defaults[`${resource}Limit`];
    // A request may not exceed its limit, so a default gives way to what the user wrote.
    const isAtOdds = request !== undefined && limit !== undefined && exceeds(request, limit);
    if (request) requests[resource] = isAtOdds && written ? written : request;
    if (limit) limits[resource] = isAtOdds && !written ? request : limit;
  }
  return { requests, ...(Object.keys(limits).length > 0 && { limits }) };
}

/** Reports a request that is above its own limit. */
export function checkResources({ settings, place, context }: AddonInput<Amounts>): void {
  for (const resource of ["cpu", "memory"] as const) {
    const [request, limit] = [settings[`${resource}Request`], settings[`${resource}Limit`]];
    if (!request || !limit || !exceeds(request, limit)) continue;
    const remedy = `Raise it, or set a lower ${resource}Request.`;
    context.problems.error(place.at(`${resource}Limit`), `${limit} is less than the request, ${request}`, remedy);
  }
}

function exceeds(amount: string, other: string): boolean {
  return (parseQuantity(amount) ?? 0) > (parseQuantity(other) ?? 0);
}
