import * as z from "zod";
import { portableAddons } from "../../addons/index.js";
import { sortedRecord } from "../../base/order.js";
import { clouds } from "../../components/clouds.js";
import type { AddonDefinition, FieldParent } from "../../model/addons/definition.js";
import { type Effects, effectsOf, within } from "../effects.js";
import { durationOfAtLeast, matching, namespaceName } from "../scalars.js";
import { lowerCaseHost, spelt } from "../spelling.js";
import { coreDnsFields } from "./kube-dns.js";

/** Every add-on of any cloud, by name. Clouds that list the same one differ only in its objects and permissions. */
export const knownAddons: ReadonlyMap<string, AddonDefinition> = new Map(
  [...portableAddons, ...clouds.flatMap(({ profile }) => profile.addons)].map((addon) => [addon.name, addon]),
);

/** The add-ons' own fields in one mapping. Only its add-on reads a field, so a Cluster's type leaves them out. */
export function addonFields(parent: FieldParent): Record<string, z.ZodOptional> {
  const fields = [...knownAddons.values()].flatMap(({ field }) => (field?.parent === parent ? [field] : []));
  return Object.fromEntries(fields.map(({ key, schema }) => [key, schema.optional()]));
}

/** What changing each of those fields can do. */
export const addonFieldEffects: Effects = effectsOf(
  ...[...knownAddons.values()].flatMap(({ field }) =>
    field ? within(`${field.parent}.${field.key}`, field.effects) : [],
  ),
);

export const clusterAddons = {
  ...sortedRecord(addonFields("spec")),
  kubeDNS: z.object({ ...coreDnsFields, ...addonFields("spec.kubeDNS") }).optional(),
  authentication: z.object(addonFields("spec.authentication")).optional(),
};

const addon = z
  .object({
    enabled: z
      .boolean()
      .optional()
      .describe(
        "False uninstalls an optional add-on, and leaves any other to you. Default: true if the cloud or the network needs it.",
      ),
    ensure: z
      .boolean()
      .optional()
      .describe(
        "True reapplies it at the enforce interval, and false installs it once. Default: applied when add-ons or settings change.",
      ),
    version: matching(/^v?\d+\.\d+\.\d+(-[\w.]+)?$/, "an exact version", "Give three numbers, such as 1.2.3.")
      .optional()
      .describe("Its chart's version, or its image's if it has no chart. Default: the catalogue's."),
    values: z.record(z.string(), z.unknown()).optional().describe("Chart values, laid over the generated ones."),
  })
  .optional();

const addons = sortedRecord(
  Object.fromEntries([...knownAddons].map(([name, { description }]) => [name, addon.describe(description)])),
);

export const addonName = matching(
  /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/,
  "an add-on's name",
  "Use at most 63 lower-case letters, digits and hyphens, starting and ending with a letter or digit.",
);

const mirror = matching(
  /^(https?|oci):\/\/[\w.-]+(:\d+)?(\/[\w.~/-]*)?$/,
  "a chart repository's URL",
  "Write it like https://charts.example.com or oci://registry.example.com/charts, without a password or query.",
);

const chart = z.object({
  repository: spelt(mirror, lowerCaseHost).describe("The URL of a chart repository, or of an OCI folder."),
  name: matching(/^\w[\w.-]*$/, "a chart's name", "Give the name alone, such as ingress-nginx.")
    .optional()
    .describe("The chart's name. Default: the add-on's."),
  version: matching(
    /^v?\d+\.\d+\.\d+([-+][\w.+-]+)?$/,
    "an exact version",
    "Give three numbers, such as 1.2.3.",
  ).describe("The chart's exact version."),
  namespace: namespaceName.optional().describe("Where it is installed. It is created if need be. Default: default."),
  values: z.record(z.string(), z.unknown()).optional().describe("The chart's values. They must hold no secret."),
});

const customAddon = z.object({
  name: addonName.describe("The cluster remembers the add-on by it. It also names the chart's release."),
  ensure: z
    .boolean()
    .optional()
    .describe(
      "True reapplies it at the enforce interval, and false installs it once. Default: applied when it is edited.",
    ),
  objects: z
    .array(z.record(z.string(), z.unknown()))
    .optional()
    .describe("Kubernetes objects. No Secret may have data."),
  chart: chart.optional().describe("A Helm chart."),
});

export type CustomAddonSpec = z.infer<typeof customAddon>;

/** Under `spec.keelson`. */
export const addonSettings = {
  addons: z.object(addons).optional().describe("What the masters install into the cluster."),
  customAddons: z.array(customAddon).optional().describe("Your own add-ons, applied in order after the built-in ones."),
  addonEnforceInterval: durationOfAtLeast("0")
    .optional()
    .describe("How often add-ons with ensure are reapplied. 0 stops the timer. Default: 5m."),
  ...addonFields("spec.keelson"),
  externalDnsZones: z
    .array(
      matching(/^[A-Za-z0-9][A-Za-z0-9-]*$/, "a DNS zone's ID", "Give a hosted zone's ID, or a managed zone's name."),
    )
    .optional()
    .describe("The zones that external-dns may write, by hosted zone ID or managed zone name. Default: the cluster's."),
  chartMirror: spelt(mirror, lowerCaseHost)
    .optional()
    .describe("A chart repository or OCI folder that holds every add-on's chart under its own name."),
};
