import { sha256 } from "../../../base/hash.js";
import type { Handle } from "../../../graph/builder.js";
import { Dictionary, type Text } from "../../../graph/value.js";
import type { Boot } from "../../boot.js";
import { type Launch, launchesOf } from "../../standalone/launches.js";
import type { OpenStackGroup, OpenStackTopology } from "../facts.js";
import { keyPairName, metadataKey, ROLE_NAMES, SERVER_METADATA, serverGroupName, UUID } from "../names.js";
import { usableLabels } from "../rules/labels.js";
import { cinderType } from "../rules/volumes.js";
import { type ArgumentsOf, type OpenStackScope, type OpenStackStack, UNIQUE } from "../stack.js";
import { addPort, editedByController, type Port, type Wiring } from "./ports.js";
import type { Slot } from "./slots.js";

type ServerArguments = ArgumentsOf<"openstack_compute_instance_v2">;

/** What every server is built on. */
export interface Foundation extends Wiring {
  readonly boot: Boot<OpenStackScope>;
  readonly rules: readonly Handle[];
  readonly keyPair: Text | undefined;
  /** Their IDs, by name. */
  readonly serverGroups: ReadonlyMap<string, Text>;
}

export interface Server extends Launch, Port {}

/** A change to any of these would replace, rebuild, resize or start a server. Only a new server gets them. */
const AT_LAUNCH = [
  "availabilityZone",
  "blockDevice",
  "configDrive",
  "flavorId",
  "flavorName",
  "imageId",
  "imageName",
  "keyPair",
  "network",
  "powerState",
  "region",
  "schedulerHints",
  "userData",
] as const;

/** Its name follows its text, so that a new key makes machines stale. */
export function addKeyPair(stack: OpenStackStack): Text | undefined {
  const { name, sshKey } = stack.topology;
  if (!sshKey || "existingName" in sshKey) return sshKey?.existingName;
  const args = { name: keyPairName(name, sha256(sshKey.publicKey).slice(0, 8)), publicKey: sshKey.publicKey };
  return stack.component("Identity").resource("openstack_compute_keypair_v2", [], args, UNIQUE).ref("name");
}

export function addServerGroups(stack: OpenStackStack): Map<string, Text> {
  const { name: cluster, groups } = stack.topology;
  const wanted = groups.flatMap(({ cloudFacts }) => cloudFacts.serverGroup ?? []);
  return new Map(
    [...new Map(wanted.map(({ name, policy }) => [name, policy]))].map(([name, policy]) => {
      const args = { name: serverGroupName(cluster, name), policies: [policy] };
      const scope = stack.component("Network");
      return [name, scope.resource("openstack_compute_servergroup_v2", [name], args, UNIQUE).ref("id")];
    }),
  );
}

/** A master's port and volumes are its slot's. */
export function addServers(
  stack: OpenStackStack,
  scope: OpenStackScope,
  foundation: Foundation,
  group: OpenStackGroup,
  slot?: Slot,
): Server[] {
  const { topology } = stack;
  const { machineType: flavor, cloudFacts } = group;
  const { userData, objects } = foundation.boot.ofGroup(scope, group);
  const serverGroup = cloudFacts.serverGroup && foundation.serverGroups.get(cloudFacts.serverGroup.name);
  const settings = {
    ...(UUID.test(flavor) ? { flavorId: flavor } : { flavorName: flavor }),
    ...disksOf(scope, group),
    keyPair: foundation.keyPair,
    configDrive: topology.cloudFacts.configDrive || undefined,
    schedulerHints: serverGroup ? [{ group: serverGroup }] : undefined,
    userData: userData ?? undefined,
  } satisfies Partial<ServerArguments>;

  return launchesOf(topology, group, { ...settings, referenced: referencedBy(topology, group) }).map((launch) => {
    const name = [group.name, `${launch.ordinal}`];
    const port = slot ?? addPort(stack, scope, foundation, group, launch);
    const args = {
      name: launch.name,
      ...settings,
      availabilityZone: launch.zone || undefined,
      network: [{ port: port.portId }],
      metadata: metadataOf(topology, group, launch),
    };
    const server = scope.resource("openstack_compute_instance_v2", name, args, {
      ...UNIQUE,
      dependsOn: [...objects, ...foundation.network.uplinks, ...foundation.rules],
      ignoreChanges: AT_LAUNCH,
      ignoreKeys: { metadata: [SERVER_METADATA.template] },
    });
    for (const [etcd, volumeId] of Object.entries(slot?.volumes ?? {})) {
      const attachment = { instanceId: server.ref("id"), volumeId };
      scope.resource("openstack_compute_volume_attach_v2", [group.name, `etcd-${etcd}`], attachment, UNIQUE);
    }
    // A slot has a `group` too, which is not a name.
    return { ...port, ...launch };
  });
}

/** What a server takes at its launch through a reference, which its template would not show. */
function referencedBy(topology: OpenStackTopology, group: OpenStackGroup): string {
  const { image, role, cloudFacts } = group;
  const ofPort = role === "master" ? [] : editedByController(topology, group);
  return JSON.stringify([
    image,
    topology.sshKey,
    cloudFacts.serverGroup,
    ofPort.map((argument) =>
      argument === "securityGroupIds" ? cloudFacts.additionalSecurityGroups : cloudFacts.addressPairs,
    ),
  ]);
}

/** A block device needs the image's ID. Without one, the provider finds the image only when it makes a server. */
function disksOf(
  scope: OpenStackScope,
  { name, image, rootVolume, volumes, cloudFacts: { bootVolumeGiB } }: OpenStackGroup,
): Pick<ServerArguments, "imageId" | "imageName" | "blockDevice"> {
  if (bootVolumeGiB === null && volumes.length === 0)
    return UUID.test(image) ? { imageId: image } : { imageName: image };
  const uuid = UUID.test(image)
    ? image
    : scope.lookup("openstack_images_image_v2", [name], { name: image, mostRecent: true }).ref("id");
  const destination =
    bootVolumeGiB === null
      ? { destinationType: "local" }
      : { destinationType: "volume", volumeSize: bootVolumeGiB, volumeType: cinderType(rootVolume) };
  const extra = volumes.map((volume) => ({
    sourceType: "blank",
    destinationType: "volume",
    bootIndex: -1,
    volumeSize: volume.sizeGiB,
    volumeType: cinderType(volume),
    deleteOnTermination: volume.deleteOnTermination,
  }));
  return {
    imageId: bootVolumeGiB === null ? uuid : undefined,
    blockDevice: [{ sourceType: "image", uuid, bootIndex: 0, deleteOnTermination: true, ...destination }, ...extra],
  };
}

function metadataOf(
  { name: cluster }: OpenStackTopology,
  { role, labels }: OpenStackGroup,
  launch: Launch,
): Dictionary {
  return new Dictionary({
    ...Object.fromEntries(usableLabels(labels).map(([key, value]) => [metadataKey(key), value])),
    [SERVER_METADATA.cluster]: cluster,
    ...(role !== "bastion" && { [SERVER_METADATA.member]: cluster }),
    [SERVER_METADATA.group]: launch.group,
    [SERVER_METADATA.role]: ROLE_NAMES[role],
    [SERVER_METADATA.name]: launch.name,
    [SERVER_METADATA.template]: launch.template,
  });
}
