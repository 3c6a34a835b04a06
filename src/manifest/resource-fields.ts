import { quantity } from "./scalars.js";

export const resourceRequest = quantity.optional();

export type Amounts = Partial<Record<`${"cpu" | "memory"}${"Request" | "Limit"}`, string | undefined>>;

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
