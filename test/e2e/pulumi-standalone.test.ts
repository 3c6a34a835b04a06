import { cpSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { nodeSdk } from "../../scripts/schemas/declarations.mjs";
import { pythonSdk } from "../../scripts/schemas/python-sdk.mjs";
import { digitalocean } from "../../src/providers/digitalocean/provider.js";
import { openstack } from "../../src/providers/openstack/provider.js";
import { Pulumi } from "./pulumi/cli.js";
import { DeclaredProvider, KEYSTONE, MADE_SECRET } from "./pulumi/declared-provider.js";
import { toolFolder } from "./support/tools.js";
import { repository, Workspace } from "./support/workspace.js";

const [INPUT, TOKEN] = ["digitalocean_cluster_token", "given-secret"];

const CLOUDS = [
  { pack: openstack, machine: "openstack:compute/instance:Instance", size: "m1.huge", inUserData: KEYSTONE },
  { pack: digitalocean, machine: "digitalocean:index/droplet:Droplet", size: "s-8vcpu-16gb", inUserData: TOKEN },
];

// One cluster's life on each cloud, so each test builds on the one before.
describe.skipIf(!toolFolder("KEELSON_PYTHON_SDKS")).each(CLOUDS)("Pulumi's engine on $pack.name", (cloud) => {
  const name = `${cloud.pack.name}.example.com`;
  let workspace: Workspace;
  let provider: DeclaredProvider;
  let pulumi: Pulumi;

  const machines = () => [...provider.live].filter(([, { type }]) => type === cloud.machine);
  const isMaster = (machine: { name: string }) => /^(master|control-plane)/.test(machine.name);
  async function up(...flags: string[]): Promise<string[]> {
    const before = provider.writes.length;
    await pulumi.run("up", "--yes", "--skip-preview", ...flags);
    return provider.writes.slice(before);
  }

  beforeAll(async () => {
    workspace = new Workspace();
    cpSync(join(repository, "stacks", `${name}.yaml`), workspace.path("stacks", `${name}.yaml`));
    await workspace.keelson("synth");
    const { pulumiPackage, pulumiPluginVersion } = cloud.pack;
    const sdk = pulumiPackage ? nodeSdk(pulumiPackage) : pythonSdk(cloud.pack.name, pulumiPluginVersion);
    provider = new DeclaredProvider(sdk);
    pulumi = await Pulumi.start(workspace.folder, name, { [cloud.pack.name]: await provider.start() });
    await pulumi.run("config", "set", "--path", "pulumi:disable-default-providers[0]", "*");
  });

  afterAll(() => pulumi?.stop());

  if (cloud.pack === digitalocean) {
    test("creates nothing without the token, or with a line break in it", async () => {
      const failure = async () => (await pulumi.attempt("up", "--yes", "--skip-preview")).stdout;
      expect(await failure()).toContain(`Run pulumi config set --secret ${INPUT}`);
      await pulumi.run("config", "set", "--secret", INPUT, `${TOKEN}\n`);
      expect(await failure()).toContain("has a character that no token has");
      expect(provider.writes).toEqual([]);
      await pulumi.run("config", "set", "--secret", INPUT, TOKEN);
    });
  }

  test("creates as many resources as Terraform has, with tokens and inputs that the SDK declares", async () => {
    await up();
    expect(provider.live.size).toBe(workspace.resourceCount(name));
  });

  test("gives a master its secrets, and keeps none in the clear in the state", async () => {
    const userData = machines().find(([, each]) => isMaster(each))?.[1].inputs.userData;
    expect(userData).toContain(MADE_SECRET);
    expect(userData).toContain(cloud.inUserData);
    const state = await pulumi.run("stack", "export");
    expect([MADE_SECRET, TOKEN].filter((secret) => state.includes(secret))).toEqual([]);
  });

  test("leaves running masters alone when their size changes, and makes a deleted one again in the new size", async () => {
    const masters = machines().filter(([, each]) => isMaster(each));
    for (const [, master] of masters) {
      workspace.editGroup(name, master.name.replace(/_.*/, ""), "spec.machineType", cloud.size);
    }
    const toMachines = (writes: string[]) => writes.filter((write) => write.includes(cloud.machine));
    const edited = await up();
    expect(edited).not.toEqual([]);
    expect(toMachines(edited)).toEqual([]);

    const [[id, deleted]] = masters;
    provider.live.delete(id);
    expect(toMachines(await up("--refresh"))).toEqual([`create ${cloud.machine} ${deleted.name}`]);
    const resized = machines().filter(([, { inputs }]) => Object.values(inputs).includes(cloud.size));
    expect(resized.map(([, each]) => each.name)).toEqual([deleted.name]);
  });
});
