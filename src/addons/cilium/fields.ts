import * as z from "zod";
import { type Effects, effectsOf, fields, opaque, ROUTINE, risks } from "../../manifest/effects.js";
import { resourceFields } from "../../manifest/resource-fields.js";
import { durationOfAtLeast, labels, matching, port } from "../../manifest/scalars.js";
import { exactVersion, flag } from "../fields.js";

const entries = (what: string) => z.int().positive().optional().describe(`The most entries in the ${what}.`);
const metrics = z.array(matching(/^[\w+:;=,|.*-]+$/, "a metric", "Write it like drop or dns:query.")).optional();

export const ciliumSchema = z.object({
  version: exactVersion.describe("The same as spec.keelson.addons.cilium.version."),
  enableNodePort: flag("Does kube-proxy's work. Set kubeProxy.enabled to false with it. Default: false."),
  ipam: z
    .enum(["kubernetes", "eni"])
    .optional()
    .describe("eni gives pods addresses from the VPC, on AWS. Default: kubernetes, an overlay."),
  tunnel: z
    .enum(["vxlan", "geneve", "disabled"])
    .optional()
    .describe("The overlay's encapsulation. disabled goes with ipam: eni. Default: vxlan."),
  disableMasquerade: flag("Leaves pods' addresses on traffic that leaves the cluster. Default: false."),
  enableBPFMasquerade: flag("Masquerades with eBPF and not iptables. It needs enableNodePort. Default: false."),
  enableEncryption: flag("Encrypts pods' traffic between machines. Default: false."),
  encryptionType: z
    .enum(["ipsec", "wireguard"])
    .optional()
    .describe("ipsec needs the Secret kube-system/cilium-ipsec-keys, which you create. Default: ipsec."),
  nodeEncryption: flag("With wireguard, encrypts the nodes' own traffic too. Default: false."),
  enablePolicy: z.enum(["default", "always", "never"]).optional().describe("When network policies are enforced."),
  enableHostFirewall: flag("Lets policies cover the machines themselves. Default: false."),
  hubble: z
    .object({
      enabled: flag("Runs Hubble and its relay. Default: false."),
      metrics: metrics.describe("The flow metrics to serve, on port 9965."),
    })
    .optional(),
  enablePrometheusMetrics: flag("Serves the agents' and the operator's metrics. Default: false."),
  agentPrometheusPort: port.optional().describe("The agents' port for them. Default: 9090."),
  metrics: metrics.describe("Metrics to add, as +NAME, or to leave out, as -NAME."),
  ingress: z
    .object({
      enabled: flag("Serves Ingresses of the class cilium. It needs enableNodePort. Default: false."),
      enforceHttps: flag("Redirects HTTP to HTTPS where a host has a certificate. Default: true."),
      defaultLoadBalancerMode: z
        .enum(["dedicated", "shared"])
        .optional()
        .describe("Whether each Ingress gets a load balancer of its own. Default: dedicated."),
    })
    .optional(),
  enableL7Proxy: flag("Enforces policies on HTTP and DNS. Default: true."),
  enableLocalRedirectPolicy: flag("Default: false."),
  enableEndpointHealthChecking: flag("Default: true."),
  enableServiceTopology: flag("Follows Services' topology hints. Default: false."),
  cniExclusive: flag("Moves other plug-ins' configuration aside. Default: true."),
  bpfLBSock: flag("Balances Services at the socket. Default: with enableNodePort."),
  bpfLBSockHostNSOnly: flag("Does so only outside pods, as service meshes need. Default: false."),
  bpfLBAlgorithm: z.enum(["random", "maglev"]).optional().describe("How a backend is chosen. Default: random."),
  bpfCTGlobalTCPMax: entries("table of TCP connections"),
  bpfCTGlobalAnyMax: entries("table of other connections"),
  bpfNATGlobalMax: entries("NAT table"),
  bpfNeighGlobalMax: entries("neighbour table"),
  bpfPolicyMapMax: entries("policy map of each pod"),
  bpfLBMapMax: entries("maps of Services"),
  preallocateBPFMaps: flag("Trades memory for latency. Default: false."),
  monitorAggregation: z.enum(["none", "low", "medium", "maximum"]).optional().describe("Default: medium."),
  identityChangeGracePeriod: durationOfAtLeast("0").optional().describe("Default: 5s."),
  clusterName: matching(
    /^[a-z0-9]([a-z0-9-]{0,30}[a-z0-9])?$/,
    "a name in a mesh",
    "Use at most 32 lower-case letters, digits and hyphens.",
  )
    .optional()
    .describe("Its name in a cluster mesh."),
  clusterID: z.int().min(0).max(255).optional().describe("Its number in a cluster mesh."),
  debug: flag("Logs more. Default: false."),
  ...resourceFields({ cpuRequest: undefined, memoryRequest: undefined }),
  agentPodAnnotations: labels.optional().describe("Annotations of the agents' pods."),
  operatorPodAnnotations: labels.optional().describe("Annotations of the operator's pods."),
  extraConfig: labels.optional().describe("Further keys of the ConfigMap cilium-config."),
});

export type CiliumSettings = z.infer<typeof ciliumSchema>;

export const ciliumEffects: Effects = effectsOf(
  fields(risks("version-skew"), "version"),
  fields(
    risks("network-replaced", "access-widened"),
    "ipam tunnel disableMasquerade enableNodePort clusterName clusterID",
  ),
  fields(risks("protection-removed"), "enableEncryption encryptionType nodeEncryption enablePolicy enableHostFirewall"),
  fields(opaque("protection-removed"), "extraConfig"),
  fields(
    ROUTINE,
    `enableBPFMasquerade hubble.enabled hubble.metrics enablePrometheusMetrics agentPrometheusPort metrics ingress.enabled
    ingress.enforceHttps ingress.defaultLoadBalancerMode enableL7Proxy enableLocalRedirectPolicy
    enableEndpointHealthChecking enableServiceTopology cniExclusive bpfLBSock bpfLBSockHostNSOnly bpfLBAlgorithm
    bpfCTGlobalTCPMax bpfCTGlobalAnyMax bpfNATGlobalMax bpfNeighGlobalMax bpfPolicyMapMax bpfLBMapMax preallocateBPFMaps
    monitorAggregation identityChangeGracePeriod debug cpuRequest memoryRequest agentPodAnnotations
    operatorPodAnnotations`,
  ),
);
