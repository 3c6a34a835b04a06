// Reading and unpacking code is a large share of a short run. So the command's main script holds only what a plain
// cluster calls, and every other function is in a part for its folder or library, which is loaded when first called.
import MagicString from "magic-string";
import { packageOf, readBundle, replaceRead, wrappedModule } from "./syntax.mjs";

const MAIN = "main";

/** The scripts by name, as `src/cli/launch.ts` runs them. `calls` has the offset of each function that the run called. */
export function splitIntoParts(code, calls) {
  const { statements, paths, names } = readBundle(code);
  const kept = statements.filter(({ declarations }) => !declarations?.every(({ init }) => !init));
  const partOf = assignParts(kept, paths, names, calls);
  const parts = new Map([...partOf.values()].map((name) => [name, { variables: new Set(), shared: [], lines: [] }]));

  const text = new MagicString(code);
  for (const [name, { reads, writes }] of names) {
    const home = partOf.get(writes[0]?.statement) ?? MAIN;
    const { variables, shared } = parts.get(home);
    variables.add(name);
    const foreign = reads.filter(({ statement }) => partOf.get(statement) !== home);
    const value = `$part(${JSON.stringify(home)})(${shared.length})`;
    if (foreign.length > 0) shared.push(name);
    for (const read of foreign) {
      parts.get(partOf.get(read.statement)).variables.add(name);
      replaceRead(text, read, isWrittenOnce(writes) ? `${name} ??= ${value}` : value);
    }
  }
  for (const each of kept) parts.get(partOf.get(each)).lines.push(text.slice(each.start, each.end));
  return new Map([...parts].map(([name, part]) => [name, scriptOf(part)]));
}

/** Only functions and wrapped modules move, so loading a part runs nothing. */
function assignParts(statements, paths, names, calls) {
  const partOf = new Map(
    statements.map((statement) => {
      const { type, start, end } = statement;
      const canMove = type === "FunctionDeclaration" || wrappedModule(statement);
      const isCalled = calls.some((offset) => start <= offset && offset < end);
      return [statement, canMove && !isCalled ? partFor(paths.get(statement)) : MAIN];
    }),
  );
  // A table that only lists a function would load its part.
  const isListed = ({ node, parent, statement }) => partOf.get(statement) === MAIN && parent.callee !== node;
  const listed = [...names.values()].filter(({ declaration, reads }) => declaration.id && reads.some(isListed));
  for (const { declaration } of listed) partOf.set(declaration, MAIN);

  // Other parts can only read a variable.
  const isTorn = ({ writes }) => new Set(writes.map(({ statement }) => partOf.get(statement))).size > 1;
  const written = [...names.values()].filter(({ writes }) => writes.length > 1);
  while (written.some(isTorn)) {
    for (const { statement } of written.filter(isTorn).flatMap(({ writes }) => writes)) partOf.set(statement, MAIN);
  }
  return partOf;
}

/** Then other parts may keep a copy. */
function isWrittenOnce(writes) {
  if (writes.length !== 1) return false;
  const [{ node, statement, depth }] = writes;
  const runsOnce = wrappedModule(statement) || statement.id?.name === `${node.name}$first`;
  return statement.id === node || depth === (runsOnce ? 1 : 0);
}

function partFor(path) {
  const folder = /^src\/((?:cli|components|targets)\/[^/.]+(?=\/)|[^/.]+)/.exec(path)?.[1];
  return (packageOf(path)?.replace(/^@|\/.*/g, "") ?? folder ?? MAIN).replace("/", "-");
}

function scriptOf({ variables, shared, lines }) {
  const cases = shared.map((name, index) => `case ${index}: return ${name};`);
  return [
    `"use strict"; var ${[...variables].join(", ")};`,
    `$share(($index) => { switch ($index) { ${cases.join("\n")} } });`,
    ...lines,
  ].join("\n");
}
