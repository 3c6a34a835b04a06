import { kubeletFields, proxyFields } from "../../../../manifest/kops/components-flags.js";
import { SERVERS } from "../../../../model/kubeadm/layers.js";
import { valueAt } from "../../../../model/kubeadm/settings.js";
import type { Settings } from "../../../../model/kubeadm/types.js";
import type { Group, Topology } from "../../../../model/topology.js";

// What the model chose for the fields that a manifest leaves out, so that a report can show both ends of an edit.

/** The kubelet's own, as kubeadm runs it, for the settings that are most often tuned. */
const KUBELET_DEFAULTS: Settings = {
  authentication: { anonymous: { enabled: false }, webhook: { enabled: true } },
  authorization: { mode: "Webhook" },
  containerLogMaxFiles: 5,
  containerLogMaxSize: "10Mi",
  cpuCFSQuota: true,
  cpuManagerPolicy: "none",
  failSwapOn: true,
  imageGCHighThresholdPercent: 85,
  imageGCLowThresholdPercent: 80,
  kubeAPIBurst: 100,
  kubeAPIQPS: 50,
  maxPods: 110,
  podPidsLimit: -1,
  protectKernelDefaults: false,
  readOnlyPort: 0,
  registryBurst: 10,
  registryPullQPS: 5,
  seccompDefault: false,
  serializeImagePulls: true,
  topologyManagerPolicy: "none",
};

/** The defaults that move with other fields: a new Kubernetes brings new add-ons. */
export function derivedOfCluster({ addons, podNetwork }: Topology): object {
  const versions = addons.installed.map(({ name, version }) => [name, { version }]);
  return {
    spec: {
      podCIDR: podNetwork.podCidr,
      serviceClusterIPRange: podNetwork.serviceCidr,
      networking: { [podNetwork.plugin]: {} },
      keelson: { addons: Object.fromEntries(versions) },
    },
  };
}

export function derivedOfGroup({ image, minSize, maxSize, subnets }: Group): object {
  return { spec: { image, minSize, maxSize, subnets } };
}

export function clusterDefault(topology: Topology, [, ...steps]: readonly string[]): unknown {
  const { network, api, dns, store, kubeadm, hosts, addons } = topology;
  const [section = "", field = ""] = steps;
  const server = SERVERS.find((each) => each.field === section);
  const flag = server?.fields.get(field)?.target;
  if (server && flag && steps.length === 2)
    return valueAt(kubeadm.cluster, `${server.section}.extraArgs.${flag.slice(2)}`);
  if (section === "kubeProxy" && proxyFields.has(field))
    return componentDefault(kubeadm.proxy, proxyFields, steps.slice(1));
  if (section === "kubelet" || section === "masterKubelet") return kubeletFieldDefault(kubeadm.kubelet, steps.slice(1));
  if (section === "etcdClusters") return memberDefault(topology, steps);
  const [host] = Object.values(hosts.groups);
  const chosen: Readonly<Record<string, unknown>> = {
    networkCIDR: network.cidr,
    dnsZone: dns && "name" in dns.zone ? dns.zone.name : undefined,
    masterPublicName: api.publicName ?? undefined,
    masterInternalName: api.internalName,
    "topology.dns.type": dns ? { public: "Public", private: "Private" }[dns.visibility] : "None",
    "containerd.version": host?.containerd?.version,
    "containerd.runc.version": host?.containerd?.runcVersion,
    "keelson.storeRegion": store.region,
    ...Object.fromEntries(addons.installed.map(({ name }) => [`keelson.addons.${name}.enabled`, true])),
    ...Object.fromEntries(network.subnets.map(({ name, cidr }) => [`subnets.${name}.cidr`, cidr ?? undefined])),
  };
  return chosen[steps.join(".")];
}

function memberDefault({ etcd }: Topology, [, cluster, , member, field]: readonly string[]): unknown {
  const volume = etcd.find(({ name }) => name === cluster)?.members.find(({ name }) => name === member)?.volume;
  return field === "volumeSize" ? volume?.sizeGiB : field === "volumeType" ? volume?.type : undefined;
}

export function groupDefault({ kubeadm, hosts }: Topology, group: Group, [, ...steps]: readonly string[]): unknown {
  if (steps[0] === "kubelet") return kubeletFieldDefault(kubeadm.groups[group.name]?.kubelet ?? {}, steps.slice(1));
  const { containerd } = hosts.groups[group.name] ?? {};
  const chosen: Readonly<Record<string, unknown>> = {
    machineType: group.machineType,
    associatePublicIp: group.publicAddress,
    rootVolumeSize: group.rootVolume.sizeGiB || undefined,
    rootVolumeType: group.rootVolume.type,
    "containerd.version": containerd?.version,
    "containerd.runc.version": containerd?.runcVersion,
  };
  return chosen[steps.join(".")];
}

function kubeletFieldDefault(kubelet: Settings, [field = "", ...rest]: readonly string[]): unknown {
  const target = kubeletFields.get(field)?.target;
  return target && kubeletDefault(kubelet, [target, ...rest].join("."));
}

/** `path` is dotted, as in a KubeletConfiguration. */
export function kubeletDefault(kubelet: Settings, path: string): unknown {
  return valueAt(kubelet, path) ?? valueAt(KUBELET_DEFAULTS, path);
}

function componentDefault(
  settings: Settings,
  fields: typeof proxyFields,
  [field = "", ...rest]: readonly string[],
): unknown {
  return valueAt(settings, [fields.get(field)?.target, ...rest].join("."));
}
