import { givenValues } from "../../../../addons/fields.js";
import type { AddonInput } from "../../../../model/addons/definition.js";
import { deployValue } from "../../../../model/addons/deploy-values.js";
import { customResource, type KubernetesObject } from "../../../../model/addons/objects.js";
import { KUBELET_MAX_PODS, podLimit } from "../../../../model/kubeadm/kubelet.js";
import type { Infrastructure, Labels, Volume } from "../../../../model/topology.js";
import type { AwsGroup, InstanceRequirements, Purchase } from "../../facts.js";
import { GROUP_TAG, Tags } from "../../tags.js";

// Each of Karpenter's groups is a NodePool, which says what to launch, and an EC2NodeClass, which says how.

const CLASS_GROUP = "karpenter.k8s.aws";
/** Karpenter refuses these in a template, and sets those that it needs itself. */
const RESERVED_LABEL = /^([^/]*\.)?karpenter\.(sh|k8s\.aws)\/|^kubernetes\.io\/hostname$/;
const RESERVED_TAG =
  /^(kubernetes\.io\/cluster|karpenter\.sh\/node(pool|claim)$|karpenter\.k8s\.aws\/ec2nodeclass$|eks:eks-cluster-name$)/;

export function groupsOf({ groups }: Infrastructure): AwsGroup[] {
  // Only AWS lists this add-on, so the groups have its facts.
  return groups.filter((group): group is AwsGroup => group.karpenter !== undefined);
}

/** The name of a deploy value that the group's resources give. */
export function groupValue(
  group: string,
  part: "image" | "profile" | "role" | "rootDevice" | "securityGroup" | "userData",
): string {
  return `group.${group}.${part}`;
}

export function poolObjects(input: AddonInput, group: AwsGroup): KubernetesObject[] {
  const metadata = { name: group.name };
  return [
    customResource(`${CLASS_GROUP}/v1`, "EC2NodeClass", metadata, { spec: givenValues(nodeClass(input, group)) }),
    customResource("karpenter.sh/v1", "NodePool", metadata, { spec: givenValues(nodePool(input, group)) }),
  ];
}

function nodeClass({ context, cluster }: AddonInput, group: AwsGroup): Record<string, unknown> {
  const { name, cloudFacts: facts } = group;
  const own = (part: Parameters<typeof groupValue>[1]): string => deployValue(groupValue(name, part));
  const written = context.manifest.groups.find(({ value }) => value.metadata.name === name)?.value.spec;
  const { maxPods, kubeReserved, systemReserved } = { ...context.spec.kubelet, ...written?.kubelet };
  const tags = Object.entries(new Tags(cluster).ofGroup(group).entries).filter(([key]) => !RESERVED_TAG.test(key));
  return {
    amiFamily: "Custom",
    amiSelectorTerms: [{ id: own("image") }],
    instanceProfile: own("profile"),
    subnetSelectorTerms: group.subnets.map((subnet) => ({ id: deployValue(`subnet.${subnet}`) })),
    securityGroupSelectorTerms: [own("securityGroup"), ...facts.additionalSecurityGroups].map((id) => ({ id })),
    associatePublicIPAddress: group.publicAddress,
    detailedMonitoring: facts.detailedMonitoring,
    metadataOptions: {
      httpEndpoint: "enabled",
      httpTokens: facts.metadata.tokens,
      httpPutResponseHopLimit: facts.metadata.hopLimit,
    },
    blockDeviceMappings: [
      { deviceName: own("rootDevice"), rootVolume: true, ebs: disk(group.rootVolume, true) },
      ...group.volumes.map((volume) => ({ deviceName: volume.device, ebs: disk(volume, volume.deleteOnTermination) })),
    ],
    // These only tell Karpenter what fits on a node. The user data configures the kubelet.
    kubelet: {
      maxPods: maxPods ?? podLimit(context, cluster, group, written).maxPods ?? KUBELET_MAX_PODS,
      kubeReserved,
      systemReserved,
    },
    tags: Object.fromEntries(tags),
    userData: own("userData"),
  };
}

function disk({ sizeGiB, type, iops, throughput, encrypted, key }: Volume, deleteOnTermination: boolean): object {
  const optional = { iops: iops ?? undefined, throughput: throughput ?? undefined, kmsKeyID: key ?? undefined };
  return givenValues({ volumeSize: `${sizeGiB}Gi`, volumeType: type, encrypted, deleteOnTermination, ...optional });
}

function nodePool({ cluster }: AddonInput, group: AwsGroup): Record<string, unknown> {
  const { name, karpenter, cloudFacts: facts } = group;
  const labels: Labels = { ...group.nodeLabels, [GROUP_TAG]: name };
  return {
    replicas: karpenter?.isStatic ? group.minSize : undefined,
    limits: { nodes: karpenter?.isLimited ? String(group.maxSize) : undefined },
    template: {
      metadata: { labels: Object.fromEntries(Object.entries(labels).filter(([key]) => !RESERVED_LABEL.test(key))) },
      spec: {
        nodeClassRef: { group: CLASS_GROUP, kind: "EC2NodeClass", name },
        requirements: requirementsOf(group),
        taints: group.taints.map(({ key, value, effect }) => ({ key, ...(value && { value }), effect })),
        // Otherwise Karpenter would launch more nodes while pods wait for this one's agent.
        startupTaints:
          cluster.podNetwork.plugin === "cilium"
            ? [{ key: "node.cilium.io/agent-not-ready", effect: "NoSchedule" }]
            : undefined,
        // Its default would replace every node after 30 days, which no other group does unasked.
        expireAfter: facts.maxLifetimeSeconds ? `${facts.maxLifetimeSeconds}s` : "Never",
      },
    },
  };
}

interface Requirement {
  readonly key: string;
  readonly operator: "In" | "NotIn" | "Gt" | "Lt";
  readonly values: readonly string[];
}

const oneOf = (key: string, ...values: readonly string[]): Requirement => ({ key, operator: "In", values });

function requirementsOf({
  architecture,
  machineType,
  karpenter,
  cloudFacts: { purchase, tenancy },
}: AwsGroup): Requirement[] {
  const { machineTypes = [machineType], requirements } = purchase.kind === "mixed" ? purchase : {};
  const types = karpenter?.isAnyType ? [] : [oneOf("node.kubernetes.io/instance-type", ...machineTypes)];
  return [
    oneOf("kubernetes.io/os", "linux"),
    oneOf("kubernetes.io/arch", architecture),
    oneOf("karpenter.sh/capacity-type", ...capacityTypes(purchase)),
    ...(requirements ? attributesOf(requirements) : types),
    ...(tenancy === "dedicated" ? [oneOf(`${CLASS_GROUP}/instance-tenancy`, tenancy)] : []),
  ];
}

/** Given both, Karpenter takes Spot wherever there is any. */
function capacityTypes(purchase: Purchase): string[] {
  if (purchase.kind !== "mixed") return [purchase.kind];
  return purchase.onDemandPercent < 100 ? ["on-demand", "spot"] : ["on-demand"];
}

function attributesOf({ vcpu, memoryMiB, excluded }: InstanceRequirements): Requirement[] {
  const between = (key: string, { min, max }: InstanceRequirements["vcpu"]): Requirement[] => [
    ...(min > 0 ? [{ key, operator: "Gt", values: [String(min - 1)] } as const] : []),
    ...(max === null ? [] : [{ key, operator: "Lt", values: [String(max + 1)] } as const]),
  ];
  const none = (key: string, values: readonly string[]): Requirement[] =>
    values.length > 0 ? [{ key, operator: "NotIn", values }] : [];
  return [
    ...between(`${CLASS_GROUP}/instance-cpu`, vcpu),
    ...between(`${CLASS_GROUP}/instance-memory`, memoryMiB),
    ...none(
      `${CLASS_GROUP}/instance-family`,
      excluded.flatMap((pattern) => /^([\w-]+)\.\*$/.exec(pattern)?.[1] ?? []),
    ),
    ...none(
      "node.kubernetes.io/instance-type",
      excluded.filter((pattern) => !pattern.includes("*")),
    ),
  ];
}
