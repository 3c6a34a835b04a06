import { sortedSet } from "../base/order.js";
import { InputError, Place, Problems } from "../base/problems.js";
import { resolveDocuments, resolveEach } from "../compile.js";
import { documentsByCluster } from "../manifest/by-cluster.js";
import { CLUSTER_DOCUMENTS } from "../manifest/kinds.js";
import type { SourceDocument } from "../manifest/parse.js";
import { applyEdits } from "../manifest/set.js";
import type { NewSide, Sides } from "../review/sides.js";
import { withAddonFolders } from "./addon-folders.js";
import { STDIN } from "./inputs.js";
import type { LoadOptions, Resolver } from "./load.js";
import { readGoverned, workingTree } from "./platform.js";

export interface CompareOptions extends LoadOptions {
  /** For the new side. */
  readonly resolve?: Resolver["resolve"];
}

export interface Compared {
  /** The new side's clusters, by name. */
  readonly after: ReadonlyMap<string, NewSide>;
  /** Every cluster of either side, by name. Each is read when it is reached, so go through them once. */
  readonly clusters: Iterable<Sides>;
  /** How many of them there are, at most. */
  readonly count: number;
}

/** The clusters in two files or folders. Throws an `InputError` if either has errors. */
export async function comparePaths(
  oldPath: string,
  newPath: string,
  options: CompareOptions,
  problems: Problems,
): Promise<Compared> {
  if (oldPath === STDIN && newPath === STDIN) {
    throw InputError.at(Place.ofOption(STDIN), "standard input can be only one side", "Save the other in a file.");
  }
  const oldProblems = new Problems();
  const before = checkedDocuments(oldPath, oldProblems);
  const after = await clustersIn(readGoverned([newPath], problems), options, problems);
  // The old side's warnings are past mending.
  const oldErrors = oldProblems.list().filter(({ severity }) => severity === "error");
  if (oldErrors.length > 0) throw new InputError([...oldErrors, ...problems.list()]);
  if (before.size + after.size === 0 && problems.errorCount === 0) {
    const remedy = `Name YAML or JSON files with a document of kind ${CLUSTER_DOCUMENTS.join(" or ")}, or their folders.`;
    problems.error(Place.ofOption(`${oldPath}, ${newPath}`), "there is no cluster here", remedy);
  }
  problems.throwIfFailed(options.strict);
  const names = sortedSet([...before.keys(), ...after.keys()]);

  function* clusters(): Generator<Sides> {
    for (const name of names) {
      const documents = before.get(name);
      const [topology = null] = resolveDocuments(documents ?? [], new Problems());
      yield {
        name,
        before: documents ? { documents, topology, committed: null } : null,
        after: after.get(name) ?? null,
      };
    }
  }
  return { after, clusters: clusters(), count: names.length };
}

/**
 * By cluster. The topologies are let go, since two fleets' would not fit in the memory that one should take. Clusters
 * that collide are no error here, or the edit that parts them could not be reviewed.
 */
function checkedDocuments(path: string, problems: Problems): Map<string, readonly SourceDocument[]> {
  const documents = withAddonFolders(applyEdits(readGoverned([path], problems), {}, problems), workingTree, problems);
  const byCluster = documentsByCluster(documents);
  return new Map(resolveEach(documents, problems).map(({ topology: { name } }) => [name, byCluster.get(name) ?? []]));
}

export async function clustersIn(
  read: readonly SourceDocument[],
  options: CompareOptions,
  problems: Problems,
  meanwhile?: () => void,
): Promise<Map<string, NewSide>> {
  const documents = withAddonFolders(applyEdits(read, options, problems), workingTree, problems);
  const byCluster = documentsByCluster(documents);
  const topologies = await (options.resolve ?? resolveDocuments)(documents, problems, meanwhile);
  return new Map(
    topologies.map((topology) => [topology.name, { topology, documents: byCluster.get(topology.name) ?? [] }]),
  );
}
