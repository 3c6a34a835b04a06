import { memoised } from "../../base/memo.js";
import {
  Base64,
  Concat,
  type Deferred,
  Input,
  type Ref,
  SecretInput,
  type Step,
  type Text,
} from "../../graph/value.js";

/** Gives the piece of template that stands for a deploy-time value. */
export type Splice = (value: Deferred) => string;

/** Prints text as the Terraform template that evaluates to it. Terraform JSON reads every string as a template. */
export function template(text: Text, splice: Splice = spliceAddress): string {
  return typeof text === "string" ? escapeBare(text) : print(text, splice, escapeBare);
}

export function spliceAddress(value: Deferred): string {
  if (value instanceof Input) throw new Error("A value from the calling program cannot be written to a file.");
  if (value instanceof SecretInput) return `\${var.${value.name}}`;
  return `\${${expressionOf(value)}}`;
}

export function expressionOf({ node, attribute, steps }: Ref): string {
  return steps.reduce(afterStep, `${node}.${snakeCase(attribute)}`);
}

function afterStep(source: string, step: Step): string {
  if ("member" in step) return `${source}.${snakeCase(step.member)}`;
  const conditions = Object.entries(step.where).map(([member, value]) => `item.${snakeCase(member)} == "${value}"`);
  return conditions.length > 0 ? `[for item in ${source} : item if ${conditions.join(" && ")}][0]` : `${source}[0]`;
}

/** Terraform's spelling of one of the graph's camel-case names. A few hundred of them come up again and again. */
export const snakeCase = memoised((name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`));

function print(text: Text, splice: Splice, escapeLiteral: (literal: string) => string): string {
  let printed = "";
  let literal = "";
  for (const part of flatten(text)) {
    if (typeof part === "string") {
      literal += part;
      continue;
    }
    printed += beforeInterpolation(escapeLiteral(literal));
    printed += part instanceof Base64 ? `\${base64encode("${print(part.text, splice, escapeQuoted)}")}` : splice(part);
    literal = "";
  }
  return printed + escapeLiteral(literal);
}

export function flatten(text: Text): Exclude<Text, Concat>[] {
  return text instanceof Concat ? text.parts.flatMap(flatten) : [text];
}

/** A `$` right before `${` would make an escape of it, so trailing ones become an interpolation of their own. */
function beforeInterpolation(escaped: string): string {
  let end = escaped.length;
  while (escaped[end - 1] === "$") end -= 1;
  return end === escaped.length ? escaped : `${escaped.slice(0, end)}\${"${escaped.slice(end)}"}`;
}

/** Outside quotes, Terraform drops a leading byte order mark, and reads no escape after a lone carriage return. */
function escapeBare(literal: string): string {
  // Most of a cluster's thousands of lines have nothing to escape.
  if (!/[{\r\uFEFF]/.test(literal)) return literal;
  return /^\uFEFF|\r(?!\n)/.test(literal) ? `\${"${escapeQuoted(literal)}"}` : escapeMarkers(literal);
}

const QUOTED: Readonly<Record<string, string>> = { '"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Only a quoted template has backslash escapes, and it cannot span lines. */
function escapeQuoted(literal: string): string {
  return escapeMarkers(literal.replace(/["\\\n\r\t]/g, (character) => QUOTED[character] ?? character));
}

/** The second step breaks up what CDKTF would take for one of its tokens. */
function escapeMarkers(literal: string): string {
  return literal.replace(/([$%])\{/g, "$1$1{").replaceAll("{TfToken[", () => '{TfToken${"["}');
}
