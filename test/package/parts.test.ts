// The build's rewriting of the command keeps a program's meaning, wherever the split falls.
import { runInNewContext } from "node:vm";
import { buildSync } from "esbuild";
import fc from "fast-check";
import { expect, test } from "vitest";
import { withLazyConstants } from "../../scripts/command/lazy-constants.mjs";
import { withLazyLibraries } from "../../scripts/command/lazy-libraries.mjs";
import { splitIntoParts } from "../../scripts/command/parts.mjs";
import { readBundle } from "../../scripts/command/syntax.mjs";
import { scratch } from "../workspace/scratch.js";

const PROGRAM = {
  "src/main.js": `import("./first/run.js").then(({ run }) => done(run()));`,
  "src/first/run.js": `
    import { Box, isBox, latest, remember, version } from "library";
    import { count, next, reset, Shape, TABLE } from "../second/state.js";
    import { listed, ownShape, ownTable } from "../third/other.js";
    export function run() {
      const seen = [count, next(), count, next(), count, reset(), count];
      for (const word of ["a", "b"]) seen.push(remember(word), latest);
      const same = [ownTable() === TABLE, ownShape() instanceof Shape, listed.next === next, isBox(new Box())];
      return JSON.stringify({ seen, same, version, TABLE });
    }`,
  "src/second/state.js": `
    export let count = 0;
    export const TABLE = { rows: [1, 2].map(double) };
    export class Shape {}
    export function next() { return ++count; }
    export function reset() { count = -1; }
    function double(number) { return number * 2; }`,
  "src/third/other.js": `
    import { next, Shape, TABLE } from "../second/state.js";
    export const listed = { next };
    export function ownTable() { return TABLE; }
    export function ownShape() { return new Shape(); }`,
  "node_modules/library/index.js": `
    export let latest;
    export const version = ["1", "2"].join(".");
    export function remember(word) { latest = word; }
    export function Box() {}
    Box.prototype.isBox = true;
    export function isBox(value) { return value.isBox; }`,
};

function bundled(files) {
  const options = { bundle: true, write: false, format: "cjs", supported: { "dynamic-import": false } };
  return buildSync({ ...options, absWorkingDir: scratch(files), entryPoints: ["src/main.js"] }).outputFiles[0].text;
}

function resultOf(scripts) {
  return new Promise((done) => {
    const parts = new Map();
    const $part = (name) => {
      const run = () => runInNewContext(`($part, $share, done) => { ${scripts.get(name)} }`);
      if (!parts.has(name)) run()($part, (part) => parts.set(name, part), done);
      return parts.get(name);
    };
    $part("main");
  });
}

test("variables stay live and values keep their identity, whichever functions a plain run calls", async () => {
  const bundle = bundled(PROGRAM);
  const expected = await resultOf(new Map([["main", bundle]]));
  expect(JSON.parse(expected).same).toEqual([true, true, true, true]);
  const code = withLazyLibraries(withLazyConstants(bundle));
  expect([...splitIntoParts(code, []).keys()].sort()).toEqual(["first", "library", "main", "second", "third"]);

  const calls = fc.subarray(readBundle(code).statements.map(({ start }) => start));
  const property = fc.asyncProperty(calls, async (some) => {
    expect(await resultOf(splitIntoParts(code, some))).toBe(expected);
  });
  await fc.assert(property, { seed: 16, numRuns: 100 });
});

test("a library that is reached through another module stops the build, since nothing would initialise it", () => {
  const files = {
    ...PROGRAM,
    "src/first/run.js": `import { version } from "./passed.js"; export const run = () => [version];`,
    "src/first/passed.js": `export { version } from "library";`,
    "src/main.js": `import("./first/run.js").then(done); import("./third/other.js").then(done);`,
  };
  expect(() => withLazyLibraries(withLazyConstants(bundled(files)))).toThrow("must import version from library itself");
});
