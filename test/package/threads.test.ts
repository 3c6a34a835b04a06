// The built command gives the same results with any number of threads.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { scratch } from "../workspace/scratch.js";

const KEELSON = resolve("dist/keelson.cjs");
const DEV = readFileSync("examples/fleet/stacks/dev.example.com.yaml", "utf8");

/** Notes each request that a worker gets. */
const PROBE = `
const { parentPort } = require("node:worker_threads");
const answer = parentPort?.postMessage;
if (answer) parentPort.postMessage = (outcome) => {
  require("node:fs").appendFileSync(__dirname + "/answers", Object.keys(outcome)[0] + "\\n");
  answer.call(parentPort, outcome);
};`;

/** The example fleet, a GKE cluster, and 24 more clusters, of which one has a group in another file. */
function fleet() {
  const root = scratch();
  cpSync("examples/fleet", root, { recursive: true, filter: (path) => !path.endsWith("/out") });
  const write = (name, text) => writeFileSync(join(root, "stacks", name), text);
  for (let index = 0; index < 24; index++) write(`c${index}.yaml`, DEV.replaceAll("dev.example", `c${index}.example`));
  write("gke.yaml", readFileSync("stacks/gke-autopilot.yaml"));
  write("zz-group.yaml", group("c3.example.com"));
  return { root, write };
}

const group = (cluster) => `apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata: { name: extra, labels: { kops.k8s.io/cluster: ${cluster} } }
spec: { role: Node, minSize: 1, maxSize: 1, mysteryField: 1 }
`;

function run(root, threads, ...words) {
  const probe = scratch({ "probe.cjs": PROBE });
  const { status, stdout, stderr } = spawnSync("node", ["--require", join(probe, "probe.cjs"), KEELSON, ...words], {
    cwd: root,
    env: { ...process.env, KEELSON_THREADS: `${threads}` },
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  const answers = existsSync(join(probe, "answers")) ? readFileSync(join(probe, "answers"), "utf8") : "";
  return { result: { status, stdout, stderr }, answers };
}

/** What one thread gives, having checked that three give the same and that workers took part. */
function runBoth(root, ...words) {
  const [alone, shared] = [run(root, 1, ...words), run(root, 3, ...words)];
  expect([alone.answers, shared.answers]).toEqual(["", expect.stringContaining("output")]);
  expect(shared.result).toEqual(alone.result);
  return alone.result;
}

describe("threads change nothing", () => {
  test.each(["terraform", "hcl"])("in what synth writes as %s", (target) => {
    const { root } = fleet();
    const written = run(root, 3, "synth", "--target", target);
    expect(written.result.stderr).toMatch(/zz-group.yaml:4:\d+: warning: spec.mysteryField/);
    expect(runBoth(root, "synth", "--check")).toMatchObject({ status: 0 });
    rmSync(join(root, "out"), { recursive: true });
    expect(run(root, 1, "synth", "--target", target).result).toEqual(written.result);
  });

  test("in a review of an edit to a default", () => {
    const { root, write } = fleet();
    run(root, 2, "synth");
    const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    for (const words of ["init -q", "add .", "commit -qm base"]) {
      execFileSync("git", [...identity, ...words.split(" ")], { cwd: root });
    }
    write(
      "platform.yaml",
      readFileSync(join(root, "stacks/platform.yaml"), "utf8").replace("192.0.2.0/24", "0.0.0.0/0"),
    );
    const { status, stdout } = runBoth(root, "diff", "--base", "HEAD", "-o", "json");
    expect([status, JSON.parse(stdout).changed.length]).toEqual([3, 27]);
    expect(stdout).toMatch(/stacks\/platform.yaml:\d+:\d+/);
    expect(runBoth(root, "diff", "--base", "HEAD", "-o", "markdown").stdout).toContain("```mermaid");
  });

  test.each([
    ["a group without its cluster", group("c99.example.com"), /no cluster named "c99.example.com"/],
    ["a cluster that is defined twice", DEV.replaceAll("dev.example", "c0.example"), /already defined at stacks\/c0/],
    [
      "one name for two APIs",
      DEV.replaceAll("dev.example.com", "c0.example.org").replace("spec:", "spec:\n  dnsZone: example.org"),
      /names this cluster's API/,
    ],
    [
      "one DNS record for two",
      DEV.replaceAll("dev.", "zz.").replace("spec:", "spec:\n  masterPublicName: c0.eu.example.com"),
      /also that of c0/,
    ],
  ])("in the error for %s", (_, text, message) => {
    const { root, write } = fleet();
    write("zzz.yaml", text);
    expect(runBoth(root, "validate")).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  });

  test("in a cluster that a worker began with before the file with another of its groups was read", () => {
    const { root, write } = fleet();
    write("zzz.yaml", group("c0.example.com"));
    run(root, 1, "synth");
    expect(readFileSync(join(root, "out/terraform/c0.example.com/main.tf.json"), "utf8")).toContain("extra.c0");
    expect(runBoth(root, "synth", "--check")).toMatchObject({ status: 0 });
  });

  test("in the order of warnings at one place", () => {
    const { root, write } = fleet();
    write("a.yaml", DEV.replaceAll("dev.example", "z.example"));
    const { status, stderr } = runBoth(root, "validate", "--set", "spec.dnsZone=example.org");
    expect([status, stderr.match(/^--set spec.dnsZone: warning/gm).length]).toEqual([0, 28]);
  });

  test("in a refusal to write, which leaves every folder alone", () => {
    const { root } = fleet();
    run(root, 2, "synth", "c0.example.com");
    writeFileSync(join(root, "out/terraform/c0.example.com/main.tf.json"), "{}");
    expect(runBoth(root, "synth")).toMatchObject({ status: 1, stderr: expect.stringContaining("did not generate") });
    expect(readdirSync(join(root, "out/terraform"))).toEqual(["c0.example.com"]);
  });
});

test("a number of threads that is none is refused", () => {
  expect(run(fleet().root, "many", "validate").result.stderr).toMatch(
    /^KEELSON_THREADS: error: "many" is not a number/,
  );
});
