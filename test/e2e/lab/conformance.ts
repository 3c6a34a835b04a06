import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { attempt } from "../support/command.js";
import { scratchFolder } from "../support/workspace.js";
import { Aws } from "./aws/cloud.js";
import { conformanceImages } from "./conformance/images.js";
import { leftOut } from "./conformance/left-out.js";
import { Lab } from "./lab.js";
import { expectHealthy } from "./scenarios/roll.js";
import { story } from "./story.js";
import { built, usualRelease } from "./toolset.js";

const HOURS = 3;
/** Most of a test's time is waiting, so more run at once than there are processors. */
const PROCESSES = 8;

interface Spec {
  readonly ContainerHierarchyTexts: readonly string[] | null;
  readonly LeafNodeText: string;
  readonly State: string;
  readonly Failure?: { readonly Message: string };
}

const nameOf = (spec: Spec): string => [...(spec.ContainerHierarchyTexts ?? []), spec.LeafNodeText].join(" ");

describe("Kubernetes' conformance tests, on the cluster that create cluster makes by default", () => {
  let lab: Lab<Aws>;

  story(async () => {
    lab = await Lab.create(Aws, { images: conformanceImages });
    await lab.writeManifest("--zones=us-east-1a", "--master-count=1", "--node-count=2");
    lab.edit({ "spec.metricsServer": { enabled: false } });
    await lab.apply();
    await lab.boot();
    await expectHealthy(lab);
    return lab;
  });

  test("every one that the lab can run passes", { timeout: (HOURS + 0.5) * 3_600_000 }, async () => {
    const folder = scratchFolder("conformance");
    const focus = process.env.KEELSON_E2E_FOCUS ?? "";
    const ginkgo = [
      join(built.conformance, "ginkgo"),
      ...[`--procs=${PROCESSES}`, `--timeout=${HOURS}h`, "--no-color", "--silence-skips", "--force-newlines"],
      ...["--label-filter=Conformance", `--focus=${focus}`, `--output-dir=${folder}`, "--json-report=report.json"],
      ...Object.keys(leftOut).map((name) => `--skip=${name}`),
      ...[join(built.conformance, "e2e.test"), "--", "--provider=skeleton", "--disable-log-dump"],
      `--kubeconfig=${lab.workspace.path("kubeconfig")}`,
      `--kubectl-path=${join(usualRelease.programs, "kubectl")}`,
    ];

    const logged = ["sh", "-c", '"$@" >ginkgo.log 2>&1', "sh", ...ginkgo];
    const { status } = await attempt("unshare", lab.resolving(...logged), { cwd: folder });

    const [{ SpecReports }] = JSON.parse(readFileSync(join(folder, "report.json"), "utf8"));
    const specs = (SpecReports as Spec[]).filter((spec) => nameOf(spec).includes("[Conformance]"));
    const inState = (pattern: RegExp) => specs.filter(({ State }) => pattern.test(State));
    const [passed, skipped] = [inState(/^passed$/), inState(/^(skipped|pending)$/)];
    const failed = inState(/^(?!passed|skipped|pending)/);
    console.log(`${passed.length} passed, ${failed.length} failed, ${skipped.length} left out.`);
    console.log("Asked of the registry in vain:", [...lab.testbed.registry.missed]);
    expect(failed.map((spec) => `${nameOf(spec)}\n${spec.Failure?.Message.slice(0, 600)}`)).toEqual([]);
    if (focus === "")
      expect(skipped.map(nameOf)).toEqual(Object.keys(leftOut).map((name) => expect.stringContaining(name)));
    expect(passed).not.toEqual([]);
    expect(status).toBe(0);
  });
});
