import * as z from "zod";
import { readSnapshots, type Snapshot } from "./backups.js";
import type { KubernetesClient } from "./kubernetes/client.js";
import type { Clock } from "./roll/environment.js";
import { latestReports } from "./status/judge.js";
import type { Observer } from "./status/observer.js";
import { isFresh, type Report } from "./status/reports.js";

const CONFIG_MAPS = "/api/v1/namespaces/kube-system/configmaps";
const NAME = "keelson-backup";
const POLL_MS = 3000;

const requestSchema = z.object({ data: z.object({ request: z.string().optional() }).optional() });

/** A snapshot may be stored and yet fail to be copied, so there can be both. */
export interface BackupOutcome {
  readonly snapshot?: Snapshot | undefined;
  readonly failure?: string | undefined;
  /** False if no running master takes backups on request. */
  readonly isPossible: boolean;
}

/** Has a master take a snapshot, and waits for it. The request goes through the API, so it needs no right to the store. */
export async function backUpNow(
  observer: Pick<Observer, "client" | "store" | "deployment" | "gather">,
  clock: Clock,
  timeoutMs: number,
): Promise<BackupOutcome> {
  const { client, store, deployment } = observer;
  const deadline = clock.now() + timeoutMs;
  const freshReports = async (): Promise<Report[]> => {
    const evidence = await observer.gather();
    return [...latestReports(evidence).values()].filter((report) => isFresh(report, evidence.time));
  };
  let before = await freshReports();
  // A new cluster's masters report only a minute after they start.
  for (; before.length === 0; before = await freshReports()) {
    if (clock.now() >= deadline) return { isPossible: true, failure: "no master has sent a fresh report" };
    await clock.sleep(POLL_MS);
  }
  if (!before.some(({ backup }) => backup)) {
    return { isPossible: false, failure: "the running masters have backups off, or booted from an older Keelson" };
  }
  const [last] = await readSnapshots(store, deployment);
  const seen = [last?.request, ...before.map(({ backup }) => backup?.failure?.request)];
  const request = await raiseRequest(client, Math.max(...seen.map((each) => each ?? 0)));
  clock.say("Taking a snapshot of etcd.");
  for (;;) {
    await clock.sleep(POLL_MS);
    const reports = (await freshReports()).filter(({ backup }) => backup);
    const snapshot = (await readSnapshots(store, deployment)).findLast((each) => (each.request ?? 0) >= request);
    if (snapshot?.isFinished) return { isPossible: true, snapshot };
    const failed = reports.filter(({ backup }) => (backup?.failure?.request ?? 0) >= request);
    // A master that fails leaves the others to try.
    const culprit = snapshot ? failed.find(({ group }) => group === snapshot.by) : failed.at(reports.length - 1);
    if (culprit)
      return { isPossible: true, snapshot, failure: `${culprit.group} says: ${culprit.backup?.failure?.reason}` };
    if (clock.now() >= deadline) return { isPossible: true, snapshot, failure: "the backup has not finished in time" };
  }
}

/** Requests are numbered, and a snapshot serves all up to the one that it names: see src/boot/program/optional/backup.sh. */
async function raiseRequest(client: KubernetesClient, served: number): Promise<number> {
  const found = await client.get(`${CONFIG_MAPS}/${NAME}`, requestSchema);
  const asked = found?.data?.request ?? "";
  const request = Math.max(served, /^\d{1,14}$/.test(asked) ? Number(asked) : 0) + 1;
  const body = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: NAME }, data: { request: String(request) } };
  const path = `${CONFIG_MAPS}/${NAME}?fieldManager=keelson&force=true`;
  await client.expect({ method: "PATCH", path, body, contentType: "application/apply-patch+yaml" });
  return request;
}
