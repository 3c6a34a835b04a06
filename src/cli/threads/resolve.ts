// Resolves a large fleet in batches, on every core. That gives the result only for a fleet without errors. Any other is
// resolved again as a whole, since a message may name, or depend on, clusters in other batches.
import { batches, sortedBy } from "../../base/order.js";
import { type Problem, Problems } from "../../base/problems.js";
import { resolveDocuments, resolveEach } from "../../compile.js";
import { kindOf } from "../../components/kinds.js";
import type { AnyTopology } from "../../components/topology.js";
import { documentsByCluster } from "../../manifest/by-cluster.js";
import { documentPacker, documentUnpacker, type PackedDocument } from "../../manifest/packed.js";
import type { SourceDocument } from "../../manifest/parse.js";
import { givenApiNames } from "../../manifest/platform/api-name.js";
import { isPlatform, readPlatform } from "../../manifest/platform/read.js";
import { warnOfSecrets } from "../../manifest/secrets.js";
import { ClaimIndex, type NameClaim } from "../../model/checks/collisions.js";
import type { Resolver } from "../../workspace/load.js";
import type { Pool } from "./pool.js";
import type { Task } from "./task.js";

/** Each batch has a copy of the Platform, and the last one leaves the other threads waiting. */
const BATCH = 10;
/** The share of a fleet that a worker resolves in the time that it takes to parse all of it. */
const HEAD_START = 1 / 3;

interface Batch {
  readonly clusters: readonly {
    readonly topology: AnyTopology;
    readonly claims: readonly NameClaim[];
    readonly apiNames: readonly string[];
  }[];
  readonly problems: readonly Problem[];
}

export const resolveTask: Task<readonly SourceDocument[], Batch, readonly PackedDocument[]> = {
  name: "resolve",
  run(documents) {
    const problems = new Problems();
    const policy = readPlatform(documents, problems);
    const clusters = resolveEach(documents, problems).map(({ topology, manifest }) => {
      const kind = kindOf(topology);
      const apiNames = policy ? givenApiNames(kind.platformChoices(manifest, policy)) : [];
      return { topology, claims: kind.checks.nameClaims(topology), apiNames };
    });
    warnOfSecrets(documents, problems);
    return { clusters, problems: problems.list() };
  },
  transfer: {
    pack: (documents) => documents.map(documentPacker()),
    unpack: (packed) => packed.map(documentUnpacker()),
  },
};

/** It gives what `resolveDocuments` does. */
export function resolverOn(pool: Pool): Resolver {
  return async (documents, problems, meanwhile) => {
    // By name, as on one thread, since warnings at one place are listed in the order in which they were found.
    const byCluster = sortedBy(documentsByCluster(documents), ([name]) => name).map(([, own]) => own);
    if (problems.errorCount > 0 || !pool.expect(byCluster.length)) {
      return resolveDocuments(documents, problems);
    }
    const waiting = [...batchesOf(documents, byCluster)];
    const early = pool.delegate(resolveTask, waiting.splice(0, meanwhile ? waiting.length * HEAD_START : 0));
    meanwhile?.();
    const resolved = (await Promise.all([early, pool.map(resolveTask, waiting)])).flat();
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
}

/** The documents that belong to no cluster have a batch of their own, where none can adopt them. */
function* batchesOf(
  documents: readonly SourceDocument[],
  byCluster: readonly (readonly SourceDocument[])[],
): Generator<SourceDocument[]> {
  const owned = new Set(byCluster.flat());
  yield documents.filter((document) => isPlatform(document) || !owned.has(document));
  for (const batch of batches(byCluster, BATCH)) yield [...new Set(batch.flat())];
}

function collide(clusters: Batch["clusters"]): boolean {
  const index = new ClaimIndex<null>();
  const apiNames = clusters.flatMap(({ apiNames }) => apiNames);
  return new Set(apiNames).size < apiNames.length || clusters.some(({ claims }) => index.add(null, claims).length > 0);
}
