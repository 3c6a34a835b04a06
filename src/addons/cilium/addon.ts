import { isRecord } from "../../base/record.js";
import type { AddonDefinition, ChartValues, MasterPort } from "../../model/addons/definition.js";
import { objectList, SYSTEM_NAMESPACE } from "../../model/addons/objects.js";
import { merged, valueAt } from "../../model/kubeadm/settings.js";
import type { Traffic } from "../../model/topology.js";
import { esp, icmp, tcp, udp } from "../../model/traffic.js";
import { withoutV } from "../fields.js";
import { type CiliumSettings, ciliumEffects, ciliumSchema } from "./fields.js";
import { CILIUM_MEANINGS } from "./meanings.js";
import { AGENT_METRICS_PORT, type CiliumInput, ciliumValues } from "./values.js";

/** What a cloud adds so that pods can take addresses from its network. */
interface CloudAddresses<Permissions> {
  readonly permissions: Permissions;
  values(input: CiliumInput): ChartValues;
}

const PORTS = { vxlan: 8472, geneve: 6081, wireguard: 51871, health: 4240, hubble: 4244, flows: 9965, operator: 9963 };

export function ciliumFor<Permissions>(
  cloud: CloudAddresses<Permissions> | null,
): AddonDefinition<Permissions, CiliumSettings> {
  const hasCloudAddresses = ({ ipam }: Partial<CiliumSettings>): boolean => cloud !== null && ipam === "eni";
  return {
    name: "cilium",
    description: "The plug-in for networking.cilium.",
    releases: {
      source: "https://github.com/cilium/cilium",
      versions: [
        { since: 33, version: "1.20.5" },
        { since: 32, version: "1.19.11" },
        { since: 31, version: "1.18.17" },
      ],
      tested: { "1.18": [30, 33], "1.19": [31, 34], "1.20": [33, 36] },
      movesOneMinor: true,
    },
    field: {
      parent: "spec.networking",
      key: "cilium",
      schema: ciliumSchema.describe("Cilium."),
      effects: ciliumEffects,
    },
    install: {
      when: "networking",
      routing: (settings) => (hasCloudAddresses(settings) ? "cloud-addresses" : "overlay"),
      ports: agentPorts,
      replacesKubeProxy: {
        field: "enableNodePort",
        switch: "kubeProxyReplacement",
        on: "true",
        apiServer: ["k8sServiceHost", "k8sServiceHostRef.name", "k8s.apiServerURLs"],
      },
    },
    permissions: cloud?.permissions ?? null,
    versionIn: ({ version }) => withoutV(version),
    check: (input) => check(input, hasCloudAddresses(input.settings)),
    ports: observedPorts,
    objects: () => objectList(),
    chart: {
      repository: "https://helm.cilium.io",
      name: "cilium",
      versionPrefix: "",
      namespace: SYSTEM_NAMESPACE,
      values: (input) =>
        merged(ciliumValues(input), cloud && hasCloudAddresses(input.settings) ? cloud.values(input) : {}),
      meanings: CILIUM_MEANINGS,
      images: (version, values) => ({
        "quay.io/cilium/cilium": `v${version}`,
        [`quay.io/cilium/operator-${isRecord(values.eni) ? "aws" : "generic"}`]: `v${version}`,
        "quay.io/cilium/cilium-envoy": undefined,
        ...(valueAt(values, "hubble.relay.enabled") === true && { "quay.io/cilium/hubble-relay": `v${version}` }),
      }),
    },
  };
}

function agentPorts({ tunnel, enableEncryption, encryptionType }: Partial<CiliumSettings>): Traffic[] {
  const encrypted = encryptionType === "wireguard" ? udp(PORTS.wireguard) : esp;
  return [
    udp(tunnel === "geneve" ? PORTS.geneve : PORTS.vxlan),
    tcp(PORTS.health),
    icmp,
    ...(enableEncryption ? [encrypted] : []),
  ];
}

/** Hubble's relay and Prometheus call every machine's agent. */
function observedPorts({ settings }: CiliumInput): MasterPort[] {
  const { hubble, enablePrometheusMetrics, agentPrometheusPort = AGENT_METRICS_PORT } = settings;
  return [
    ...(hubble?.enabled ? [PORTS.hubble, ...(hubble.metrics?.length ? [PORTS.flows] : [])] : []),
    ...(enablePrometheusMetrics ? [agentPrometheusPort, PORTS.operator] : []),
  ].map((port) => ({ ...tcp(port), from: "cluster" }));
}

function check({ context: { problems, cloud }, settings, place }: CiliumInput, hasCloudAddresses: boolean): void {
  const { enableEncryption, encryptionType = "ipsec", enableNodePort } = settings;
  if (settings.ipam === "eni" && !hasCloudAddresses) {
    problems.warn(place.at("ipam"), `${cloud.profile.title} has no ENIs, so pods are in an overlay`, "Remove this.");
  }
  if (settings.tunnel === "disabled" && !hasCloudAddresses) {
    const message = "nothing would route pods' addresses between machines, so vxlan is used";
    problems.warn(place.at("tunnel"), message, "Remove this, or set ipam to eni.");
  }
  if (enableEncryption && encryptionType === "ipsec") {
    const message = "no node is Ready until you create the Secret kube-system/cilium-ipsec-keys";
    problems.warn(
      place.at("enableEncryption"),
      message,
      "Create it, or set encryptionType to wireguard, which needs no key.",
    );
  }
  if (settings.nodeEncryption && !(enableEncryption && encryptionType === "wireguard")) {
    problems.warn(
      place.at("nodeEncryption"),
      "the nodes' own traffic is not encrypted",
      "Enable encryption with wireguard.",
    );
  }
  const dependents = { enableBPFMasquerade: settings.enableBPFMasquerade, ingress: settings.ingress?.enabled };
  for (const [field, isOn] of Object.entries(enableNodePort ? {} : dependents)) {
    if (isOn)
      problems.warn(
        place.at(field),
        "this works only where Cilium does kube-proxy's work",
        "Set enableNodePort to true.",
      );
  }
}
