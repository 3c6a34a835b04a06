import { resolveAutoscaling } from "../addons/index.js";
import { sortedBy, sortedRecord } from "../base/order.js";
import { channelImage } from "../catalog/channel.js";
import type { Placed } from "../manifest/cluster-manifest.js";
import type { InstanceGroupSpec } from "../manifest/kops/instance-group.js";
import { resolveCapacity } from "./capacity.js";
import type { Context } from "./cloud.js";
import { gpuLabels, gpuTaints, resolveGpus } from "./host/gpu.js";
import { resolveNodeLabels, resolveTaints } from "./labels-and-taints.js";
import { resolvePlacement } from "./placement.js";
import { resolveRollingUpdate, warnOfPace } from "./rolling-update.js";
import type { Architecture, Group, Network, Role } from "./topology.js";
import { resolveExtraVolumes, resolveRootVolume } from "./volumes.js";

const ROLES: Readonly<Record<InstanceGroupSpec["role"], Role>> = {
  Master: "master",
  ControlPlane: "master",
  Node: "node",
  Bastion: "bastion",
};

export function resolveGroups(context: Context, network: Network, kubernetesVersion: string): Group[] {
  const { manifest } = context;
  const groups = sortedBy(manifest.groups, ({ value }) => value.metadata.name).map(({ value, place }) =>
    resolveGroup(context, network, kubernetesVersion, value.metadata.name, {
      value: value.spec,
      place: place.at("spec"),
    }),
  );
  if (manifest.hasAllGroups) checkRoles(context, groups);
  checkExposure(context, network, groups);
  if (context.cloud.profile.standaloneMachines) warnOfPace(context, context.place, context.spec.rollingUpdate);
  return groups;
}

function resolveGroup(
  context: Context,
  network: Network,
  kubernetesVersion: string,
  name: string,
  written: Placed<InstanceGroupSpec>,
): Group {
  const { cloud, problems } = context;
  const { value: spec, place } = written;
  const role = ROLES[spec.role];
  const machineType =
    spec.machineType ?? spec.mixedInstancesPolicy?.instances?.[0] ?? defaultMachineType(context, role, written);
  const architecture = cloud.profile.architectureOf(machineType);
  const gpus = resolveGpus(context, role, machineType, written);
  const nodeLabels = { ...(gpus && gpuLabels(context)), ...spec.nodeLabels };
  const taints = spec.taints ?? [];
  const group: Group = {
    name,
    role,
    machineType,
    architecture,
    image: spec.image ?? defaultImage(context, written, architecture, kubernetesVersion),
    ...resolveCapacity(context, name, role, written),
    autoscaling: resolveAutoscaling(context, role, spec),
    rollingUpdate: resolveRollingUpdate(context, role, written),
    ...resolvePlacement(context, network, role, written),
    rootVolume: resolveRootVolume(context, role, machineType, written),
    volumes: resolveExtraVolumes(context, machineType, written),
    gpus,
    nodeLabels: resolveNodeLabels(name, nodeLabels, place.at("nodeLabels"), problems),
    taints: resolveTaints(gpus ? [...taints, ...gpuTaints(taints)] : taints, place.at("taints"), problems),
    labels: sortedRecord({ ...context.spec.cloudLabels, ...spec.cloudLabels }),
    cloudFacts: null,
  };
  const described = { ...group, cloudFacts: cloud.groupFacts(group, written, context) };
  return { ...described, rootVolume: cloud.rootVolumeOf?.(described) ?? group.rootVolume };
}

function defaultMachineType({ cloud, problems }: Context, role: Role, { place }: Placed<InstanceGroupSpec>): string {
  const { machineTypes, title, alwaysPublic } = cloud.profile;
  // There, the bastion itself is the error.
  if (role === "bastion" && alwaysPublic) return "";
  if (machineTypes[role] === undefined) {
    const remedy = role === "bastion" ? "Set this group's machineType, by --set if need be." : "Name one.";
    problems.error(place.at("machineType"), `a ${role} on ${title} has no default machine type`, remedy);
  }
  return machineTypes[role] ?? "";
}

function defaultImage(
  { cloud, channel, problems }: Context,
  { place }: Placed<InstanceGroupSpec>,
  architecture: Architecture,
  kubernetesVersion: string,
): string {
  const query = { cloud: cloud.profile.name, architecture, kubernetesVersion };
  const image = (channel && channelImage(channel, query)) ?? cloud.profile.images[architecture];
  if (image === undefined) {
    problems.error(place.at("image"), `no ${architecture} image is known for ${cloud.profile.name}`, "Name one.");
  }
  return image ?? "";
}

function checkRoles({ name, manifest, problems }: Context, groups: readonly Group[]): void {
  const at = manifest.cluster.place.at("metadata", "name");
  for (const role of ["Master", "Node"] as const) {
    if (groups.some((group) => group.role === ROLES[role])) continue;
    const remedy =
      "file" in at.source.locate(at.path)
        ? `Add an InstanceGroup with role ${role}, in this file or labelled kops.k8s.io/cluster: ${name}.`
        : `Add a group with role ${role}.`;
    problems.error(at, `${name} has no ${ROLES[role]} group`, remedy);
  }
}

/** Older manifests state the topology as well as the subnets' types. */
function checkExposure({ spec, place, problems }: Context, network: Network, groups: readonly Group[]): void {
  for (const [field, role] of [
    ["masters", "master"],
    ["nodes", "node"],
  ] as const) {
    const stated = spec.topology?.[field];
    const other = groups.find((group) => group.role === role && exposureOf(group, network) !== (stated ?? null));
    if (stated === undefined || !other || exposureOf(other, network) === null) continue;
    const message = `this says ${stated}, but the subnets of ${other.name} make it ${exposureOf(other, network)}`;
    problems.warn(
      place.at("topology", field),
      message,
      "The subnets' types decide. Change them, or remove this field.",
    );
  }
}

/** Null when the group's subnets are invalid. */
export function exposureOf(group: Group, network: Network): "public" | "private" | null {
  const subnet = network.subnets.find(({ name }) => name === group.subnets[0]);
  if (!subnet) return null;
  return subnet.type === "Private" ? "private" : "public";
}
