import { memoised } from "../../base/memo.js";
import { identifierPart } from "../../graph/builder.js";
import { type Address, Base64, Concat, concat, type Text } from "../../graph/value.js";
import { type Dialect, TERRAFORM_JSON } from "./arguments.js";
import { flatten } from "./template.js";

/** Lists of lines, each line a template, by the name of their Terraform local. */
export type Locals = Map<string, readonly string[]>;

/**
 * JSON keeps a string on one line, where nobody can review a change to it. So this dialect adds any text of several
 * lines to `locals` as a list, and prints the expression that joins it again.
 */
export function lineByLine(dialect: Dialect, owner: Address, locals: Locals): Dialect {
  return {
    name: dialect.name,
    text(text, path) {
      const plain = text instanceof Base64 ? text.text : text;
      if (path === undefined || !hasLineBreak(plain)) return dialect.text(text);
      const isShared = typeof plain === "string" && dialect === TERRAFORM_JSON;
      const templates = isShared ? sharedTemplates(plain) : templatesOf(plain, dialect);
      if (templates.length - Number(templates.at(-1) === "") < 2) return dialect.text(text);

      const steps = path.flatMap((step) => `${step}`.split("_")).map(identifierPart);
      const name = [...owner.split("."), ...steps].join("_");
      if (locals.has(name)) throw new Error(`Two locals have the name ${name}.`);
      locals.set(name, templates);
      const joined = `join("\\n", local.${name})`;
      return `\${${text instanceof Base64 ? `base64encode(${joined})` : joined}}`;
    },
  };
}

function hasLineBreak(text: Text): boolean {
  return typeof text === "string" ? text.includes("\n") : text instanceof Concat && text.parts.some(hasLineBreak);
}

function templatesOf(text: Text, dialect: Dialect): readonly string[] {
  // Only these two characters are escaped differently at the start or the end of a template.
  const isPlain = (part: Text): boolean =>
    typeof part !== "string" || !(part.includes("\r") || part.includes("\uFEFF"));
  if (dialect === TERRAFORM_JSON && flatten(text).every(isPlain)) return dialect.text(text).split("\n");
  return linesOf(text).map((line) => dialect.text(line));
}

/** A fleet's clusters have the same scripts. Keeping more than a cluster's texts would only burden the collector. */
const sharedTemplates = memoised((text: string) => Object.freeze(templatesOf(text, TERRAFORM_JSON)), 24);

function linesOf(text: Text): Text[] {
  if (typeof text === "string") return text.split("\n");
  const lines: Text[] = [""];
  for (const part of flatten(text)) {
    const [first = "", ...rest] = typeof part === "string" ? part.split("\n") : [part];
    lines.push(concat(lines.pop() ?? "", first));
    for (const line of rest) lines.push(line);
  }
  return lines;
}
