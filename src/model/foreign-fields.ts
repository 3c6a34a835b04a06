import { listed } from "../base/listed.js";
import { memoised } from "../base/memo.js";
import { sortedSet } from "../base/order.js";
import type { Place, Problems } from "../base/problems.js";
import type { ClusterManifest, Placed } from "../manifest/cluster-manifest.js";
import type { CloudProfile } from "./cloud.js";

/** The fields of every cloud that has a cloud controller, an autoscaler, DNS, a disk driver and workload identity. */
export const CLOUD_SERVICE_FIELDS = `cloudConfig.manageStorageClasses cloudControllerManager clusterAutoscaler externalDns
  keelson.discoveryBucket keelson.externalDnsZones serviceAccountIssuerDiscovery snapshotController`;

/** The fields of every cloud that has standalone machines. */
export const STANDALONE_FIELDS = "keelson.credentialGenerations";

/** The manifest without the fields that only other clouds act on. Each gets a warning. */
export function withoutForeignFields(
  manifest: ClusterManifest,
  own: CloudProfile,
  all: readonly CloudProfile[],
  problems: Problems,
): ClusterManifest {
  const ofOthers = { cluster: foreignFields("cluster", own, all), group: foreignFields("group", own, all) };
  const strip = <T extends { spec: object }>({ value, place }: Placed<T>, kind: "cluster" | "group"): Placed<T> => {
    const foreign = ofOthers[kind].filter((field) => topLevelOf(field) in value.spec);
    const spec = foreign.length > 0 ? structuredClone(value.spec) : value.spec;
    for (const field of foreign) {
      const owners = all.filter(({ fields }) => fields[kind].includes(field)).map(({ title }) => title);
      for (const at of remove(spec, field.replaceAll("[]", ".[]").split("."), place.at("spec"))) {
        problems.warn(at, `Keelson acts on this only on ${listed(owners)}, not on ${own.title}`, "Remove it.");
      }
    }
    return { value: { ...value, spec }, place };
  };
  return {
    ...manifest,
    cluster: strip(manifest.cluster, "cluster"),
    groups: manifest.groups.map((group) => strip(group, "group")),
  };
}

function foreignFields(kind: "cluster" | "group", own: CloudProfile, all: readonly CloudProfile[]): string[] {
  const others = all.filter((profile) => profile !== own);
  return sortedSet(others.flatMap(({ fields }) => fields[kind].filter((field) => !own.fields[kind].includes(field))));
}

const topLevelOf = memoised((field: string) => field.replace(/[.[].*/, ""));

/** Deletes the fields at a path, and returns the places of those that were set. */
function remove(value: unknown, [step, ...rest]: readonly string[], place: Place): Place[] {
  if (typeof value !== "object" || value === null || step === undefined) return [];
  if (Array.isArray(value)) return value.flatMap((item, index) => remove(item, rest, place.at(index)));
  const child: unknown = Reflect.get(value, step);
  if (rest.length > 0) return remove(child, rest, place.at(step));
  Reflect.deleteProperty(value, step);
  return child === undefined ? [] : [place.at(step)];
}
