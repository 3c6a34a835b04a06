/**
 * In a bundle that esbuild has not minified, no inner name hides a top-level one, and a module that loads on demand is
 * `var init_x = __esm({ "path"() { NAME = VALUE; ... } })`, with its variables and functions declared before it.
 * Undefined for any other statement.
 */
export function wrappedModule(statement) {
  const [{ id, init: call } = {}] = statement.declarations ?? [];
  if (call?.callee?.name !== "__esm") return undefined;
  const [{ key, value }] = call.arguments[0].properties;
  return { statement, init: id.name, key, path: key.value, isOwn: !packageOf(key.value), body: value.body.body };
}

export function packageOf(path) {
  return /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1];
}
