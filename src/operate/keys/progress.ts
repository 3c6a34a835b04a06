import * as z from "zod";
import { storeAreas } from "../../model/store.js";
import { type Deployment, readJson } from "../deployment.js";
import type { KubernetesClient } from "../kubernetes/client.js";
import type { StoreReader } from "../store.js";

// What may be known of the keys without reading them.

export const KEY_KINDS = ["ca", "service-account-key", "encryption-key"] as const;
export const PHASES = ["trust", "switch", "distrust"] as const;

export type KeyKind = (typeof KEY_KINDS)[number];
export type Phase = (typeof PHASES)[number];
/** What a user asks to rotate. */
export type Subject = KeyKind | "all";

export const progressSchema = z.object({
  format: z.literal(1),
  /** Rises with each phase. A machine works with those that are one before or after it. */
  generation: z.int().default(0),
  rotation: z
    .object({
      subject: z.enum([...KEY_KINDS, "all"]),
      kinds: z.array(z.enum(KEY_KINDS)),
      phase: z.enum(PHASES),
      /** When the phase began, in seconds since 1970. */
      since: z.int(),
      /** The name of the new key for Secrets. */
      encryptionKey: z.string().optional(),
    })
    .optional(),
  /** When each was last rotated to the end. */
  rotated: z.partialRecord(z.enum(KEY_KINDS), z.int()).default({}),
});

export type KeyProgress = z.infer<typeof progressSchema>;
export type Rotation = NonNullable<KeyProgress["rotation"]>;

export const progressKey = ({ id }: Deployment): string => `${storeAreas.state.folder}${id}/rotation.json`;

export function readKeyProgress(store: StoreReader, deployment: Deployment): Promise<KeyProgress | undefined> {
  return readJson(store, progressKey(deployment), progressSchema);
}

const recordSchema = z.object({ data: z.object({ key: z.string().optional() }).optional() });

/** The name of the key that every Secret was last found under: see src/boot/program/optional/encryption-rewrite.sh. */
export async function readSecretsKey(client: KubernetesClient): Promise<string | undefined> {
  return (await client.get("/api/v1/namespaces/kube-system/configmaps/keelson-encryption", recordSchema))?.data?.key;
}
