import { EXTERNAL_DNS, type ExternalDnsFacts, externalDnsFor } from "../../../addons/external-dns.js";
import { snapshotControllerFor } from "../../../addons/snapshot-controller.js";
import { installedAmong } from "../../../model/addons/definition.js";
import type { GceTopology } from "../facts.js";
import { clusterAutoscaler } from "./cluster-autoscaler.js";
import { credentialsOf } from "./credentials.js";
import { cloudController } from "./gcp-cloud-controller.js";
import { DRIVER, pdCsiDriver } from "./gcp-pd-csi-driver.js";
import { type ConditionalBinding, type GceAddon, permissionNames } from "./permissions.js";

/** The calls of its provider for Cloud DNS. */
const externalDns: GceAddon = externalDnsFor({
  provider: "google",
  permissions: {
    serviceAccount: EXTERNAL_DNS,
    project: () => ({ "dns.managedZones": "list" }),
    inDnsZones: { "dns.changes": "create", "dns.resourceRecordSets": "create delete list update" },
  },
  credentials: credentialsOf,
  args: ({ context }) => [`--google-project=${context.spec.project}`],
});

/** In the order in which they are applied. */
export const addons: readonly GceAddon[] = [
  cloudController,
  pdCsiDriver,
  clusterAutoscaler,
  snapshotControllerFor(DRIVER, "csi-gce-pd-snapshot-class"),
  externalDns,
];

/** What one identity may do. */
export interface Allowance {
  /** Throughout the project. */
  readonly project: readonly string[];
  readonly conditional: readonly ConditionalBinding[];
  /** A null zone is the cluster's own. */
  readonly dns: readonly { readonly zones: ExternalDnsFacts["zones"]; readonly permissions: readonly string[] }[];
}

/** By the service account of each installed add-on that calls the cloud. */
export function addonAllowances(topology: GceTopology): Map<string, Allowance> {
  const entries = installedAmong(addons, topology).flatMap(
    ({ addon: { permissions }, facts }): [string, Allowance][] => {
      if (!permissions) return [];
      const { serviceAccount, project, conditional, narrowed, inDnsZones } = permissions;
      const { zones = [] }: Partial<ExternalDnsFacts> = facts;
      const dns = inDnsZones && zones.length > 0 ? [{ zones, permissions: permissionNames(inDnsZones) }] : [];
      const wide = permissionNames(project(topology));
      const narrow = ((topology.cloudFacts.narrowing && narrowed?.(topology.cloudFacts.narrowing)) ?? [])
        .map((binding) => ({ ...binding, permissions: binding.permissions.filter((name) => wide.includes(name)) }))
        .filter(({ permissions }) => permissions.length > 0);
      const rest = wide.filter((name) => !narrow.some(({ permissions }) => permissions.includes(name)));
      return [
        [serviceAccount, { project: rest, conditional: [...(conditional ? [conditional] : []), ...narrow], dns }],
      ];
    },
  );
  return new Map(entries);
}

/** The boot program looks up a joining instance's group. */
export function masterAllowance(topology: GceTopology): Allowance {
  const ofAddons = topology.workloadIdentity?.forAddons ? [] : [...addonAllowances(topology).values()];
  return {
    project: ["compute.instances.get", ...ofAddons.flatMap(({ project }) => project)],
    conditional: ofAddons.flatMap(({ conditional }) => conditional),
    dns: ofAddons.flatMap(({ dns }) => dns),
  };
}
