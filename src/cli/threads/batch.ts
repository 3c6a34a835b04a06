// Resolving a few clusters, without the checks between them.
import { type Problem, Problems } from "../../base/problems.js";
import { resolveEach } from "../../compile.js";
import { kindOf } from "../../components/kinds.js";
import type { AnyTopology } from "../../components/topology.js";
import { documentPacker, documentUnpacker, type PackedDocument } from "../../manifest/packed.js";
import type { SourceDocument } from "../../manifest/parse.js";
import { givenApiNames } from "../../manifest/platform/api-name.js";
import { readPlatform } from "../../manifest/platform/read.js";
import { warnOfSecrets } from "../../manifest/secrets.js";
import type { NameClaim } from "../../model/checks/collisions.js";
import type { Task } from "./task.js";

/** Each batch has a copy of the Platform, and the last one leaves the other threads waiting. */
export const BATCH = 10;
/** The share of a fleet that a worker resolves in the time that it takes to parse all of it. */
export const PARSING_SHARE = 1 / 3;

export interface Batch {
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

/** From each cluster's documents, which all include the Platform. */
export function batchOf(clusters: readonly (readonly SourceDocument[])[]): SourceDocument[] {
  return [...new Set(clusters.flat())];
}
