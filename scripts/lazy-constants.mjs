// Keelson's modules hold schemas, catalogues and tables for every cloud and command, and one run needs few of them.
// This rewrites the bundled command so that each constant of src/ is evaluated when it is first read, and so are
// the fields of each schema. That is safe because those modules are pure: no value depends on when it is computed.
import { parse } from "acorn";
import { ancestor, simple } from "acorn-walk";
import MagicString from "magic-string";
import { wrappedModule } from "./bundle-syntax.mjs";

/** Making these takes less than the check that would defer them. */
const CHEAP = ["ArrowFunctionExpression", "FunctionExpression"];
const SHORT = 40;

/** `code` is a bundle that esbuild has not minified. */
export function withLazyConstants(code) {
  const program = parse(code, { ecmaVersion: "latest" });
  const uses = usesIn(program);
  const text = new MagicString(code);
  const modules = program.body.map(wrappedModule).filter((module) => module?.isOwn);
  const statements = modules.flatMap((module) => module.body.map((statement) => ({ module, statement })));
  const deferred = statements.flatMap(({ module, statement }) => {
    const { type, operator, left, right } = statement.expression ?? {};
    if (type !== "AssignmentExpression" || operator !== "=" || left.type !== "Identifier") return [];
    const { reads, writes } = uses.get(left.name);
    const isCheap = CHEAP.includes(right.type) || (right.type === "Literal" && right.raw.length < SHORT);
    // What nothing reads is there for its effect, as a polyfill is.
    return isCheap || writes > 1 || reads.length === 0 ? [] : [{ module, statement, name: left.name, reads }];
  });
  if (deferred.length === 0) throw new Error("No constant was deferred: esbuild now writes its modules otherwise.");

  const members = new Set(deferred.flatMap(({ statement }) => membersOf(statement.expression.right)));
  for (const { name, reads } of deferred) {
    const value = `(${name} ?? ${name}$first())`;
    for (const { node, parent } of reads) {
      // So listing a cloud's pack does not evaluate its prices.
      if (members.has(parent)) text.update(parent.start, parent.end, `get ${parent.key.name}() { return ${value}; }`);
      else text.update(node.start, node.end, parent.shorthand ? `${name}: ${value}` : value);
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

/** It goes into the bundle. */
function withLazyShape(makeObject, makeShape) {
  makeObject.empty ??= makeObject({});
  let shape;
  return makeObject.empty.clone({
    ...makeObject.empty.def,
    get shape() {
      shape ??= makeShape();
      return shape;
    },
  });
}

/** By each variable's name, where it is read and how often it is written. */
function usesIn(program) {
  const uses = new Map();
  const of = ({ name }) => uses.get(name) ?? uses.set(name, { reads: [], writes: 0 }).get(name);
  ancestor(program, {
    Identifier(node, ancestors) {
      const parent = ancestors.at(-2);
      if (parent.type === "UpdateExpression") of(node).writes += 1;
      else of(node).reads.push({ node, parent });
    },
    VariablePattern(node, ancestors) {
      if (ancestors.at(-2).type !== "VariableDeclarator") of(node).writes += 1;
    },
  });
  return uses;
}
