import type { Place, Problems } from "../../../base/problems.js";
import type { Volume } from "../../../model/topology.js";
import type { OpenStackGroup } from "../facts.js";

/** Stands for no type, so that Cinder takes the project's default. */
export const SITE_VOLUME_TYPE = "default";

/** Cinder keeps a size in a signed 32-bit column. */
const LARGEST_GIB = 2 ** 31 - 1;

export function fitVolume(volume: Volume, placeOf: (field: keyof Volume) => Place, problems: Problems): Volume {
  if (volume.sizeGiB > LARGEST_GIB) {
    problems.error(placeOf("sizeGiB"), `Cinder has no volume of ${volume.sizeGiB} GiB`, "Give the size in GiB.");
  }
  return { ...volume, type: volume.type || SITE_VOLUME_TYPE };
}

export function rootVolumeOf({ rootVolume, cloudFacts: { bootVolumeGiB } }: OpenStackGroup): Volume {
  return bootVolumeGiB === null
    ? { ...rootVolume, sizeGiB: 0, type: "local" }
    : { ...rootVolume, sizeGiB: bootVolumeGiB };
}

/** What Cinder is asked for. */
export function cinderType({ type }: Volume): string | undefined {
  return type === SITE_VOLUME_TYPE ? undefined : type;
}

/** For a manifest that asks for encryption, which only a volume's type decides. */
export function warnOfEncryption(asked: boolean | undefined, at: Place, problems: Problems): void {
  if (!asked) return;
  const message = "on OpenStack a volume's type decides whether it is encrypted, and Keelson cannot see that";
  problems.warn(at, message, "Name a type that your site encrypts, and remove this.");
}
