// While this thread parses a fleet, the workers would be idle. So they resolve some batches as soon as those are read,
// on the guess that files come in the order of their clusters' names and that no later file adds to them.
import { documentsByCluster } from "../../manifest/by-cluster.js";
import type { SourceDocument } from "../../manifest/parse.js";
import { isPlatform } from "../../manifest/platform/read.js";
import type { Tree } from "../../manifest/tree.js";
import { BATCH, type Batch, batchOf, PARSING_SHARE, resolveTask } from "./batch.js";
import type { Pool } from "./pool.js";

interface Guess {
  readonly documents: readonly SourceDocument[];
  readonly result: Promise<Batch>;
}

export class HeadStart {
  /** By the first document of each. */
  readonly #guesses = new Map<Tree | undefined, Guess>();
  readonly #clusters: SourceDocument[][] = [];
  #batches = 0;

  constructor(private readonly pool: Pool) {}

  /** `platform` is asked for only in a large fleet, since finding it takes a search. */
  offer(ofFile: readonly SourceDocument[], platform: () => readonly SourceDocument[]): void {
    this.#clusters.push(...documentsByCluster(ofFile.filter((document) => !isPlatform(document))).values());
    while (this.#clusters.length >= BATCH) {
      const clusters = this.#clusters.splice(0, BATCH);
      this.#batches += 1;
      if (this.#guesses.size >= this.#batches * PARSING_SHARE || !this.pool.start(this.#batches * BATCH)) continue;
      const documents = batchOf(clusters.map((own) => [...own, ...platform()]));
      const result = this.pool.delegate(resolveTask, documents);
      // A wrong guess is never awaited.
      result.catch(() => {});
      this.#guesses.set(documents[0]?.tree, { documents, result });
    }
  }

  /** Undefined unless this very batch was guessed. */
  resultOf(batch: readonly SourceDocument[]): Promise<Batch> | undefined {
    const guess = this.#guesses.get(batch[0]?.tree);
    const isRight =
      guess?.documents.length === batch.length && batch.every((document, at) => isSame(document, guess.documents[at]));
    return isRight ? guess.result : undefined;
  }
}

/** The Platform was read once more, ahead of its turn. */
function isSame(document: SourceDocument, guessed: SourceDocument | undefined): boolean {
  if (guessed?.file !== document.file) return false;
  return guessed.tree === document.tree || (isPlatform(guessed) && isPlatform(document));
}
