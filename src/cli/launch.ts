// dist/keelson.cjs: runs the bundled command, part by part, from the code that V8 compiled for it during the build.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Script } from "node:vm";

/** The path from this file to the scripts of `scripts/command/parts.mjs`, which the build fills in. */
declare const COMMAND_FOLDER: string;

/** Gives the variables that other parts read, by number. */
type Part = (index: number) => unknown;

const parts = new Map<string, Part>();
const requireOutside = createRequire(import.meta.filename);

function partNamed(name: string): Part | undefined {
  if (!parts.has(name)) load(name);
  return parts.get(name);
}

function load(name: string): void {
  const filename = join(import.meta.dirname, COMMAND_FOLDER, `${name}.js`);
  const cache = `${filename}.cache`;
  // V8 sets aside a cache that another version of it made, and compiles the source.
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const script = new Script(readFileSync(filename, "latin1"), { filename, cachedData });
  script.runInThisContext()(requireOutside, import.meta.filename, partNamed, (part: Part) => parts.set(name, part));
}

load("main");
