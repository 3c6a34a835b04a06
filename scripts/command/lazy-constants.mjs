// Keelson's modules hold schemas, catalogues and tables for every cloud and command, and one run needs few of them.
// This rewrites the bundled command so that each constant of src/ is evaluated when it is first read, and so are
// the fields of each schema. That is safe because those modules are pure: no value depends on when it is computed.
import { simple } from "acorn-walk";
import MagicString from "magic-string";
import { packageOf, readBundle, replaceRead, wrappedModule } from "./syntax.mjs";

/** Making these takes less than the check that would defer them. */
const CHEAP = ["ArrowFunctionExpression", "FunctionExpression"];
const SHORT = 40;

/** `code` is a bundle that esbuild has not minified. */
export function withLazyConstants(code) {
  const { statements, names } = readBundle(code);
  const text = new MagicString(code);
  const modules = statements.map(wrappedModule).filter((module) => module && !packageOf(module.path));
  const inModules = modules.flatMap((module) => module.body.map((statement) => ({ module, statement })));
  const deferred = inModules.flatMap(({ module, statement }) => {
    const { type, operator, left, right } = statement.expression ?? {};
    if (type !== "AssignmentExpression" || operator !== "=" || left.type !== "Identifier") return [];
    const { reads, writes } = names.get(left.name);
    const isCheap = CHEAP.includes(right.type) || (right.type === "Literal" && right.raw.length < SHORT);
    // What nothing reads is there for its effect, as a polyfill is.
    return isCheap || writes.length > 1 || reads.length === 0 ? [] : [{ module, statement, name: left.name, reads }];
  });
  if (deferred.length === 0) throw new Error("No constant was deferred: esbuild now writes its modules otherwise.");

  const members = new Set(deferred.flatMap(({ statement }) => membersOf(statement.expression.right)));
  for (const { name, reads } of deferred) {
    const value = `${name} ?? ${name}$first()`;
    for (const read of reads) {
      const { parent } = read;
      // So listing a cloud's pack does not evaluate its prices.
      if (members.has(parent)) text.update(parent.start, parent.end, `get ${parent.key.name}() { return ${value}; }`);
      else replaceRead(text, read, value);
    }
  }
  for (const { statement } of deferred) deferSchemaFields(statement, text);
  for (const { module, statement, name } of deferred) {
    const { start, end } = statement;
    text.appendLeft(module.statement.end, `\nfunction ${name}$first() { return ${text.slice(start, end)} }`);
    text.remove(start, end);
  }
  return `${text}\n${withLazyShape}`;
}

/** The named properties of a value that is written out as objects and lists. */
function membersOf(value) {
  if (value?.type === "ArrayExpression") return value.elements.flatMap(membersOf);
  if (value?.type !== "ObjectExpression") return [];
  const named = value.properties.filter(({ key, computed }) => key?.type === "Identifier" && !computed);
  return [...named, ...named.flatMap((property) => membersOf(property.value))];
}

/** A manifest has few of the objects that its schema knows, and Zod asks for an object's fields only when it meets one. */
function deferSchemaFields(statement, text) {
  simple(statement, {
    CallExpression({ callee, arguments: [shape, ...others] }) {
      if (!/^(object|looseObject)\d*$/.test(callee.name) || shape?.type !== "ObjectExpression" || others.length > 0)
        return;
      text.update(callee.start, shape.start, `withLazyShape(${callee.name}, () => (`).appendLeft(shape.end, ")");
    },
  });
}

/** It goes into the bundle, whose own names it must not hide. */
function withLazyShape($makeObject, $makeShape) {
  $makeObject.empty ??= $makeObject({});
  let $shape;
  return $makeObject.empty.clone({
    ...$makeObject.empty.def,
    get shape() {
      $shape ??= $makeShape();
      return $shape;
    },
  });
}
