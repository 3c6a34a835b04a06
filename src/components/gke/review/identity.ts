import { listed } from "../../../base/listed.js";
import { type Comparison, danger, destroyed, warning } from "../../../review/findings/comparison.js";
import type { Finding } from "../../../review/types.js";
import type { GkeCluster, GkePool } from "../model/types.js";
import { gkeCluster, poolsIn } from "./summary.js";

/** Who pods and nodes are to Google Cloud. */
export function judgeIdentity(comparison: Comparison): Finding[] {
  const [old, next] = [gkeCluster(comparison.before), gkeCluster(comparison.after)];
  if (!old || !next) return [];
  const isRebuilt = destroyed(comparison, "managed-cluster").length > 0;
  return [
    ...exposedNodeAccounts(old, next, isRebuilt),
    ...lostRoles(old, next),
    ...(isRebuilt ? [] : strandedNodes(old, next)),
  ];
}

function exposedNodeAccounts(old: GkeCluster, next: GkeCluster, isRebuilt: boolean): Finding[] {
  const modes = new Map(poolsIn(old).map(({ name, metadataMode }) => [name, metadataMode]));
  // Where no mode is stated, a pool keeps its own, and a new one follows its cluster.
  const isExposed = ({ metadataMode }: GkePool): boolean =>
    metadataMode === "GCE_METADATA" || (isRebuilt && !metadataMode);
  return poolsIn(next)
    .filter(isExposed)
    .flatMap(({ name }) => {
      if (modes.get(name) === "GKE_METADATA") {
        const message =
          "Its pods lose their Workload Identity, and with it their IAM roles. Each can then act as the node's service account.";
        return danger("protection-removed", name, message);
      }
      const message = "The new pool does not use Workload Identity, so its pods can act as the node's service account.";
      return !modes.has(name) && next.workloadPool ? warning("protection-removed", name, message) : [];
    });
}

function lostRoles({ nodeAccount: old }: GkeCluster, { nodeAccount: next }: GkeCluster): Finding[] {
  const lost = next ? (old?.roles.filter((role) => !next.roles.includes(role)) ?? []) : [];
  const message = `The nodes lose ${listed(lost)}. Pods cannot start if that is what lets the nodes pull their images.`;
  return lost.length > 0 ? [warning("capacity-removed", "node-account", message)] : [];
}

/** A pool is replaced for a new account, but Autopilot's nodes are not. */
function strandedNodes(old: GkeCluster, next: GkeCluster): Finding[] {
  const deleted = next.nodeAccount ? undefined : old.nodeAccount?.email;
  const isAutopilot = next.nodes.mode === "autopilot";
  if (deleted && (isAutopilot || poolsIn(next).some(({ serviceAccount }) => serviceAccount === deleted))) {
    const message = `${deleted} is deleted while nodes run as it, so they can no longer pull images or write logs. Keep it, or take it and its roles out of the state first.`;
    return [danger("capacity-removed", "node-account", message)];
  }
  if (old.nodes.mode !== "autopilot" || next.nodes.mode !== "autopilot") return [];
  if (!next.nodes.serviceAccount || next.nodes.serviceAccount === old.nodes.serviceAccount) return [];
  const message =
    "Autopilot gives the new service account only to the node pools that it makes from now on. Keep the old account and its roles.";
  return [warning("edit-ignored", "node-account", message)];
}
