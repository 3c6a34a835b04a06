import * as z from "zod";
import type { KubernetesClient } from "../kubernetes/client.js";
import type { Keyring } from "./keyring.js";
import type { NodeKeys } from "./machines.js";
import { type Rotation, readSecretsKey } from "./progress.js";

// A rotation's calls to the Kubernetes API. After a restore, which no command need be watching, the masters drop old CAs
// and reissue tokens themselves: see src/boot/program/master/recovery.sh.

/** See src/boot/program/node/keys.sh. */
const [HAS, WANTED] = ["keelson/keys", "keelson/keys-wanted"];
const RESTARTED = "kubectl.kubernetes.io/restartedAt";
const CNI_FOLDER = "/etc/cni/net.d";

const annotations = z.record(z.string(), z.string()).default({});
const metadata = z.object({ name: z.string(), namespace: z.string().optional(), annotations });
const nodeSchema = z.object({
  metadata,
  status: z.object({ conditions: z.array(z.object({ type: z.string(), status: z.string() })).default([]) }),
});
const daemonSetSchema = z.object({
  metadata: metadata.extend({ generation: z.int() }),
  spec: z.object({
    updateStrategy: z.object({ type: z.string() }),
    template: z.object({
      metadata: z.object({ annotations }),
      spec: z.object({
        volumes: z.array(z.object({ hostPath: z.object({ path: z.string() }).optional() })).default([]),
      }),
    }),
  }),
  status: z.object({
    observedGeneration: z.int().default(0),
    desiredNumberScheduled: z.int(),
    updatedNumberScheduled: z.int().default(0),
    numberAvailable: z.int().default(0),
  }),
});

export async function readNodeKeys(client: KubernetesClient): Promise<NodeKeys[]> {
  const nodes = await client.list("/api/v1/nodes", nodeSchema, {
    labelSelector: "!node-role.kubernetes.io/control-plane",
  });
  const numberIn = (text = ""): number | undefined => (/^\d+$/.test(text) ? Number(text) : undefined);
  return nodes.map(({ metadata: { name, annotations }, status }) => ({
    name,
    isReady: status.conditions.some((each) => each.type === "Ready" && each.status === "True"),
    generation: numberIn(annotations[HAS]),
    wanted: numberIn(annotations[WANTED]) ?? 0,
  }));
}

export async function giveTurn(client: KubernetesClient, node: string, generation: number): Promise<void> {
  const body = { metadata: { annotations: { [WANTED]: String(generation) } } };
  await client.expect({ method: "PATCH", path: `/api/v1/nodes/${node}`, body }, 404);
}

export async function settle(client: KubernetesClient, keyring: Keyring, rotation: Rotation): Promise<string[]> {
  const { phase, kinds, encryptionKey } = rotation;
  if (phase === "distrust" && kinds.includes("ca")) await dropOldClientCas(client, keyring);
  if (phase !== "switch") return [];
  const reasons: string[] = [];
  if (kinds.includes("service-account-key")) {
    await reissueTokenSecrets(client, keyring);
    reasons.push(...(await restartNetworkPlugins(client, rotation)));
  }
  if (encryptionKey !== undefined && (await readSecretsKey(client)) !== encryptionKey) {
    reasons.push("the masters have not rewritten every Secret yet");
  }
  return reasons;
}

/** Secrets that hold a service account's token, which never expires and which no kubelet renews. */
export async function tokenSecrets(client: KubernetesClient): Promise<z.infer<typeof metadata>[]> {
  const query = { fieldSelector: "type=kubernetes.io/service-account-token" };
  return (await client.list("/api/v1/secrets", z.object({ metadata }), query)).map((secret) => secret.metadata);
}

/** The controller manager fills in a token that is missing. */
async function reissueTokenSecrets(client: KubernetesClient, { generation }: Keyring): Promise<void> {
  for (const { namespace, name, annotations } of await tokenSecrets(client)) {
    if (annotations[HAS] === String(generation)) continue;
    const body = { metadata: { annotations: { [HAS]: String(generation) } }, data: { token: null } };
    // 422 is for an immutable one, which only its owner can replace.
    await client.expect({ method: "PATCH", path: `/api/v1/namespaces/${namespace}/secrets/${name}`, body }, 404, 422);
  }
}

/** Some, such as Calico, leave a token on the host for their CNI program, and renew it only after hours. */
async function restartNetworkPlugins(client: KubernetesClient, { since }: Rotation): Promise<string[]> {
  const time = new Date(since * 1000).toISOString();
  const reasons: string[] = [];
  for (const { metadata, spec, status } of await client.list("/apis/apps/v1/daemonsets", daemonSetSchema)) {
    const isPlugin = spec.template.spec.volumes.some(({ hostPath }) => hostPath?.path.startsWith(CNI_FOLDER));
    if (!isPlugin || spec.updateStrategy.type !== "RollingUpdate") continue;
    const isAsked = spec.template.metadata.annotations[RESTARTED] === time;
    if (!isAsked) {
      const path = `/apis/apps/v1/namespaces/${metadata.namespace}/daemonsets/${metadata.name}`;
      const body = { spec: { template: { metadata: { annotations: { [RESTARTED]: time } } } } };
      await client.expect({ method: "PATCH", path, body }, 404);
    }
    const done = isAsked && status.observedGeneration >= metadata.generation ? status.updatedNumberScheduled : 0;
    if (Math.min(done, status.numberAvailable) < status.desiredNumberScheduled) {
      reasons.push(`the DaemonSet ${metadata.namespace}/${metadata.name} has restarted ${done} of its pods`);
    }
  }
  return reasons;
}

/** API servers only ever add to what extension servers, such as metrics-server, trust. They add back any that is the user's. */
async function dropOldClientCas(client: KubernetesClient, { files }: Keyring): Promise<void> {
  const path = "/api/v1/namespaces/kube-system/configmaps/extension-apiserver-authentication";
  const data = { "client-ca-file": files["ca.crt"], "requestheader-client-ca-file": files["front-proxy-ca.crt"] };
  await client.expect({ method: "PATCH", path, body: { data } }, 404);
}
