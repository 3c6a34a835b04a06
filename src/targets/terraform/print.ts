import { jsonString } from "../../base/escape.js";
import { memoised } from "../../base/memo.js";
import { isRecord } from "../../base/record.js";

/** By a frozen list, its text at each indentation. The lines of the boot program are most of every cluster's file. */
const printedLists = new WeakMap<object, { readonly indent: string; readonly text: string }>();

/** From this many items, one call of `JSON.stringify` is quicker than printing each. */
const LONG_LIST = 20;
/** It cuts a wider indentation short. */
const WIDEST_GAP = 10;

/** What `JSON.stringify` gives with an indentation of two, if every object's keys were added in sorted order. */
export function printDocument(document: object): string {
  // Adding to a string instead makes a deep tree of pieces, which is slow to collect and to write.
  const pieces: string[] = [];
  print(document, "\n", pieces);
  pieces.push("\n");
  return pieces.join("");
}

/** `indent` starts each line of the value's own level. */
function print(value: unknown, indent: string, pieces: string[]): void {
  if (typeof value === "string") pieces.push(jsonString(value));
  else if (Array.isArray(value)) printList(value, indent, pieces);
  else if (isRecord(value)) printRecord(value, indent, pieces);
  else pieces.push(JSON.stringify(value) ?? "null");
}

function printRecord(record: Readonly<Record<string, unknown>>, indent: string, pieces: string[]): void {
  const inner = deeper(indent);
  let before = "{";
  for (const key of sortedKeys(record)) {
    const member = record[key];
    if (member === undefined) continue;
    pieces.push(before, inner, labelOf(key));
    print(member, inner, pieces);
    before = ",";
  }
  pieces.push(before === "{" ? before : indent, "}");
}

function printList(list: readonly unknown[], indent: string, pieces: string[]): void {
  const [known, inner] = [printedLists.get(list), deeper(indent)];
  const gap = inner.slice(1);
  if (known?.indent === indent) {
    pieces.push(known.text);
  } else if (list.length >= LONG_LIST && gap.length <= WIDEST_GAP && list.every((item) => typeof item !== "object")) {
    const text = `${JSON.stringify(list, null, gap).slice(0, -"\n]".length)}${indent}]`;
    if (Object.isFrozen(list)) printedLists.set(list, { indent, text });
    pieces.push(text);
  } else {
    list.forEach((item, index) => {
      pieces.push(index === 0 ? "[" : ",", inner);
      print(item, inner, pieces);
    });
    pieces.push(list.length === 0 ? "[" : indent, "]");
  }
}

const labelOf = memoised((key: string) => `${jsonString(key)}: `, 1000);
const deeper = memoised((indent: string) => `${indent}  `);

/** What parsing the printed value would give, without the work of either. Frozen lists are shared with the original. */
export function asPrinted(value: unknown): unknown {
  if (Array.isArray(value)) return Object.isFrozen(value) ? value : value.map(asPrinted);
  if (!isRecord(value)) return value;
  // Assigning to this key would otherwise set the prototype.
  const printed: Record<string, unknown> = Object.hasOwn(value, "__proto__") ? Object.create(null) : {};
  for (const key of sortedKeys(value)) if (value[key] !== undefined) printed[key] = asPrinted(value[key]);
  return printed;
}

/** An object puts keys that are whole numbers first, and released files have that order. */
function sortedKeys(record: object): string[] {
  const keys = Object.keys(record);
  const hasNumbers = /^\d/.test(keys[0] ?? "");
  keys.sort();
  return hasNumbers ? Object.keys(Object.fromEntries(keys.map((key) => [key, null]))) : keys;
}
