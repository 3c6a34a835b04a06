import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { beforeEach, describe, expect, test, vi } from "vitest";
import "../../../src/components/self-managed/operate/roll.js";
import "../../../src/components/self-managed/operate/status.js";
import { machineListText } from "../../../src/boot/machine-list.js";
import { standaloneMachines } from "../../../src/components/standalone/operate/machines.js";
import { put, useWorkspace } from "../../cli/create/harness.js";
import { keelson } from "../../support/cli.js";
import { edited, manifest } from "../../support/clusters.js";
import { useStandIns } from "../stand-ins.js";
import { change, FIREWALL, masterMade, planOf } from "./plans.js";

const NAME = "demo.k8s.local";
const FOLDER = `out/terraform/${NAME}`;
const options = { name: NAME, cloud: "digitalocean", zones: ["ams3"] };
const { topology } = edited(() => {}, options);
const group = topology.groups.find(({ role }) => role === "master").name;

const hooks = useStandIns();
useWorkspace();
let [objects, state] = [];

/** The only master exists while the file `master` does, which holds its stamp. */
const stamp = () => (existsSync("master") ? readFileSync("master", "utf8").trim() : undefined);
const calls = () => (existsSync("calls") ? readFileSync("calls", "utf8").trim().split("\n") : []);
const replace = (...flags) =>
  keelson("rolling-update", NAME, "--cloudonly", "--instance-group", group, "--allow-outage", ...flags);

function engine(name, failing = "") {
  const script = `#!/bin/sh
echo "${name} $2" >> calls
[ "$2" = "${failing}" ] && { printf '\\nError: No credentials\\n\\n  on main.tf line 1\\n' >&2; exit 1; }
case $2 in
  plan) if [ -e master ]; then /bin/cp check.json "\${6#-out=}"; else /bin/cp make.json "\${6#-out=}"; fi ;;
  show) /bin/cat "$4" ;;
  apply) echo "$6" > applied && [ -e "$6" ] && echo new > master ;;
esac`;
  put(`bin/${name}`, script);
  chmodSync(`bin/${name}`, 0o755);
}

beforeEach(() => {
  put("stacks/demo.yaml", manifest(undefined, options));
  put(`${FOLDER}/main.tf.json`, "{}");
  put("master", "old");
  put("check.json", JSON.stringify(planOf()));
  put("make.json", JSON.stringify(planOf(...masterMade)));
  vi.stubEnv("PATH", resolve("bin"));
  vi.stubEnv("KEELSON_TERRAFORM", undefined);
  state = { state: "running" };
  objects = {
    "config/nodes/deployment.json": JSON.stringify({ format: 1, id: "d", apiEndpoint: "https://127.0.0.1" }),
    "config/masters/machines.json": machineListText([{ name: "master-1", group, zone: "ams3", template: "new" }]),
  };
  const store = {
    ...{ caller: "me", url: String, close() {} },
    read: async (key) => objects[key],
    write: async (key, text) => Object.assign(objects, { [key]: text }),
  };
  const server = () => ({ id: `master-1-${stamp()}`, name: "master-1", providerId: stamp(), created: new Date(0) });
  const servers = {
    list: async () => (stamp() ? [{ ...server(), ...state, stamp: stamp() }] : []),
    remove: async () => rmSync("master"),
    consoleOutput: async () => undefined,
    close() {},
  };
  hooks.operator = {
    openStore: async () => store,
    openMachines: async () => standaloneMachines(topology, store, servers),
  };
});

describe.skipIf(process.platform === "win32")("with Terraform", () => {
  test("a preview only plans, and a run applies the very plan that it judged", async () => {
    engine("terraform");
    expect((await replace()).stdout).toContain("Nothing was changed.");
    expect(calls()).toEqual(["terraform plan", "terraform show"]);
    rmSync("calls");
    expect((await replace("--yes")).stdout).toContain("master-1-old has been replaced.");
    expect(calls().join().replaceAll("terraform ", "")).toBe("plan,show,plan,show,apply");
    expect(stamp()).toBe("new");
    expect(existsSync(readFileSync("applied", "utf8").trim()), "the plan holds secrets").toBe(false);
  });

  test("OpenTofu comes first in a folder that it initialised", async () => {
    engine("terraform");
    engine("tofu");
    put(`${FOLDER}/.terraform.lock.hcl`, '# This file is maintained automatically by "tofu init".\n');
    await replace("--yes");
    expect(calls().at(-1)).toBe("tofu apply");
  });

  test.each([
    [/terraform cannot be run.*tofu cannot be run.*--apply-command/s, () => rmSync("bin", { recursive: true })],
    [/there is no out\/terraform\/demo.*--out/s, () => rmSync(FOLDER, { recursive: true })],
    [/cannot plan in \S+: No credentials\n.* init /, () => engine("terraform", "plan")],
    [
      /a form that Keelson cannot check/,
      () => put("check.json", JSON.stringify({ ...planOf(), format_version: "2.0" })),
    ],
    [/do more than.*: delete \S+firewall/, () => put("check.json", JSON.stringify(planOf(change(FIREWALL, "delete"))))],
    [
      /a module\n.*--apply-command/,
      () =>
        put(
          "stacks/demo.yaml",
          manifest(({ spec }) => Object.assign(spec.keelson, { terraformModule: true }), options),
        ),
    ],
  ])("nothing is deleted after %s", async (message, spoil) => {
    engine("terraform");
    spoil();
    expect((await replace("--yes")).refusal).toMatch(message);
    expect(stamp()).toBe("old");
  });

  test.each([
    ["do more than", planOf(...masterMade, change(FIREWALL, "delete"))],
    ["has changed since its plan was checked", { ...planOf(...masterMade), variables: { token: { value: "other" } } }],
  ])("nor is a later plan applied that would %s", async (message, plan) => {
    engine("terraform");
    put("make.json", JSON.stringify(plan));
    expect((await replace("--yes")).refusal).toContain(message);
    expect(calls()).not.toContain("terraform apply");
  });

  test("after a failed apply, status gives the command, and the next run only makes the machine", async () => {
    engine("terraform", "apply");
    expect((await replace("--yes")).refusal).toContain("terraform apply failed with exit code 1");
    expect((await keelson("status", NAME)).stdout).toContain(
      `master-1 is missing. Nothing replaces it by itself: run keelson rolling-update ${NAME} --yes`,
    );
    expect(JSON.parse((await keelson("status", NAME, "-o", "json")).stdout).groups[0].missing).toEqual(["master-1"]);
    engine("terraform");
    expect((await replace("--force")).stdout).toContain("Add --yes to make master-1 again.");
    expect((await replace("--force", "--yes")).stdout).toContain("Made master-1 again.");
    expect(JSON.parse(objects["state/d/replacing.json"]).machines).toEqual([]);
  });
});

describe.skipIf(process.platform === "win32")("--apply-command", () => {
  const command = "echo apply >> calls; [ -e master ] || echo new > master";

  test("that fails after making the machine is run again, and the machine is kept", async () => {
    rmSync("master");
    expect((await replace("--apply-command", `${command}; exit 1`, "--yes")).refusal).toContain("may still be missing");
    expect((await replace("--force")).stdout).toContain("Add --yes to finish an earlier run's apply of master-1.");
    await replace("--apply-command", command, "--force", "--yes");
    expect({ calls: calls(), stamp: stamp() }).toEqual({ calls: ["apply", "apply"], stamp: "new" });
  });

  test("is tried before the deletion and run after it, but never in a preview", async () => {
    await replace("--apply-command", command);
    expect(calls()).toEqual([]);
    await replace("--apply-command", command, "--yes");
    expect({ calls: calls(), stamp: stamp() }).toEqual({ calls: ["apply", "apply"], stamp: "new" });
  });

  test("that fails costs no machine", async () => {
    expect((await replace("--apply-command", "exit 3", "--yes")).refusal).toMatch(/exit code 3, so no machine/);
    expect((await replace("--apply-command", " ", "--yes")).refusal).toContain("this is empty");
    expect(stamp()).toBe("old");
  });

  test("is refused where scaling groups replace machines", async () => {
    put("stacks/demo.yaml", manifest());
    const { refusal } = await keelson("rolling-update", "demo.example.com", "--apply-command", command, "--yes");
    expect(refusal).toContain("without an apply");
  });
});

test.each([
  ["is stopped", { state: "stopped" }],
  ["has failed: No valid host", { state: "stopped", failure: "No valid host" }],
])("status says that nothing replaces a machine that %s", async (problem, dead) => {
  state = dead;
  expect((await keelson("status", NAME)).stdout).toContain(
    `${problem}. Nothing replaces it by itself: run keelson rolling-update ${NAME} --cloudonly --instance-group ${group} --force`,
  );
});
