import { type Comparison, danger, warning } from "../../../review/findings/comparison.js";
import type { Finding } from "../../../review/types.js";
import { selfManaged } from "./summary.js";

export function judgeStoreKey({ before, after }: Comparison): Finding[] {
  const [old, next] = [selfManaged(before)?.store, selfManaged(after)?.store];
  if (!old || !next || old.kmsKey === next.kmsKey) return [];
  if (old.kmsKey === undefined) {
    const message = `Only new objects get ${next.kmsKey}. The keys and snapshots that the store holds keep their encryption until you copy each onto itself.`;
    return [warning("data-loss", "store", message)];
  }
  const message = `The store's objects stay under ${old.kmsKey}, and machines may lose the use of it. A new master could then not read the cluster's keys. Copy each object onto itself straight after the apply.`;
  return [danger("data-loss", "store", message)];
}
