import { jsonString } from "../base/escape.js";
import { concat, type Expression, isExpression, type Text } from "./value.js";

export type JsonWithExpressions =
  | string
  | number
  | boolean
  | null
  | Expression
  | readonly JsonWithExpressions[]
  | { readonly [key: string]: JsonWithExpressions | undefined };

/**
 * Serialises JSON that mentions deploy-time values. Literal text is escaped here; what a reference yields is not, so
 * refer only to identifiers, addresses and host names.
 */
export function jsonText(value: JsonWithExpressions): Text {
  const expressions: Expression[] = [];
  // JSON escapes every control character, so this one can only be a stand-in for an expression.
  const print = (each: JsonWithExpressions): string => {
    if (typeof each === "string") return jsonString(each);
    if (typeof each !== "object" || each === null) return JSON.stringify(each);
    if (isExpression(each)) {
      expressions.push(each);
      return '"\0"';
    }
    if (Array.isArray(each) && each.every((item) => typeof item === "string")) return JSON.stringify(each);
    if (Array.isArray(each)) return `[${each.map(print).join(",")}]`;
    let members = "";
    for (const [key, member] of Object.entries(each)) {
      if (member !== undefined) members += `${members && ","}${jsonString(key)}:${print(member)}`;
    }
    return `{${members}}`;
  };
  const text = print(value);
  if (expressions.length === 0) return text;
  const literals = text.split("\0");
  return concat(...literals.flatMap((literal, index) => [literal, ...insideString(expressions[index] ?? "")]));
}

/** The text as it stands between a JSON string's quotes. */
export function insideString(text: Text): Text[] {
  if (typeof text === "string") return [JSON.stringify(text).slice(1, -1)];
  return text.kind === "concat" ? text.parts.flatMap(insideString) : [text];
}
