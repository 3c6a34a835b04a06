import { type LeftOut, leftOut } from "../../left-out.js";

const CILIUM = "spec.networking.cilium";
const CALICO = "spec.networking.calico";
const OFF = ["false"];

function inValues(addon: string): string {
  return `Set the chart's own value in spec.keelson.addons.${addon}.values.`;
}

const cilium = (names: string, loss: string, restating?: readonly string[]): [string, LeftOut][] =>
  leftOut(CILIUM, names, { loss, restating, remedy: inValues("cilium") });

const calico = (names: string, loss: string, restating?: readonly string[]): [string, LeftOut][] =>
  leftOut(CALICO, names, { loss, restating, remedy: inValues("calico") });

export const networkingLeftOut: readonly [string, LeftOut][] = [
  // kOps' own types call these unused.
  ...leftOut(
    CILIUM,
    `accessLog agentLabels allowLocalhost autoIpv6NodeRoutes bpfRoot cniBinPath containerRuntime containerRuntimeEndpoint
    containerRuntimeLabels debugVerbose device disableConntrack disableIpv4 disableK8sServices enableTracing enableipv4
    enableipv6 envoyLog ipv4ClusterCidrMaskSize ipv4Node ipv4Range ipv4ServiceRange ipv6ClusterAllocCidr ipv6Node
    ipv6Range ipv6ServiceRange k8sApiServer k8sKubeconfigPath keepBpfTemplates keepConfig labelPrefixFile labels lb libDir
    logDriver logOpt logstash logstashAgent logstashProbeTimer nat46Range nodeInitBootstrapFile pprof prefilterDevice
    prometheusServeAddr reconfigureKubelet removeCbrBridge restartPods restore singleClusterRoute socketPath stateDir
    tracePayloadlen`,
    { loss: null },
  ),
  ...leftOut(CILIUM, "ipam", {
    only: ["crd", "cluster-pool"],
    restating: ["hostscope"],
    loss: "pods take their addresses from their Node's range",
    remedy: "Use kubernetes or eni.",
  }),
  ...cilium("IPTablesRulesNoinstall", "Cilium writes its iptables rules", OFF),
  ...cilium("autoDirectNodeRoutes", "pods' traffic between machines is encapsulated", OFF),
  ...cilium("bpfLBMaglevTableSize", "Maglev's table has 16381 entries", ["16381"]),
  ...cilium("chainingMode", "Cilium is the only network plug-in", ["none"]),
  ...cilium("disableEndpointCRD", "each pod has a CiliumEndpoint", OFF),
  ...cilium("enableUnreachableRoutes", "traffic to a deleted pod's address gets no ICMP error", OFF),
  ...cilium("etcdManaged", "Cilium keeps its state in Kubernetes, not in an etcd of its own", OFF),
  ...cilium("identityAllocationMode", "identities are kept as CiliumIdentity objects", ["crd"]),
  ...cilium("gatewayAPI", "Cilium serves no Gateway", ["{}", '{"enabled":false}']),
  ...cilium("toFqdnsDnsRejectResponseCode", "a forbidden DNS query is answered with refused", ["refused"]),
  ...cilium("disableCNPStatusUpdates", "policies get no status for each node", ["true"]),
  ...cilium("enableRemoteNodeIdentity", "other nodes have the identity remote-node", ["true"]),
  ...cilium("sidecarIstioProxyImage", "Istio's sidecars get no special treatment", ["cilium/istio_proxy"]),
  ...cilium("toFqdnsEnablePoller", "only its DNS proxy resolves the names in policies", OFF),
  ...leftOut(CILIUM, "enableHostReachableServices", {
    loss: "Services are not balanced at the socket on its account",
    restating: OFF,
    remedy: "Set bpfLBSock.",
  }),
  ...leftOut(`${CILIUM}.ingress`, "enableSecretsSync loadBalancerAnnotationPrefixes sharedLoadBalancerServiceName", {
    loss: "the chart's default applies",
    remedy: inValues("cilium"),
  }),
  ...leftOut(`${CILIUM} ${CALICO}`, "registry", {
    loss: "the images come from the chart's registry",
    remedy: "Set spec.assets.containerRegistry.",
  }),

  ...leftOut(CALICO, "majorVersion", { loss: null }),
  ...calico("awsSrcDstCheck", "EC2 checks sources and destinations, which encapsulated traffic passes", ["DoNothing"]),
  ...calico("crossSubnet", "traffic within a subnet is encapsulated too", OFF),
  ...calico("ipv4AutoDetectionMethod", "Calico uses each Node's internal address", ["kubernetes-internal-ip"]),
  ...calico("ipv6AutoDetectionMethod", "Calico has no IPv6 address", ["none"]),
  ...calico("nftablesMode", "Calico programs iptables", ["Disabled"]),
  ...calico("typhaReplicas", "Calico's operator sizes Typha by the number of nodes"),

  ...leftOut("spec.networking.amazonvpc", "networkPolicyAgentImage", {
    loss: "no agent enforces network policies",
    remedy: "To enforce them, use cilium with ipam: eni.",
  }),
  ...leftOut("spec.networking.cni", "usesSecondaryIP", {
    loss: "the kubelet may report any address of its machine",
    restating: OFF,
  }),
  ...leftOut("spec.networking.flannel", "disableTxChecksumOffloading", { loss: null }),
  ...leftOut("spec.networking.flannel", "iptablesResyncSeconds", {
    loss: "Flannel checks its rules every 5 seconds",
    restating: ["5"],
  }),
  ...leftOut("spec.networking", "gce lyftvpc", {
    loss: "the cluster gets the default network plug-in",
    remedy: "Choose kubenet, cilium, calico or amazonvpc.",
  }),
  ...notInstalled(
    "canal",
    `chainInsertMode cpuRequest defaultEndpointToHostAction disableFlannelForwardRules disableTxChecksumOffloading
    iptablesBackend logSeveritySys mtu prometheusGoMetricsEnabled prometheusMetricsEnabled prometheusMetricsPort
    prometheusProcessMetricsEnabled typhaPrometheusMetricsEnabled typhaPrometheusMetricsPort typhaReplicas`,
  ),
  ...notInstalled(
    "kindnet",
    `adminNetworkPolicies baselineAdminNetworkPolicies dnsCaching fastPathThreshold logLevel masquerade nat64
    networkPolicies version`,
  ),
  ...notInstalled("kuberouter", "useNFTablesForNetpol"),
  ...notInstalled("romana", "daemonServiceIP etcdServiceIP"),
  ...notInstalled(
    "weave",
    `connLimit cpuLimit cpuRequest memoryLimit memoryRequest netExtraArgs noMasqLocal npcCPULimit npcCPURequest
    npcExtraArgs npcMemoryLimit npcMemoryRequest version`,
  ),
];

function notInstalled(plugin: string, names: string): [string, LeftOut][] {
  const remedy = "Give the setting to the plug-in when you install it.";
  return leftOut(`spec.networking.${plugin}`, names, { loss: "it does not reach the plug-in", remedy });
}
