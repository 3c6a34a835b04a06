import type { AddonInput, ChartValues } from "../../model/addons/definition.js";
import { controllerReplicas } from "../../model/addons/objects.js";
import { resourcesOf } from "../../model/addons/resources.js";
import { merged } from "../../model/kubeadm/settings.js";
import { givenValues } from "../fields.js";
import type { CiliumSettings } from "./fields.js";

export type CiliumInput = AddonInput<CiliumSettings>;

export const AGENT_METRICS_PORT = 9090;
/** Helm makes Hubble's certificates, and nothing renews them, so they last as long as the cluster's CA. */
const CERTIFICATE_DAYS = 3650;

export function ciliumValues(input: CiliumInput): ChartValues {
  const { cluster, settings, image } = input;
  const base = {
    image: { repository: image("quay.io/cilium/cilium") },
    envoy: { image: { repository: image("quay.io/cilium/cilium-envoy") } },
    operator: { image: { repository: image("quay.io/cilium/operator") }, replicas: controllerReplicas(cluster) },
    // Its own default pool is 10.0.0.0/8, which many networks lie in.
    ipam: { mode: "kubernetes" },
    routingMode: "tunnel",
    tunnelProtocol: settings.tunnel === "geneve" ? "geneve" : "vxlan",
    // Beside kube-proxy, host ports work only through this.
    cni: { chainingMode: settings.enableNodePort ? "none" : "portmap" },
    hubble: { enabled: false },
  };
  if (Object.keys(settings).length === 0) return base;
  // Agents read most of their settings only when they start.
  const restarting = { rollOutCiliumPods: true, operator: { rollOutPods: true } };
  return merged(base, restarting, ...[dataPath(input), observability(input), tuning(settings)].map(givenValues));
}

function dataPath({ cluster: { api }, settings }: CiliumInput): ChartValues {
  const { enableNodePort, enableEncryption, ingress, disableMasquerade } = settings;
  return {
    ...(enableNodePort && {
      kubeProxyReplacement: true,
      k8sServiceHost: api.internalName,
      k8sServicePort: api.serverPort,
    }),
    enableIPv4Masquerade: disableMasquerade === undefined ? undefined : !disableMasquerade,
    bpf: { masquerade: enableNodePort ? settings.enableBPFMasquerade : undefined },
    encryption: enableEncryption
      ? { enabled: true, type: settings.encryptionType ?? "ipsec", nodeEncryption: settings.nodeEncryption }
      : undefined,
    policyEnforcementMode: settings.enablePolicy,
    hostFirewall: { enabled: settings.enableHostFirewall },
    ingressController: ingress?.enabled
      ? { enabled: true, enforceHttps: ingress.enforceHttps, loadbalancerMode: ingress.defaultLoadBalancerMode }
      : undefined,
    cluster: { name: settings.clusterName, id: settings.clusterID },
  };
}

function observability({ cluster, settings, image }: CiliumInput): ChartValues {
  const { hubble, enablePrometheusMetrics, agentPrometheusPort = AGENT_METRICS_PORT, metrics } = settings;
  return {
    ...(enablePrometheusMetrics && { prometheus: { enabled: true, port: agentPrometheusPort, metrics } }),
    ...(hubble?.enabled && {
      tls: { ca: { certValidityDuration: CERTIFICATE_DAYS } },
      hubble: {
        enabled: true,
        metrics: { enabled: hubble.metrics },
        peerService: { clusterDomain: cluster.podNetwork.domain },
        tls: { auto: { certValidityDuration: CERTIFICATE_DAYS } },
        relay: { enabled: true, rollOutPods: true, image: { repository: image("quay.io/cilium/hubble-relay") } },
      },
    }),
    debug: { enabled: settings.debug },
  };
}

function tuning(settings: Partial<CiliumSettings>): ChartValues {
  const resources = resourcesOf(settings);
  return {
    l7Proxy: settings.enableL7Proxy,
    localRedirectPolicies: { enabled: settings.enableLocalRedirectPolicy },
    endpointHealthChecking: { enabled: settings.enableEndpointHealthChecking },
    loadBalancer: { serviceTopology: settings.enableServiceTopology, algorithm: settings.bpfLBAlgorithm },
    cni: { exclusive: settings.cniExclusive },
    socketLB: { enabled: settings.bpfLBSock, hostNamespaceOnly: settings.bpfLBSockHostNSOnly },
    bpf: {
      ctTcpMax: settings.bpfCTGlobalTCPMax,
      ctAnyMax: settings.bpfCTGlobalAnyMax,
      natMax: settings.bpfNATGlobalMax,
      neighMax: settings.bpfNeighGlobalMax,
      policyMapMax: settings.bpfPolicyMapMax,
      lbMapMax: settings.bpfLBMapMax,
      preallocateMaps: settings.preallocateBPFMaps,
      monitorAggregation: settings.monitorAggregation,
    },
    identityChangeGracePeriod: settings.identityChangeGracePeriod,
    resources,
    podAnnotations: settings.agentPodAnnotations,
    operator: { resources, podAnnotations: settings.operatorPodAnnotations },
    extraConfig: settings.extraConfig,
  };
}
