import { MACHINE_CREDENTIALS, type PodCredentials } from "../../../model/addons/credentials.js";
import type { AddonInput } from "../../../model/addons/definition.js";
import { deployValue } from "../../../model/addons/deploy-values.js";
import { configMap } from "../../../model/addons/objects.js";

export const AUDIENCE = "sts.googleapis.com";
export const CREDENTIALS_FOLDER = "/var/run/secrets/google";
/** The deploy value that holds the credential configuration, which is no secret. */
export const CREDENTIALS_VALUE = "identity.credentials";
const CONFIG_MAP = "workload-identity-federation";

/** Google's libraries read the configuration, and exchange the token beside it for one of Google's. */
export function credentialsOf({ cluster }: Pick<AddonInput, "cluster">): PodCredentials {
  if (!cluster.workloadIdentity?.forAddons) return MACHINE_CREDENTIALS;
  const sources = [
    { serviceAccountToken: { audience: AUDIENCE, expirationSeconds: 3600, path: "token" } },
    { configMap: { name: CONFIG_MAP } },
  ];
  return {
    isOwn: true,
    objects: [configMap(CONFIG_MAP, { "credentials.json": deployValue(CREDENTIALS_VALUE) })],
    env: [{ name: "GOOGLE_APPLICATION_CREDENTIALS", value: `${CREDENTIALS_FOLDER}/credentials.json` }],
    volumes: [{ name: "google-token", projected: { sources } }],
    volumeMounts: [{ name: "google-token", mountPath: CREDENTIALS_FOLDER, readOnly: true }],
  };
}
