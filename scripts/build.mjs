// Builds dist/. --no-types skips the declarations, which take most of the time; --out DIR builds elsewhere.
import { readdirSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { writeFileSync } from "atomically";
import { build, transform } from "esbuild";
import { cdktn, FORK_SUFFIX } from "./cdktn.mjs";
import { compile } from "./code-cache.mjs";
import { withLazyConstants } from "./lazy-constants.mjs";
import { withLazyLibraries } from "./lazy-libraries.mjs";
import { licenses } from "./licenses.mjs";

const root = resolve(import.meta.dirname, "..");
const { values } = parseArgs({ options: { "no-types": { type: "boolean" }, out: { type: "string" } } });
const dist = resolve(values.out ?? join(root, "dist"));

const LIBRARIES = ["index", "pulumi", "cdktf"];
const ENTRY_POINTS = {
  action: "src/action/main.ts",
  "programs/cdktf": "src/programs/cdktf.ts",
  "programs/credential": "src/programs/credential.ts",
  "programs/pulumi": "src/programs/pulumi.ts",
  ...Object.fromEntries(LIBRARIES.map((name) => [name, `src/library/${name}.ts`])),
  cdktn: `./src/library/cdktf.ts${FORK_SUFFIX}`,
};
const EXTERNAL = [
  "@pulumi/*",
  "@cdktf/*",
  "cdktf",
  "cdktn",
  "constructs",
  "@aws-sdk/*",
  "@smithy/*",
  "google-auth-library",
];

// The bundled CommonJS packages require Node's own modules.
const REQUIRE =
  'import { createRequire as __createRequire } from "node:module";\nconst require = __createRequire(import.meta.url);';

function bundle(options) {
  return build({
    absWorkingDir: root,
    outdir: dist,
    bundle: true,
    platform: "node",
    target: "node20.19",
    external: EXTERNAL,
    // Its build for Node asks the environment whether to log each token.
    alias: { yaml: "./node_modules/yaml/browser/index.js" },
    loader: { ".sh": "text" },
    write: false,
    metafile: true,
    ...options,
  }).catch(() => process.exit(1)); // esbuild has printed the errors.
}

const [modules, command] = await Promise.all([
  bundle({
    entryPoints: ENTRY_POINTS,
    plugins: [cdktn],
    format: "esm",
    // Entry points share one copy of each class.
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    banner: { js: REQUIRE },
  }),
  // One script, since Node 20 can load compiled code only for those. A command still initialises only its own modules.
  bundle({
    entryPoints: { command: "src/cli/main.ts" },
    format: "cjs",
    // V8 takes a cache for any source of the right length, so the name has to tell builds apart.
    entryNames: "chunks/[name]-[hash]",
    supported: { "dynamic-import": false },
  }),
]);
const [script] = command.outputFiles;
// Reading the source is part of every start. Names stay, for stack traces, and licenses.txt has the notices.
const { code } = await transform(withLazyLibraries(withLazyConstants(script.text)), {
  minifyWhitespace: true,
  lineLimit: 200,
  legalComments: "none",
  banner: "(function (require, WORKER_SCRIPT) {",
  footer: "})",
});
// esbuild escapes all but regular expressions. The launcher reads ASCII three times faster than UTF-8.
const ascii = code.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
const launcher = await bundle({
  entryPoints: { keelson: "src/cli/launch.ts" },
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  define: {
    COMMAND_SCRIPT: JSON.stringify(`chunks/${basename(script.path)}`),
    "import.meta.dirname": "__dirname",
    "import.meta.filename": "__filename",
  },
  banner: { js: "#!/usr/bin/env node" },
});

const files = new Map([...modules.outputFiles, ...launcher.outputFiles].map(({ path, text }) => [path, text]));
files.set(script.path, ascii);
const inputs = Object.keys({ ...modules.metafile.inputs, ...command.metafile.inputs });
files.set(join(dist, "licenses.txt"), licenses(root, inputs));
// Node starts CommonJS sooner, so that is the package's command. This is its released path.
files.set(join(dist, "keelson.js"), '#!/usr/bin/env node\nimport "./keelson.cjs";\n');
const isChunk = (path) => path.startsWith(join(dist, "chunks"));

// Chunks go first and each write is atomic, so a command that starts meanwhile finds a whole program.
for (const [path, text] of [...files].sort(([a], [b]) => isChunk(b) - isChunk(a))) {
  writeFileSync(path, text, { fsync: false, mode: text.startsWith("#!") ? 0o755 : 0o644 });
}
const [cache, compiled] = [`${script.path}.cache`, compile(script.path, join(root, "stacks"))];
writeFileSync(cache, compiled, { fsync: false });
files.set(cache, compiled);

if (!values["no-types"]) {
  const { declarations } = await import("./declarations.mjs");
  const { libraryTypes } = await import("./library-types/index.mjs");
  const generated = await libraryTypes(root, EXTERNAL);
  const sources = LIBRARIES.map((name) => join(root, ENTRY_POINTS[name]));
  for (const [path, text] of declarations(join(root, "src"), sources, join(dist, "types"), generated)) {
    writeFileSync(path, text, { fsync: false });
    files.set(path, text);
  }
  for (const name of readdirSync(dist, { recursive: true })) {
    const path = join(dist, name);
    if (/^(chunks|types)[\\/].*\.(js|ts|cache)$/.test(name) && !files.has(path)) rmSync(path, { force: true });
  }
}
