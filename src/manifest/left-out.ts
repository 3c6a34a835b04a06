import type { Diagnostic } from "./issues.js";
import { sameWord } from "./shape.js";
import { type Tree, toValue } from "./tree.js";

/** A field of the format that Keelson reads, but does not act on. */
export interface LeftOut {
  /** What the user loses. It follows "so". Null if the field does nothing in the format's own tool either. */
  readonly loss: string | null;
  readonly remedy?: string;
  /** The values that ask for what Keelson does anyway. A mapping or a list is written as JSON. */
  readonly restating?: readonly string[];
  /** For a field that the schema has: only these values, and the restating ones, are left out. */
  readonly only?: readonly string[];
}

export const NOT_ACTED_ON = "Keelson does not act on this field";

/** Among `restating`, this stands for the document's name. */
export const OWN_NAME = "<name>";

/** `names` are separated by white space, and each of `parents` has them all. */
export function leftOut(parents: string, names: string, entry: LeftOut): [pattern: string, entry: LeftOut][] {
  const words = (text: string): string[] => text.trim().split(/\s+/);
  return words(parents).flatMap((parent) =>
    words(names).map((name): [string, LeftOut] => [`${parent}.${name}`, entry]),
  );
}

/** The warning, or "no effect" if nothing is lost. Undefined if Keelson acts on this value. */
export function verdictOn(
  { loss, remedy = "Remove it if you can do without.", restating = [], only }: LeftOut,
  written: Tree,
  documentName: string,
): Diagnostic | "no effect" | undefined {
  const text = written.kind === "scalar" ? written.text : JSON.stringify(toValue(written));
  const isAmong = (values: readonly string[]): boolean => sameWord(text, values) !== undefined;
  if (isAmong(restating.map((value) => (value === OWN_NAME ? documentName : value)))) return "no effect";
  if (only && !isAmong(only)) return undefined;
  if (loss === null || text === "") return "no effect";
  return [`${only ? "Keelson does not act on this value" : NOT_ACTED_ON}, so ${loss}`, remedy];
}
