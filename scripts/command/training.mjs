// Runs the command on the examples during the build, to learn which functions it calls and to keep their compiled code.
// A mistake in an example must not stop the build of the command that explains it, so a run may fail.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const STACKS = join(import.meta.dirname, "../../stacks");
const KEEPER = join(import.meta.dirname, "keep-compiled.cjs");
const PLAIN = ["minimal", "private"].map((name) => join(STACKS, `${name}.example.com.yaml`));
const RUNS = [
  ["synth", STACKS, "--out", "json"],
  ["synth", STACKS, "--out", "hcl", "--target", "hcl"],
  ["validate", STACKS],
];

/** The offset of each function that a synth of plain clusters calls. `code` needs no launcher, since it is whole. */
export function callsOfPlainRun(code) {
  return inScratchFolder((options) => {
    const [script, coverage] = [join(options.cwd, "command.cjs"), join(options.cwd, "coverage")];
    writeFileSync(script, `${code}\nvar WORKER_SCRIPT = __filename;`);
    const env = { ...options.env, NODE_V8_COVERAGE: coverage };
    spawnSync(process.execPath, [script, "synth", ...PLAIN], { ...options, env });
    const { result } = JSON.parse(readFileSync(join(coverage, readdirSync(coverage)[0]), "utf8"));
    const [, ...functions] = result.find(({ url }) => url.endsWith("/command.cjs")).functions;
    return functions.flatMap(({ ranges: [{ count, startOffset }] }) => (count > 0 ? startOffset : []));
  });
}

/** V8 compiles a function when it is first called, so a useful cache is one taken after real runs. Each adds to it. */
export function cacheCompiledCode(launcher) {
  inScratchFolder((options) => {
    for (const words of RUNS) spawnSync(process.execPath, ["--require", KEEPER, launcher, ...words], options);
    // This one fails if V8 refuses what the others left.
    execFileSync(process.execPath, ["--require", KEEPER, launcher, "--version"], options);
  });
}

function inScratchFolder(work) {
  const cwd = mkdtempSync(join(tmpdir(), "keelson-build-"));
  try {
    // V8 refuses a cache that was made under other flags.
    return work({ cwd, stdio: "pipe", env: { ...process.env, NODE_OPTIONS: "", KEELSON_THREADS: "" } });
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
