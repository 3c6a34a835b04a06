import type { AddonDefinition } from "../../../model/addons/definition.js";
import type { Topology } from "../../../model/topology.js";
import type { Narrowing } from "../facts.js";

export type GceAddon<Settings = unknown> = AddonDefinition<GooglePermissions, Settings>;

/** What an add-on may do: as itself with useServiceAccountExternalPermissions, and otherwise as the masters. */
export interface GooglePermissions {
  /** In kube-system. */
  readonly serviceAccount: string;
  /** They hold throughout the project. */
  project(cluster: Topology): Verbs;
  readonly conditional?: ConditionalBinding;
  /** Among the project's, those that hold only for some names with `narrowPermissions`. */
  narrowed?(settings: Narrowing): readonly ConditionalBinding[];
  /** They hold in the DNS zones that its facts list. */
  readonly inDnsZones?: Verbs;
}

/** Verbs, separated by spaces, for each collection. One without a service before it is Compute Engine's. */
export type Verbs = Readonly<Record<string, string>>;

export function permissionNames(verbs: Verbs): string[] {
  return Object.entries(verbs).flatMap(([collection, names]) =>
    names.split(" ").map((verb) => `${collection.includes(".") ? "" : "compute."}${collection}.${verb}`),
  );
}

/** Permissions that hold only under an IAM condition, and so need a custom role of their own. */
export interface ConditionalBinding {
  /** Part of the role's address, and of its ID, which may have 64 characters. */
  readonly name: string;
  readonly permissions: readonly string[];
  readonly condition: { readonly title: string; readonly expression: string };
}

/** An IAM condition on a resource's own name, in any zone or region. */
export function nameStartsWith(collection: string, ...prefixes: readonly string[]): string {
  return prefixes
    .map((prefix) => `resource.name.extract("/${collection}/{name}").startsWith("${prefix}")`)
    .join(" || ");
}
