// Reads the HCL that Keelson prints, in any layout and with line comments. Anything else is an `HclError`.
import { Scanner } from "./scanner.js";
import { type Attribute, type Block, type Body, type Entry, type Expression, literalOf, raw } from "./syntax.js";

const NAME = /[A-Za-z_][\w-]*/y;
const SPACES = /[ \t]*/y;
const GAP = /\s+|(?:#|\/\/)[^\n]*/y;
const END_OF_LINE = /[ \t]*(?=[\n#]|\/\/|$)/y;
const END_OF_VALUE = /[ \t]*(?=[)\]},\n#]|\/\/|$)/y;
/** Other functions stay source text. */
const CALL = /(?:base64encode|file|join|jsonencode|templatefile)\(/y;

/** `source` has LF line ends. */
export function parseHcl(source: string): Body {
  const scanner = new Scanner(source);
  const items: (Attribute | Block)[] = [];
  for (skipGap(scanner); scanner.at < source.length; skipGap(scanner)) items.push(item(scanner));
  return items;
}

function skipGap(scanner: Scanner): void {
  while (scanner.match(GAP));
}

function item(scanner: Scanner): Attribute | Block {
  const name = scanner.match(NAME) ?? scanner.fail("this is neither an argument nor a block");
  scanner.match(SPACES);
  if (scanner.take("=")) return { kind: "attribute", name, value: expression(scanner) };
  const labels: string[] = [];
  for (; scanner.take('"'); scanner.match(SPACES)) {
    labels.push(literalOf(scanner.template(true)) ?? scanner.fail("a label has an interpolation"));
  }
  scanner.expect("{");
  return { kind: "block", name, labels, body: sequence(scanner, "}", item) };
}

/** Reads to the closing bracket. Commas part the members, and between braces so do line ends. */
function sequence<Member>(scanner: Scanner, close: string, read: (scanner: Scanner) => Member): Member[] {
  return scanner.nested(() => {
    const members: Member[] = [];
    for (skipGap(scanner); !scanner.take(close); skipGap(scanner)) {
      members.push(read(scanner));
      if (close === "}" && scanner.match(END_OF_LINE) !== undefined) continue;
      skipGap(scanner);
      if (scanner.take(",")) continue;
      scanner.expect(close);
      break;
    }
    return members;
  });
}

function expression(scanner: Scanner): Expression {
  scanner.match(SPACES);
  const start = scanner.at;
  const value = structured(scanner);
  return value && scanner.match(END_OF_VALUE) !== undefined ? value : raw(scanner.rest(start));
}

function structured(scanner: Scanner): Expression | undefined {
  const start = scanner.at;
  if (scanner.take('"')) return { kind: "text", parts: scanner.template(true) };
  // A reference that picks an item of a list stays source text.
  if (scanner.source.startsWith("[for item in ", start)) return undefined;
  if (scanner.take("[")) return { kind: "list", items: sequence(scanner, "]", expression) };
  if (scanner.take("{")) return { kind: "object", entries: sequence(scanner, "}", entry) };
  const name = scanner.match(CALL)?.slice(0, -1);
  if (name === undefined) return undefined;
  const args = sequence(scanner, ")", expression);
  return { kind: "call", name, args, source: scanner.source.slice(start, scanner.at) };
}

function entry(scanner: Scanner): Entry {
  const name = key(scanner);
  scanner.match(SPACES);
  scanner.expect("=");
  return [name, expression(scanner)];
}

function key(scanner: Scanner): Entry[0] {
  if (scanner.take('"')) return scanner.template(true);
  if (!scanner.take("(")) return [scanner.match(NAME) ?? scanner.fail("a key is missing")];
  const source = scanner.rest(scanner.at);
  scanner.expect(")");
  return [{ source }];
}
