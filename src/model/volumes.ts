import { repeats, sortedBy } from "../base/order.js";
import type { Place } from "../base/problems.js";
import type { Placed } from "../manifest/cluster-manifest.js";
import type { InstanceGroupSpec } from "../manifest/kops/instance-group.js";
import type { Context } from "./cloud.js";
import type { ExtraVolume, Role, Volume } from "./topology.js";

/** The manifest's name for each of a volume's fields, which differs between root, extra and etcd volumes. */
export type VolumeFields = Readonly<Record<keyof Volume, string>>;

export type WrittenVolume = { readonly sizeGiB: number } & {
  readonly [Field in Exclude<keyof Volume, "sizeGiB">]: NonNullable<Volume[Field]> | undefined;
};

export function resolveVolume(
  { cloud, problems }: Context,
  machineType: string,
  written: WrittenVolume,
  place: Place,
  fields: VolumeFields,
): Volume {
  const volume: Volume = {
    sizeGiB: written.sizeGiB,
    type: written.type ?? cloud.profile.volumeTypeFor(machineType),
    // As in kOps, zero and the empty string mean "not given".
    iops: written.iops || null,
    throughput: written.throughput || null,
    encrypted: written.encrypted ?? true,
    key: written.key || null,
  };
  if (volume.key !== null && !volume.encrypted) {
    const remedy = `Remove ${fields.key}, or set ${fields.encrypted} to true.`;
    problems.error(place.at(fields.key), "a key is given for a volume that is not encrypted", remedy);
  }
  return cloud.fitVolume(volume, (field) => place.at(fields[field]), problems);
}

const ROOT_GIB: Readonly<Record<Role, number>> = { master: 64, node: 128, bastion: 32 };

const ROOT_FIELDS: VolumeFields = {
  sizeGiB: "rootVolumeSize",
  type: "rootVolumeType",
  iops: "rootVolumeIops",
  throughput: "rootVolumeThroughput",
  encrypted: "rootVolumeEncryption",
  key: "rootVolumeEncryptionKey",
};

const EXTRA_FIELDS: VolumeFields = {
  sizeGiB: "size",
  type: "type",
  iops: "iops",
  throughput: "throughput",
  encrypted: "encrypted",
  key: "key",
};

export function resolveRootVolume(
  context: Context,
  role: Role,
  machineType: string,
  { value, place }: Placed<InstanceGroupSpec>,
): Volume {
  const { localRootDiskGiB } = context.cloud.profile;
  if (localRootDiskGiB) {
    const sizeGiB = localRootDiskGiB(machineType) ?? ROOT_GIB[role];
    return { sizeGiB, type: "local", iops: null, throughput: null, encrypted: false, key: null };
  }
  const written = {
    sizeGiB: value.rootVolumeSize ?? ROOT_GIB[role],
    type: value.rootVolumeType,
    iops: value.rootVolumeIops,
    throughput: value.rootVolumeThroughput,
    encrypted: value.rootVolumeEncryption,
    key: value.rootVolumeEncryptionKey,
  };
  return resolveVolume(context, machineType, written, place, ROOT_FIELDS);
}

export function resolveExtraVolumes(
  context: Context,
  machineType: string,
  { value, place }: Placed<InstanceGroupSpec>,
): ExtraVolume[] {
  const volumes = (value.volumes ?? []).map((volume, index) => {
    const { device, size, type, iops, throughput, encrypted, key, deleteOnTermination = true } = volume;
    const written = { sizeGiB: size, type, iops, throughput, encrypted, key };
    return {
      device,
      deleteOnTermination,
      ...resolveVolume(context, machineType, written, place.at("volumes", index), EXTRA_FIELDS),
    };
  });
  for (const { device } of repeats(volumes, ({ device }) => device)) {
    context.problems.error(place.at("volumes"), `two volumes use ${device}`, "Give each a device of its own.");
  }
  return sortedBy(volumes, ({ device }) => device);
}
