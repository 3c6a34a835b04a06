import { describe, expect, test, vi } from "vitest";
import { Aws } from "./lab/aws/cloud.js";
import { eventually } from "./lab/eventually.js";
import { etcdMembers, nodesOn } from "./lab/inspect.js";
import { cluster, Lab } from "./lab/lab.js";
import { Records } from "./lab/records.js";
import { deployWitnesses, kubeletsAnswer, podsReachOneAnother } from "./lab/scenarios/kubelets.js";
import { restore, snapshotNames } from "./lab/scenarios/restore.js";
import { expectHealthy, finishRoll, goneOf, killRollWhen, staleMachines, underTraffic } from "./lab/scenarios/roll.js";
import {
  copySettings,
  createSecondBucket,
  expectSecret,
  filesHolding,
  snapshotNow,
  statusJson,
  succeed,
  writeSecret,
} from "./lab/scenarios/secrets.js";
import { deployWorkload, workloadSettings } from "./lab/scenarios/workload.js";
import { story } from "./lab/story.js";
import { built, isLongLab } from "./lab/toolset.js";
import { repository } from "./support/workspace.js";

describe.skipIf(!isLongLab)("a cluster that the last release booted (needs the long lab)", () => {
  let lab: Lab<Aws>;
  let records: Records;
  let before: Record<"keys" | "members" | "snapshots" | "machines", unknown[]>;

  const storedKeys = async () => [...(await lab.cloud.stored())].filter(([key]) => key.endsWith("/keys.json"));
  const members = async () => (await etcdMembers(lab.first("master"), "main")).map(({ ID }) => ID).sort();

  story(async () => {
    lab = await Lab.create(Aws);
    records = new Records(lab);
    return lab;
  });

  test("the release creates it, boots it and takes a snapshot", async () => {
    lab.workspace.useBuild(built.lastRelease);
    await lab.writeManifest("--node-count=2");
    lab.edit(workloadSettings);
    await lab.apply();

    await lab.boot();

    await records.write("by-the-release");
    await deployWitnesses(lab);
    await deployWorkload(lab);
    await eventually(async () => expect(await snapshotNames(lab)).not.toEqual([]));
    before = { keys: await storedKeys(), members: await members(), snapshots: await snapshotNames(lab) };
    before.machines = lab.machines();
  });

  test("today's build applies the same manifest and replaces nothing, and sees healthy but stale machines", async () => {
    const identifiers = async (terraform) =>
      [...(await terraform.resourcesByType())].flatMap(([type, all]) => all.map(({ id }) => `${type} ${id}`));
    const released = await identifiers(await lab.applyOutput());

    lab.workspace.useBuild(repository);

    expect(await identifiers(await lab.apply())).toEqual(expect.arrayContaining(released));
    await expectHealthy(lab);
    expect(await staleMachines(lab)).toEqual(before.machines);
  });

  test("encryption, a KMS key and a second bucket are turned on, and its keys are not rotated yet", async () => {
    await writeSecret(lab, "plain");
    expect(await filesHolding(lab, "the value of plain")).not.toEqual([]);
    await createSecondBucket(lab);
    const key = "arn:aws:kms:us-east-1:123456789012:key/1234abcd-12ab-34cd-56ef-1234567890ab";
    lab.edit({ ...copySettings, "spec.encryptionConfig": true, "spec.keelson.storeKmsKey": key });

    await lab.apply();

    for (const command of [
      ["rotate", "ca", cluster, "--yes"],
      ["backup", cluster],
    ]) {
      expect(await lab.operate(command)).toMatchObject({ status: 1, stderr: expect.stringContaining("older Keelson") });
    }
  });

  test("a new node joins the old masters", async () => {
    lab.cloud.scaling.extra.set("nodes", 1);

    const [node] = await lab.fillGroups();

    await records.expectIntact();
    await eventually(async () => {
      const { metadata } = (await nodesOn(lab.first("master"))).find(
        ({ metadata }) => metadata.name === node.launch.id,
      );
      expect(metadata.labels).toHaveProperty(["node-role.kubernetes.io/node"]);
    });
  });

  test("old and new machines work side by side in a rolling update", { timeout: 1_500_000 }, async () => {
    await underTraffic(lab, async () => {
      await killRollWhen(lab, () => goneOf(lab, before.machines) === 1);
      await vi.waitUntil(() => lab.machines("master").length === 3, { timeout: 60_000 });

      await records.write("side-by-side");
      await expectHealthy(lab);
      await records.expectIntact();
      await kubeletsAnswer(lab);
      await podsReachOneAnother(lab);

      await finishRoll(lab, before.machines);
    });
  });

  test("nothing is lost: the data, the keys, etcd's members, the snapshots and the old kubeconfig", async () => {
    await records.expectIntact();

    expect(await storedKeys()).toEqual(before.keys);
    expect(await members()).toEqual(before.members);
    expect(await snapshotNames(lab)).toEqual(expect.arrayContaining(before.snapshots));
    expect(await lab.kubectl("auth", "can-i", "*", "*")).toBe("yes\n");
    expect(await staleMachines(lab)).toEqual([]);
    expect(lab.cloud.refusalsBeyondBooting).toEqual([]);
  });

  test("the release's Secret is rewritten, and leaves etcd's database and the next snapshot", async () => {
    await eventually(async () => expect((await statusJson(lab)).secrets).toBe("encrypted"));
    for (const master of lab.machines("master")) await master.hasLogged("keelson", "Defragmented etcd main");

    expect(await filesHolding(lab, "the value of plain", "data/member/snap/db")).toEqual([]);
    expect((await snapshotNow(lab)).includes("the value of plain")).toBe(false);
    await expectSecret(lab, "plain");
  });

  test("the release's keys are rotated", { timeout: 1_500_000 }, async () => {
    const stopScaling = lab.keepScaling();

    await succeed(lab, "rotate", "all", cluster, "--yes", "--validation-timeout=4m").finally(stopScaling);

    await expect(lab.kubectl("get", "--raw", "/api")).rejects.toThrow(/Unauthorized|logged in|tls: /);
    await lab.exportKubeconfig();
    await expectSecret(lab, "plain");
    await records.expectIntact();
  });

  test("today's machines restore the release's snapshot", async () => {
    await restore(lab, `--snapshot=${before.snapshots[0]}`, "--discard-data", "--yes");

    expect(await succeed(lab, "restore", "etcd", cluster, "--wait=5m")).toContain("is restored");
    await eventually(async () =>
      expect(await lab.kubectl("get", "configmaps", "-o", "name")).not.toContain("side-by-side"),
    );
    await eventually(() => lab.kubectl("get", "configmap", "kubeadm-config", "--namespace=kube-system"));
    const trusted = await lab.kubectl(
      "--namespace=kube-system",
      "get",
      "configmap",
      "extension-apiserver-authentication",
      "-o",
      "jsonpath={.data.client-ca-file}",
    );
    expect(trusted).toBe(await lab.first("master").run("cat /etc/kubernetes/pki/ca.crt"));
    // Every node joined after the snapshot, and the guide says to restart the kubelets of those.
    for (const node of lab.machines("node")) await node.run("systemctl restart kubelet");
    await expectHealthy(lab);
  });
});
