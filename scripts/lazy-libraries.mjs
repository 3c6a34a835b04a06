// Once their constants are lazy, Keelson's modules have little to initialise but one another and the libraries that
// they import. This rewrites the bundled command so that they are plain declarations, and a library is initialised
// when one of its names is first read.
import { parse } from "acorn";
import { ancestor } from "acorn-walk";
import MagicString from "magic-string";
import { packageOf, wrappedModule } from "./bundle-syntax.mjs";

/** `code` is what `withLazyConstants` gave. */
export function withLazyLibraries(code) {
  const comments = [];
  const program = parse(code, { ecmaVersion: "latest", onComment: comments });
  const text = new MagicString(code);
  const modules = new Map(program.body.flatMap((statement) => wrappedModule(statement) ?? []).map((m) => [m.init, m]));
  const ownByPath = new Map([...modules.values()].filter(({ isOwn }) => isOwn).map((module) => [module.path, module]));
  const paths = pathsOf(program, comments);
  const packages = packagesOfNames(program, paths);
  const initialised = (statement) => modules.get(statement.expression?.callee?.name);
  const importsOf = ({ body }) => body.flatMap((statement) => packageOf(initialised(statement)?.path) ?? []);

  ancestor(program, {
    Identifier({ name, start, end }, ancestors) {
      const [parent, reader] = [ancestors.at(-2), ownByPath.get(paths.get(ancestors[1]))];
      if (modules.get(name)?.isOwn) text.update(parent.start, parent.end, "void 0");
      if (!reader || !packages.has(name) || modules.has(name) || name.startsWith("require_")) return;
      if (!importsOf(reader).includes(packages.get(name))) {
        throw new Error(`${reader.path} must import ${name} from ${packages.get(name)} itself, at its top.`);
      }
      text.update(start, end, `${parent.shorthand ? `${name}: ` : ""}(${reader.init}(), ${name})`);
    },
  });

  for (const { statement, init, key, body, isOwn } of modules.values()) {
    // With a key of its own, each module would cost V8 a class.
    text.update(key.start, key.end, "load");
    if (!isOwn) continue;
    const isImport = (each) => initialised(each) || isPolyfill(each, code);
    const kept = body.filter((each) => !each.directive && !initialised(each)?.isOwn);
    const print = (some) => some.map(({ start, end }) => text.slice(start, end)).join("\n");
    const [imports, others] = [print(kept.filter(isImport)), print(kept.filter((each) => !isImport(each)))];
    text.remove(statement.start, statement.end);
    text.appendRight(statement.end, `${imports && `var ${init} = __esm({ load() { ${imports} } });`}\n${others}`);
  }
  return text.toString();
}

/** Every other `require` is a lazy constant by now. */
function isPolyfill({ start, end }, code) {
  return /^\w+ = __toESM\(require_/.test(code.slice(start, end));
}

/** The file of each top-level statement, which esbuild names in a comment above its first. */
function pathsOf(program, comments) {
  const headings = comments.filter(({ value }) => /^ \S+\.([cm]?js|ts|json|sh)$/.test(value));
  let next = 0;
  return new Map(
    program.body.map((statement) => {
      while (headings[next]?.start < statement.start) next += 1;
      return [statement, headings[next - 1]?.value.trim()];
    }),
  );
}

function packagesOfNames(program, paths) {
  const entries = program.body.flatMap((statement) => {
    const owner = packageOf(paths.get(statement));
    const declared = statement.declarations ?? (statement.id ? [statement] : []);
    return owner ? declared.map(({ id }) => [id.name, owner]) : [];
  });
  return new Map(entries);
}
