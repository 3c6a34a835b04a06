import * as z from "zod";
import { InputError, Place } from "../../base/problems.js";
import { chooseFrom } from "../../base/suggest.js";
import { storeAreas } from "../../model/store.js";
import type { BackupCopy } from "../../model/topology.js";
import { type RestoreRequest, readSnapshots, type Snapshot } from "../backups.js";
import { type Deployment, readJson } from "../deployment.js";
import type { StoreReader } from "../store.js";

/** See src/boot/program/optional/backup-copy.sh. */
const DEPLOYMENTS_KEY = `${storeAreas.state.folder}deployments.json`;
const deploymentsSchema = z.object({
  format: z.literal(1),
  deployments: z.array(
    z.object({ id: z.string().regex(/^[\w-]+$/), cluster: z.string().nullish(), region: z.string().nullish() }),
  ),
});

/** A deployment's snapshots, and where they are. */
export interface Origin {
  readonly store: StoreReader;
  readonly id: string;
  readonly snapshots: readonly Snapshot[];
  readonly source?: RestoreRequest["source"];
}

export interface CopiedOrigin extends Origin {
  readonly cluster?: string | null | undefined;
  readonly region?: string | null | undefined;
}

/** Every deployment that has snapshots in the second bucket, the one with the newest first. */
export async function readCopies(
  store: StoreReader,
  { bucket, prefix, region }: BackupCopy,
  own: Deployment,
): Promise<CopiedOrigin[]> {
  const { deployments = [] } = (await readJson(store, DEPLOYMENTS_KEY, deploymentsSchema)) ?? {};
  const origins: CopiedOrigin[] = [];
  for (const each of deployments) {
    const source = { bucket, prefix, region, deployment: each.id === own.id ? undefined : each.id };
    origins.push({ ...each, store, source, snapshots: await readSnapshots(store, each) });
  }
  const newest = ({ snapshots }: Origin): number => snapshots[0]?.time ?? 0;
  return origins.filter(({ snapshots }) => snapshots.length > 0).sort((a, b) => newest(b) - newest(a));
}

/**
 * A cluster that was built afresh soon copies snapshots of its own, which are the newest and hold nothing. So would an
 * earlier attempt's, and so among several others the user must choose.
 */
export function chooseCopy(store: StoreReader, copies: readonly CopiedOrigin[], wanted: string | undefined): Origin {
  const others = copies.filter(({ source }) => source?.deployment !== undefined);
  const [first, second] = wanted ? copies.filter(({ id }) => id === wanted) : others.length > 0 ? others : copies;
  if (first && !second) return first;
  if (copies.length === 0) {
    const remedy =
      "Check spec.keelson.etcd.backup.copyTo. If the lost cluster had another name, give that as its folder.";
    throw InputError.at(Place.ofOption(store.url("")), "the second bucket has no snapshot here", remedy);
  }
  const place = Place.ofOption("--deployment");
  if (first) throw InputError.at(place, "several earlier deployments have snapshots there", "Name the one to restore.");
  const ids = copies.map(({ id }) => id);
  throw InputError.at(
    place,
    `no deployment ${JSON.stringify(wanted)} has snapshots there`,
    chooseFrom(wanted ?? "", ids),
  );
}
