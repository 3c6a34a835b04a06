import { describe, expect, test } from "vitest";
import { Aws } from "./lab/aws/cloud.js";
import { Google } from "./lab/google/cloud.js";
import { Lab } from "./lab/lab.js";
import { Records } from "./lab/records.js";
import { deployWitnesses } from "./lab/scenarios/kubelets.js";
import * as upgrade from "./lab/scenarios/upgrade.js";
import { deployWorkload, workloadSettings } from "./lab/scenarios/workload.js";
import { story } from "./lab/story.js";
import { isLongLab, releases } from "./lab/toolset.js";

function boots(lab, step, ...flags) {
  return async () => {
    await lab().writeManifest("--node-count=2", `--kubernetes-version=${step.from.version}`, ...flags);
    lab().edit(workloadSettings);
    await lab().apply();

    await lab().boot();

    await upgrade.expectRelease(lab(), step.from);
    await deployWitnesses(lab());
    await deployWorkload(lab());
  };
}

function rolls(lab, records, step) {
  test("with one master down, a rolling update refuses to start", () =>
    upgrade.aRollIsRefusedWithAMasterDown(lab(), records()));

  test(
    "a rolling update that is killed twice finishes; meanwhile the workload, top, logs and exec answer, and no write is lost",
    { timeout: 1_500_000 },
    () => upgrade.aKilledRollFinishes(lab(), records(), step),
  );

  test("etcd, kubeadm's configuration, kube-proxy and CoreDNS have followed, and nothing is stale", () =>
    upgrade.everythingFollows(lab(), step));
}

// This step takes etcd from 3.5 to 3.6.
describe.skipIf(!isLongLab)("a cluster on AWS that grows, and goes from 1.33 to 1.34 (needs the long lab)", () => {
  const step = { from: releases["1.33"], to: releases["1.34"], coreDns: "1.12.1" };
  let lab: Lab<Aws>;
  let records: Records;

  story(async () => {
    lab = await Lab.create(Aws, { releases: [step.from, step.to] });
    records = new Records(lab);
    return lab;
  });

  test(
    "one master and two nodes boot",
    boots(() => lab, step, "--master-count=1"),
  );

  test("one master grows to three through add master and an apply", () => upgrade.oneMasterGrowsToThree(lab, records));

  test("once an upgrade is applied, a new node waits for the masters, and status says so", async () => {
    await upgrade.applyUpgrade(lab, step);

    await upgrade.anEarlyNodeWaits(lab, step);
  });

  rolls(
    () => lab,
    () => records,
    step,
  );
});

// In this step kubeadm takes the API server's certificate for kubelets out of the administrators' group.
describe.skipIf(!isLongLab)("a cluster on Compute Engine that goes from 1.35 to 1.36 (needs the long lab)", () => {
  const step = { from: releases["1.35"], to: releases["1.36"], coreDns: "1.14.2" };
  let lab: Lab<Google>;
  let records: Records;

  story(async () => {
    lab = await Lab.create(Google, { releases: [step.from, step.to] });
    records = new Records(lab);
    return lab;
  });

  test(
    "three masters and two nodes boot",
    boots(() => lab, step),
  );

  test("applying an upgrade replaces no instance", async () => {
    await upgrade.applyUpgrade(lab, step);

    expect(lab.cloud.scaling).toMatchObject({ leaving: [], lacking: [] });
  });

  rolls(
    () => lab,
    () => records,
    step,
  );
});
