import * as z from "zod";
import { readSecretsKey } from "../keys/progress.js";
import { ApiError, type KubernetesClient, messageOf, type Reply } from "../kubernetes/client.js";
import { type AddonState, readAddonState } from "./addons.js";
import { type Report, readLeasedReports } from "./reports.js";
import type { NodeStatus } from "./types.js";

const conditionSchema = z.object({ type: z.string(), status: z.string(), message: z.string().optional() });
const conditionsSchema = z.array(conditionSchema).default([]);
const nodeSchema = z.object({
  metadata: z.object({ name: z.string() }),
  spec: z.object({ providerID: z.string().optional(), unschedulable: z.boolean().optional() }),
  status: z.object({ conditions: conditionsSchema, nodeInfo: z.object({ kubeletVersion: z.string() }) }),
});
const podSchema = z.object({
  metadata: z.object({ name: z.string() }),
  spec: z.object({ nodeName: z.string().optional() }),
  status: z.object({ conditions: conditionsSchema }),
});

/** The cluster as the Kubernetes API reports it. */
export interface ApiView {
  readonly isReachable: boolean;
  readonly problem: string | undefined;
  readonly time: Date | undefined;
  /** By provider ID. */
  readonly nodes: ReadonlyMap<string, NodeStatus>;
  /** The control plane's static pods that are not ready. */
  readonly failingPods: readonly { readonly name: string; readonly node: string | undefined }[];
  readonly reports: readonly Report[];
  readonly addons?: AddonState | undefined;
  /** The name of the key that every Secret was last found under. */
  readonly secretsKey?: string | undefined;
}

export async function viewApi(client: KubernetesClient): Promise<ApiView> {
  try {
    const [readiness, nodes, pods, reports, addons, secretsKey] = await Promise.all([
      client.send({ method: "GET", path: "/readyz" }),
      client.list("/api/v1/nodes", nodeSchema),
      client.list("/api/v1/namespaces/kube-system/pods", podSchema, { labelSelector: "tier=control-plane" }),
      readLeasedReports(client),
      readAddonState(client),
      readSecretsKey(client),
    ]);
    return {
      isReachable: true,
      problem: readiness.status === 200 ? undefined : `the API is not ready: ${failedChecks(readiness)}`,
      time: readiness.date === undefined ? undefined : new Date(readiness.date),
      nodes: new Map(nodes.map((node) => [node.spec.providerID ?? "", nodeStatus(node)])),
      failingPods: pods
        .filter(({ status }) => !status.conditions.some((each) => each.type === "Ready" && each.status === "True"))
        .map(({ metadata, spec }) => ({ name: metadata.name, node: spec.nodeName })),
      reports,
      addons,
      secretsKey,
    };
  } catch (error) {
    if (error instanceof ApiError) return withoutApi(error.reason);
    throw error;
  }
}

export function withoutApi(problem: string): ApiView {
  return { isReachable: false, problem, time: undefined, nodes: new Map(), failingPods: [], reports: [] };
}

function failedChecks(reply: Reply): string {
  const checks = [...reply.text.matchAll(/^\[-\](\S+)/gm)].map(([, name]) => name);
  return checks.length > 0 ? `it fails ${checks.join(", ")}` : messageOf(reply);
}

function nodeStatus({ metadata, spec, status }: z.infer<typeof nodeSchema>): NodeStatus {
  const ready = status.conditions.find(({ type }) => type === "Ready");
  const noNetwork = status.conditions.find((each) => each.type === "NetworkUnavailable" && each.status === "True");
  const fault = ready?.status === "True" ? noNetwork : (ready ?? { type: "no status yet", message: undefined });
  return {
    name: metadata.name,
    isReady: !fault,
    reason: fault && (fault.message ?? fault.type),
    isCordoned: spec.unschedulable ?? false,
    kubeletVersion: status.nodeInfo.kubeletVersion.replace(/^v/, ""),
  };
}
