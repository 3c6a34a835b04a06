// Reads a bundle that esbuild has not minified. In it, no inner name hides a top-level one, a comment names each file
// above its first statement, and a module that loads on demand is `var init_x = __esm({ "path"() { NAME = VALUE; } })`,
// with its variables and functions declared before it.
import { parse } from "acorn";
import { ancestor } from "acorn-walk";

/** Its top-level statements, the file of each, and the uses of each top-level name. */
export function readBundle(code) {
  const comments = [];
  const program = parse(code, { ecmaVersion: "latest", onComment: comments });
  return { statements: program.body, paths: pathsOf(program, comments), names: namesIn(program) };
}

/** Undefined for any other statement. */
export function wrappedModule(statement) {
  const [{ id, init: call } = {}] = statement.declarations ?? [];
  if (!["__esm", "__commonJS"].includes(call?.callee?.name)) return undefined;
  const [{ key, value }] = call.arguments[0].properties;
  return { statement, init: id.name, key, path: key.value, body: value.body.body };
}

/** Undefined for a file of Keelson's own. */
export function packageOf(path) {
  return /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1];
}

/** Puts an expression in the place of a name that is read. */
export function replaceRead(text, { node, parent }, expression) {
  text.update(node.start, node.end, `${parent.shorthand ? `${node.name}: ` : ""}(${expression})`);
}

function pathsOf(program, comments) {
  const headings = comments.filter(({ value }) => /^ \S+\.([cm]?js|ts|json|sh)$/.test(value));
  let next = 0;
  return new Map(
    program.body.map((statement) => {
      while (headings[next]?.start < statement.start) next += 1;
      return [statement, headings[next - 1]?.value.trim() ?? ""];
    }),
  );
}

/** Each use has its node, that node's parent, the top-level statement that holds it, and how many functions do. */
function namesIn(program) {
  const names = new Map();
  for (const declaration of program.body) {
    for (const { id } of declaration.declarations ?? (declaration.id ? [declaration] : [])) {
      names.set(id.name, { declaration, reads: [], writes: [] });
    }
  }
  const note = (kind, node, ancestors) =>
    names.get(node.name)?.[kind].push({
      node,
      parent: ancestors.at(-2),
      statement: ancestors[1],
      depth: ancestors.filter(({ type }) => type.includes("Function")).length,
    });
  ancestor(program, {
    Identifier(node, ancestors) {
      note(ancestors.at(-2).type === "UpdateExpression" ? "writes" : "reads", node, ancestors);
    },
    VariablePattern(node, ancestors) {
      if (ancestors.at(-2).init !== null) note("writes", node, ancestors);
    },
  });
  return names;
}
