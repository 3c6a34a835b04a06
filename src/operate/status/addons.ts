import * as z from "zod";
import { parseJson } from "../../base/json.js";
import type { Addons } from "../../model/addons/types.js";
import type { KubernetesClient } from "../kubernetes/client.js";
import type { AddonStatus } from "./types.js";

const stateSchema = z.object({
  format: z.literal(1),
  /** The Kubernetes version that every master must run before edits are applied. */
  waitingFor: z.string().nullish(),
  addons: z.array(
    z.object({
      name: z.string(),
      step: z.enum(["apply", "remove"]),
      version: z.string().nullable(),
      /** Seconds since 1970. */
      time: z.int(),
      error: z.string().nullable(),
    }),
  ),
});
const configMapSchema = z.object({ data: z.object({ state: z.string().optional() }).optional() });

/** The outcome of the masters' last passes: see src/boot/program/master/addon-sync.sh. */
export type AddonState = z.infer<typeof stateSchema>;

/** Undefined until a master has written it. */
export async function readAddonState(client: KubernetesClient): Promise<AddonState | undefined> {
  const found = await client.get("/api/v1/namespaces/kube-system/configmaps/keelson-addons", configMapSchema);
  return stateSchema.safeParse(parseJson(found?.data?.state ?? "")).data;
}

/** The manifest's add-ons in order, then those that only the cluster has. */
export function judgeAddons({ installed, custom }: Addons, state: AddonState | undefined): AddonStatus[] {
  const reported = new Map(state?.addons.map((addon) => [addon.name, addon]));
  const names = new Set([...installed, ...custom, ...reported.values()].map(({ name }) => name));
  return [...names].map((name) => {
    const { step, version, time, error } = reported.get(name) ?? {};
    const stateOf = (): AddonStatus["state"] => {
      if (!state) return "unknown";
      if (error) return step === "remove" ? "not removed" : "failed";
      if (state.waitingFor) return "waiting";
      return step ? "applied" : "pending";
    };
    return {
      name,
      state: stateOf(),
      version: version ?? undefined,
      time: time === undefined ? undefined : new Date(time * 1000),
      error: error ?? undefined,
    };
  });
}
