import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Review } from "../../../src/review/types.js";
import type { Json } from "../google/api.js";
import { attempt } from "../support/command.js";
import { Terraform } from "../support/terraform.js";
import { Workspace } from "../support/workspace.js";
import { type Actions, type Case, planAll, readJson } from "./cases.js";
import { withProbes } from "./probes.js";

export interface Comparison<Edit> {
  readonly cluster: string;
  /** By what they do. */
  readonly edits: Readonly<Record<string, Edit>>;
  /** The cluster's manifest after an edit, or as it is applied. */
  manifest(workspace: Workspace, edit?: Edit): string | Promise<string>;
  startCloud(): Promise<{ readonly env: Record<string, string>; stop(): unknown }>;
  /** Puts into the applied state what the real cloud would have reported, and its mock did not. */
  correctState?(applied: Case): void;
  /** The probes that the provider plans as updates and cannot carry out, which the tables call replacements. */
  readonly falseUpdates?: readonly string[];
}

/** For further tests of the same cluster. */
export interface Compared {
  planOf(edit: string): Actions;
  /** The attributes of each applied resource of that type. */
  applied(type: string): Json[];
}

/** Declares the tests that hold `keelson diff` to Terraform's plans, for one cluster. */
export function compareDiffsWithPlans<Edit>({
  cluster,
  edits,
  manifest,
  startCloud,
  correctState,
  falseUpdates = [],
}: Comparison<Edit>): Compared {
  const names = Object.keys(edits);
  let workspace: Workspace;
  let cloud: Awaited<ReturnType<typeof startCloud>>;
  let probes: ReturnType<typeof withProbes>;
  let ofProbes: Actions | undefined;
  let ofEdits: Actions[];
  let state: Case["resources"];
  const diffs: Awaited<ReturnType<typeof attempt>>[] = [];

  async function render(label: string, edit?: Edit): Promise<string> {
    writeFileSync(workspace.path(`${label}.yaml`), await manifest(workspace, edit));
    await workspace.keelson("synth", `${label}.yaml`, "--out", label);
    return workspace.path(label, cluster);
  }

  async function renderEdits(): Promise<Json[]> {
    const configurations = [];
    for (const [index, name] of names.entries()) {
      configurations.push(readJson(join(await render(`edit${index}`, edits[name]), "main.tf.json")));
    }
    return configurations;
  }

  async function diffEdits(): Promise<void> {
    for (const index of names.keys()) {
      const command = ["dist/keelson.js", "diff", "applied.yaml", `edit${index}.yaml`, "-o", "json"];
      diffs.push(await attempt("node", command, { cwd: workspace.folder }));
    }
  }

  async function apply(folder: string): Promise<Case> {
    cloud = await startCloud();
    const terraform = new Terraform(folder, cloud.env);
    await terraform.init();
    await terraform.apply();
    const { resources } = readJson(join(folder, "terraform.tfstate"));
    return { configuration: readJson(join(folder, "main.tf.json")), resources };
  }

  beforeAll(async () => {
    workspace = new Workspace();
    // An apply mostly waits, so Keelson does its part meanwhile.
    const folder = await render("applied");
    const rendered = renderEdits();
    const diffed = rendered.then(diffEdits);
    const [applied, configurations] = await Promise.all([apply(folder), rendered]);
    for (const configuration of configurations) expect(configuration).not.toEqual(applied.configuration);
    correctState?.(applied);
    state = applied.resources;
    probes = withProbes(applied);
    const cases = configurations.map((configuration) => ({ configuration, resources: applied.resources }));
    [[ofProbes, ...ofEdits]] = await Promise.all([planAll([probes, ...cases], cloud.env), diffed]);
  }, 15 * 60_000);

  afterAll(() => cloud?.stop());

  // The applied resources stand beside the probes, so this also shows that the unedited cluster has a clean plan.
  test.sequential("each argument updates or replaces its resource as the tables say", () => {
    expect(new Set(Object.values(probes.predicted))).toEqual(new Set(["update", "replace"]));
    for (const address of falseUpdates)
      expect([probes.predicted[address], ofProbes?.[address]]).toEqual(["replace", "update"]);
    expect(probes.predicted).toEqual({
      ...ofProbes,
      ...Object.fromEntries(falseUpdates.map((address) => [address, "replace"])),
    });
  });

  for (const [index, name] of names.entries()) {
    test.sequential(name, () => {
      const { status, stdout = "", stderr } = diffs[index] ?? {};
      expect([0, 2, 3], stderr).toContain(status);

      const { clusters }: Review = JSON.parse(stdout);
      const predicted = clusters.flatMap(({ changes }) => changes.map(({ address, action }) => [address, action]));
      expect(Object.fromEntries(predicted)).toEqual(ofEdits[index]);
    });
  }
  return {
    planOf: (edit) => ofEdits[names.indexOf(edit)] ?? {},
    applied: (type) =>
      state.flatMap((each) => (each.mode === "managed" && each.type === type ? each.instances[0].attributes : [])),
  };
}
