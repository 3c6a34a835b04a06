import type { Place, Problems } from "../../../base/problems.js";
import type { Placed } from "../../../manifest/cluster-manifest.js";
import type { InstanceGroupSpec } from "../../../manifest/kops/instance-group.js";
import type { Context } from "../../../model/cloud.js";
import type { Group, Labels, Volume } from "../../../model/topology.js";
import { dropletSize } from "../catalog/sizes.js";
import { OWN_TAG_PREFIX, tag } from "../names.js";

const LARGEST_VOLUME_GIB = 16384;
/** User data holds 64 KiB, and Keelson's own part needs some. */
const MAX_USER_DATA_BYTES = 48 * 1024;
const ROOT_FIELDS = ["rootVolumeSize", "rootVolumeType", "rootVolumeEncryption"] as const;

/** All volumes are of one type, and encrypted. */
export function fitVolume(volume: Volume, placeOf: (field: keyof Volume) => Place, problems: Problems): Volume {
  const { sizeGiB, type, encrypted } = volume;
  if (sizeGiB < 1 || sizeGiB > LARGEST_VOLUME_GIB) {
    problems.error(placeOf("sizeGiB"), `a volume cannot have ${sizeGiB} GiB`, `Give 1 to ${LARGEST_VOLUME_GIB}.`);
  }
  if (type !== "default") problems.warn(placeOf("type"), "DigitalOcean has only one type of volume", "Remove this.");
  if (!encrypted) problems.warn(placeOf("encrypted"), "DigitalOcean encrypts every volume", "Remove this.");
  return { ...volume, type: "default", encrypted: true };
}

export function groupFacts(group: Group, written: Placed<InstanceGroupSpec>, { problems }: Context): null {
  const { value: spec, place } = written;
  const { machineType, image } = group;
  if (machineType && !dropletSize(machineType)) {
    const message = `Keelson does not know the droplet size ${machineType}, so it has no price and is not checked`;
    problems.warn(place.at("machineType"), message, "Check that doctl compute size list shows it.");
  }
  if (image && !/^[\w.-]+$/.test(image)) {
    const remedy = "Give a slug such as ubuntu-24-04-x64, or an image's ID.";
    problems.warn(place.at("image"), `${image} names no image on DigitalOcean, so the apply will fail`, remedy);
  }
  for (const field of ROOT_FIELDS.filter((name) => spec[name] !== undefined)) {
    const message = "a droplet's disk comes with its size and is not encrypted, so this has no effect";
    problems.warn(place.at(field), message, "Remove it. For a larger disk, choose another machineType.");
  }
  if (group.volumes.length > 0) {
    const message = "Keelson attaches no volumes to droplets but etcd's, so these are not created";
    problems.warn(place.at("volumes"), message, "Remove them, and use PersistentVolumeClaims.");
  }
  checkLabels(spec.cloudLabels ?? {}, place.at("cloudLabels"), problems);
  checkUserData(written, problems);
  return null;
}

export function checkLabels(labels: Labels, place: Place, problems: Problems): void {
  for (const [key, value] of Object.entries(labels)) {
    const made = tag(key, value);
    // DigitalOcean compares tags without regard to case.
    if (made.toLowerCase().startsWith(OWN_TAG_PREFIX) || /^kops-instancegroup:/i.test(made)) {
      const message = `the tag ${made} is of a kind that decides a droplet's cluster, group or firewall`;
      problems.error(place.at(key), message, "Use another key.");
    } else if (made !== `${key}:${value}`) {
      const message = `a tag has at most 255 letters, digits, colons, dashes and underscores, so this becomes ${made}`;
      problems.warn(place.at(key), message, "Write it with only those.");
    }
  }
}

function checkUserData({ value, place }: Placed<InstanceGroupSpec>, problems: Problems): void {
  // A part that is not ASCII is sent as base64.
  const sizes = (value.additionalUserData ?? []).map(({ content }) => {
    const { length } = new TextEncoder().encode(content);
    return /^[\t\n -~]*$/.test(content) ? length : Math.ceil(length * 1.36);
  });
  const size = sizes.reduce((all, each) => all + each, 0);
  if (size <= MAX_USER_DATA_BYTES) return;
  const message = `this takes ${size} bytes, and a droplet's user data has room for ${MAX_USER_DATA_BYTES}`;
  problems.error(place.at("additionalUserData"), message, "Move large files to fileAssets.");
}
