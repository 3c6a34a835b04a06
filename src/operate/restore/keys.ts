import { InputError, Place } from "../../base/problems.js";
import { hasOwnEncryptionKey } from "../../model/kubeadm/credentials.js";
import type { Topology } from "../../model/topology.js";
import type { Snapshot } from "../backups.js";
import type { Deployment } from "../deployment.js";
import { alsoReading, type Encryption, keysAt, newEncryptionKey, readEncryption } from "../keys/encryption.js";
import type { StoreReader } from "../store.js";
import type { Origin } from "./origin.js";

/** The cluster's keys for Secrets with those that the snapshot needs, or undefined if it has them all. */
export async function keysToRestore(
  topology: Topology,
  store: StoreReader,
  deployment: Deployment,
  origin: Origin,
  { time }: Snapshot,
): Promise<Encryption | undefined> {
  const own = await readEncryption(store, deployment);
  const theirs = origin.source ? await readEncryption(origin.store, origin) : own;
  if (!theirs) return undefined;
  if (origin.source?.deployment && !hasOwnEncryptionKey(topology.kubeadm.cluster)) {
    const message = "the snapshot's Secrets are encrypted, and this cluster could not read them";
    throw InputError.at(Place.ofOption(topology.name), message, "Set spec.encryptionConfig to true, and apply.");
  }
  const next = alsoReading(own ?? { format: 1, keys: [newEncryptionKey()], retired: [] }, keysAt(theirs, time));
  return next.keys.length === own?.keys.length ? undefined : next;
}
