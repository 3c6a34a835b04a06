import type { Addons } from "../addons/types.js";
import { CREDENTIAL_CONFIG, CREDENTIAL_PROVIDERS } from "../host/paths.js";
import type { Hosts } from "../host/types.js";
import type { Group, Infrastructure } from "../topology.js";
import { merged, named } from "./settings.js";
import type { Settings } from "./types.js";

const KUBEADM_API = "kubeadm.k8s.io/v1beta4";
export const CERTIFICATES_DIR = "/etc/kubernetes/pki";

export function generatedCluster(infrastructure: Infrastructure, { registry }: Hosts): Settings {
  const { name, api, podNetwork, proxy, etcd, authorization } = infrastructure;
  const events = etcd.find((cluster) => cluster.name === "events");
  const server = proxy
    ? { extraEnvs: named({ HTTP_PROXY: proxy.url, HTTPS_PROXY: proxy.url, NO_PROXY: proxy.excludes.join(",") }) }
    : {};
  return merged(
    { apiVersion: KUBEADM_API, kind: "ClusterConfiguration" },
    {
      clusterName: name,
      kubernetesVersion: `v${infrastructure.kubernetesVersion}`,
      controlPlaneEndpoint: `${api.internalName}:${api.serverPort}`,
      certificatesDir: CERTIFICATES_DIR,
      networking: {
        podSubnet: allocatedPodRange(infrastructure),
        serviceSubnet: podNetwork.serviceCidr,
        dnsDomain: podNetwork.domain,
      },
      etcd: { local: { dataDir: "/mnt/etcd-main/data" } },
      apiServer: {
        ...server,
        certSANs: [api.internalName, ...(api.publicName === null ? [] : [api.publicName])],
        extraArgs: named({
          "authorization-mode": authorization === "RBAC" ? "Node,RBAC" : "AlwaysAllow",
          "etcd-servers-overrides": events && `/events#https://127.0.0.1:${events.ports.client}`,
          "service-node-port-range": podNetwork.nodePorts.join("-"),
        }),
      },
      controllerManager: { ...server, extraArgs: named({ "cloud-provider": "external" }) },
      scheduler: proxy ? server : undefined,
    },
    registry === null ? {} : { imageRepository: registry, dns: { imageRepository: `${registry}/coredns` } },
  );
}

/** When pods get IPs from the cloud network, there is no pod CIDR to divide among nodes. */
function allocatedPodRange({ podNetwork }: Infrastructure): string | undefined {
  return podNetwork.routing === "cloud-addresses" ? undefined : podNetwork.podCidr;
}

export function generatedKubelet({ podNetwork }: Infrastructure, { dnsCacheAddress }: Addons): Settings {
  return {
    apiVersion: "kubelet.config.k8s.io/v1beta1",
    kind: "KubeletConfiguration",
    cgroupDriver: "systemd",
    clusterDNS: [dnsCacheAddress ?? podNetwork.dnsAddress],
    clusterDomain: podNetwork.domain,
  };
}

export function generatedProxy(infrastructure: Infrastructure): Settings {
  return merged(
    { apiVersion: "kubeproxy.config.k8s.io/v1alpha1", kind: "KubeProxyConfiguration" },
    // The bind address sets kube-proxy's family, and masters advertise IPv4 addresses.
    { bindAddress: "0.0.0.0", clusterCIDR: allocatedPodRange(infrastructure) },
  );
}

export function generatedMachine({ api }: Infrastructure, { registryLogin }: Hosts, group: Group): Settings {
  const { role } = group;
  const common = {
    apiVersion: KUBEADM_API,
    nodeRegistration: {
      criSocket: "unix:///var/run/containerd/containerd.sock",
      kubeletExtraArgs: named({
        "cloud-provider": "external",
        ...(registryLogin && {
          "image-credential-provider-bin-dir": CREDENTIAL_PROVIDERS,
          "image-credential-provider-config": CREDENTIAL_CONFIG,
        }),
      }),
      taints: [
        ...(role === "master" ? [{ key: "node-role.kubernetes.io/control-plane", effect: "NoSchedule" }] : []),
        // Karpenter removes it once the Node has its pool's labels.
        ...(group.karpenter ? [{ key: "karpenter.sh/unregistered", effect: "NoExecute" }] : []),
      ],
    },
  };
  return role === "master"
    ? { ...common, kind: "InitConfiguration", localAPIEndpoint: { bindPort: api.serverPort } }
    : { ...common, kind: "JoinConfiguration" };
}
