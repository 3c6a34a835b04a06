import * as z from "zod";
import { sortedSet } from "../base/order.js";
import { effectsOf, fields, ROUTINE } from "../manifest/effects.js";
import { dnsName, namespaceName } from "../manifest/scalars.js";
import type { PodCredentials } from "../model/addons/credentials.js";
import type { AddonDefinition, AddonInput, ChartValues } from "../model/addons/definition.js";
import { deployValue } from "../model/addons/deploy-values.js";
import { ON_MASTERS, objectList, onHostNetwork, proxyVariables, SYSTEM_NAMESPACE } from "../model/addons/objects.js";
import { harmless } from "../model/meanings.js";
import { flag } from "./fields.js";

export const EXTERNAL_DNS = "external-dns";
/** Stands for the cluster's own zone, whose ID is known only at deploy time. */
export const CLUSTER_ZONE = "dns.zone";
const IMAGE = "registry.k8s.io/external-dns/external-dns";
/** By the chart's version. */
const TAGS: Readonly<Record<string, string>> = { "1.21.1": "v0.21.0" };

const schema = z.object({
  provider: z
    .enum(["external-dns", "dns-controller", "none"])
    .optional()
    .describe(
      "external-dns switches it on. kOps' dns-controller is not installed: the engine writes the API's record.",
    ),
  disable: flag("The same as provider: none."),
  watchIngress: flag("Writes records for Ingresses as well as Services. Default: true."),
  watchNamespace: namespaceName.optional().describe("The only namespace that it reads. Default: all."),
  priorityClassName: dnsName.optional().describe("Default: system-cluster-critical."),
});

type Settings = z.infer<typeof schema>;
type Input = AddonInput<Settings>;

export interface ExternalDnsFacts {
  /** Null stands for the cluster's own. */
  readonly zones: readonly (string | null)[];
}

interface DnsCloud<Permissions> {
  readonly provider: string;
  readonly permissions: Permissions;
  credentials(input: Input): PodCredentials;
  args(input: Input): string[];
}

export function externalDnsFor<Permissions>(cloud: DnsCloud<Permissions>): AddonDefinition<Permissions, Settings> {
  return {
    name: EXTERNAL_DNS,
    description: "Writes DNS records for Services and Ingresses. Off by default.",
    releases: {
      source: "https://github.com/kubernetes-sigs/external-dns",
      versions: [{ since: 31, version: "1.21.1" }],
    },
    field: {
      parent: "spec",
      key: "externalDns",
      schema: schema.describe("The add-on external-dns."),
      effects: effectsOf(fields(ROUTINE, "provider disable watchIngress watchNamespace priorityClassName")),
    },
    install: {
      when: "requested",
      switch: null,
      remedy: "Services and Ingresses get no DNS records. For those, set provider to external-dns.",
    },
    switchedBy: ({ provider, disable }) =>
      disable || provider === "none" ? false : provider === EXTERNAL_DNS || undefined,
    permissions: cloud.permissions,
    facts: (input): ExternalDnsFacts => ({ zones: zonesOf(input) }),
    check(input) {
      if (zonesOf(input).length > 0) return;
      const message = "the cluster has no DNS zone, so external-dns may write nowhere";
      input.context.problems.warn(input.place, message, "List zones in spec.keelson.externalDnsZones.");
    },
    removal: {
      severity: "warning",
      rule: "capacity-removed",
      consequence: "Its DNS records stay, but nothing updates them.",
    },
    objects: (input) => objectList(...cloud.credentials(input).objects),
    chart: {
      repository: "https://kubernetes-sigs.github.io/external-dns",
      name: EXTERNAL_DNS,
      versionPrefix: "",
      namespace: SYSTEM_NAMESPACE,
      values: (input) => values(input, cloud),
      meanings: [harmless("interval logFormat")],
      images: (version) => ({ [IMAGE]: TAGS[version] }),
      patches: (input) => [onHostNetwork(EXTERNAL_DNS, !cloud.credentials(input).isOwn)],
    },
  };
}

function zonesOf({ context, cluster }: Input): ExternalDnsFacts["zones"] {
  const written = context.spec.keelson?.externalDnsZones;
  return written ? sortedSet(written) : cluster.dns ? [null] : [];
}

function values(input: Input, cloud: DnsCloud<unknown>): ChartValues {
  const { cluster, settings, image } = input;
  const { isOwn, env, volumes, volumeMounts } = cloud.credentials(input);
  return {
    image: { repository: image(IMAGE) },
    provider: { name: cloud.provider },
    sources: ["service", ...(settings.watchIngress === false ? [] : ["ingress"])],
    triggerLoopOnEvent: true,
    // It changes and deletes only records that have its mark. kOps' own mark lets it take over a kOps cluster's.
    policy: "sync",
    txtOwnerId: `kops-${cluster.name}`,
    extraArgs: [
      ...zonesOf(input).map((zone) => `--zone-id-filter=${zone ?? deployValue(CLUSTER_ZONE)}`),
      ...(settings.watchNamespace ? [`--namespace=${settings.watchNamespace}`] : []),
      "--compatibility=kops-dns-controller",
      ...cloud.args(input),
    ],
    priorityClassName: settings.priorityClassName ?? "system-cluster-critical",
    resources: { requests: { cpu: "10m", memory: "50Mi" } },
    ...(isOwn ? { tolerations: ON_MASTERS.tolerations } : ON_MASTERS),
    env: [...env, ...proxyVariables(cluster)],
    extraVolumes: volumes,
    extraVolumeMounts: volumeMounts,
  };
}
