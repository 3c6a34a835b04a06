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
  if (isExpression(value)) return concat('"', ...insideString(value), '"');
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return concat("[", commaSeparated(value.map(jsonText)), "]");
  const members = Object.entries(value).flatMap(([key, member]) =>
    member === undefined ? [] : concat(`${JSON.stringify(key)}:`, jsonText(member)),
  );
  return concat("{", commaSeparated(members), "}");
}

/** The text as it stands between a JSON string's quotes. */
export function insideString(text: Text): Text[] {
  if (typeof text === "string") return [JSON.stringify(text).slice(1, -1)];
  return text.kind === "concat" ? text.parts.flatMap(insideString) : [text];
}

function commaSeparated(items: readonly Text[]): Text {
  return concat(...items.map((item, index) => (index === 0 ? item : concat(",", item))));
}
