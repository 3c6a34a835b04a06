import { TERRAFORM_OUT } from "../../workspace/layout.js";
import type { Engine } from "./files.js";

/** Steps of a GitHub workflow as YAML, not indented. */
export type Steps = readonly string[];

/** Workflow expressions, by the names of environment variables. */
type Variables = Readonly<Record<string, string>>;

/** How an engine's workflow plans and applies the cluster in `$CLUSTER`. */
interface Pipeline {
  /** Shell that fails unless every cluster can be deployed, if listing them does not show that. */
  readonly check: string | null;
  /** False if `spec.keelson.terraformModule` leaves a cluster to the user's own root. */
  readonly deploysModules: boolean;
  readonly prepare: Steps;
  /** One of these has the ID `plan`, and sets the output `changed`. */
  readonly plan: Steps;
  readonly apply: Steps;
  /** What a step needs to run the engine. */
  readonly login: Variables;
  /** Shell that gives later steps a sensitive input, from a command that prints it. */
  setInput(name: string, printer: string): string;
  /** Where a rolling update has the engine make each machine again: the shell that comes first, and its flags. */
  readonly replacing: { readonly first: readonly string[]; readonly flags: string | null };
}

// Without --no, a workspace that lacks Keelson would fetch whichever package has its name.
export const KEELSON = "npx --no -- keelson";

export const CHECKOUT = `- uses: actions/checkout@v6
  with:
    persist-credentials: false`;

export const INSTALL = [
  `- uses: actions/setup-node@v6
  with:
    node-version: 24`,
  "- run: npm ci",
] as const;

export const indented = (text: string, spaces: number): string => text.replace(/^/gm, " ".repeat(spaces));
export const steps = (...all: Steps): string => `    steps:\n${indented(all.join("\n"), 6)}`;

export function onlyIf(condition: string, all: Steps): Steps {
  return all.map((step) => `- if: ${condition}\n  ${step.slice("- ".length)}`);
}

/** A step's variables, from their expressions. */
export function environment(variables: Variables): string {
  return ["  env:", ...Object.entries(variables).map(([name, value]) => `    ${name}: \${{ ${value} }}`)].join("\n");
}

function terraform(folder: string, render: Steps): Omit<Pipeline, "check" | "deploysModules"> {
  const here = `${folder}/\${{ inputs.cluster }}`;
  return {
    prepare: [
      ...render,
      `- uses: hashicorp/setup-terraform@v4
  with:
    terraform_version: 1.15.5
    terraform_wrapper: false`,
    ],
    plan: [
      `- name: Plan
  id: plan
  working-directory: ${here}
  run: |
    terraform init -input=false
    if ! jq --exit-status '.backend.type | . != null and . != "local"' .terraform/terraform.tfstate >/dev/null; then
      echo "::error::The state of $CLUSTER would be lost with this runner. Set spec.keelson.backend."
      exit 1
    fi
    # Without a lock, reading is enough. Terraform refuses to apply a plan whose state has changed since.
    status=0
    terraform plan -input=false -lock=false -detailed-exitcode -out=tfplan || status=$?
    if [[ $status == 2 ]]; then echo changed=true >>"$GITHUB_OUTPUT"; else exit "$status"; fi`,
      `- if: steps.plan.outputs.changed == 'true'
  uses: actions/upload-artifact@v7
  with:
    name: plan-\${{ inputs.cluster }}
    path: |
      ${here}/tfplan
      ${here}/.terraform.lock.hcl
    include-hidden-files: true
    overwrite: true
    retention-days: 3`,
    ],
    apply: [
      `- uses: actions/download-artifact@v8
  with:
    name: plan-\${{ inputs.cluster }}
    path: ${here}`,
      `- name: Apply
  working-directory: ${here}
  run: |
    terraform init -input=false
    terraform apply -input=false -lock-timeout=5m tfplan`,
    ],
    login: {},
    setInput: (name, printer) => `echo "TF_VAR_${name}=$(${printer})" >>"$GITHUB_ENV"`,
    replacing: {
      // Without a change to apply, nothing has done this yet.
      first: [`terraform -chdir="${folder}/$CLUSTER" init -input=false`],
      flags: folder === TERRAFORM_OUT ? null : `--out ${folder}`,
    },
  };
}

const PULUMI_LOGIN: Variables = {
  PULUMI_BACKEND_URL: "vars.PULUMI_BACKEND_URL",
  PULUMI_ACCESS_TOKEN: "secrets.PULUMI_ACCESS_TOKEN",
  PULUMI_CONFIG_PASSPHRASE: "secrets.PULUMI_CONFIG_PASSPHRASE",
};

const pulumi: Pipeline = {
  check: null,
  deploysModules: true,
  prepare: [...INSTALL, "- uses: pulumi/actions@v7"],
  plan: [
    `- name: Preview
  id: plan
  run: |
    pulumi preview --non-interactive --diff --stack "$CLUSTER"
    # This fails if anything would change, and any other failure counts as a change too.
    if ! pulumi preview --non-interactive --expect-no-changes --stack "$CLUSTER" >/dev/null 2>&1; then
      echo changed=true >>"$GITHUB_OUTPUT"
    fi
${environment(PULUMI_LOGIN)}`,
  ],
  apply: [
    `- name: Apply
  run: pulumi up --non-interactive --yes --diff --stack "$CLUSTER"
${environment(PULUMI_LOGIN)}`,
  ],
  login: PULUMI_LOGIN,
  setInput: (name, printer) => `${printer} | pulumi config set --non-interactive --secret --stack "$CLUSTER" ${name}`,
  replacing: { first: [], flags: `--apply-command "pulumi up --non-interactive --yes --refresh --stack $CLUSTER"` },
};

const CDKTF_APP = "node keelson-cdktf.mjs";

export const PIPELINES: Readonly<Record<Engine, Pipeline>> = {
  terraform: { check: `${KEELSON} synth --check`, deploysModules: false, ...terraform(TERRAFORM_OUT, []) },
  cdktf: {
    check: CDKTF_APP,
    deploysModules: true,
    ...terraform("cdktf.out/stacks", [...INSTALL, `- run: ${CDKTF_APP}`]),
  },
  pulumi,
};
