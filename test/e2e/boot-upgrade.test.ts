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

// The first takes etcd from 3.5 to 3.6. In the second, kubeadm takes the API server's certificate for kubelets out of the
// administrators' group.
const upgrades = [
  { cloud: "AWS", Cloud: Aws, from: releases["1.33"], to: releases["1.34"], coreDns: "1.12.1" },
  { cloud: "Compute Engine", Cloud: Google, from: releases["1.35"], to: releases["1.36"], coreDns: "1.14.2" },
];

describe.skipIf(!isLongLab).each(upgrades)("$cloud, from $from.version to $to.version (needs the long lab)", (step) => {
  const grows = step.Cloud === Aws;
  let lab: Lab;
  let records: Records;

  story(async () => {
    lab = await Lab.create(step.Cloud, { releases: [step.from, step.to] });
    records = new Records(lab);
    return lab;
  });

  test("the cluster boots with the older version", async () => {
    const masters = `--master-count=${grows ? 1 : 3}`;
    await lab.writeManifest(masters, "--node-count=2", `--kubernetes-version=${step.from.version}`);
    lab.edit(workloadSettings);
    await lab.apply();

    await lab.boot();

    await upgrade.expectRelease(lab, step.from);
    await deployWitnesses(lab);
    await deployWorkload(lab);
  });

  if (grows) {
    test("one master grows to three through add master and an apply", () =>
      upgrade.oneMasterGrowsToThree(lab, records));
  }

  test("applying an upgrade replaces no instance", async () => {
    await upgrade.applyUpgrade(lab, step);

    expect(lab.cloud.scaling).toMatchObject({ leaving: [], lacking: [] });
  });

  if (grows) {
    test("a new node then waits for the masters, and status says so", () => upgrade.anEarlyNodeWaits(lab, step));
  }

  test("with one master down, a rolling update refuses to start", () =>
    upgrade.aRollIsRefusedWithAMasterDown(lab, records));

  test(
    "a rolling update that is killed twice finishes; meanwhile the workload, top, logs and exec answer, and no write is lost",
    { timeout: 1_500_000 },
    () => upgrade.aKilledRollFinishes(lab, records, step),
  );

  test("etcd, kubeadm's configuration, kube-proxy and CoreDNS have followed, and nothing is stale", () =>
    upgrade.everythingFollows(lab, step));
});
