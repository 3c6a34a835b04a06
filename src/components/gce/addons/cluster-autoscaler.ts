import { clusterAutoscalerFor } from "../../../addons/cluster-autoscaler/addon.js";
import type { AddonInput } from "../../../model/addons/definition.js";
import { GPU_RESOURCE } from "../../../model/host/gpu.js";
import type { Group } from "../../../model/topology.js";
import { resourceName } from "../../google/names.js";
import { credentialsOf } from "./credentials.js";
import type { GceAddon, Verbs } from "./permissions.js";

/** The calls of the autoscaler's client for Compute Engine. Managed instance groups create and delete the instances. */
const PERMISSIONS: Verbs = {
  instanceGroupManagers: "get list update",
  instanceGroups: "list",
  instanceTemplates: "get",
  instances: "list",
  machineTypes: "get list",
  regions: "get",
  zoneOperations: "get",
  zones: "list",
};

export const clusterAutoscaler: GceAddon = clusterAutoscalerFor({
  provider: "gce",
  permissions: { serviceAccount: "cluster-autoscaler", project: () => PERMISSIONS },
  credentials: credentialsOf,
  hasPricing: true,
  args: (input) => [
    ...input.cluster.groups.filter(isAutoscaled).flatMap((group) => nodesFlags(group, input)),
    // An apply does not set the size, so a raised minimum is the autoscaler's to meet.
    "--enforce-node-group-min-size=true",
  ],
  nodeGroupIds,
  check({ context: { spec, place, problems } }) {
    if (spec.keelson?.addons?.["cluster-autoscaler"]?.ensure !== false) return;
    const message = "installed once, the autoscaler on Compute Engine never learns of new groups or limits";
    const remedy = "Set ensure to true. In a platform, label it addons.kubermatic.io/ensure.";
    problems.warn(place.at("keelson", "addons", "cluster-autoscaler", "ensure"), message, remedy);
  },
});

function nodeGroupIds({ name, zones }: Group, { context, cluster }: AddonInput): string[] {
  const project = `https://www.googleapis.com/compute/v1/projects/${context.spec.project}`;
  return zones.map((zone) => `${project}/zones/${zone}/instanceGroups/${resourceName(cluster.name, name, zone)}`);
}

/** A managed instance group has no limits of its own, so each is named with its zone's share of the group's. */
function nodesFlags(group: Group, input: AddonInput): string[] {
  return nodeGroupIds(group, input).map(
    (id, index) => `--nodes=${zoneShare(group, group.minSize, index)}:${zoneShare(group, group.maxSize, index)}:${id}`,
  );
}

/** Terraform sizes a group whose limits are equal, so that a new size takes effect at the next apply. */
export function isAutoscaled({ autoscaling, minSize, maxSize }: Group): boolean {
  return autoscaling !== null && maxSize > minSize;
}

/** The part of a group's machines that falls to the zone at this index. */
export function zoneShare({ zones }: Group, machines: number, index: number): number {
  return Math.floor(machines / zones.length) + Number(index < machines % zones.length);
}

/** The template's metadata from which the autoscaler learns what an empty group's nodes would be like. */
export function autoscalerMetadata(group: Group): Record<string, string> {
  if (!isAutoscaled(group)) return {};
  const variables = {
    os: "linux",
    os_distribution: "ubuntu",
    arch: group.architecture,
    node_labels: Object.entries(group.nodeLabels).map(([key, value]) => `${key}=${value}`),
    node_taints: group.taints.map(({ key, value, effect }) => `${key}=${value}:${effect}`),
    // By itself it counts only attached GPUs, and not those that come with the type.
    ...(group.gpus?.count && { extended_resources: `${GPU_RESOURCE}=${group.gpus.count}` }),
  };
  const text = Object.entries(variables).map(([name, value]) => `${name}=${[value].flat().join(",")}`);
  return { "kube-env": `AUTOSCALER_ENV_VARS: ${JSON.stringify(text.join(";"))}\n` };
}
