// Terraform plans many edits of one applied cluster in a single run: each is a module with its own copy of the state.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Json } from "../google/api.js";
import { Terraform } from "../support/terraform.js";
import { scratchFolder } from "../support/workspace.js";

/** A root module's JSON, and the resources of the state that it meets. */
export interface Case {
  readonly configuration: Json;
  readonly resources: readonly Json[];
}

/** By address, without the resources that stay as they are. */
export type Actions = Record<string, string>;

/** Terraform's plan for each case. All must have the same provider settings. */
export async function planAll(cases: readonly Case[], env: Record<string, string>): Promise<Actions[]> {
  const terraform = new Terraform(scratchFolder("plans"), env);
  const modules = cases.map((each, index) => ({ ...each, name: `case${index}` }));
  for (const { name, configuration } of modules) {
    writeJson(join(terraform.folder, name, "main.tf.json"), asModule(configuration));
  }
  writeJson(join(terraform.folder, "main.tf.json"), {
    terraform: { required_providers: cases[0]?.configuration.terraform.required_providers },
    provider: cases[0]?.configuration.provider,
    module: Object.fromEntries(modules.map(({ name }) => [name, { source: `./${name}` }])),
  });
  writeJson(join(terraform.folder, "terraform.tfstate"), {
    version: 4,
    resources: modules.flatMap(({ name, resources }) => resources.map((each) => inModule(`module.${name}`, each))),
  });

  await terraform.init();
  // The state is fresh, and reading every copy again would take most of the time.
  const { status, stdout, stderr } = await terraform.attempt("plan", "-refresh=false", "-json");
  writeFileSync(join(terraform.folder, "plan.jsonl"), stdout);
  const messages = stdout.match(/^.+$/gm)?.map((line): Json => JSON.parse(line)) ?? [];
  if (status !== 0) {
    const errors = messages.filter((message) => message["@level"] === "error");
    throw new Error(`The plan failed: ${JSON.stringify(errors.slice(0, 5), null, 2)}\n${stderr}`);
  }
  const changes = messages
    .filter(({ type, change }) => type === "planned_change" && !change.resource.resource.startsWith("data."))
    .map(({ change }) => change);
  return modules.map(({ name }) =>
    Object.fromEntries(
      changes
        .filter(({ resource }) => resource.module === `module.${name}`)
        .map(({ resource, action }) => [resource.resource, action]),
    ),
  );
}

/** Without `prevent_destroy`, which would stop the plan for all cases at the first that loses data. */
function asModule({ provider, output, ...rest }: Json): Json {
  return JSON.parse(JSON.stringify(rest), (key, value) => (key === "prevent_destroy" ? undefined : value));
}

function inModule(module: string, resource: Json): Json {
  const instances = resource.instances.map((instance: Json) => ({
    ...instance,
    dependencies: instance.dependencies?.map((address: string) => `${module}.${address}`),
  }));
  return { ...resource, module, instances };
}

export function readJson(file: string): Json {
  return JSON.parse(readFileSync(file, "utf8"));
}

function writeJson(file: string, value: Json): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(value));
}
