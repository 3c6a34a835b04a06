// Once their constants are lazy, Keelson's modules have little to initialise but one another and the libraries that
// they import. This rewrites the bundled command so that they are plain declarations, and a library is initialised
// when one of its names is first read.
import MagicString from "magic-string";
import { packageOf, readBundle, replaceRead, wrappedModule } from "./syntax.mjs";

/** `code` is what `withLazyConstants` gave. */
export function withLazyLibraries(code) {
  const { statements, paths, names } = readBundle(code);
  const text = new MagicString(code);
  const modules = new Map(statements.flatMap((each) => wrappedModule(each) ?? []).map((each) => [each.init, each]));
  const own = new Map([...modules.values()].filter(({ path }) => !packageOf(path)).map((each) => [each.path, each]));
  const initialised = ({ expression }) => modules.get(expression?.callee?.name);

  for (const [name, { declaration, reads }] of names) {
    const library = packageOf(paths.get(declaration));
    for (const read of reads) {
      const reader = own.get(paths.get(read.statement));
      if (modules.has(name)) {
        if (!library) text.update(read.parent.start, read.parent.end, "void 0");
      } else if (library && reader) {
        if (!reader.body.some((statement) => packageOf(initialised(statement)?.path) === library)) {
          throw new Error(`${reader.path} must import ${name} from ${library} itself, at its top.`);
        }
        replaceRead(text, read, `${reader.init}(), ${name}`);
      }
    }
  }

  // With a key of its own, each module would cost V8 a class.
  for (const { key } of modules.values()) text.update(key.start, key.end, "load");
  const print = (some) => some.map(({ start, end }) => text.slice(start, end)).join("\n");
  // Every other `require` is a lazy constant by now.
  const isPolyfill = (statement) => /^\w+ = __toESM\(require_/.test(print([statement]));
  for (const { statement, init, body } of own.values()) {
    const imports = print(body.filter((each) => packageOf(initialised(each)?.path) || isPolyfill(each)));
    const others = print(body.filter((each) => !each.directive && !initialised(each) && !isPolyfill(each)));
    text.update(statement.start, statement.end, imports && `var ${init} = __esm({ load() { ${imports} } });`);
    text.appendRight(statement.end, `\n${others}`);
  }
  return text.toString();
}
