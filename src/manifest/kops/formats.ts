import type { Format } from "../conform.js";
import { show } from "../issues.js";
import { sameWord } from "../shape.js";
import { type Tree, textAt } from "../tree.js";
import { type Cluster, clusterSchema } from "./cluster.js";
import { type InstanceGroup, instanceGroupSchema } from "./instance-group.js";
import { clusterLeftOut, groupLeftOut } from "./left-out/index.js";
import { type SshCredential, sshCredentialSchema } from "./ssh-credential.js";

/** The fields of kOps' v1alpha2 types that lie within two edits of another field of the same type. */
const lookalikes = `
  authorizationWebhookCacheAuthorizedTtl authorizationWebhookCacheUnauthorizedTtl bridge bridgeIP enableWAF
  enableWAFv2 enableipv4 enableipv6 execOpt execRoot floatingNetwork floatingNetworkID hashAmd64 hashArm64
  imageMaximumGCAge imageMinimumGCAge insecurePort ipv4AutoDetectionMethod ipv4Node ipv4Range ipv4ServiceRange
  ipv6AutoDetectionMethod ipv6Node ipv6Range ipv6ServiceRange netExtraArgs npcExtraArgs prometheusGoMetricsEnabled
  prometheusMetricsEnabled securePort urlAmd64 urlArm64`
  .trim()
  .split(/\s+/);

function isOneOf(tree: Tree, ...words: string[]): boolean {
  return sameWord(textAt(tree) ?? "", words) !== undefined;
}

function inSpec(fields: string): string[] {
  return fields
    .trim()
    .split(/\s+/)
    .map((field) => `spec.${field}`);
}

export const clusterFormat: Format<Cluster> = {
  schema: clusterSchema,
  lookalikes,
  leftOut: clusterLeftOut,
  zeroIsUnset: inSpec("networking.amazonvpc networking.calico networking.cilium kubeDNS"),
  selectors: inSpec("networking authorization api authentication"),
  prechecks: {
    "spec.subnets[].ipv6CIDR": (tree) =>
      textAt(tree) === ""
        ? "no effect"
        : [`${show(tree)} asks for an IPv6 subnet, which is not supported`, "Remove this, and give an IPv4 cidr."],
    "spec.subnets[].type": (tree) =>
      isOneOf(tree, "DualStack")
        ? ["DualStack subnets need IPv6, which is not supported", "Use Private, Public or Utility."]
        : undefined,
  },
  optionalFields: inSpec(`
    additionalPolicies channel cloudLabels clusterDNSDomain egressProxy externalPolicies iam karpenter keelson
    additionalSans kubeAPIServer kubeControllerManager kubeProxy kubeScheduler kubelet masterKubelet
    kubernetesApiAccess masterInternalName nodePortAccess sshAccess subnets[].additionalRoutes
    subnets[].cidr subnets[].ipv6CIDR etcdClusters[].etcdMembers[].volumeSize`),
};

export const instanceGroupFormat: Format<InstanceGroup> = {
  schema: instanceGroupSchema,
  lookalikes,
  leftOut: groupLeftOut,
  prechecks: {
    "spec.role": (tree) =>
      isOneOf(tree, "APIServer", "Etcd", "Scheduler", "KubeControllerManager")
        ? [`the role ${textAt(tree)} is not supported`, "Remove this group: masters run the whole control plane."]
        : undefined,
  },
  optionalFields: inSpec(`
    additionalSecurityGroups associatePublicIp cloudLabels cpuCredits detailedInstanceMonitoring externalLoadBalancers
    image instanceMetadata instanceProtection kubelet manager maxPrice maxSize nodeLabels rootVolumeIops
    rootVolumeOptimization rootVolumeThroughput suspendProcesses taints tenancy volumes`),
};

export const sshCredentialFormat: Format<SshCredential> = { schema: sshCredentialSchema };
