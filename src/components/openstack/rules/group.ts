import ipaddr from "ipaddr.js";
import { sortedBy, sortedSet } from "../../../base/order.js";
import type { Place, Problems } from "../../../base/problems.js";
import { chooseFrom } from "../../../base/suggest.js";
import type { Placed } from "../../../manifest/cluster-manifest.js";
import type { InstanceGroupSpec } from "../../../manifest/kops/instance-group.js";
import type { Context } from "../../../model/cloud.js";
import type { Group } from "../../../model/topology.js";
import type { AffinityPolicy, OpenStackGroupFacts } from "../facts.js";
import { checkLabels } from "./labels.js";
import { warnOfEncryption } from "./volumes.js";

const PREFIX = "openstack.kops.io/";
const PAIR = "allowedAddressPair/";
const KNOWN = ["osVolumeBoot", "osVolumeSize", "serverGroupAffinity", "serverGroupName"];
const POLICIES: readonly AffinityPolicy[] = ["anti-affinity", "soft-anti-affinity", "affinity", "soft-affinity"];
/** Neutron's max_allowed_address_pair is 10, and pods may need two. */
const MOST_PAIRS = 8;

/** A group's annotations for OpenStack, by their keys without the prefix. */
type Annotations = ReadonlyMap<string, Placed<string>>;

export function groupFacts(group: Group, written: Placed<InstanceGroupSpec>, context: Context): OpenStackGroupFacts {
  const [{ value: spec, place }, { problems }] = [written, context];
  const annotations = annotationsOf(group.name, context);
  for (const [key, annotation] of annotations) {
    if (KNOWN.includes(key) || key.startsWith(PAIR)) continue;
    problems.warn(annotation.place, `Keelson does not act on ${PREFIX}${key}`, chooseFrom(key, [...KNOWN, `${PAIR}0`]));
  }
  checkLabels(spec.cloudLabels ?? {}, group.labels, place.at("cloudLabels"), problems);
  warnOfEncryption(spec.rootVolumeEncryption, place.at("rootVolumeEncryption"), problems);
  for (const [index, { encrypted }] of (spec.volumes ?? []).entries()) {
    warnOfEncryption(encrypted, place.at("volumes", index, "encrypted"), problems);
  }
  return {
    bootVolumeGiB: bootVolumeSize(group, written, annotations, problems),
    serverGroup: serverGroupOf(group, annotations, problems),
    addressPairs: addressPairs(annotations, problems),
    additionalSecurityGroups: sortedSet(spec.additionalSecurityGroups ?? []),
  };
}

export function annotationsOf(group: string, { manifest }: Context): Annotations {
  const document = manifest.groups.find(({ value }) => value.metadata.name === group);
  if (!document) return new Map();
  const own = Object.entries(document.value.metadata.annotations ?? {}).filter(([key]) => key.startsWith(PREFIX));
  return new Map(
    own.map(([key, value]) => [
      key.slice(PREFIX.length),
      { value: value.trim(), place: document.place.at("metadata", "annotations", key) },
    ]),
  );
}

/** As in kOps, a machine has its flavor's disk unless a volume is asked for. */
function bootVolumeSize(
  { rootVolume }: Group,
  { value: spec, place }: Placed<InstanceGroupSpec>,
  annotations: Annotations,
  problems: Problems,
): number | null {
  const [boot, size] = [annotations.get("osVolumeBoot"), annotations.get("osVolumeSize")];
  const fields = (["rootVolumeSize", "rootVolumeType"] as const).filter((field) => spec[field] !== undefined);
  if (boot && !/^(true|enabled|false|disabled)$/i.test(boot.value)) {
    problems.warn(boot.place, `${JSON.stringify(boot.value)} counts as false`, 'Write "true" or "false".');
  }
  if (boot ? !/^(true|enabled)$/i.test(boot.value) : fields.length === 0) {
    const unused = [...fields.map((field) => place.at(field)), ...(size ? [size.place] : [])];
    for (const at of unused) {
      problems.warn(
        at,
        "the machines boot from their flavor's disk",
        `Remove this, or set ${PREFIX}osVolumeBoot to "true".`,
      );
    }
    return null;
  }
  if (!size) return rootVolume.sizeGiB;
  if (!/^[1-9]\d{0,8}$/.test(size.value)) {
    problems.error(size.place, `${JSON.stringify(size.value)} is not a size`, 'Give whole GiB, such as "50".');
  } else if (spec.rootVolumeSize !== undefined && spec.rootVolumeSize !== Number(size.value)) {
    problems.warn(size.place, `rootVolumeSize overrides this with ${spec.rootVolumeSize}`, "Keep one of the two.");
  }
  return spec.rootVolumeSize ?? Number(size.value);
}

/**
 * Masters share one, since each is a group of its own. The default policy is the soft one, because the hard one fails
 * a launch as soon as a group has more machines than the site has free hosts.
 */
function serverGroupOf(
  { name, role }: Group,
  annotations: Annotations,
  problems: Problems,
): OpenStackGroupFacts["serverGroup"] {
  const [affinity, shared] = [annotations.get("serverGroupAffinity"), annotations.get("serverGroupName")];
  if (role === "bastion" && !affinity && !shared) return null;
  const policy = POLICIES.find((known) => known === affinity?.value.toLowerCase());
  if (affinity && !policy) {
    const message = `Nova has no policy ${JSON.stringify(affinity.value)}`;
    problems.error(affinity.place, message, chooseFrom(affinity.value, POLICIES));
  }
  return { name: shared?.value || (role === "master" ? "masters" : name), policy: policy ?? "soft-anti-affinity" };
}

function addressPairs(annotations: Annotations, problems: Problems): OpenStackGroupFacts["addressPairs"] {
  const written = [...annotations].flatMap(([key, annotation]) => (key.startsWith(PAIR) ? [annotation] : []));
  const pairs = written.map(({ value, place }) => addressPair(value, place, problems));
  const surplus = written[MOST_PAIRS];
  if (surplus) {
    const message = `a port usually has room for ${MOST_PAIRS} address pairs besides the pods'`;
    problems.warn(surplus.place, message, "Join them into fewer ranges.");
  }
  return sortedBy(new Map(pairs.map((pair) => [`${pair.address} ${pair.mac}`, pair])), ([key]) => key).map(
    ([, pair]) => pair,
  );
}

function addressPair(value: string, at: Place, problems: Problems): OpenStackGroupFacts["addressPairs"][number] {
  const [address = "", mac = "", ...rest] = value.toLowerCase().split(/\s*,\s*/);
  const [host = ""] = address.split("/");
  const isAddress = ipaddr.IPv4.isValidFourPartDecimal(host) || ipaddr.IPv6.isValid(host);
  const isSound = isAddress && (host === address || ipaddr.isValidCIDR(address));
  if (!isSound || !/^([0-9a-f]{2}(:[0-9a-f]{2}){5})?$/.test(mac) || rest.length > 0) {
    const remedy = "Give an address or a range, and if need be a comma and a MAC address.";
    problems.error(at, `${JSON.stringify(value)} is not an address pair`, remedy);
  }
  return { address, mac: mac || null };
}
