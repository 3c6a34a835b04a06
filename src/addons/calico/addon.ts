import { minorOf } from "../../catalog/kubernetes.js";
import type { AddonInput, ChartValues, MasterPort, PortableAddon } from "../../model/addons/definition.js";
import { controllerReplicas, objectList, privilegedNamespace } from "../../model/addons/objects.js";
import { resourcesOf } from "../../model/addons/resources.js";
import type { Addon } from "../../model/addons/types.js";
import { merged } from "../../model/kubeadm/settings.js";
import { dangerIf, harmless, POD_NETWORK, setting, turnsOff, UNENCRYPTED } from "../../model/meanings.js";
import type { Traffic } from "../../model/topology.js";
import { ipip, tcp, udp } from "../../model/traffic.js";
import { givenValues, withoutV } from "../fields.js";
import { type CalicoSettings, calicoEffects, calicoSchema } from "./fields.js";

const NAMESPACE = "tigera-operator";
const OPERATOR_TAGS: Readonly<Record<string, string>> = { "3.31.6": "v1.40.13", "3.32.1": "v1.42.3" };
/** What the operator starts. */
const COMPONENTS = "apiserver cni csi kube-controllers node node-driver-registrar pod2daemon-flexvol typha".split(" ");

const PORTS = { vxlan: 4789, bgp: 179, typha: 5473, wireguard: 51820, metrics: 9091, typhaMetrics: 9093 };

const NO_WIREGUARD = dangerIf(turnsOff, "protection-removed", UNENCRYPTED);

type Input = AddonInput<CalicoSettings>;

export const calico: PortableAddon<CalicoSettings> = {
  name: "calico",
  description: "The plug-in for networking.calico.",
  releases: {
    source: "https://github.com/projectcalico/calico",
    versions: [{ since: 31, version: "3.31.6" }],
    tested: { "3.29": [29, 32], "3.30": [31, 35], "3.31": [32, 35], "3.32": [34, 36] },
  },
  field: { parent: "spec.networking", key: "calico", schema: calicoSchema.describe("Calico."), effects: calicoEffects },
  install: {
    when: "networking",
    routing: () => "overlay",
    ports: agentPorts,
    replacesKubeProxy: {
      field: "bpfEnabled",
      switch: "installation.calicoNetwork.linuxDataplane",
      on: "BPF",
      apiServer: ["kubernetesServiceEndpoint.host"],
    },
  },
  permissions: null,
  versionIn: ({ version }) => withoutV(version),
  check,
  // With eBPF, its operator sends there even the pods that are not on a host's network.
  needsApiName: ({ settings }) => settings.bpfEnabled === true,
  ports: ({ settings }) =>
    Object.values(metricsPorts(settings)).flatMap((port): MasterPort[] =>
      port ? [{ ...tcp(port), from: "cluster" }] : [],
    ),
  amends: felixConfiguration,
  objectMeanings: [setting("FelixConfiguration.spec.wireguardEnabled", "false", NO_WIREGUARD)],
  objects: () => objectList(privilegedNamespace(NAMESPACE)),
  chart: {
    repository: "https://docs.tigera.io/calico/charts",
    name: "tigera-operator",
    versionPrefix: "v",
    namespace: NAMESPACE,
    crdChart: (version) => (minorOf(version) >= 32 ? "crd.projectcalico.org.v1" : null),
    values: (input) => merged(baseValues(input), givenValues(writtenValues(input))),
    meanings: [
      setting(
        `installation.cni.type installation.cni.ipam.type installation.calicoNetwork.bgp
         installation.calicoNetwork.ipPools.0.cidr installation.calicoNetwork.ipPools.0.encapsulation
         defaultFelixConfiguration.vxlanPort defaultFelixConfiguration.vxlanVNI`,
        "",
        POD_NETWORK,
      ),
      setting("installation.calicoNetwork.ipPools.0.blockSize", "26", POD_NETWORK),
      setting("installation.calicoNetwork.ipPools.0.natOutgoing", "Enabled", POD_NETWORK),
      setting("installation.calicoNetwork.linuxDataplane", "Iptables", POD_NETWORK),
      setting("installation.enabled", "true", POD_NETWORK),
      setting("defaultFelixConfiguration.wireguardEnabled", "false", NO_WIREGUARD),
      harmless("goldmane.enabled whisker.enabled"),
    ],
    images: (version) => ({
      "quay.io/tigera/operator": OPERATOR_TAGS[version],
      ...Object.fromEntries(COMPONENTS.map((name) => [`quay.io/calico/${name}`, `v${version}`])),
    }),
  },
};

function agentPorts({ encapsulationMode, bpfEnabled, wireguardEnabled }: Partial<CalicoSettings>): Traffic[] {
  const isIpip = encapsulationMode === "ipip";
  return [
    // The eBPF data plane forwards node ports over VXLAN, whatever the pods' encapsulation.
    ...(!isIpip || bpfEnabled ? [udp(PORTS.vxlan)] : []),
    ...(isIpip ? [ipip, tcp(PORTS.bgp)] : []),
    tcp(PORTS.typha),
    ...(wireguardEnabled ? [udp(PORTS.wireguard)] : []),
  ];
}

function metricsPorts(settings: Partial<CalicoSettings>): Record<string, number | undefined> {
  const { prometheusMetricsPort = PORTS.metrics, typhaPrometheusMetricsPort = PORTS.typhaMetrics } = settings;
  return {
    nodeMetricsPort: settings.prometheusMetricsEnabled ? prometheusMetricsPort : undefined,
    typhaMetricsPort: settings.typhaPrometheusMetricsEnabled ? typhaPrometheusMetricsPort : undefined,
  };
}

function baseValues({ cluster, settings, image }: Input): ChartValues {
  const isIpip = settings.encapsulationMode === "ipip";
  return {
    tigeraOperator: { registry: image("quay.io/tigera/operator").replace(/\/tigera\/operator$/, "") },
    calicoctl: { image: image("quay.io/calico/ctl") },
    installation: {
      registry: image("quay.io/calico/node").replace(/calico\/node$/, ""),
      cni: { type: "Calico" },
      controlPlaneReplicas: controllerReplicas(cluster),
      calicoNetwork: {
        // Encapsulating between all machines needs no source checks turned off, and VXLAN needs no BGP either.
        bgp: isIpip ? "Enabled" : "Disabled",
        ipPools: [
          { cidr: cluster.podNetwork.podCidr, encapsulation: isIpip ? "IPIP" : "VXLAN", natOutgoing: "Enabled" },
        ],
        nodeAddressAutodetectionV4: { kubernetes: "NodeInternalIP" },
      },
    },
    // The flow-log viewer is a preview.
    goldmane: { enabled: false },
    whisker: { enabled: false },
  };
}

function writtenValues({ cluster: { api }, settings }: Input): ChartValues {
  const { bpfEnabled, cpuRequest } = settings;
  const containers = [{ name: "calico-node", resources: resourcesOf(settings) }];
  return {
    installation: {
      ...metricsPorts(settings),
      calicoNetwork: {
        mtu: settings.mtu,
        linuxDataplane: bpfEnabled ? "BPF" : undefined,
        containerIPForwarding: settings.allowIPForwarding ? "Enabled" : undefined,
      },
      calicoNodeDaemonSet: cpuRequest && { spec: { template: { spec: { containers } } } },
    },
    ...(bpfEnabled && { kubernetesServiceEndpoint: { host: api.internalName, port: String(api.serverPort) } }),
  };
}

/** Not through the chart's defaultFelixConfiguration, since Helm would not adopt the one that a running cluster has. */
function felixConfiguration({ settings }: Input): Addon["amends"] {
  const written: ChartValues = settings;
  const spec = givenValues(Object.fromEntries(FELIX_FIELDS.map((field) => [field, written[field]])));
  const object = { apiVersion: "crd.projectcalico.org/v1", kind: "FelixConfiguration", metadata: { name: "default" } };
  return Object.keys(spec).length > 0 ? { objects: [{ ...object, spec }], restore: [object] } : undefined;
}

/** kOps names these as Felix does. */
const FELIX_FIELDS =
  `wireguardEnabled bpfExternalServiceMode bpfKubeProxyIptablesCleanupEnabled bpfLogLevel chainInsertMode
  iptablesBackend logSeverityScreen prometheusMetricsEnabled prometheusMetricsPort prometheusGoMetricsEnabled
  prometheusProcessMetricsEnabled`.split(/\s+/);

function check({ context: { problems }, settings, place }: Input): void {
  const { encapsulationMode: used = "vxlan" } = settings;
  for (const encapsulation of ["ipip", "vxlan"] as const) {
    const field = `${encapsulation}Mode` as const;
    const actual = encapsulation === used ? "Always" : "Never";
    if ((settings[field] ?? actual) === actual) continue;
    const message = `all traffic between machines goes through ${used}, which costs a little throughput within a subnet`;
    problems.warn(place.at(field), message, "Remove this, and choose with encapsulationMode.");
  }
}
