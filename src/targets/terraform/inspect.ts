import { parseJson } from "../../base/json.js";
import { sortedSet } from "../../base/order.js";
import { isRecord } from "../../base/record.js";
import type { Address } from "../../graph/value.js";
import { isStandIn } from "./guards.js";

export interface Inspected {
  /** The comment at the top; empty if there is none, or it is not text. */
  readonly comment: string;
  /** The resources that have `prevent_destroy`, sorted. */
  readonly protectedAddresses: readonly Address[];
  /** Every resource, sorted. */
  readonly addresses: readonly Address[];
}

/** What a Terraform JSON file holds; undefined if it is not JSON. */
export function inspectResources(text: string): Inspected | undefined {
  const document = parseJson(text);
  if (document === undefined) return undefined;
  const { "//": comment, resource } = members(document);
  const resources = Object.entries(members(resource)).flatMap(([type, byName]) =>
    Object.entries(members(byName))
      .filter(([, body]) => !isStandIn(body))
      .map(([name, body]) => ({
        address: `${type}.${name}`,
        protect: members(members(body).lifecycle).prevent_destroy === true,
      })),
  );
  return {
    comment: typeof comment === "string" ? comment : "",
    addresses: sortedSet(resources.map(({ address }) => address)),
    protectedAddresses: sortedSet(resources.filter(({ protect }) => protect).map(({ address }) => address)),
  };
}

function members(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}
