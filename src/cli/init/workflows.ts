import { STACKS } from "../../workspace/layout.js";
import type { Engine } from "./files.js";
import { type CloudSignIn, permissions, signInSteps } from "./sign-in.js";
import { CHECKOUT, environment, INSTALL, indented, KEELSON, onlyIf, PIPELINES, steps } from "./steps.js";

export const WORKFLOWS = ".github/workflows";
export const DEPLOY_WORKFLOW = `${WORKFLOWS}/keelson-deploy.yml`;
export const CLUSTER_WORKFLOW = `${WORKFLOWS}/keelson-deploy-cluster.yml`;

const IS_FRESH = `- name: Check that the committed Terraform is what was reviewed
  if: hashFiles('${STACKS}/**/*.yaml', '${STACKS}/**/*.yml', '${STACKS}/**/*.json') != ''
  run: ${KEELSON} synth --check`;

export function reviewWorkflow(engine: Engine): string {
  return `# Says what each pull request does to the clusters. It needs no secret and no cloud account.
name: Keelson review
on:
  pull_request:
  merge_group:

permissions: {}

# An older run must not overwrite a newer one's comment.
concurrency:
  group: keelson-review-\${{ github.ref }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
      pull-requests: write
${steps(
  `${CHECKOUT}\n    fetch-depth: 2 # The merge, and what it is merged into.`,
  ...INSTALL,
  "- uses: ./node_modules/keelson",
  ...(engine === "terraform" ? [IS_FRESH] : []),
)}
`;
}

/** A managed service replaces its own nodes. */
const ROLLS = "inputs.roll && inputs.kind == 'self-managed'";

const FIND_STALE = `- name: Look for an unfinished rolling update
  id: stale
  if: ${ROLLS} && steps.plan.outputs.changed != 'true'
  run: |
    stale=$(${KEELSON} rolling-update "$CLUSTER" --list)
    if [[ -n $stale ]]; then echo found=true >>"$GITHUB_OUTPUT"; fi`;

/** On a cloud without scaling groups, the rolling update runs the engine. On another, it refuses to be told how. */
function engineScript(engine: Engine, signIns: readonly CloudSignIn[]): string[] {
  const { first, flags } = PIPELINES[engine].replacing;
  const script = [...first, ...(flags === null ? [] : [`flags=(${flags} "\${flags[@]}")`])];
  const clouds = signIns.filter(({ standaloneMachines }) => standaloneMachines).map(({ name }) => name);
  if (clouds.length === 0) return [];
  if (clouds.length === signIns.length) return script;
  return [
    `cloud=$(${KEELSON} get clusters -o json | jq -r '.[] | select(.name == env.CLUSTER) | .cloud')`,
    `if [[ ${clouds.map((name) => `$cloud == ${name}`).join(" || ")} ]]; then`,
    indented(script.join("\n"), 2),
    "fi",
  ];
}

function rollSteps(engine: Engine, signIns: readonly CloudSignIn[]): string {
  const forEngine = engineScript(engine, signIns);
  const script = [
    `read -ra flags <<<"\${ROLL_FLAGS//[$'\\r\\n']/ }"`,
    ...forEngine,
    `${KEELSON} rolling-update "$CLUSTER" --yes "\${flags[@]}"`,
  ];
  return `- name: Replace stale instances
  if: ${ROLLS}
${environment({ ROLL_FLAGS: "vars.KEELSON_ROLL_FLAGS", ...(forEngine.length > 0 && PIPELINES[engine].login) })}
  run: |
    stale=$(${KEELSON} rolling-update "$CLUSTER" --list)
    if [[ -n $stale ]]; then
${indented(script.join("\n"), 6)}
    fi
- name: Check the cluster's health
  if: ${ROLLS}
  run: ${KEELSON} status "$CLUSTER" --wait=15m`;
}

export function clusterWorkflow(engine: Engine, signIns: readonly CloudSignIn[]): string {
  const { prepare, plan, apply } = PIPELINES[engine];
  const setUp = [CHECKOUT, ...(prepare.includes(INSTALL[0]) ? [] : onlyIf(ROLLS, INSTALL)), ...prepare];
  return `# Plans and applies one cluster, for keelson-deploy.yml.
name: Keelson deploy cluster
on:
  workflow_call:
    inputs:
      cluster:
        type: string
        required: true
      kind:
        description: As keelson get clusters gives it.
        type: string
        default: self-managed
      environment:
        description: Approves the apply, and names the identity for it.
        type: string
        default: production
      suffix:
        description: Ends the names of the variables that give this stage its own identity for plans.
        type: string
        default: ""
      roll:
        description: Replace stale instances after the apply, and wait for the cluster to be healthy.
        type: boolean
        default: false

permissions: {}

env:
  CLUSTER: \${{ inputs.cluster }}

jobs:
  plan:
    # Without a condition, the caller's skipped stages would skip this too.
    if: \${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
${permissions(signIns)}
    outputs:
      changed: \${{ steps.plan.outputs.changed }}
      stale: \${{ steps.stale.outputs.found }}
${steps(...setUp, ...signInSteps(signIns, engine, "PLAN"), ...plan, FIND_STALE)}

  apply:
    needs: plan
    if: >-
      !cancelled() && needs.plan.result == 'success'
      && (needs.plan.outputs.changed == 'true' || needs.plan.outputs.stale == 'true')
    runs-on: ubuntu-latest
    environment: \${{ inputs.environment }}
${permissions(signIns)}
${steps(...setUp, ...signInSteps(signIns, engine, "APPLY"), ...onlyIf("needs.plan.outputs.changed == 'true'", apply), rollSteps(engine, signIns))}
`;
}
