import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { keelson } from "../support/cli.js";
import { useWorkspace } from "./create/harness.js";

useWorkspace();

async function jobsOf(workflow: string, ...flags: string[]) {
  await keelson("init", ...flags);
  return parse(readFileSync(`.github/workflows/keelson-${workflow}.yml`, "utf8")).jobs;
}

/** Evaluates a job's condition, which sees only the jobs that it needs. The run is not cancelled. */
function starts(job, done: Record<string, { result: string; outputs?: object }>): boolean {
  const needs = Object.fromEntries([job.needs].flat().map((name) => [name, done[name]]));
  // Without a status function, GitHub skips a job after any that was skipped.
  expect(job.if).toContain("!cancelled()");
  const script = job.if
    .replaceAll("cancelled()", "false")
    .replace(/contains\(needs\.\*\.result, ('\w+')\)/g, "Object.values(needs).some((each) => each.result == $1)")
    .replace(/\.(stage-[\w-]+)/g, '["$1"]');
  return new Function("needs", `return ${script}`)(needs);
}

const OUTCOMES = ["success", "failure", "cancelled", "empty"];

test("a stage runs exactly when it has clusters, and each before it succeeded or has none", async () => {
  const jobs = await jobsOf("deploy");
  const stages = ["stage-dev", "stage-staging", "stage-prod"];
  expect(Object.keys(jobs)).toEqual(["clusters", ...stages]);
  for (const outcomes of OUTCOMES.flatMap((a) => OUTCOMES.flatMap((b) => OUTCOMES.map((c) => [a, b, c])))) {
    const outputs = Object.fromEntries(stages.map((stage, at) => [stage, outcomes[at] === "empty" ? "[]" : "[{}]"]));
    const done = { clusters: { result: "success", outputs } };
    stages.forEach((stage, at) => {
      const isDue = outcomes[at] !== "empty" && outcomes.slice(0, at).every((each) => /success|empty/.test(each));
      expect(starts(jobs[stage], done), `${stage} in ${outcomes}`).toBe(isDue);
      done[stage] = { result: isDue ? outcomes[at] : "skipped" };
    });
  }
  // As when no variable is set.
  expect(starts(jobs["stage-dev"], { clusters: { result: "skipped", outputs: {} } })).toBe(false);
});

test.each([
  ["success", {}, false],
  ["success", { changed: "true" }, true],
  ["success", { stale: "true" }, true],
  ["failure", { changed: "true" }, false],
])("after a plan's %s with %j, approval is asked for: %s", async (result, outputs, expected) => {
  expect(starts((await jobsOf("deploy-cluster")).apply, { plan: { result, outputs } })).toBe(expected);
});

test("each stage has its own environment and variables, and rolls only if asked", async () => {
  const { clusters, ...stages } = await jobsOf("deploy", "--stages", "no, pre-prod", "--stages=on", "--roll=pre-prod");
  expect(Object.keys(clusters.outputs)).toEqual(Object.keys(stages));
  expect(Object.values(stages).map((job) => job.with)).toMatchObject([
    { environment: "no", suffix: "_NO", roll: false },
    { environment: "pre-prod", suffix: "_PRE_PROD", roll: true },
    { environment: "on", suffix: "_ON", roll: false },
  ]);
});

test.each(["terraform", "cdktf", "pulumi"])("no script for %s has an expression in it", async (engine) => {
  const jobs = { ...(await jobsOf("deploy", "--target", engine, "--roll")), ...(await jobsOf("deploy-cluster")) };
  const scripts = Object.values(jobs).flatMap(({ steps = [] }) => steps.flatMap(({ run }) => run ?? []));
  expect(scripts.length).toBeGreaterThan(8);
  expect(scripts.filter((script) => script.includes("${{"))).toEqual([]);
});

test("init names every fault of its stages, and writes nothing", async () => {
  const { refusal } = await keelson("init", "--stages", "dev,dev,,a'b", "--roll", "qa");
  for (const fault of ["dev is listed twice", '"" cannot be', `"a'b" cannot be`, 'no stage "qa"']) {
    expect(refusal).toContain(fault);
  }
  expect(existsSync(".github")).toBe(false);
});

test("init says so when a workflow that exists keeps a flag from taking effect", async () => {
  await keelson("init", "--roll", "dev");
  expect((await keelson("init", "--roll", "dev")).stderr).toBe("");
  // Each line of this workflow is in the first one too.
  expect((await keelson("init", "--roll", "dev,staging")).stderr).toMatch(/deploy\.yml: warning: .* for --roll\n/);
  expect((await keelson("init", "--stages", "prod")).stderr).toContain("for --stages\n  Remove it and repeat");
});

test("the workflows get GitHub's secrets or its OIDC token only for a cloud that needs them", async () => {
  const granted = async (folder: string, ...flags: string[]) => {
    await keelson("init", folder, ...flags);
    const { jobs } = parse(readFileSync(`${folder}/.github/workflows/keelson-deploy.yml`, "utf8"));
    return [jobs["stage-dev"].permissions["id-token"], jobs["stage-dev"].secrets];
  };
  expect(await granted("plain")).toEqual(["write", undefined]);
  expect(await granted("private", "--cloud", "OpenStack")).toEqual([undefined, "inherit"]);
  expect(await granted("both", "--cloud", "gce", "--cloud", "digitalocean")).toEqual(["write", "inherit"]);
});

test("init names an unknown cloud beside other faults, and says when --cloud can have no effect", async () => {
  const { refusal } = await keelson("init", "--cloud", "aws,azure", "--roll", "qa");
  for (const fault of ['"azure" is not a cloud', 'no stage "qa"']) expect(refusal).toContain(fault);
  await keelson("init");
  expect((await keelson("init", "--cloud", "openstack")).stderr.match(/written anew for --cloud/g)).toHaveLength(2);
});
