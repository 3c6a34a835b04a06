import * as z from "zod";
import { InputError, Place } from "../../base/problems.js";
import { type Deployment, keysKey, RESTORE, readJson } from "../deployment.js";
import type { StoreReader } from "../store.js";
import { type Phase, progressSchema, type Rotation } from "./progress.js";

/** By path in a master's /etc/kubernetes/pki, as PEM. */
export type KeyFiles = Readonly<Record<string, string>>;

const filesSchema = z.record(z.string(), z.string());
const keyringSchema = progressSchema.extend({
  /** What masters sign with. */
  files: filesSchema,
  /** What they also trust: the new keys before the switch, and the public parts of the old after it. */
  spare: filesSchema.optional(),
  /** Each CA of the cluster as signed by the one before, newest first. */
  bridges: z.array(z.string()).default([]),
});

/** The store's keys.json: see src/boot/program/master/certificates.sh. Each phase begins with one write to it. */
export type Keyring = z.infer<typeof keyringSchema>;

/** Among the spare files, until the switch. */
export const BRIDGE = "bridge.pem";
/** A pod that has run through more rotations than this can no longer verify the API server. */
const BRIDGES_KEPT = 8;

export async function readKeyring(store: StoreReader, deployment: Deployment): Promise<Keyring> {
  const keyring = await readJson(store, keysKey(deployment), keyringSchema);
  if (keyring) return keyring;
  const remedy = `If no master has booted yet, wait for one. If one has: ${RESTORE}`;
  throw InputError.at(Place.ofOption(store.url(keysKey(deployment))), "the store has no keys", remedy);
}

export function begun(keyring: Keyring, rotation: Rotation, spare: KeyFiles): Keyring {
  return { ...keyring, generation: keyring.generation + 1, rotation, spare };
}

export function phaseAfter(phase: Phase): Phase | undefined {
  return ({ trust: "switch", switch: "distrust", distrust: undefined } as const)[phase];
}

/** The keyring of the next phase, or of no rotation after the last. */
export function advanced({ spare = {}, ...keyring }: Keyring, rotation: Rotation, now: number): Keyring {
  const phase = phaseAfter(rotation.phase);
  if (!phase) {
    const rotated = { ...keyring.rotated, ...Object.fromEntries(rotation.kinds.map((kind) => [kind, now])) };
    return { ...keyring, rotation: undefined, rotated };
  }
  const next = { ...keyring, generation: keyring.generation + 1, rotation: { ...rotation, phase, since: now } };
  if (phase === "distrust") return next;
  const { [BRIDGE]: bridge, ...files } = spare;
  const replaced = Object.entries(keyring.files).filter(([name]) => name in files && !name.endsWith(".key"));
  return {
    ...next,
    files: { ...keyring.files, ...files },
    spare: Object.fromEntries(replaced),
    bridges: [...(bridge ? [bridge] : []), ...keyring.bridges].slice(0, BRIDGES_KEPT),
  };
}

/** The CAs that nodes and clients are to trust, the signing one first. */
export function trustedCas({ files, spare }: Keyring): string {
  return `${files["ca.crt"]}${spare?.["ca.crt"] ?? ""}`;
}
