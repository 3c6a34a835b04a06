import { type LeftOut, leftOut, OWN_NAME } from "../../left-out.js";

// Kubernetes' own programs, etcd and the container runtime.

const OFF = ["false"];
const ETCD = "spec.etcdClusters[]";
const API_SERVER = "spec.kubeAPIServer";
const CONTROLLERS = "spec.kubeControllerManager";
const CLOUD_CONTROLLER = "spec.cloudControllerManager";
const BY_KUBEADM: LeftOut = { loss: "kubeadm's own files and addresses are used", remedy: "Remove it." };
const NO_MANAGER: LeftOut = { loss: "it configures nothing: kubeadm's etcd runs without etcd-manager" };

export function kubeletLeftOut(parents: string): [string, LeftOut][] {
  return [
    ...leftOut(parents, "bootstrapKubeconfig clientCaFile kubeconfigPath podManifestPath", BY_KUBEADM),
    ...leftOut(parents, "cloudProvider", { loss: "a cloud controller initialises the Node", restating: ["external"] }),
    ...leftOut(parents, "experimentalAllocatableIgnoreEviction", {
      loss: "a node's allocatable memory leaves room for the eviction thresholds",
      restating: OFF,
    }),
    ...leftOut(parents, "experimental_allowed_unsafe_sysctls", {
      loss: "pods may not set those sysctls",
      remedy: "List them in allowedUnsafeSysctls.",
    }),
    ...leftOut(parents, "hostnameOverride", { loss: "each Node is named after its instance" }),
    ...leftOut(parents, "nodeLabels taints", {
      loss: "the Nodes register without these",
      remedy: "Move them to the InstanceGroup's spec.nodeLabels or spec.taints.",
    }),
    ...leftOut(parents, "podCIDR", { loss: "each Node is given a range of its own" }),
    ...leftOut(parents, "podInfraContainerImage", {
      loss: "pods use kubeadm's pause image",
      remedy: "To pull it from elsewhere, set spec.assets.containerRegistry.",
    }),
    ...leftOut(parents, "registerNode", { loss: "each kubelet registers its Node", restating: ["true"] }),
    ...leftOut(parents, "rootDir", {
      loss: "the kubelet keeps its files in /var/lib/kubelet",
      restating: ["/var/lib/kubelet"],
      remedy: "To give it another disk, mount one there with volumeMounts.",
    }),
  ];
}

export const containerdLeftOut: readonly [string, LeftOut][] = [
  ...leftOut("spec.containerd", "address", {
    loss: "containerd listens on its usual socket",
    restating: ["/run/containerd/containerd.sock"],
  }),
  ...leftOut("spec.containerd", "gvisor", { loss: "pods cannot run in gVisor", restating: ['{"enabled":false}'] }),
  ...leftOut("spec.containerd", "nri selinuxEnabled", {
    loss: "containerd's default applies",
    restating: OFF,
    remedy: "Set it with containerd.configAdditions.",
  }),
  ...leftOut("spec.containerd", "installCriCtl installNerdCtl", { loss: "that tool may be missing", restating: OFF }),
  ...leftOut("spec.containerd", "useECRCredentialsForMirrors", {
    loss: "containerd does not sign in to mirrors in ECR",
    restating: OFF,
    remedy: "Point spec.assets.containerRegistry at ECR, to which the kubelet signs in.",
  }),
  ...leftOut("spec.containerd.nvidiaGPU", "dcgmExporter", {
    loss: "no GPU metrics are served",
    restating: ['{"enabled":false}'],
    remedy: "Install its chart with spec.keelson.customAddons.",
  }),
];

export const componentsLeftOut: readonly [string, LeftOut][] = [
  ...kubeletLeftOut("spec.kubelet spec.masterKubelet"),
  ...containerdLeftOut,
  ...leftOut("spec", "containerRuntime", { loss: "the machines run containerd", restating: ["containerd"] }),
  ...leftOut("spec", "docker", {
    loss: "Docker is not installed",
    restating: ["{}", '{"skipInstall":true}'],
    remedy: "Move registry mirrors and the like to spec.containerd.",
  }),

  ...leftOut(ETCD, "provider", { loss: "kubeadm runs etcd", restating: ["Manager"] }),
  ...leftOut(ETCD, "enableEtcdTLS enableTLSAuth", { loss: "etcd asks for client certificates", restating: ["true"] }),
  ...leftOut(ETCD, "image version", { loss: "etcd has the release that kubeadm pairs with this Kubernetes" }),
  ...leftOut(ETCD, "backups", {
    loss: "no snapshot goes to that place",
    remedy: "Snapshots go to the cluster's store: see spec.keelson.etcd.backup.",
  }),
  ...leftOut(`${ETCD}.manager`, "discoveryPollInterval image listenClientHTTPURLs logLevel", NO_MANAGER),

  ...leftOut(`${API_SERVER} ${CONTROLLERS} spec.kubeScheduler spec.kubeProxy`, "image", {
    loss: "the image is that of spec.kubernetesVersion",
    remedy: "To pull it from elsewhere, set spec.assets.containerRegistry.",
  }),
  ...leftOut(`${CONTROLLERS} ${CLOUD_CONTROLLER} spec.kubeScheduler spec.kubeProxy`, "master", BY_KUBEADM),
  ...leftOut(
    API_SERVER,
    `advertiseAddress clientCAFile etcdCaFile etcdCertFile etcdKeyFile etcdServers etcdServersOverrides
    kubeletClientCertificate kubeletClientKey proxyClientCertFile proxyClientKeyFile requestheaderAllowedNames
    requestheaderClientCAFile serviceAccountKeyFile serviceAccountSigningKeyFile tlsCertFile tlsPrivateKeyFile`,
    BY_KUBEADM,
  ),
  ...leftOut(API_SERVER, "admissionControl", {
    loss: "those admission plug-ins are not switched on",
    remedy: "List them in enableAdmissionPlugins.",
  }),
  ...leftOut(API_SERVER, "bindAddress", { loss: "it listens on every address", restating: ["0.0.0.0"] }),
  ...leftOut(API_SERVER, "disableBasicAuth", { loss: "nobody signs in with a password", restating: ["true"] }),
  ...leftOut(API_SERVER, "securePort", { loss: "clients reach the API on port 443", restating: ["443"] }),
  ...leftOut(API_SERVER, "storageBackend", { loss: "it uses etcd's third API", restating: ["etcd3"] }),
  ...leftOut(API_SERVER, "requestheaderExtraHeaderPrefixes", { ...BY_KUBEADM, restating: ['["X-Remote-Extra-"]'] }),
  ...leftOut(API_SERVER, "requestheaderGroupHeaders", { ...BY_KUBEADM, restating: ['["X-Remote-Group"]'] }),
  ...leftOut(API_SERVER, "requestheaderUsernameHeaders", { ...BY_KUBEADM, restating: ['["X-Remote-User"]'] }),

  ...leftOut(CONTROLLERS, "rootCAFile serviceAccountPrivateKeyFile", BY_KUBEADM),
  ...leftOut(CONTROLLERS, "cloudProvider", { loss: "a cloud controller does that work", restating: ["external"] }),
  ...leftOut(CONTROLLERS, "configureCloudRoutes", { loss: "spec.networking decides on routes", restating: OFF }),
  ...leftOut(CONTROLLERS, "externalCloudVolumePlugin", { loss: "only CSI drivers attach volumes" }),
  ...leftOut(`${CONTROLLERS} ${CLOUD_CONTROLLER}`, "cidrAllocatorType", {
    loss: "Nodes get their ranges from the pods' range",
    restating: ["RangeAllocator"],
  }),
  ...leftOut(CLOUD_CONTROLLER, "allowUntaggedCloud", { loss: "it works only on tagged instances", restating: OFF }),
  ...leftOut(CLOUD_CONTROLLER, "azureNodeManagerImage", { loss: "nothing uses that image" }),
  ...leftOut(CLOUD_CONTROLLER, "cloudProvider", { loss: "spec.cloudProvider decides", restating: ["aws", "gce"] }),
  ...leftOut(CLOUD_CONTROLLER, "clusterName", { loss: "it is given the cluster's name", restating: [OWN_NAME] }),
  ...leftOut(CLOUD_CONTROLLER, "enableLeaderMigration", { loss: null }),
  ...leftOut(CLOUD_CONTROLLER, "leaderElection", {
    loss: "it elects its leader with the default timing",
    restating: ["{}", '{"leaderElect":true}'],
  }),
  ...leftOut(CLOUD_CONTROLLER, "useServiceAccountCredentials", {
    loss: "its controllers share one service account",
    restating: OFF,
  }),

  ...leftOut("spec.kubeScheduler", "maxPersistentVolumes", {
    loss: "the disk driver says how many volumes a node takes",
    remedy: "Set cloudConfig.awsEBSCSIDriver.volumeAttachLimit.",
  }),
  ...leftOut("spec.kubeProxy", "cpuLimit cpuRequest memoryLimit memoryRequest", {
    loss: "kube-proxy runs without requests or limits",
  }),
  ...leftOut("spec.kubeProxy", "hostnameOverride", { loss: "kube-proxy uses its Node's name" }),

  ...leftOut("spec.kubeDNS", "provider", { loss: "CoreDNS serves the cluster's names", restating: ["CoreDNS"] }),
  ...leftOut("spec.kubeDNS", "cacheMaxConcurrent cacheMaxSize", { loss: "CoreDNS's cache keeps its default size" }),
  ...leftOut("spec.kubeDNS", "coreDNSImage", {
    loss: "CoreDNS has the release that kubeadm pairs with this Kubernetes",
    remedy: "To pull it from elsewhere, set spec.assets.containerRegistry.",
  }),
  ...leftOut("spec.kubeDNS", "cpaImage", { loss: "nothing scales CoreDNS with the cluster" }),
  ...leftOut("spec.kubeDNS", "image replicas", { loss: null }),
];
