import { randomBytes } from "node:crypto";
import * as z from "zod";
import { SNAPSHOTS_FOLDER, storeAreas } from "../model/store.js";
import { type Deployment, readJson } from "./deployment.js";
import { type Store, type StoreReader, writeJson } from "./store.js";

const snapshotSchema = z.object({
  name: z.string().regex(/^\d{8}T\d{6}Z$/),
  /** Seconds since 1970. */
  time: z.int(),
  revision: z.int(),
  parts: z.int().positive(),
  bytes: z.int(),
  sha256: z.string().regex(/^[0-9a-f]{64}$/),
  kubernetesVersion: z.string(),
  /** The master's group. */
  by: z.string().optional(),
  /** The last request of `keelson backup` that it serves. */
  request: z.int().optional(),
  /** It has also been copied, and given to the user's container. */
  isFinished: z.boolean().optional(),
});
const indexSchema = z.object({ format: z.literal(1), snapshots: z.array(snapshotSchema) });
const requestSchema = z.object({
  format: z.literal(1),
  id: z.string(),
  expires: z.int(),
  discardData: z.boolean(),
  snapshot: snapshotSchema,
  bumpRevision: z.int(),
  /** The second bucket, if the snapshot is there. `deployment` is left out when it is this one's. */
  source: z
    .object({ bucket: z.string(), prefix: z.string(), region: z.string(), deployment: z.string().optional() })
    .optional(),
});
const outcomeSchema = z.object({ format: z.literal(1), outcome: z.enum(["restored", "refused"]) });

export type Snapshot = z.infer<typeof snapshotSchema>;
export type RestoreRequest = z.infer<typeof requestSchema>;
export type RestoreState = z.infer<typeof outcomeSchema>["outcome"] | "open" | "expired";

/**
 * Long enough to replace the masters, and short enough that a forgotten request cannot restore during a later outage.
 */
const REQUEST_SECONDS = 6 * 3600;
/**
 * A restored cluster's revision is the Unix time multiplied by this. That exceeds any revision that a client has seen,
 * even after an earlier restore, unless the cluster averaged more writes per second than this.
 */
const REVISIONS_PER_SECOND = 10_000;

const requestKey = ({ id }: Deployment): string => `${storeAreas.secrets.folder}${id}/restore.json`;

/** The complete snapshots, newest first. */
export async function readSnapshots(store: StoreReader, { id }: Pick<Deployment, "id">): Promise<Snapshot[]> {
  return (await readJson(store, `${storeAreas.state.folder}${id}/backups.json`, indexSchema))?.snapshots ?? [];
}

export function snapshotsUrl(store: StoreReader, { id }: Pick<Deployment, "id">): string {
  return store.url(`${SNAPSHOTS_FOLDER}${id}/`);
}

/** The latest restore request, and its state in etcd `main` at `now`, in Unix seconds. */
export async function readRestore(
  store: StoreReader,
  deployment: Deployment,
  now: number,
): Promise<{ readonly request: RestoreRequest; readonly state: RestoreState } | undefined> {
  const request = await readJson(store, requestKey(deployment), requestSchema);
  if (!request) return undefined;
  const key = `${storeAreas.state.folder}${deployment.id}/restores/${request.id}-main.json`;
  const settled = await readJson(store, key, outcomeSchema);
  return { request, state: settled?.outcome ?? (request.expires > now ? "open" : "expired") };
}

export async function requestRestore(
  store: Store,
  deployment: Deployment,
  { snapshot, discardData, source }: Pick<RestoreRequest, "snapshot" | "discardData" | "source">,
  now: number,
): Promise<RestoreRequest> {
  const request: RestoreRequest = {
    format: 1,
    id: randomBytes(6).toString("hex"),
    expires: now + REQUEST_SECONDS,
    discardData,
    snapshot,
    source,
    bumpRevision: Math.max(now * REVISIONS_PER_SECOND - snapshot.revision, REVISIONS_PER_SECOND),
  };
  await writeJson(store, requestKey(deployment), { ...request, by: store.caller });
  return request;
}
