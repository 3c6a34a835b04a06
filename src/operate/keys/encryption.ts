import { randomBytes } from "node:crypto";
import * as z from "zod";
import { storeAreas } from "../../model/store.js";
import { type Deployment, readJson } from "../deployment.js";
import { type Store, type StoreReader, writeJson } from "../store.js";
import type { Phase } from "./progress.js";

const keySchema = z.object({ name: z.string(), secret: z.string() });
const encryptionSchema = z.object({
  format: z.literal(1),
  /** API servers write with the first, and read with all. */
  keys: z.array(keySchema).min(1),
  /** No API server loads these, but snapshots from before `until` need them. */
  retired: z.array(keySchema.extend({ until: z.int() })).default([]),
});

export type EncryptionKey = z.infer<typeof keySchema>;
/** The keys for Secrets: see src/boot/program/optional/encryption.sh. No key is ever dropped from it. */
export type Encryption = z.infer<typeof encryptionSchema>;

const encryptionKey = ({ id }: Pick<Deployment, "id">): string => `${storeAreas.secrets.folder}${id}/encryption.json`;

export function readEncryption(store: StoreReader, of: Pick<Deployment, "id">): Promise<Encryption | undefined> {
  return readJson(store, encryptionKey(of), encryptionSchema);
}

export function writeEncryption(store: Store, deployment: Deployment, encryption: Encryption): Promise<void> {
  return writeJson(store, encryptionKey(deployment), encryption);
}

/** As a master makes one. */
export function newEncryptionKey(): EncryptionKey {
  return { name: `key-${randomBytes(4).toString("hex")}`, secret: randomBytes(32).toString("base64") };
}

/** It can be repeated. `name` is the new key's. */
export function inPhase(encryption: Encryption, phase: Phase, name: string, now: number): Encryption {
  const chosen = encryption.keys.filter((key) => key.name === name);
  const others = encryption.keys.filter((key) => key.name !== name);
  if (chosen.length === 0 || phase === "trust") return encryption;
  if (phase === "switch") return { ...encryption, keys: [...chosen, ...others] };
  const retired = [...encryption.retired, ...others.map((key) => ({ ...key, until: now }))];
  return { ...encryption, keys: chosen, retired };
}

/** Makes API servers read with these too. */
export function alsoReading(encryption: Encryption, added: readonly EncryptionKey[]): Encryption {
  const isIn = (keys: readonly EncryptionKey[], { secret }: EncryptionKey): boolean =>
    keys.some((key) => key.secret === secret);
  const fresh = added.filter((key) => !isIn(encryption.keys, key)).map(({ name, secret }) => ({ name, secret }));
  return {
    ...encryption,
    keys: [...encryption.keys, ...fresh],
    retired: encryption.retired.filter((key) => !isIn(fresh, key)),
  };
}

/** `until` is by an operator's clock, and a snapshot's time by a master's. */
const CLOCK_MARGIN_SECONDS = 3600;

/** Those that a snapshot from that time may need. */
export function keysAt({ keys, retired }: Encryption, time: number): EncryptionKey[] {
  return [...keys, ...retired.filter(({ until }) => until + CLOCK_MARGIN_SECONDS >= time)];
}
