import type { IContainer, IPodSpec, IProbe } from "kubernetes-models/v1";
import * as z from "zod";
import { contains, parseRange } from "../base/cidr.js";
import { effectsOf, fields, opaque, ROUTINE, risks } from "../manifest/effects.js";
import { resourceRequest } from "../manifest/resource-fields.js";
import { ipv4Address, labels } from "../manifest/scalars.js";
import type { AddonInput, PortableAddon } from "../model/addons/definition.js";
import { configMap, daemonSet, objectList, tokenlessServiceAccount } from "../model/addons/objects.js";
import { imageOverride } from "./fields.js";

const NAME = "node-local-dns";
const DEFAULT_ADDRESS = "169.254.20.10";
const METADATA_SERVICE = "169.254.169.0/24";
/** Not upstream's 8080, which would keep every pod on the host network from listening there. */
const HEALTH_PORT = 9254;
const METRICS_PORT = 9253;

const schema = z.object({
  enabled: z.boolean().optional().describe("Runs a cache on every machine, and points pods at it. Default: false."),
  localIP: ipv4Address.optional().describe("Where it listens on every machine. Default: 169.254.20.10."),
  forwardToKubeDNS: z.boolean().optional().describe("Sends outside names to CoreDNS too. Default: false."),
  additionalConfig: z.string().optional().describe("Appended to the generated Corefile."),
  externalCoreFile: z.string().optional().describe("Replaces the generated Corefile."),
  cpuRequest: resourceRequest.describe("Default: 25m."),
  memoryRequest: resourceRequest.describe("Default: 5Mi."),
  podAnnotations: labels.optional().describe("Annotations of its pods."),
  image: imageOverride,
});

type Settings = z.infer<typeof schema>;
type Input = AddonInput<Settings>;

/** It listens only on an address of its own, never on CoreDNS's, so kube-proxy's mode makes no difference. */
export const nodeLocalDnsCache: PortableAddon<Settings> = {
  name: "nodelocal-dns-cache",
  description: "A DNS cache on every machine, which pods then use. Off by default.",
  releases: {
    source: "https://github.com/kubernetes/dns",
    versions: [{ since: 31, version: "1.26.0" }],
  },
  field: {
    parent: "spec.kubeDNS",
    key: "nodeLocalDNS",
    schema: schema.describe("The add-on nodelocal-dns-cache."),
    effects: effectsOf(
      fields(opaque(), "additionalConfig externalCoreFile image"),
      fields(risks("network-replaced"), "enabled localIP"),
      fields(ROUTINE, "forwardToKubeDNS cpuRequest memoryRequest podAnnotations"),
    ),
  },
  removal: {
    severity: "danger",
    rule: "network-replaced",
    consequence: "Pods on a machine that is not yet replaced still ask the cache, and so find no names.",
  },
  install: { when: "requested", switch: "kubeDNS.nodeLocalDNS.enabled" },
  permissions: null,
  check: checkAddress,
  objects: (input) =>
    objectList(
      tokenlessServiceAccount(NAME),
      configMap(NAME, { Corefile: corefile(input) }),
      daemonSet(
        NAME,
        pod(input),
        { updateStrategy: { type: "RollingUpdate", rollingUpdate: { maxUnavailable: "10%" } } },
        input.settings.podAnnotations,
      ),
    ),
  chart: null,
  clusterDns: ({ settings }) => settings.localIP ?? DEFAULT_ADDRESS,
};

function pod({ settings, version, image }: Input): IPodSpec {
  const address = settings.localIP ?? DEFAULT_ADDRESS;
  const health: IProbe = { httpGet: { host: address, port: HEALTH_PORT, path: "/health" } };
  const probes: Partial<IContainer> = {
    readinessProbe: health,
    livenessProbe: { ...health, initialDelaySeconds: 60, timeoutSeconds: 5 },
  };
  const container: IContainer = {
    name: "node-cache",
    image: image(settings.image ?? `registry.k8s.io/dns/k8s-dns-node-cache:${version}`),
    // Its own packet rules would compete with the network plug-in's.
    args: [`-localip=${address}`, "-conf=/etc/Corefile", "-upstreamsvc=kube-dns", "-setupiptables=false"],
    resources: { requests: { cpu: settings.cpuRequest ?? "25m", memory: settings.memoryRequest ?? "5Mi" } },
    securityContext: { capabilities: { add: ["NET_ADMIN"] } },
    volumeMounts: [{ name: "config", mountPath: "/etc/coredns" }],
    // The user's own Corefile may have no health endpoint.
    ...(!settings.externalCoreFile && probes),
  };
  return {
    priorityClassName: "system-node-critical",
    hostNetwork: true,
    dnsPolicy: "Default",
    tolerations: [{ operator: "Exists" }],
    containers: [container],
    // The cache writes /etc/Corefile from this file whenever it changes.
    volumes: [{ name: "config", configMap: { name: NAME, items: [{ key: "Corefile", path: "Corefile.base" }] } }],
  };
}

function corefile({ settings, cluster: { podNetwork } }: Input): string {
  const { externalCoreFile, additionalConfig, forwardToKubeDNS } = settings;
  if (externalCoreFile) return externalCoreFile;
  const address = settings.localIP ?? DEFAULT_ADDRESS;
  const server = (zones: string, ...own: string[]): string => {
    const lines = [`bind ${address}`, "errors", "reload", "loop", `prometheus :${METRICS_PORT}`, ...own];
    return `${zones} {\n${lines.map((line) => `  ${line}\n`).join("")}}\n`;
  };
  // Over TCP, a lost packet costs no time-out of five seconds.
  const toCluster = [`forward . ${podNetwork.dnsAddress} {`, "  force_tcp", "}"];
  // A Service that was asked for too early should not stay unknown for long.
  const briefCache = ["cache 30 {", "  denial 9984 5", "}"];
  return [
    server(`${podNetwork.domain}:53`, `health ${address}:${HEALTH_PORT}`, ...briefCache, ...toCluster),
    server("in-addr.arpa:53 ip6.arpa:53", "cache 30", ...toCluster),
    server(".:53", "cache 30", ...(forwardToKubeDNS ? toCluster : ["forward . /etc/resolv.conf"])),
    additionalConfig ?? "",
  ].join("");
}

function checkAddress({ context, settings, place, cluster: { network, podNetwork } }: Input): void {
  const address = settings.localIP;
  if (address === undefined) return;
  const { serviceCidr, podCidr } = podNetwork;
  const used = [
    serviceCidr,
    podCidr,
    network.cidr,
    ...network.additionalCidrs,
    METADATA_SERVICE,
    "127.0.0.0/8",
    "0.0.0.0/8",
  ];
  const clash = used.find((range) => contains(parseRange(range), parseRange(`${address}/32`)));
  if (clash === undefined) return;
  context.problems.error(
    place.at("localIP"),
    `every machine would take ${address} for itself, but ${clash} has another use`,
    "Choose a link-local address, such as 169.254.20.10.",
  );
}
