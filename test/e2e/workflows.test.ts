import { once } from "node:events";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { Pulumi } from "./pulumi/cli.js";
import { attempt, run } from "./support/command.js";
import { repository, scratchFolder } from "./support/workspace.js";

const program = join(repository, "dist/keelson.js");
const CLEAN = { status: 0, stdout: "", stderr: "" };

/** What `init` makes, with Keelson installed. */
async function workspace(engine: string, ...flags: string[]): Promise<string> {
  const cwd = scratchFolder("workflows");
  await run("node", [program, "init", "--target", engine, ...flags], { cwd });
  await run("git", ["init", "--quiet"], { cwd });
  mkdirSync(join(cwd, "node_modules/.bin"), { recursive: true });
  symlinkSync(repository, join(cwd, "node_modules/keelson"));
  symlinkSync(program, join(cwd, "node_modules/.bin/keelson"));
  return cwd;
}

/** Runs the script of a workflow's step as the runner would, and gives its outputs too. */
async function runStep(root: string, workflow: string, job: string, name: string, cwd = root, more = {}) {
  const { steps } = parse(readFileSync(join(root, ".github/workflows", workflow), "utf8")).jobs[job];
  const folder = scratchFolder("step");
  const step = steps.find((each) => each.name === name);
  const env = { ...step.env, GITHUB_OUTPUT: join(folder, "output"), CLUSTER: "demo", ...more };
  writeFileSync(env.GITHUB_OUTPUT, "");
  const outcome = await attempt("bash", [...(step.shell ? ["-o", "pipefail"] : []), "-ec", step.run], { cwd, env });
  return { ...outcome, outputs: readFileSync(env.GITHUB_OUTPUT, "utf8") };
}

describe.each(["terraform", "cdktf", "pulumi"])("the workflows for %s", (engine) => {
  test("pass actionlint, with ShellCheck on their scripts", async () => {
    for (const flags of [[], ["--cloud=aws,openstack,digitalocean"]]) {
      expect(await attempt("actionlint", [], { cwd: await workspace(engine, ...flags) })).toEqual(CLEAN);
    }
  });

  test("list each stage's clusters, and leave none out in silence", async () => {
    const cwd = await workspace(engine);
    const create = (name: string, ...flags: string[]) =>
      run("node", [program, "create", "cluster", `${name}.k8s.local`, "--zones=us-east-1a", ...flags], { cwd });
    const synth = async () => engine === "terraform" && run("node", [program, "synth"], { cwd });
    const list = () => runStep(cwd, "keelson-deploy.yml", "clusters", "List the clusters");
    await create("dev", "--set=metadata.labels.stage=dev");
    await create("module", "--set=metadata.labels.stage=dev", "--set=spec.keelson.terraformModule=true");
    copyFileSync(join(repository, "stacks/gke-autopilot.yaml"), join(cwd, "stacks/gke.yaml"));
    if (engine === "terraform") expect(await list()).toMatchObject({ status: 1, outputs: "" });
    await synth();

    const { stdout, ...listed } = await list();
    const dev = ["dev", ...(engine === "terraform" ? [] : ["module"])];
    const stages = {
      dev: dev.map((name) => ({ name: `${name}.k8s.local`, kind: "self-managed" })),
      staging: [],
      prod: [{ name: "gke-autopilot", kind: "gke" }],
    };
    const lines = Object.entries(stages).map(([stage, clusters]) => `stage-${stage}=${JSON.stringify(clusters)}\n`);
    expect(listed).toMatchObject({ status: 0, outputs: lines.join("") });
    expect(stdout).toContain("::warning::gke-autopilot has no label stage, so it is deployed last, with prod.");
    expect(stdout.includes("::notice::module.k8s.local is a module")).toBe(engine === "terraform");

    const file = join(cwd, "stacks/dev.k8s.local.yaml");
    const label = JSON.stringify("$(touch ran)\n::notice::x");
    writeFileSync(
      file,
      readFileSync(file, "utf8").replace("stage: dev", () => `stage: ${label}`),
    );
    const refusal = `::error::dev.k8s.local has the stage ${label}, which is not among dev, staging, prod.`;
    expect(await list()).toMatchObject({ status: 1, stdout: expect.stringContaining(refusal), outputs: "" });
    expect(existsSync(join(cwd, "ran"))).toBe(false);
  });
});

test("actionlint reads the Action's own file, and ShellCheck passes its scripts", async () => {
  const cwd = await workspace("terraform");
  const path = join(cwd, ".github/workflows/keelson-review.yml");
  writeFileSync(path, readFileSync(path, "utf8").replace("node_modules/keelson\n", "$&        with: { nope: 1 }\n"));
  expect((await attempt("actionlint", [], { cwd })).stdout).toContain('input "nope" is not defined in action');

  const { steps } = parse(readFileSync(join(repository, "action.yml"), "utf8")).runs;
  writeFileSync(join(cwd, "steps.sh"), ["#!/bin/bash -e", ...steps.map((step) => step.run)].join("\n"));
  expect(await attempt("shellcheck", ["steps.sh"], { cwd })).toEqual(CLEAN);
});

test("the plan step refuses a state that would be lost, and the apply step applies what it saved", async () => {
  const states = new Map();
  const server = createServer(async (request, response) => {
    if (request.method === "POST") states.set("state", await text(request));
    response.writeHead(states.has("state") ? 200 : 404).end(states.get("state"));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());

  const root = await workspace("terraform");
  const cwd = scratchFolder("root");
  const configure = (backend) => {
    const configuration = { terraform: { backend }, resource: { terraform_data: { one: {} } } };
    writeFileSync(join(cwd, "main.tf.json"), JSON.stringify(configuration));
  };
  const step = (job, name) => runStep(root, "keelson-deploy-cluster.yml", job, name, cwd);
  const refused = { status: 1, stdout: expect.stringContaining("::error::The state of demo"), outputs: "" };

  configure(undefined);
  expect(await step("plan", "Plan")).toMatchObject(refused);
  configure({ local: { path: "demo.tfstate" } });
  expect(await step("plan", "Plan")).toMatchObject(refused);

  rmSync(join(cwd, ".terraform"), { recursive: true });
  configure({ http: { address: `http://127.0.0.1:${(server.address() as AddressInfo).port}` } });
  expect(await step("plan", "Plan")).toMatchObject({ status: 0, outputs: "changed=true\n" });
  rmSync(join(cwd, ".terraform"), { recursive: true });
  expect(await step("apply", "Apply")).toMatchObject({ status: 0 });
  expect(await step("plan", "Plan")).toMatchObject({ status: 0, outputs: "" });
});

/** Has Keelson print its arguments. The commands themselves need a cluster, and the boot lab runs them. */
function echoArguments(root: string): void {
  const script = `#!/bin/bash
if [[ $3 == --list ]]; then printf %s "$STALE"; exit "$STATUS"; fi
if [[ $1 == get ]]; then echo '[{"name": "demo", "cloud": "openstack"}, {"name": "scaled", "cloud": "aws"}]'; exit; fi
printf "<%s>" "$@"
`;
  rmSync(join(root, "node_modules/.bin/keelson"));
  writeFileSync(join(root, "node_modules/.bin/keelson"), script, { mode: 0o755 });
}

test("the rolling steps replace instances only if some are stale, and pass flags on as words", async () => {
  const root = await workspace("terraform");
  echoArguments(root);
  const step = (job, name, env) =>
    runStep(root, "keelson-deploy-cluster.yml", job, name, root, { STALE: "", STATUS: "0", ROLL_FLAGS: "", ...env });
  const look = (env) => step("plan", "Look for an unfinished rolling update", env);
  const roll = (env) => step("apply", "Replace stale instances", env);

  expect(await look({})).toMatchObject({ status: 0, outputs: "" });
  expect(await look({ STALE: "nodes i-1" })).toMatchObject({ status: 0, outputs: "found=true\n" });
  expect(await roll({})).toMatchObject({ status: 0, stdout: "" });
  for (const each of [look, roll]) expect(await each({ STATUS: "1" })).toMatchObject({ status: 1 });
  expect((await roll({ STALE: "nodes i-1" })).stdout).toBe("<rolling-update><demo><--yes>");
  expect((await roll({ STALE: "nodes i-1", ROLL_FLAGS: "--allow-outage\r\n* $(id);" })).stdout).toBe(
    "<rolling-update><demo><--yes><--allow-outage><*><$(id);>",
  );
  expect((await step("apply", "Check the cluster's health", {})).stdout).toBe("<status><demo><--wait=15m>");
});

test.each([
  ["terraform", "out/terraform", ""],
  ["cdktf", "cdktf.out/stacks", "<--out><cdktf.out/stacks>"],
  ["pulumi", null, "<--apply-command><pulumi up --non-interactive --yes --refresh --stack demo>"],
])("with %s, only a cluster without scaling groups is told how to make a machine again", async (engine, out, flags) => {
  const root = await workspace(engine, "--cloud=aws,openstack");
  echoArguments(root);
  const folder = join(root, out ?? "unused", "demo");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "main.tf"), 'terraform {\n  backend "local" {}\n}\n');
  const env = { STALE: "nodes i-1", STATUS: "0", ROLL_FLAGS: "--allow-outage" };
  const roll = (CLUSTER) =>
    runStep(root, "keelson-deploy-cluster.yml", "apply", "Replace stale instances", root, { ...env, CLUSTER });

  expect((await roll("scaled")).stdout).toBe("<rolling-update><scaled><--yes><--allow-outage>");
  expect((await roll("demo")).stdout).toContain(`<rolling-update><demo><--yes>${flags}<--allow-outage>`);
  expect(existsSync(join(folder, ".terraform"))).toBe(out !== null);
});

describe("signing in with secrets", () => {
  async function signIn(root: string, cloud: string, secrets: Record<string, string>) {
    const RUNNER_TEMP = scratchFolder("runner");
    const GITHUB_ENV = join(RUNNER_TEMP, "environment");
    writeFileSync(GITHUB_ENV, "");
    const env = { ...secrets, RUNNER_TEMP, GITHUB_ENV };
    const outcome = await runStep(root, "keelson-deploy-cluster.yml", "apply", `Sign in to ${cloud}`, root, env);
    const lines = readFileSync(GITHUB_ENV, "utf8").split("\n").slice(0, -1);
    return { ...outcome, exported: Object.fromEntries(lines.map((line) => line.split("="))) };
  }
  const secrets = {
    IDENTITY: "KEY",
    DIGITALOCEAN_APPLY_SPACES_SECRET: "a $(id) *\r\n",
    DIGITALOCEAN_APPLY_TOKEN: "token\n",
    DIGITALOCEAN_CLUSTER_TOKEN: "masters\r\n",
  };

  test("later steps get each as it was meant, and the log gets none", async () => {
    const root = await workspace("terraform", "--cloud=digitalocean,openstack");
    const ocean = await signIn(root, "DigitalOcean", secrets);
    expect(ocean).toMatchObject(CLEAN);
    expect(ocean.exported).toEqual({
      SPACES_ACCESS_KEY_ID: "KEY",
      SPACES_SECRET_ACCESS_KEY: "a $(id) *",
      DIGITALOCEAN_TOKEN: "token",
      TF_VAR_digitalocean_cluster_token: "masters",
    });

    const file = "clouds:\n  site: {auth: {password: '$HOME'}}";
    const { exported, ...outcome } = await signIn(root, "OpenStack", {
      IDENTITY: "site",
      OPENSTACK_APPLY_CLOUDS_YAML: file,
    });
    expect([outcome, exported.OS_CLOUD]).toMatchObject([CLEAN, "site"]);
    expect(readFileSync(exported.OS_CLIENT_CONFIG_FILE, "utf8")).toBe(`${file}\n`);
    expect(statSync(exported.OS_CLIENT_CONFIG_FILE).mode & 0o777).toBe(0o600);
  });

  test("every missing one is named", async () => {
    const root = await workspace("terraform", "--cloud=digitalocean");
    const some = { ...secrets, DIGITALOCEAN_APPLY_TOKEN: "", DIGITALOCEAN_CLUSTER_TOKEN: "" };
    const { status, stdout, exported } = await signIn(root, "DigitalOcean", some);
    expect([status, exported]).toEqual([1, {}]);
    expect(stdout.trim().split("\n")).toEqual([
      "::error::Set the secret DIGITALOCEAN_APPLY_TOKEN for the stage of demo, in its environment.",
      "::error::Set the secret DIGITALOCEAN_CLUSTER_TOKEN for the stage of demo, in the repository.",
    ]);
  });

  test("Pulumi gets a sensitive input as a secret of the stack", async () => {
    const root = await workspace("pulumi", "--cloud=digitalocean");
    const pulumi = await Pulumi.start(root, "demo");
    onTestFinished(() => pulumi.stop());
    const env = { ...pulumi.place.env, PULUMI_ACCESS_TOKEN: "" };
    expect(await signIn(root, "DigitalOcean", { ...secrets, ...env })).toMatchObject({ status: 0 });
    expect(await run("pulumi", ["config", "get", "digitalocean_cluster_token"], { cwd: root, env })).toBe("masters\n");
    expect(readFileSync(join(root, "Pulumi.demo.yaml"), "utf8")).not.toContain("masters");
  });
});

test("Pulumi's preview step asks for an apply only while something would change", async () => {
  const root = await workspace("pulumi");
  symlinkSync(join(repository, "node_modules/@pulumi"), join(root, "node_modules/@pulumi"));
  writeFileSync(join(root, "keelson-pulumi.js"), 'new (require("@pulumi/pulumi").ComponentResource)("a:b:C", "one");');
  const pulumi = await Pulumi.start(root, "demo");
  onTestFinished(() => pulumi.stop());
  const env = { ...pulumi.place.env, PULUMI_ACCESS_TOKEN: "" };
  const step = (job, name) => runStep(root, "keelson-deploy-cluster.yml", job, name, root, env);

  expect(await step("plan", "Preview")).toMatchObject({ status: 0, outputs: "changed=true\n" });
  expect(await step("apply", "Apply")).toMatchObject({ status: 0 });
  expect(await step("plan", "Preview")).toMatchObject({ status: 0, outputs: "" });
});
