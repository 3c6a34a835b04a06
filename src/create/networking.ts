import type { CloudProfile } from "../model/cloud.js";
import type { Networking } from "./options.js";
import type { Report } from "./report.js";

/** What each value of the option becomes under `spec.networking`. */
const modes: Readonly<Record<Networking, object>> = {
  kubenet: { kubenet: {} },
  calico: { calico: {} },
  cilium: { cilium: {} },
  "cilium-eni": { cilium: { ipam: "eni", enableNodePort: true } },
  flannel: { flannel: { backend: "vxlan" } },
  "flannel-vxlan": { flannel: { backend: "vxlan" } },
  "flannel-udp": { flannel: { backend: "udp" } },
  amazonvpc: { amazonvpc: {} },
  "amazon-vpc-routed-eni": { amazonvpc: {} },
  cni: { cni: {} },
  external: { external: {} },
  canal: { canal: {} },
  kindnet: { kindnet: {} },
  kopeio: { kopeio: {} },
  "kopeio-vxlan": { kopeio: {} },
  "kube-router": { kuberouter: {} },
  romana: { romana: {} },
  weave: { weave: {} },
};

export const networkingModes = Object.keys(modes) as Networking[];

export function draftNetworking(mode: Networking | undefined, cloud: CloudProfile, report: Report): object | undefined {
  if (mode === "flannel-udp") {
    report.warn("networking", "flannel-udp carries packets through user space, which is slow", "Use flannel-vxlan.");
  }
  if (mode === "weave") return { weave: { mtu: cloud.newCluster.weaveMtu } };
  return mode && modes[mode];
}
