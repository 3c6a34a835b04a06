import * as z from "zod";
import { type Effects, effectsOf, fields, ROUTINE, risks } from "../../manifest/effects.js";
import { resourceFields } from "../../manifest/resource-fields.js";
import { port } from "../../manifest/scalars.js";
import { exactVersion, flag } from "../fields.js";

const mode = z.enum(["Always", "CrossSubnet", "Never"]).optional().describe("Traffic is always encapsulated.");

export const calicoSchema = z.object({
  version: exactVersion.describe("The same as spec.keelson.addons.calico.version."),
  encapsulationMode: z
    .enum(["vxlan", "ipip"])
    .optional()
    .describe("ipip also runs BGP between machines. Default: vxlan."),
  ipipMode: mode,
  vxlanMode: mode,
  mtu: z.int().min(576).max(9001).optional().describe("The MTU of pods' interfaces. Default: detected."),
  wireguardEnabled: flag("Encrypts pods' traffic between machines. Default: false."),
  bpfEnabled: flag("Uses eBPF, and does kube-proxy's work. Set kubeProxy.enabled to false with it. Default: false."),
  bpfExternalServiceMode: z
    .enum(["Tunnel", "DSR"])
    .optional()
    .describe("How replies leave a node port. Default: Tunnel."),
  bpfKubeProxyIptablesCleanupEnabled: flag("Removes the rules that kube-proxy left. Default: true."),
  bpfLogLevel: z.enum(["Off", "Info", "Debug"]).optional().describe("Default: Off."),
  chainInsertMode: z.enum(["Insert", "Append"]).optional().describe("Where its iptables rules go. Default: Insert."),
  iptablesBackend: z.enum(["Auto", "Legacy", "NFT"]).optional().describe("Default: Auto."),
  logSeverityScreen: z.enum(["Debug", "Info", "Warning", "Error", "Fatal"]).optional().describe("Default: Info."),
  allowIPForwarding: flag("Lets pods forward packets. Default: false."),
  prometheusMetricsEnabled: flag("Serves each agent's metrics. Default: false."),
  prometheusMetricsPort: port.optional().describe("Default: 9091."),
  prometheusGoMetricsEnabled: flag("Includes the Go runtime's. Default: true."),
  prometheusProcessMetricsEnabled: flag("Includes the process's. Default: true."),
  typhaPrometheusMetricsEnabled: flag("Serves Typha's metrics. Default: false."),
  typhaPrometheusMetricsPort: port.optional().describe("Default: 9093."),
  ...resourceFields({ cpuRequest: undefined }),
});

export type CalicoSettings = z.infer<typeof calicoSchema>;

export const calicoEffects: Effects = effectsOf(
  fields(risks("version-skew"), "version"),
  fields(risks("network-replaced"), "encapsulationMode bpfEnabled"),
  fields(risks("protection-removed"), "wireguardEnabled"),
  fields(
    ROUTINE,
    `ipipMode vxlanMode mtu bpfExternalServiceMode bpfKubeProxyIptablesCleanupEnabled bpfLogLevel chainInsertMode
    iptablesBackend logSeverityScreen allowIPForwarding prometheusMetricsEnabled prometheusMetricsPort
    prometheusGoMetricsEnabled prometheusProcessMetricsEnabled typhaPrometheusMetricsEnabled typhaPrometheusMetricsPort
    cpuRequest`,
  ),
);
