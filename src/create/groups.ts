import { API_VERSION, CLUSTER_LABEL, GROUP_LABEL } from "../manifest/kops/metadata.js";
import type { Layout } from "./cluster.js";
import { type Draft, from, ifAny, listOf } from "./draft.js";
import type { CreateOptions } from "./options.js";

const DEFAULT_NODE_COUNT = 2;

/** Masters, nodes, then the bastion. Machine types and images that were not asked for are recorded later. */
export function draftGroups(options: CreateOptions, { cloud, masters, subnets }: Layout): Draft[] {
  const one = { minSize: 1, maxSize: 1 };
  const masterZones = options.masterZones?.length ? "masterZones" : "zones";
  const isKarpenter = options.instanceManager === "karpenter";
  const nodeCount = from(
    "nodeCount",
    isKarpenter ? options.nodeCount || undefined : (options.nodeCount ?? DEFAULT_NODE_COUNT),
  );
  const nodeSizes = ifAny(listOf(options.nodeSize)) ?? [];

  const masterGroups = masters.map((master) =>
    from(
      masterZones,
      group(options, master.group, {
        ...machines(options, "master"),
        ...one,
        role: "Master",
        machineType: from("masterSize", options.masterSize?.split(",")[0]),
        ...subnets.forMaster(master.zone),
      }),
    ),
  );
  const nodes = group(options, "nodes", {
    ...machines(options, "node"),
    role: "Node",
    machineType: from("nodeSize", nodeSizes[0]),
    mixedInstancesPolicy: from("nodeSize", nodeSizes.length > 1 ? { instances: nodeSizes } : undefined),
    manager: isKarpenter ? from("instanceManager", "Karpenter") : undefined,
    minSize: nodeCount,
    maxSize: nodeCount,
    subnets: from("zones", subnets.forNodes.subnets),
    zones: from("zones", subnets.forNodes.zones),
  });
  const bastions = group(options, "bastions", {
    ...one,
    role: "Bastion",
    // Where each site has its own types, the nodes' is one that exists. A Platform's default comes first.
    machineType: cloud.machineTypes.bastion === undefined ? nodeSizes[0] : undefined,
    image: image(options, "bastion"),
    ...subnets.forBastions,
  });
  return [...masterGroups, nodes, ...(options.bastion ? [from("bastion", bastions)] : [])];
}

function group(options: CreateOptions, name: string, spec: object): Draft {
  return {
    apiVersion: API_VERSION,
    kind: "InstanceGroup",
    metadata: { name, labels: from("name", { [CLUSTER_LABEL]: options.name }) },
    spec: { ...spec, nodeLabels: { [GROUP_LABEL]: name } },
  };
}

/** The options that masters and nodes each have. */
function machines(options: CreateOptions, role: "master" | "node"): object {
  return {
    image: image(options, role),
    rootVolumeSize: from(`${role}VolumeSize`, options[`${role}VolumeSize`] || undefined),
    rootVolumeType: from(`${role}VolumeType`, options[`${role}VolumeType`]),
    tenancy: from(`${role}Tenancy`, options[`${role}Tenancy`]),
    additionalSecurityGroups: from(`${role}SecurityGroups`, ifAny(options[`${role}SecurityGroups`])),
    associatePublicIp: from("associatePublicIp", options.associatePublicIp),
  };
}

function image(options: CreateOptions, role: "master" | "node" | "bastion"): Draft {
  const option = options[`${role}Image`] === undefined ? "image" : (`${role}Image` as const);
  return from(option, options[option]);
}
