import { randomUUID } from "node:crypto";
import type { ILeaseSpec } from "kubernetes-models/coordination.k8s.io/v1";
import * as z from "zod";
import { parseJson } from "../../base/json.js";
import { InputError, Place } from "../../base/problems.js";
import type { KubernetesClient } from "../kubernetes/client.js";
import type { Clock, Lock } from "./environment.js";
import type { Journal } from "./view.js";

const LEASES = "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases";
const NAME = "keelson-rolling-update";
const PATH = `${LEASES}/${NAME}`;
const JOURNAL = "keelson/journal";
const RENEW_MS = 4000;
const DURATION_MS = 20_000;

const leaseSchema = z.object({
  metadata: z.object({ resourceVersion: z.string(), annotations: z.record(z.string(), z.string()).optional() }),
  spec: z.object({ holderIdentity: z.string().nullish() }).optional(),
});
type Lease = z.infer<typeof leaseSchema>;

const journalSchema = z.object({
  group: z.string().optional(),
  retiring: z.array(z.string()),
  forcedUpTo: z.number().optional(),
});

export async function readJournal(client: KubernetesClient): Promise<Journal> {
  return journalOf(await client.get(PATH, leaseSchema));
}

/**
 * Allows one run at a time. A holder counts as dead when its Lease stays unchanged for a while, so clock skew does not
 * matter.
 */
export async function takeLease(client: KubernetesClient, caller: string, clock: Clock): Promise<Lock> {
  const me = `${caller} (${randomUUID().slice(0, 8)})`;
  const lease = await acquire(client, me, clock);
  const noRetry = client.withOptions({ retryForMs: 0, attemptMs: RENEW_MS, signal: undefined });
  // A renewal may fail while a master is down. If the Lease is lost as a result, the save before the next action fails.
  const heartbeat = setInterval(() => renew(noRetry, me).catch(() => {}), RENEW_MS).unref();
  return {
    journal: journalOf(lease),
    save: (journal) => renew(client, me, { annotations: { [JOURNAL]: JSON.stringify(journal) } }),
    async release() {
      clearInterval(heartbeat);
      // If the release fails, the Lease expires by itself.
      await renew(noRetry, me, {}, null).catch(() => {});
    },
  };
}

async function acquire(client: KubernetesClient, me: string, { now, sleep, say }: Clock): Promise<Lease> {
  let watched: { readonly version: string; readonly until: number } | undefined;
  for (;;) {
    const lease = await client.get(PATH, leaseSchema);
    if (!lease) {
      await client.expect({ method: "POST", path: LEASES, body: { metadata: { name: NAME }, spec: claim(me) } }, 409);
      continue;
    }
    const holder = lease.spec?.holderIdentity;
    const { resourceVersion } = lease.metadata;
    if (holder === me) return lease;
    if (holder) {
      if (!watched) say(`${holder} holds the lock. Waiting ${DURATION_MS / 1000}s to see whether that run is alive.`);
      watched ??= { version: resourceVersion, until: now() + DURATION_MS };
      if (watched.version !== resourceVersion) throw taken(`${holder} is running a rolling update`);
      if (now() < watched.until) {
        await sleep(RENEW_MS / 2);
        continue;
      }
    }
    await client.expect({ method: "PATCH", path: PATH, body: { metadata: { resourceVersion }, spec: claim(me) } }, 409);
  }
}

async function renew(client: KubernetesClient, me: string, metadata = {}, next: string | null = me): Promise<void> {
  for (;;) {
    const lease = await client.get(PATH, leaseSchema);
    const holder = lease?.spec?.holderIdentity;
    if (!lease || holder !== me) throw taken(`${holder || "another run"} has taken over the rolling update`);
    const body = { metadata: { ...metadata, resourceVersion: lease.metadata.resourceVersion }, spec: claim(next) };
    if ((await client.expect({ method: "PATCH", path: PATH, body }, 409)).status !== 409) return;
  }
}

/** In a merge patch, null removes the holder. */
function claim(holderIdentity: string | null): Omit<ILeaseSpec, "holderIdentity"> & { holderIdentity: string | null } {
  // The API takes a Lease's times only with six decimals.
  const renewTime = new Date().toISOString().replace("Z", "000Z");
  return { holderIdentity, renewTime, leaseDurationSeconds: DURATION_MS / 1000 };
}

function journalOf(lease: Lease | undefined): Journal {
  return journalSchema.safeParse(parseJson(lease?.metadata.annotations?.[JOURNAL] ?? "")).data ?? { retiring: [] };
}

function taken(message: string): InputError {
  return InputError.at(Place.ofOption(`lease/${NAME}`), message, "Let that run finish, or stop it and run this again.");
}
