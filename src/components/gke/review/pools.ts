import { listed } from "../../../base/listed.js";
import {
  type Comparison,
  destroyed,
  nameReader,
  type Side,
  topologyOf,
  warning,
} from "../../../review/findings/comparison.js";
import { describeLoss, machines, sentences } from "../../../review/findings/wording.js";
import { hasRole } from "../../../review/roles.js";
import type { Finding } from "../../../review/types.js";
import { gkeCluster, poolsOf } from "./summary.js";

/** GKE recreates a pool's nodes for these, though the pool stays. */
const RECREATING = [
  ["machineType", "machine type"],
  ["diskSizeGb", "disk size"],
  ["diskType", "disk type"],
  ["imageType", "image"],
] as const;

export function judgePoolMachines(comparison: Comparison): Finding[] {
  const { before, after, changes } = comparison;
  const namesOf = nameReader(comparison);
  const replacements = new Map(
    changes
      .filter((change) => change.action === "replace" && hasRole(change, "node-pool"))
      .map((change) => [namesOf(change.address)[0], change]),
  );
  const oldPools = poolsOf(topologyOf("gke", before));

  return [...poolsOf(topologyOf("gke", after)).values()].flatMap((pool) => {
    const [was, replacement] = [oldPools.get(pool.name), replacements.get(pool.name)];
    const { size } = was ?? pool;
    if (size.max === 0) return [];
    if (replacement) {
      const message = sentences(
        `The pool is ${describeLoss(replacement)}, and its ${machines(size)} will be gone before any new one starts.`,
        !replacement.forcedBy.includes("cluster") && "To keep pods running, add a second pool first.",
      );
      return warning("machines-replaced", pool.name, message);
    }
    if (!was) return [];
    // A field that is left out keeps the value that the pool has.
    const reasons: string[] = RECREATING.filter(([field]) => pool[field] !== null && pool[field] !== was[field]).map(
      ([, what]) => what,
    );
    if (pool.pinsVersion && pool.version !== null && pool.version !== was.version) reasons.push("version");
    if (enforcesPolicy(before) !== enforcesPolicy(after)) reasons.push("network policy setting");
    const gainsIdentity = pool.metadataMode === "GKE_METADATA" && was.metadataMode !== "GKE_METADATA";
    const losesIdentity = pool.metadataMode === "GCE_METADATA" && was.metadataMode === "GKE_METADATA";
    if (gainsIdentity || losesIdentity) reasons.push("Workload Identity setting");
    if (reasons.length === 0) return [];
    const message = sentences(
      `GKE recreates ${machines(size)}, in turn, for the new ${listed(reasons)}.`,
      gainsIdentity && "Pods can no longer act as the node's service account, so grant them their own roles first.",
    );
    return { ...warning("machines-replaced", pool.name, message), machines: size };
  });
}

/** What a pool's new kind of machine means, beyond the replacement itself. */
export function judgePoolHardware(comparison: Comparison): Finding[] {
  const [old, next] = [poolsOf(topologyOf("gke", comparison.before)), poolsOf(topologyOf("gke", comparison.after))];
  const namesOf = nameReader(comparison);
  const replaced = destroyed(comparison, "node-pool").map(({ address }) => namesOf(address)[0]);
  const findings = [...next.values()].flatMap(({ name, accelerators, machineType }) => {
    const was = old.get(name);
    if (!was?.accelerators?.length || accelerators || machineType === was.machineType || replaced.includes(name))
      return [];
    const message = `The pool keeps its GPUs, which ${machineType} may not take. To remove them, write accelerators: [].`;
    return warning("apply-may-fail", name, message);
  });
  const hasSteadyNodes = (pools: typeof old): boolean =>
    [...pools.values()].some(({ spot, preemptible, size }) => !spot && !preemptible && size.max > 0);
  if (hasSteadyNodes(old) && !hasSteadyNodes(next) && [...next.values()].some(({ spot }) => spot)) {
    const message = "Google may now take back every node at once, those of DNS too. Keep one pool without spot.";
    findings.push(warning("capacity-removed", "spot", message));
  }
  return findings;
}

function enforcesPolicy(side: Side | null): boolean {
  const nodes = gkeCluster(side)?.nodes;
  return nodes?.mode === "standard" && nodes.networkPolicy;
}
