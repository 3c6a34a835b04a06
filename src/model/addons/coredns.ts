import { sortedBy } from "../../base/order.js";
import { kubeadmTags } from "../../catalog/images.js";
import type { ClusterSpec } from "../../manifest/kops/cluster.js";
import { dnsName } from "../../manifest/scalars.js";
import type { Context } from "../cloud.js";
import type { Infrastructure } from "../topology.js";
import { deployValue } from "./deploy-values.js";
import { MASTER_LABEL, SYSTEM_NAMESPACE } from "./objects.js";
import { resourcesOf } from "./resources.js";
import type { Addon } from "./types.js";

type Settings = NonNullable<ClusterSpec["kubeDNS"]>;

const CHANGING =
  `upstreamNameservers stubDomains externalCoreFile cpuRequest memoryRequest memoryLimit tolerations affinity
  podAnnotations`.split(/\s+/);

/** The add-on that lays `spec.kubeDNS` over kubeadm's CoreDNS, if that changes anything. */
export function coreDnsSettings(context: Context, cluster: Infrastructure, needsApiName: boolean): Addon[] {
  const settings = context.spec.kubeDNS ?? {};
  check(context, cluster, settings);
  const hosts = needsApiName ? apiHosts(cluster) : [];
  if (hosts.length === 0 && !Object.keys(settings).some((field) => CHANGING.includes(field))) return [];
  return [
    {
      name: "kube-dns-settings",
      version: kubeadmTags(cluster.kubernetesVersion)?.coredns.replace(/^v/, "") ?? "",
      applied: "on-change",
      objects: [],
      chart: null,
      amends: { objects: objectsOf(cluster, settings, hosts), restore: objectsOf(cluster, {}, []) },
    },
  ];
}

function apiHosts({ groups, api }: Infrastructure): string[] {
  const masters = groups.filter(({ role }) => role === "master");
  return masters.map(({ name }) => `${deployValue(`address.${name}`)} ${api.internalName}`);
}

/** Every field is given, with kubeadm's value by default, since one that is given up would be deleted. */
function objectsOf(cluster: Infrastructure, settings: Settings, hosts: readonly string[]): object[] {
  const metadata = { name: "coredns", namespace: SYSTEM_NAMESPACE };
  const resources = resourcesOf(settings, { cpuRequest: "100m", memoryRequest: "70Mi", memoryLimit: "170Mi" });
  const spec = {
    containers: [{ name: "coredns", resources }],
    tolerations: settings.tolerations ?? [
      { key: "CriticalAddonsOnly", operator: "Exists" },
      { key: MASTER_LABEL, effect: "NoSchedule" },
    ],
    affinity: { ...APART, ...settings.affinity },
  };
  const template = { metadata: { annotations: settings.podAnnotations ?? {} }, spec };
  const Corefile = settings.externalCoreFile ?? corefile(cluster, settings, hosts);
  return [
    { apiVersion: "v1", kind: "ConfigMap", metadata, data: { Corefile } },
    { apiVersion: "apps/v1", kind: "Deployment", metadata, spec: { template } },
  ];
}

const APART = {
  podAntiAffinity: {
    preferredDuringSchedulingIgnoredDuringExecution: [
      {
        weight: 100,
        podAffinityTerm: {
          topologyKey: "kubernetes.io/hostname",
          labelSelector: { matchExpressions: [{ key: "k8s-app", operator: "In", values: ["kube-dns"] }] },
        },
      },
    ],
  },
};

function corefile({ podNetwork: { domain } }: Infrastructure, settings: Settings, hosts: readonly string[]): string {
  const block = (head: string, ...lines: string[]): string =>
    `${head} {\n${lines.join("\n").replace(/^/gm, "    ")}\n}`;
  const upstream = settings.upstreamNameservers?.join(" ") || "/etc/resolv.conf";
  const main = block(
    ".:53",
    "errors",
    block("health", "lameduck 5s"),
    "ready",
    block(`kubernetes ${domain} in-addr.arpa ip6.arpa`, "pods insecure", "fallthrough in-addr.arpa ip6.arpa", "ttl 30"),
    ...(hosts.length > 0 ? [block("hosts /dev/null", ...hosts, "fallthrough")] : []),
    "prometheus :9153",
    block(`forward . ${upstream}`, "max_concurrent 1000"),
    block("cache 30", `disable success ${domain}`, `disable denial ${domain}`),
    ...["loop", "reload", "loadbalance"],
  );
  const stubs = sortedBy(Object.entries(settings.stubDomains ?? {}), ([name]) => name).map(([name, servers]) =>
    block(`${name}:53`, "errors", "cache 30", `forward . ${servers.join(" ")}`),
  );
  return `${[main, ...stubs].join("\n")}\n`;
}

function check({ place: spec, problems }: Context, { podNetwork }: Infrastructure, settings: Settings): void {
  const place = spec.at("kubeDNS");
  for (const [field, actual, decider] of [
    ["domain", podNetwork.domain, "clusterDNSDomain"],
    ["serverIP", podNetwork.dnsAddress, "serviceClusterIPRange"],
  ] as const) {
    if ((settings[field] ?? actual) === actual) continue;
    problems.warn(place.at(field), `CoreDNS uses ${actual} instead`, `Remove this, or set spec.${decider}.`);
  }
  for (const [name, servers] of Object.entries(settings.stubDomains ?? {})) {
    if (servers.length > 0 && dnsName.safeParse(name.toLowerCase().replace(/\.$/, "")).success) continue;
    const remedy = "Write it like corp.example.com: [10.0.0.2].";
    problems.error(place.at("stubDomains", name), "this is not a domain with its servers", remedy);
  }
  for (const field of settings.externalCoreFile ? (["upstreamNameservers", "stubDomains"] as const) : []) {
    if (settings[field]) problems.warn(place.at(field), "externalCoreFile replaces this", "Write it in that file.");
  }
}
