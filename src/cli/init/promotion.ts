import type { Engine } from "./files.js";
import { type CloudSignIn, isSetUp, permissions, usesSecrets } from "./sign-in.js";
import { STAGE_LABEL, type Stage } from "./stages.js";
import { CHECKOUT, INSTALL, indented, KEELSON, PIPELINES, steps } from "./steps.js";
import { CLUSTER_WORKFLOW } from "./workflows.js";

export function deployWorkflow(engine: Engine, stages: readonly Stage[], signIns: readonly CloudSignIn[]): string {
  const names = stages.map(({ name }) => name);
  return `# After a merge, plans and applies the clusters in the order of their label "${STAGE_LABEL}": ${names.join(", ")}.
# It does nothing until you set its variables: see node_modules/keelson/docs/guides/pull-requests.md.
name: Keelson deploy
on:
  push:
    branches: [main]
  workflow_dispatch:

permissions: {}

# One run at a time, so that no commit overtakes another between two stages. Of those that wait, the newest runs.
concurrency:
  group: keelson-deploy
  cancel-in-progress: false

jobs:
  clusters:
    if: ${isSetUp(signIns)}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
    outputs:
${names.map((name) => `      stage-${name}: \${{ steps.list.outputs.stage-${name} }}`).join("\n")}
${steps(CHECKOUT, ...INSTALL, listStep(engine, names))}

${stages.map((stage, index) => stageJob(engine, signIns, stage, names.slice(0, index))).join("\n")}`;
}

/** Labels are the user's text, so only jq handles them, and it prints them as JSON. */
function listStep(engine: Engine, stages: readonly string[]): string {
  const { check, deploysModules } = PIPELINES[engine];
  const withoutModules = `jq -r '.[] | select(.terraformModule) | "::notice::\\(.name) is a module, so its root deploys it."' <<<"$clusters"
clusters=$(jq 'map(select(.terraformModule | not))' <<<"$clusters")`;
  const script = [
    ...(check === null ? [] : [check]),
    `clusters=$(${KEELSON} get clusters -o json)`,
    ...(deploysModules ? [] : [withoutModules]),
    `report() { jq -r --argjson stages "$STAGES" "$1" <<<"$clusters"; }`,
    `# shellcheck disable=SC2016 # These are jq's variables.
{
  report '.[] | select(.labels.${STAGE_LABEL} == null)
    | "::warning::\\(.name) has no label ${STAGE_LABEL}, so it is deployed last, with \\($stages[-1])."'
  unknown=$(report '.[] | select(.labels.${STAGE_LABEL} // $stages[-1] | IN($stages[]) | not)
    | "::error::\\(.name) has the ${STAGE_LABEL} \\(.labels.${STAGE_LABEL} | tojson), which is not among \\($stages | join(", "))."')
  if [[ -n $unknown ]]; then echo "$unknown" && exit 1; fi
  report '$stages[] as $stage | map(select((.labels.${STAGE_LABEL} // $stages[-1]) == $stage) | {name, kind})
    | "stage-\\($stage)=\\(tojson)"' >>"$GITHUB_OUTPUT"
}`,
  ];
  return `- name: List the clusters
  id: list
  shell: bash
  env:
    STAGES: '${JSON.stringify(stages)}' # Each needs an output above, and a job below.
  run: |
${indented(script.join("\n"), 4)}`;
}

/**
 * A stage without clusters is skipped, since a matrix cannot be empty. GitHub would then skip all that follow, so each
 * has a condition of its own. It needs every earlier stage, since one that is skipped hides a failure before it.
 */
function stageJob(
  engine: Engine,
  signIns: readonly CloudSignIn[],
  { name, rolls }: Stage,
  earlier: readonly string[],
): string {
  const clusters = `needs.clusters.outputs.stage-${name}`;
  return `  stage-${name}:
    needs: [${["clusters", ...earlier.map((each) => `stage-${each}`)].join(", ")}]
    if: >-
      !cancelled() && needs.clusters.result == 'success' && ${clusters} != '[]'
      && !contains(needs.*.result, 'failure') && !contains(needs.*.result, 'cancelled')
    strategy:
      fail-fast: false # An apply that is cancelled halfway is worse than one that ends.
      matrix:
        cluster: \${{ fromJSON(${clusters}) }}
${permissions(signIns)}
    uses: ./${CLUSTER_WORKFLOW}
    with:
      cluster: \${{ matrix.cluster.name }}
      kind: \${{ matrix.cluster.kind }}
      environment: "${name}"
      suffix: _${name.toUpperCase().replaceAll("-", "_")}
      roll: ${rolls}
${engine === "pulumi" || usesSecrets(signIns) ? "    secrets: inherit\n" : ""}`;
}
