import type { Place, Problems } from "../../../base/problems.js";
import { chooseFrom } from "../../../base/suggest.js";
import type { IdShape } from "../../../model/cloud.js";
import type { Volume } from "../../../model/topology.js";
import { LARGEST_DISK_GIB, SMALLEST_DISK_GIB } from "../../google/machine-checks.js";

export const KMS_KEY: IdShape = {
  pattern: /^projects\/[\w.:-]+\/locations\/[a-z0-9-]+\/keyRings\/[\w-]+\/cryptoKeys\/[\w-]+$/,
  what: "the name of a Cloud KMS key",
  remedy: "Write projects/PROJECT/locations/LOCATION/keyRings/RING/cryptoKeys/KEY.",
};

export function fitVolume(volume: Volume, placeOf: (field: keyof Volume) => Place, problems: Problems): Volume {
  const { type, sizeGiB, encrypted, key } = volume;
  const smallest = SMALLEST_DISK_GIB.get(type);
  if (smallest === undefined) {
    const message = `Keelson creates no disks of type ${type} on Compute Engine`;
    problems.error(placeOf("type"), message, chooseFrom(type, [...SMALLEST_DISK_GIB.keys()]));
  } else if (sizeGiB < smallest || sizeGiB > LARGEST_DISK_GIB) {
    problems.error(
      placeOf("sizeGiB"),
      `a ${type} disk cannot have ${sizeGiB} GiB`,
      `Give ${smallest} to ${LARGEST_DISK_GIB}.`,
    );
  }
  if (key !== null && !KMS_KEY.pattern.test(key)) {
    // Only a warning, so that a running cluster whose manifest has another cloud's key still renders.
    problems.warn(placeOf("key"), `${JSON.stringify(key)} is not ${KMS_KEY.what}, and is not used`, KMS_KEY.remedy);
    return { ...volume, encrypted: true, key: null };
  }
  if (!encrypted) problems.warn(placeOf("encrypted"), "Compute Engine encrypts every disk", "Remove this.");
  return { ...volume, encrypted: true };
}
