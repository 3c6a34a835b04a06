import { Place, type Problem, Problems } from "../base/problems.js";
import { resolveDocuments } from "../compile.js";
import type { AnyTopology } from "../components/topology.js";
import { CLUSTER_DOCUMENTS } from "../manifest/kinds.js";
import type { SourceDocument } from "../manifest/parse.js";
import { warnOfMistypedSelectors } from "../manifest/platform/defaults/typos.js";
import { applyEdits } from "../manifest/set.js";
import { withAddonFolders } from "./addon-folders.js";
import type { OnRead } from "./inputs.js";
import { STACKS } from "./layout.js";
import { isWholeFleet, readGoverned, withPlatform, workingTree } from "./platform.js";

export interface LoadOptions {
  /** Edits to what was read, each `PATH=VALUE` as for `--set`. */
  readonly set?: readonly string[];
  /** Fields to remove before those edits. */
  readonly unset?: readonly string[];
  /** Makes warnings errors. */
  readonly strict?: boolean;
}

export interface Loaded {
  /** By name, and never empty. */
  topologies: AnyTopology[];
  warnings: Problem[];
}

/**
 * Reads and resolves the clusters in files, folders and `-` (standard input); with no path, those in `stacks/`.
 * A word that is no path is the name of a cluster in `stacks/`.
 * Throws an `InputError` that holds every problem.
 */
export function loadTopologies(paths: readonly string[], options: LoadOptions = {}): Loaded {
  const { topologies, warnings } = loadWithDocuments(paths, options);
  return { topologies, warnings };
}

type LoadedDocuments = Loaded & { documents: readonly SourceDocument[] };

export interface Resolver {
  /** Gives what `resolveDocuments` does, by other means. With other threads, it calls `meanwhile` while they work. */
  resolve(documents: readonly SourceDocument[], problems: Problems, meanwhile?: () => void): Promise<AnyTopology[]>;
  /** May be shown each file's documents as soon as they are read, with a way to get the Platform that governs them. */
  foresee(ofFile: readonly SourceDocument[], platform: () => readonly SourceDocument[]): void;
}

/** Also gives what was read, for a caller that has more to say about places in it. */
export function loadWithDocuments(paths: readonly string[], options: LoadOptions): LoadedDocuments {
  const { documents, problems, finish } = startLoading(paths, options);
  return finish(resolveDocuments(documents, problems));
}

export async function loadThrough(
  resolver: Resolver,
  paths: readonly string[],
  options: LoadOptions,
): Promise<LoadedDocuments> {
  // An edit may change the Platform, and other paths may have another.
  const isForeseeable = paths.length === 0 && !options.set?.length && !options.unset?.length;
  let platform: readonly SourceDocument[] | undefined;
  const findPlatform = (): readonly SourceDocument[] => {
    platform ??= platformInStacks(new Problems());
    return platform;
  };
  const onRead: OnRead | undefined = isForeseeable ? (ofFile) => resolver.foresee(ofFile, findPlatform) : undefined;
  const { documents, problems, finish } = startLoading(paths, options, onRead);
  return finish(await resolver.resolve(documents, problems));
}

interface Loading {
  readonly documents: readonly SourceDocument[];
  readonly problems: Problems;
  finish(topologies: AnyTopology[]): LoadedDocuments;
}

function startLoading(paths: readonly string[], options: LoadOptions, onRead?: OnRead): Loading {
  const problems = new Problems();
  const inputs = paths.length > 0 ? paths : [STACKS];
  const documents = withAddonFolders(
    applyEdits(readGoverned(inputs, problems, onRead), options, problems),
    workingTree,
    problems,
  );
  const finish = (topologies: AnyTopology[]): LoadedDocuments => {
    if (isWholeFleet(inputs, documents)) warnOfMistypedSelectors(documents, problems);
    if (topologies.length === 0 && problems.errorCount === 0) {
      const remedy = `Name a YAML or JSON file with a document of kind ${CLUSTER_DOCUMENTS.join(" or ")}, or write one with keelson create cluster.`;
      problems.error(Place.ofOption(inputs.join(", ")), "there is no cluster here", remedy);
    }
    problems.throwIfFailed(options.strict);
    return { topologies, warnings: problems.list(), documents };
  };
  return { documents, problems, finish };
}

/** The Platform that a new cluster in stacks/ will be under, with its add-ons read in. None, if there is none. */
export function platformInStacks(problems: Problems): readonly SourceDocument[] {
  return withAddonFolders(withPlatform([], [STACKS], workingTree, problems), workingTree, problems);
}
