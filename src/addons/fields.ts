import type { IResourceRequirements } from "kubernetes-models/v1";
import * as z from "zod";
import { parseQuantity } from "../base/go-values.js";
import { isRecord } from "../base/record.js";
import { matching, quantity } from "../manifest/scalars.js";
import { lowerCaseHost, spelt } from "../manifest/spelling.js";
import type { AddonInput, ChartValues } from "../model/addons/definition.js";

// What the fields of several add-ons have in common.

export const imageOverride = spelt(
  matching(
    /^[\w.:-]+(\/[\w.-]+)*(:[\w.-]+)?(@sha256:[0-9a-f]{64})?$/,
    "an image",
    "Write it like example.com/name:1.2.3.",
  ),
  lowerCaseHost,
)
  .optional()
  .describe("Another image. assets.containerRegistry applies to it too.");

export const resourceRequest = quantity.optional();

type Amounts = Partial<Record<`${"cpu" | "memory"}${"Request" | "Limit"}`, string | undefined>>;

/** kOps' fields for a container's requests and limits. `defaults` has the amounts that apply without them. */
export function resourceFields<Field extends keyof Amounts>(
  defaults: Readonly<Record<Field, string | undefined>>,
): Record<Field, typeof resourceRequest> {
  const entries = Object.entries(defaults).map(([field, amount]) => [
    field,
    resourceRequest.describe(`Default: ${amount ?? "none"}.`),
  ]);
  return Object.fromEntries(entries);
}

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

export const enabled = z.boolean().optional().describe("Default: false.");

export function flag(description: string): z.ZodOptional<z.ZodBoolean> {
  return z.boolean().optional().describe(description);
}

export const exactVersion = matching(
  /^v?\d+\.\d+\.\d+$/,
  "an exact version",
  "Give three numbers, such as v1.2.3.",
).optional();

export function withoutV(version: string | undefined): string | undefined {
  return version?.replace(/^v/, "");
}

/** A whole image name, as the values that most charts take. */
export function imageValues(image: string): { repository: string; tag?: string; digest?: string } {
  const [, repository = image, tag, digest] = /^(.+?)(?::([\w.-]+))?(?:@(sha256:\w+))?$/.exec(image) ?? [];
  return { repository, ...(tag && { tag }), ...(digest && { digest }) };
}

/** Without its unset keys, and so without any mapping that had only those. Helm would take a null to mean "delete". */
export function givenValues(values: ChartValues): ChartValues {
  const entries = Object.entries(values).flatMap(([key, value]): [string, unknown][] => {
    const kept = isRecord(value) ? givenValues(value) : value;
    return kept === undefined || (isRecord(kept) && Object.keys(kept).length === 0) ? [] : [[key, kept]];
  });
  return Object.fromEntries(entries);
}
