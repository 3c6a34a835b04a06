import { formatLocation, Place, type Problem, Problems } from "../base/problems.js";
import { resolveEach } from "../compile.js";
import type { AnyTopology } from "../components/topology.js";
import { documentsByCluster } from "../manifest/by-cluster.js";
import type { SourceDocument } from "../manifest/parse.js";
import { applyEdits } from "../manifest/set.js";
import type { NewSide, OldSide } from "../review/sides.js";
import { inspectGenerated } from "../targets/terraform/render.js";
import { withAddonFolders } from "./addon-folders.js";
import type { Commit } from "./git.js";
import { filesAt } from "./git-inputs.js";
import type { CommittedOutput } from "./git-output.js";
import { withNamed } from "./names.js";
import { withPlatform } from "./platform.js";

interface Sources {
  /** What the commit has at the paths that were given, and the problems of reading it. */
  readonly atPaths: { readonly documents: readonly SourceDocument[]; readonly problems: Problems };
  /** Clusters to find by name, and the folder of the repository that has them. */
  readonly named: { readonly names: readonly string[]; readonly folder: string };
  /** Where to look for a Platform if there is none at those paths. */
  readonly homes: readonly string[];
  readonly output: CommittedOutput;
}

/** The clusters of a commit, as far as they can be read. One cluster's errors cost no other its review. */
export class Baseline {
  readonly #commit: Commit;
  readonly #problems: Problems;
  readonly #output: CommittedOutput;
  readonly #documents: ReadonlyMap<string, readonly SourceDocument[]>;
  /** Files that lost a document to an error, which may have been any cluster's. */
  readonly #brokenFiles: ReadonlySet<string>;

  constructor(commit: Commit, { atPaths, named, homes, output }: Sources, problems: Problems) {
    this.#commit = commit;
    this.#problems = problems;
    this.#output = output;
    const { documents, problems: reading } = atPaths;
    const files = filesAt(commit);
    const read = withPlatform(withNamed(documents, named.names, named.folder, files, reading), homes, files, reading);
    this.#documents = documentsByCluster(withAddonFolders(applyEdits(read, {}, reading), files, reading));
    const errors = this.#passOn(reading);
    this.#brokenFiles = new Set(errors.map(({ location }) => ("file" in location ? location.file : location.option)));
  }

  /** Whether a file could not be read, so that there may have been clusters besides those named. */
  get isBroken(): boolean {
    return this.#brokenFiles.size > 0;
  }

  /** With `ownsOutput`, the output names the clusters whose manifests may be among the broken files. */
  names(ownsOutput: boolean): string[] {
    return [...this.#documents.keys(), ...(ownsOutput && this.isBroken ? this.#output.names : [])];
  }

  /** Whether the cluster has the very documents that the commit has. */
  isUnedited(name: string, { documents }: NewSide): boolean {
    return areSame(this.#documents.get(name) ?? [], documents);
  }

  sideOf(name: string, next: NewSide | null): OldSide | null {
    const documents = this.#documents.get(name) ?? [];
    const output = this.#committed(name);
    if (next && this.isUnedited(name, next)) return { documents, topology: next.topology, ...output };
    // Where the cluster is described now is a hint to where it was, if that cannot be read.
    const newFiles =
      (this.isBroken ? next : null)?.documents.flatMap(({ file }) => this.#commit.pathOf(file) ?? []) ?? [];
    const files = [...documents.map(({ file }) => file), ...newFiles];
    const isBroken = files.some((file) => this.#brokenFiles.has(file));
    if (documents.length === 0 && output.committed === null && !output.isOutputDamaged && !isBroken) return null;
    return { documents, topology: isBroken ? null : this.#resolve(documents), ...output };
  }

  /** The files that could not be read and that no cluster of either side accounts for. Each may have held one. */
  orphanedFiles(current: readonly SourceDocument[]): string[] {
    if (!this.isBroken) return [];
    const used = new Set([
      ...[...this.#documents.values()].flat().map(({ file }) => file),
      ...current.map(({ file }) => this.#commit.pathOf(file)),
    ]);
    return [...this.#brokenFiles].filter((file) => !used.has(file));
  }

  #resolve(documents: readonly SourceDocument[]): AnyTopology | null {
    const resolving = new Problems();
    const topology = resolveEach(documents, resolving)[0]?.topology;
    return this.#passOn(resolving).length === 0 && topology ? topology : null;
  }

  #committed(name: string): Pick<OldSide, "committed" | "isOutputDamaged"> {
    const text = this.#output.textOf(name);
    if (text === undefined || inspectGenerated(text)) return { committed: text ?? null };
    const message = `the committed output of ${name} is damaged or not Keelson's, so it is not compared`;
    this.#problems.warn(Place.ofOption(this.#commit.ref), message, "Run keelson synth, and commit what it writes.");
    return { committed: null, isOutputDamaged: true };
  }

  /** Reports the errors as warnings, at places that cannot be taken for the working tree's. */
  #passOn(found: Problems): Problem[] {
    const errors = found.list().filter(({ severity }) => severity === "error");
    for (const { location, field, message } of errors) {
      this.#problems.warn(
        Place.ofOption(`${this.#commit.ref}:${formatLocation(location)}`),
        field ? `${field}: ${message}` : message,
        "This error is in the base, so the review may be incomplete. Read the real plan with care.",
      );
    }
    return errors;
  }
}

function areSame(a: readonly SourceDocument[], b: readonly SourceDocument[]): boolean {
  const trees = new Set(b.map(({ tree }) => tree));
  return a.length === b.length && a.every(({ tree }) => trees.has(tree));
}
