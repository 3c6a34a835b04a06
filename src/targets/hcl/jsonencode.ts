// Between a template of compact JSON and the call of `jsonencode` that gives the same data. The keys keep their order.

import { parseJson } from "../../base/json.js";
import { isRecord } from "../../base/record.js";
import { call, type Entry, type Expression, HclError, merged, type Part, raw, text } from "./syntax.js";

/** A character for private use, which stands for an interpolation while the JSON is parsed. */
const MARK = "\uE000";
const CONSTANT = /^(true|false|null|0|-?[1-9]\d{0,14})$/;

/** Undefined where Terraform might give other data, or `jsonTemplate` other text. */
export function jsonencode(parts: readonly Part[]): Expression | undefined {
  if (parts.some((part) => typeof part === "string" && part.includes(MARK))) return undefined;
  const marked = parts.map((part, index) => (typeof part === "string" ? part : `${MARK}${index}${MARK}`)).join("");
  const document = parseJson(marked);
  // Terraform normalises every string, and replaces half of a surrogate pair.
  const isPlain = marked === marked.normalize("NFC") && !/\\ud[89a-f]/.test(marked);
  if (!isRecord(document) || !isPlain || JSON.stringify(document) !== marked) return undefined;

  let isExact = true;
  const partsOf = (value: string): Part[] =>
    merged(value.split(MARK).map((piece, index) => (index % 2 === 0 ? piece : (parts[Number(piece)] ?? ""))));
  const expressionOf = (value: unknown): Expression => {
    if (typeof value === "string") return text(partsOf(value));
    if (Array.isArray(value)) return { kind: "list", items: value.map(expressionOf) };
    if (isRecord(value)) {
      return { kind: "object", entries: Object.entries(value).map(([k, v]): Entry => [partsOf(k), expressionOf(v)]) };
    }
    isExact &&= CONSTANT.test(`${value}`);
    return raw(`${value}`);
  };
  const expression = expressionOf(document);
  return isExact ? call("jsonencode", expression) : undefined;
}

/** The JSON of `jsonencode`'s argument. `partsOf` reads a string. */
export function jsonTemplate(value: Expression, partsOf: (value: Expression) => readonly Part[]): Part[] {
  const json: Part[] = [];
  const string = (parts: readonly Part[]): void => {
    json.push('"');
    for (const part of parts) json.push(typeof part === "string" ? JSON.stringify(part).slice(1, -1) : part);
    json.push('"');
  };
  const each = <Member>(brackets: string, members: readonly Member[], write: (member: Member) => void): void => {
    json.push(brackets.charAt(0));
    members.forEach((member, index) => {
      if (index > 0) json.push(",");
      write(member);
    });
    json.push(brackets.charAt(1));
  };
  const write = (inner: Expression): void => {
    if (inner.kind === "list") each("[]", inner.items, write);
    else if (inner.kind === "object") each("{}", distinct(inner.entries), writeEntry);
    else if (inner.kind === "raw" && CONSTANT.test(inner.source)) json.push(inner.source);
    else string(partsOf(inner));
  };
  const writeEntry = ([key, member]: Entry): void => {
    string(key);
    json.push(":");
    write(member);
  };
  write(value);
  return merged(json);
}

/** Terraform keeps the last of two values for a key, and a reader may see only the first. */
export function distinct(entries: readonly Entry[]): readonly Entry[] {
  if (new Set(entries.map(([key]) => JSON.stringify(key))).size === entries.length) return entries;
  throw new HclError("an object has a key twice");
}
