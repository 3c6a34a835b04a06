import * as z from "zod";
import { parseJson } from "../../base/json.js";
import { storeAreas } from "../../model/store.js";
import { type Deployment, readJson } from "../deployment.js";
import type { KubernetesClient } from "../kubernetes/client.js";
import type { StoreReader } from "../store.js";

/** A master reports about every 10 seconds, and takes up to 40 when every check has to time out. */
const FRESH_SECONDS = 45;
const KEY = "keelson/report";

const memberSchema = z.object({
  hasQuorum: z.boolean(),
  isLearner: z.boolean(),
  isLeader: z.boolean(),
  version: z.string(),
  errors: z.array(z.string()),
  members: z.array(z.object({ name: z.string(), isLearner: z.boolean() })),
});
const reportSchema = z.object({
  format: z.literal(1),
  group: z.string(),
  providerId: z.string(),
  /** Seconds since 1970, before any of its checks. */
  time: z.int(),
  isApiReady: z.boolean(),
  certificates: z.array(z.object({ name: z.string(), expires: z.int() })),
  /** What the master cannot do, though it serves. Older masters send none. */
  warnings: z.array(z.string()).optional(),
  /** Masters from an older Keelson send none, and cannot take part in a rotation. */
  keys: z
    .object({
      /** Of the keyring that it booted with. */
      generation: z.int(),
      /** The name of the key that it encrypts Secrets with, or empty. */
      encryption: z.string(),
      /** False while a discovery bucket lacks its token keys. */
      isPublished: z.boolean(),
    })
    .optional(),
  /** Only from a master that takes a backup on request. `failure` is its last, which may be long mended. */
  backup: z.object({ failure: z.object({ time: z.int(), request: z.int(), reason: z.string() }).optional() }).nullish(),
  /** By cluster. Null when the member does not answer. */
  etcd: z.record(z.string(), memberSchema.nullable()),
});
const leaseSchema = z.object({ metadata: z.object({ annotations: z.record(z.string(), z.string()).optional() }) });

/** A master's own health report: see src/boot/program/master/report.sh. */
export type Report = z.infer<typeof reportSchema>;

export type MasterKeys = NonNullable<Report["keys"]>;

export function isFresh({ time }: Report, now: Date): boolean {
  return Math.abs(now.getTime() / 1000 - time) <= FRESH_SECONDS;
}

export async function readLeasedReports(client: KubernetesClient): Promise<Report[]> {
  const path = "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases";
  const leases = await client.list(path, leaseSchema, { labelSelector: `${KEY}=master` });
  return leases.flatMap(
    ({ metadata }) => reportSchema.safeParse(parseJson(metadata.annotations?.[KEY] ?? "")).data ?? [],
  );
}

/** Where a master reports while its own API server is down. */
export function readStoredReport(store: StoreReader, { id }: Deployment, group: string): Promise<Report | undefined> {
  return readJson(store, `${storeAreas.state.folder}${id}/reports/${group}.json`, reportSchema);
}
