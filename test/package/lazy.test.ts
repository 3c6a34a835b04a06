// The built command loads its code, and evaluates its constants and schemas, only when it needs them.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { schemaText } from "../../src/cli/schema.js";
import { scratch } from "../workspace/scratch.js";

const KEELSON = "dist/keelson.cjs";

test("its schemas are those of the sources", () => {
  const printed = execFileSync("node", [KEELSON, "schema"], { encoding: "utf8", maxBuffer: Infinity });
  expect(JSON.parse(printed)).toEqual(JSON.parse(schemaText()));
});

/** The parts of the command that a run loads, and the source of each constant that it evaluates. */
function workOf(...words) {
  const folder = scratch();
  execFileSync("node", [KEELSON, ...words], { env: { ...process.env, NODE_V8_COVERAGE: folder }, stdio: "pipe" });
  const { result } = JSON.parse(readFileSync(join(folder, readdirSync(folder)[0]), "utf8"));
  const scripts = result.filter(({ url }) => url.includes("/chunks/command-"));
  const constants = scripts.flatMap(({ url, functions }) => {
    const source = readFileSync(url.replace("file://", ""), "latin1");
    return functions
      .filter(({ functionName, ranges }) => functionName.endsWith("$first") && ranges[0].count > 0)
      .map(({ ranges: [{ startOffset, endOffset }] }) => source.slice(startOffset, endOffset));
  });
  // The build wraps long lines, even within a string.
  const unwrapped = constants.map((text) => text.replaceAll("\\\n", ""));
  return { parts: scripts.map(({ url }) => basename(url, ".js")), constants: unwrapped };
}

test("a cloud's catalogues are evaluated only for its own clusters", () => {
  const tablesOf = (example) => {
    const { constants } = workOf("get", "cost", `stacks/${example}.yaml`);
    return ["m7i.48xlarge", "highcpu-224"].filter((type) => constants.some((text) => text.includes(type)));
  };
  expect([tablesOf("minimal.example.com"), tablesOf("gce.example.com")]).toEqual([["m7i.48xlarge"], ["highcpu-224"]]);
});

test("a cloud's code is loaded only for its own clusters, and a plain one needs a single script", () => {
  const partsOf = (example) => workOf("synth", `stacks/${example}.yaml`, "--out", scratch()).parts;
  const cloudsOf = (example) => partsOf(example).filter((name) => /^components-(aws|gce|gke)$/.test(name));
  expect(partsOf("private.example.com")).toEqual(["main"]);
  expect(["production.example.com", "gce.example.com", "gke-private"].map(cloudsOf)).toEqual([
    ["components-aws"],
    ["components-gce"],
    ["components-gke"],
  ]);
});
