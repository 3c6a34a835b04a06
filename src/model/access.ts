import ipaddr from "ipaddr.js";
import { sortedSet } from "../base/order.js";
import type { ClusterSpec } from "../manifest/kops/cluster.js";
import type { MasterPort } from "./addons/definition.js";
import { SSH_PORT } from "./bastion.js";
import type { AccessRule, Network, Party, PodNetwork, Topology, Traffic } from "./topology.js";
import { icmp, ipip, tcp, udp } from "./traffic.js";

type Source = AccessRule["from"];
type Facts = Pick<Topology, "api" | "bastion" | "etcd" | "podNetwork">;

export const KUBELET_PORT = 10250;
const KUBE_PROXY_HEALTH_PORT = 10256;
const everything: Traffic = { protocol: "all", ports: null };
const party = (name: Party): Source => ({ party: name });
const [master, node] = [party("master"), party("node")];

/** The firewall rules, as one table of who may reach which port. Each cloud renders it in its own way. */
export function resolveAccess(spec: ClusterSpec, facts: Facts): AccessRule[] {
  const { nodePorts } = facts.podNetwork;
  return [
    ...apiAccess(externalSources(spec.kubernetesApiAccess), facts),
    ...sshAccess(externalSources(spec.sshAccess), facts),
    ...allow("node ports", externalSources(spec.nodePortAccess), ["node"], [tcp(...nodePorts), udp(...nodePorts)]),
    ...clusterAccess(facts),
  ];
}

function apiAccess(clients: readonly Source[], { api }: Facts): AccessRule[] {
  const server = [tcp(api.serverPort)];
  if (!api.balancer) return allow("Kubernetes API", clients, ["master"], server);
  const listeners = api.balancer.listeners.map(({ port }) => tcp(port));
  return [
    ...allow("Kubernetes API", clients, ["api-balancer"], listeners),
    ...allow("Kubernetes API", [party("api-balancer")], ["master"], server),
  ];
}

function sshAccess(clients: readonly Source[], { bastion }: Facts): AccessRule[] {
  const ssh = [tcp(SSH_PORT)];
  if (!bastion) return allow("SSH", clients, ["master", "node"], ssh);
  const onward = allow("SSH", [party("bastion")], ["master", "node"], ssh);
  if (bastion.isDirect) return [...allow("SSH", clients, ["bastion"], ssh), ...onward];
  return [
    ...allow("SSH", clients, ["bastion-balancer"], ssh),
    ...allow("SSH", [party("bastion-balancer")], ["bastion"], ssh),
    ...onward,
  ];
}

function clusterAccess({ api, etcd, podNetwork }: Facts): AccessRule[] {
  const etcdPorts = etcd.map(({ ports }) => tcp(ports.client, ports.peer));
  // With cloud routes, pods keep their own IPs, which rules that match instances do not cover.
  const pods: Source[] = podNetwork.routing === "cloud-routes" ? [{ cidr: podNetwork.podCidr }] : [];
  const inside = [master, node, ...pods];
  const toMasters =
    podNetwork.routing === "overlay"
      ? [
          ...allow("Kubernetes API", inside, ["master"], [tcp(api.serverPort)]),
          ...allow("kubelet", inside, ["master"], [tcp(KUBELET_PORT)]),
          ...allow("pod network", inside, ["master"], podNetwork.traffic),
          ...allow("etcd metrics", inside, ["master"], etcdMetricsPorts(etcd)),
        ]
      : allow("pods and control plane, without etcd", inside, ["master"], allButEtcd({ etcd, podNetwork }));
  return [
    ...allow("etcd", [master], ["master"], etcdPorts),
    ...toMasters,
    // Webhooks and host-network pods can listen on any port.
    ...allow("pods and node agents", inside, ["node"], [everything]),
  ];
}

/** For a cloud whose load balancers are proxies in the cluster's network, and have no identity that a rule could name. */
export function serviceAccess({ cidr, additionalCidrs }: Network, { nodePorts }: PodNetwork): AccessRule[] {
  const traffic = [tcp(...nodePorts), udp(...nodePorts), tcp(KUBE_PROXY_HEALTH_PORT)];
  const sources = [cidr, ...additionalCidrs].map((range) => ({ cidr: range }));
  return allow("Services' load balancers", sources, ["node"], traffic);
}

function etcdMetricsPorts(etcd: Facts["etcd"]): Traffic[] {
  const urls = etcd.flatMap(({ tuning }) => tuning?.metricsUrls ?? []);
  return urls.filter((url) => url.includes("//0.0.0.0:")).map((url) => tcp(Number(url.split(":").at(-1))));
}

/** Only an overlay closes a master's other ports. */
export function addonAccess(addon: string, ports: readonly MasterPort[], { podNetwork }: Facts): AccessRule[] {
  if (podNetwork.routing !== "overlay") return [];
  return ports.flatMap(({ from, ...traffic }) =>
    allow(addon, from === "masters" ? [master] : [master, node], ["master"], [traffic]),
  );
}

/** Without a known overlay, the firewall sees pod traffic unencapsulated, and a pod on a master may use any port. */
function allButEtcd({ etcd, podNetwork }: Pick<Facts, "etcd" | "podNetwork">): Traffic[] {
  const ports = etcd.flatMap(({ ports }) => Object.values(ports));
  const tunnels: Traffic[] =
    podNetwork.routing === "unknown" ? [ipip] : podNetwork.traffic.filter(({ protocol }) => protocol === "esp");
  return [tcp(1, Math.min(...ports) - 1), tcp(Math.max(...ports) + 1, 65535), udp(1, 65535), icmp, ...tunnels];
}

function allow(
  purpose: string,
  sources: readonly Source[],
  parties: readonly Party[],
  traffic: readonly Traffic[],
): AccessRule[] {
  return parties.flatMap((to) => sources.flatMap((from) => traffic.map((kind) => ({ from, to, ...kind, purpose }))));
}

function externalSources(written: readonly string[] = []): Source[] {
  // An IPv6 CIDR can be written in many ways, and the cloud stores only the shortest.
  const canonical = written.map((source) => (source.includes(":") ? ipaddr.IPv6.parseCIDR(source).join("/") : source));
  return sortedSet(canonical).map((source) => (source.includes("/") ? { cidr: source } : { prefixList: source }));
}

export function isLoadBalancer(party: Party): boolean {
  return party.endsWith("-balancer");
}
