import type { IEnvVar } from "kubernetes-models/v1";
import { MACHINE_CREDENTIALS, type PodCredentials } from "../../../model/addons/credentials.js";
import type { AddonInput } from "../../../model/addons/definition.js";
import { deployValue, roleValueName } from "../../../model/addons/deploy-values.js";
import { SYSTEM_NAMESPACE } from "../../../model/addons/objects.js";

/** kOps' audience for tokens that STS takes. */
export const AUDIENCE = "amazonaws.com";
const FOLDER = "/var/run/secrets/amazonaws.com";
const TOKEN_SECONDS = 86_400;

/** An add-on is given its token directly, so that it starts before, and without, the pod identity webhook. */
export function credentialsOf({ cluster }: Pick<AddonInput, "cluster">, serviceAccount: string): PodCredentials {
  if (!cluster.workloadIdentity?.forAddons) return MACHINE_CREDENTIALS;
  const variables = {
    AWS_ROLE_ARN: deployValue(roleValueName({ namespace: SYSTEM_NAMESPACE, name: serviceAccount })),
    AWS_WEB_IDENTITY_TOKEN_FILE: `${FOLDER}/token`,
    AWS_STS_REGIONAL_ENDPOINTS: "regional",
  };
  const serviceAccountToken = { audience: AUDIENCE, expirationSeconds: TOKEN_SECONDS, path: "token" };
  return {
    isOwn: true,
    objects: [],
    env: Object.entries(variables).map(([name, value]): IEnvVar => ({ name, value })),
    volumes: [{ name: "aws-token", projected: { sources: [{ serviceAccountToken }] } }],
    volumeMounts: [{ name: "aws-token", mountPath: FOLDER, readOnly: true }],
  };
}

/** For a chart that does not set the region itself. The SDK needs it to find STS. */
export function withRegion(credentials: PodCredentials, { cluster }: Pick<AddonInput, "cluster">): PodCredentials {
  return { ...credentials, env: [{ name: "AWS_REGION", value: cluster.region }, ...credentials.env] };
}

/** The region only beside a role of its own, since the metadata service gives it with a machine's. */
export function regionalCredentialsOf(input: Pick<AddonInput, "cluster">, serviceAccount: string): PodCredentials {
  const credentials = credentialsOf(input, serviceAccount);
  return credentials.isOwn ? withRegion(credentials, input) : credentials;
}
