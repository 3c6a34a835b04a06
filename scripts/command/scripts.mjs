import { createHash } from "node:crypto";
import { transform } from "esbuild";
import { withLazyConstants } from "./lazy-constants.mjs";
import { withLazyLibraries } from "./lazy-libraries.mjs";
import { splitIntoParts } from "./parts.mjs";
import { callsOfPlainRun } from "./training.mjs";

/** The bundled command as scripts that do only what a run needs. Their folder is under dist/. */
export async function commandScripts(bundle) {
  const code = withLazyLibraries(withLazyConstants(bundle));
  const parts = [...splitIntoParts(code, callsOfPlainRun(code))];
  const scripts = await Promise.all(parts.map(async ([name, text]) => [`${name}.js`, await finished(text)]));
  // V8 takes a cache for any source of the right length, and parts link by number, so the name has to tell builds apart.
  const hash = createHash("sha256").update(JSON.stringify(scripts)).digest("hex").slice(0, 12);
  return { folder: `chunks/command-${hash}`, scripts };
}

/** Reading the source is part of every start. Names stay, for stack traces, and licenses.txt has the notices. */
async function finished(text) {
  const { code } = await transform(text, {
    minifyWhitespace: true,
    lineLimit: 200,
    legalComments: "none",
    banner: "(function (require, WORKER_SCRIPT, $part, $share) {",
    footer: "})",
  });
  // esbuild escapes all but regular expressions. The launcher reads ASCII three times faster than UTF-8.
  return code.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
