import { existsSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { Problems } from "../base/problems.js";
import type { SourceDocument } from "../manifest/parse.js";
import { isPlatform } from "../manifest/platform/read.js";
import { isManifestName, type OnRead, readDocuments, readText, STDIN, type TextFilter } from "./inputs.js";
import { STACKS } from "./layout.js";
import { checkNames, isClusterName, withNamed } from "./names.js";

/** The working tree or a commit. */
export interface Files {
  /** The documents in those manifests at or under a path that pass the filter. None if nothing is there. */
  read(path: string, filter: TextFilter, problems: Problems): SourceDocument[];
  join(...steps: string[]): string;
}

export const workingTree: Files = {
  read: (path, filter, problems) => (existsSync(path) ? readDocuments([path], problems, filter) : []),
  join,
};

const NAMES = ["platform.yaml", "platform.yml", "platform.json"];

/** Spares parsing a whole fleet to find one document. */
const mayHoldPlatform: TextFilter = (text) => /\bkind["']?\s*:\s*["']?platform\b/i.test(text);

/** Where the Platform that governs these paths would be: anywhere in the stacks/ that holds them, else beside a file. */
export function platformHomes(paths: readonly string[]): string[] {
  const homes = paths.flatMap((path) => {
    if (path === STDIN) return [];
    if (isClusterName(path)) return [STACKS];
    const steps = relative(".", path).split(sep);
    const depth = steps.lastIndexOf(STACKS) + 1;
    if (depth > 0) return depth === steps.length ? [] : [join(...steps.slice(0, depth))];
    return isManifestName(path) ? NAMES.map((name) => join(dirname(path), name)) : [];
  });
  const named = new Set(paths.map((path) => resolve(path)));
  return [...new Set(homes)].filter((home) => !named.has(resolve(home)));
}

/** Adds the Platform from its homes unless one was named, so that a cluster means the same alone as with its fleet. */
export function withPlatform(
  documents: readonly SourceDocument[],
  homes: readonly string[],
  files: Files,
  problems: Problems,
): readonly SourceDocument[] {
  if (documents.some(isPlatform)) return documents;
  return [...documents, ...homes.flatMap((home) => files.read(home, mayHoldPlatform, problems)).filter(isPlatform)];
}

/** What `readDocuments` finds at the paths among the words, and the clusters in stacks/ that the others name. */
export function readInputs(words: readonly string[], problems: Problems, onRead?: OnRead): readonly SourceDocument[] {
  const names = words.filter(isClusterName);
  const atPaths = readDocuments(
    words.filter((word) => !names.includes(word)),
    problems,
    undefined,
    onRead,
  );
  const documents = withNamed(atPaths, names, STACKS, workingTree, problems);
  checkNames(names, documents, problems);
  return documents;
}

/** What `readInputs` finds, with the Platform that governs it. */
export function readGoverned(paths: readonly string[], problems: Problems, onRead?: OnRead): readonly SourceDocument[] {
  const documents = withPlatform(readInputs(paths, problems, onRead), platformHomes(paths), workingTree, problems);
  stopIfDefaultsAreLost(documents, problems);
  return documents;
}

/** Throws if a Platform with defaults could not be parsed, or each cluster would report every field that it lacks. */
export function stopIfDefaultsAreLost(documents: readonly SourceDocument[], problems: Problems): void {
  if (problems.errorCount === 0 || documents.some(isPlatform)) return;
  const broken = problems
    .list()
    .flatMap(({ severity, location }) => (severity === "error" && "file" in location ? location.file : []));
  const hasDefaults = (file: string): boolean => {
    // A pipe can be read only once.
    const text = statSync(file, { throwIfNoEntry: false })?.isFile() ? readText(file, new Problems()) : undefined;
    return text !== undefined && mayHoldPlatform(text, file) && /\bdefaults["']?\s*:/.test(text);
  };
  if ([...new Set(broken)].some(hasDefaults)) problems.throwIfFailed();
}

/** Whether the search of a folder among the paths found the Platform, and so every cluster that it governs. */
export function isWholeFleet(paths: readonly string[], documents: readonly SourceDocument[]): boolean {
  const platform = documents.find(isPlatform);
  return platform !== undefined && paths.some((path) => resolve(platform.file).startsWith(resolve(path) + sep));
}
