// Resolves a large fleet in batches, on every core. That gives the result only for a fleet without errors. Any other is
// resolved again as a whole, since a message may name, or depend on, clusters in other batches.
import { batches, sortedBy } from "../../base/order.js";
import type { Problems } from "../../base/problems.js";
import { resolveDocuments } from "../../compile.js";
import type { AnyTopology } from "../../components/topology.js";
import { documentsByCluster } from "../../manifest/by-cluster.js";
import type { SourceDocument } from "../../manifest/parse.js";
import { isPlatform } from "../../manifest/platform/read.js";
import { ClaimIndex } from "../../model/checks/collisions.js";
import type { Resolver } from "../../workspace/load.js";
import { BATCH, type Batch, batchOf, PARSING_SHARE, resolveTask } from "./batch.js";
import { HeadStart } from "./head-start.js";
import type { Pool } from "./pool.js";

/** It gives what `resolveDocuments` does. */
export function resolverOn(pool: Pool): Resolver {
  const headStart = new HeadStart(pool);
  const resolve = async (
    documents: readonly SourceDocument[],
    problems: Problems,
    meanwhile?: () => void,
  ): Promise<AnyTopology[]> => {
    // By name, as on one thread, since warnings at one place are listed in the order in which they were found.
    const byCluster = sortedBy(documentsByCluster(documents), ([name]) => name).map(([, own]) => own);
    if (problems.errorCount > 0 || !pool.expect(byCluster.length)) {
      return resolveDocuments(documents, problems);
    }
    const all = [...batchesOf(documents, byCluster)];
    const early = all.map((batch, index) =>
      meanwhile && index < all.length * PARSING_SHARE ? pool.delegate(resolveTask, batch) : headStart.resultOf(batch),
    );
    meanwhile?.();
    const waiting = all.filter((_, index) => !early[index]);
    const [late, ...done] = await Promise.all([pool.map(resolveTask, waiting), ...early]);
    const resolved = done.flatMap((result) => result ?? late.splice(0, 1));
    const [clusters, found] = [
      resolved.flatMap(({ clusters }) => clusters),
      resolved.flatMap(({ problems }) => problems),
    ];
    if (found.some(({ severity }) => severity === "error") || collide(clusters)) {
      return resolveDocuments(documents, problems);
    }
    problems.include(found);
    return sortedBy(
      clusters.map(({ topology }) => topology),
      ({ name }) => name,
    );
  };
  return { resolve, foresee: (ofFile, platform) => headStart.offer(ofFile, platform) };
}

/** The documents that belong to no cluster have a batch of their own, where none can adopt them. */
function* batchesOf(
  documents: readonly SourceDocument[],
  byCluster: readonly (readonly SourceDocument[])[],
): Generator<SourceDocument[]> {
  const owned = new Set(byCluster.flat());
  yield documents.filter((document) => isPlatform(document) || !owned.has(document));
  for (const batch of batches(byCluster, BATCH)) yield batchOf(batch);
}

function collide(clusters: Batch["clusters"]): boolean {
  const index = new ClaimIndex<null>();
  const apiNames = clusters.flatMap(({ apiNames }) => apiNames);
  return new Set(apiNames).size < apiNames.length || clusters.some(({ claims }) => index.add(null, claims).length > 0);
}
