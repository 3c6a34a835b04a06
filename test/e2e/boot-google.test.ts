import { afterAll, describe, expect, test } from "vitest";
import { eventually } from "./lab/eventually.js";
import { Google } from "./lab/google/cloud.js";
import { allReady, etcdMembers, nodesOn } from "./lab/inspect.js";
import { type Issuer, startIssuer } from "./lab/issuer.js";
import { cluster, Lab } from "./lab/lab.js";
import { Records } from "./lab/records.js";
import { expectAddonsKept, writeAddons } from "./lab/scenarios/addons.js";
import { onlyMastersReachEtcd, onlyTheOfficeGetsIn } from "./lab/scenarios/firewall.js";
import { identityPolicy, nodePortsAreLimited, tokensAreAccepted } from "./lab/scenarios/identity.js";
import { deployWitnesses, kubeletsAnswer, podsReachOneAnother, witnessOn } from "./lab/scenarios/kubelets.js";
import { aMasterLosesItsVolumes } from "./lab/scenarios/losses.js";
import { machinesReboot } from "./lab/scenarios/reboot.js";
import { etcdSettings, everyVolumeIsLost, restore, snapshotNames, snapshotsAreTaken } from "./lab/scenarios/restore.js";
import { expectSecret, statusJson, succeed, writeSecret } from "./lab/scenarios/secrets.js";
import { story } from "./lab/story.js";
import { isLongLab, labIsInstalled } from "./lab/toolset.js";

const longTest = test.skipIf(!isLongLab);

// It has three masters in the long lab, and one in the short. CONTRIBUTING.md describes them.
describe.skipIf(!labIsInstalled)("machines that boot through the Google adapter (needs root)", () => {
  let lab: Lab<Google>;
  let issuer: Issuer;
  let records: Records;
  let beforeRotation: string;

  const master = () => lab.machines("master")[0];
  const node = () => lab.machines("node")[0];

  story(async () => {
    lab = await Lab.create(Google);
    records = new Records(lab);
    issuer = await startIssuer();
    await lab.writeManifest(...(isLongLab ? [] : ["--zones=us-central1-a", "--master-count=1"]));
    if (isLongLab) {
      lab.edit({ "spec.keelson.etcd": etcdSettings });
      lab.edit({ "spec.keelson.etcd.backup.copyTo": { url: `gs://${lab.cloud.offsite.name}` } });
    }
    lab.setPlatform({ ...identityPolicy(issuer), addons: writeAddons(lab) });
    await lab.apply();
    return lab;
  });

  afterAll(() => issuer?.stop());

  test("masters and a node become Ready, with their provider IDs and their groups' labels", async () => {
    const machines = await lab.fillGroups();

    expect(machines).toHaveLength(isLongLab ? 4 : 2);
    await allReady(master(), machines);
    await eventually(async () => {
      const objects = await nodesOn(master());
      for (const { launch } of machines) {
        expect(objects.find(({ metadata }) => metadata.name === launch.id)).toMatchObject({
          metadata: { annotations: { "keelson/group": launch.group } },
          spec: { providerID: expect.stringMatching(`^gce://lab-project/us-central1-[abc]/${launch.id}$`) },
        });
      }
      const labelled = objects.filter(({ metadata }) => "node-role.kubernetes.io/node" in metadata.labels);
      expect(labelled.map(({ metadata }) => metadata.name)).toEqual([node().launch.id]);
    });
  });

  test("the exported kubeconfig works through the load balancer", async () => {
    await lab.exportKubeconfig();

    await eventually(async () => expect(await lab.kubectl("auth", "can-i", "*", "*")).toBe("yes\n"));
  });

  test("pods reach one another, and every master reaches every kubelet", async () => {
    await deployWitnesses(lab);

    await podsReachOneAnother(lab);
    await kubeletsAnswer(lab);
  });

  test("the API and SSH answer the allowed range, and no other", () => onlyTheOfficeGetsIn(lab));

  test("only masters reach etcd", () => onlyMastersReachEtcd(lab));

  test("a token from the Platform's issuer is accepted with its groups", () => tokensAreAccepted(lab, issuer));

  test("Services get node ports of the Platform's range only", () => nodePortsAreLimited(lab));

  test("a deleted ensured add-on comes back, and an edited install-once one does not", () => expectAddonsKept(lab));

  test("booting needed no permission that the bindings lack", () => {
    expect(lab.cloud.refusalsBeyondBooting).toEqual([]);
  });

  test("a master's account reads the cluster's keys, and a node's neither reads them nor writes", async () => {
    const stored = [...(await lab.cloud.stored())];
    const [key, keys] = stored.find(([each]) => each.endsWith("/keys.json"));
    const [tokenKey] = stored.find(([each]) => each.endsWith("/token.json"));
    const setUp = `set -a; source /etc/keelson/environment; cd /var/lib/keelson/boot/program
      source common.sh; source cloud/store.sh; cd "$RUN_DIR"`;
    const read = `${setUp}; store_find "$1" test; cat test`;
    const denied = { status: 1, stderr: expect.stringContaining("403 AccessDenied") };

    expect(await master().run(read, key)).toBe(keys);
    expect(await node().attempt(read, key)).toMatchObject(denied);
    expect(await node().attempt(`${setUp}; store_put "$1" token.json`, tokenKey)).toMatchObject(denied);
  });

  // Before any master is replaced, since the containers' logs are on one's disk.
  longTest("a snapshot of etcd is stored, and the user's containers run", () => snapshotsAreTaken(lab));

  longTest("a master and a node reboot while the store is unreachable", () =>
    machinesReboot(lab, records, (machine) => machine.shutDown()),
  );

  test("pods cannot reach the metadata server", async () => {
    const url = `http://${node().launch.environment.GCE_METADATA_HOST}/computeMetadata/v1/project/project-id`;
    const wget = ["wget", "-qO-", "-T2", "--header=Metadata-Flavor: Google", url];
    const ask = async (machine) => lab.kubectl("exec", await witnessOn(lab, machine), "--", ...wget);

    await Promise.all(lab.machines().map((machine) => expect(ask(machine)).rejects.toThrow("timed out")));
    // Nothing but the boot program's rule was in the way.
    await node().run("iptables --table mangle --flush FORWARD");
    expect(await ask(node())).toBe("lab-project");
  });

  test("data survives replacing the master, which comes back under its old name", async () => {
    await records.write("first");
    const old = master();
    const members = await etcdMembers(old, "main");
    const bootOf = async (name) => lab.kubectl("get", "node", name, "-o", "jsonpath={.status.nodeInfo.bootID}");
    const oldBoot = await bootOf(old.launch.id);

    await lab.terminate(old);
    const [replacement] = await lab.fillGroups();

    expect(replacement.launch.id).toBe(old.launch.id);
    // Until the new kubelet reports, the Node still says what the old one did.
    await eventually(async () => expect(await bootOf(old.launch.id)).not.toBe(oldBoot));
    await records.write("after");
    await records.expectIntact();
    expect(await etcdMembers(replacement, "main")).toEqual(members);
    expect(await replacement.journal("keelson")).not.toContain("Formatting");
  });

  longTest("data survives a master's loss with its disks", () => aMasterLosesItsVolumes(lab, records));

  longTest("with every etcd disk lost, a restore brings back what the last snapshot holds", () =>
    everyVolumeIsLost(lab),
  );

  longTest(
    "its keys are rotated, on masters that come back under their old names",
    { timeout: 1_500_000 },
    async () => {
      await writeSecret(lab, "first");
      await succeed(lab, "backup", cluster);
      [beforeRotation] = await snapshotNames(lab);
      await lab.kubectl("delete", "pod", "restored");
      const stopScaling = lab.keepScaling();

      await succeed(lab, "rotate", "all", cluster, "--yes", "--skip-backup", "--validation-timeout=4m").finally(
        stopScaling,
      );

      await expect(lab.kubectl("get", "--raw", "/api")).rejects.toThrow(/Unauthorized|logged in|tls: /);
      await lab.exportKubeconfig();
      await expectSecret(lab, "first");
      await kubeletsAnswer(lab);
      expect((await statusJson(lab)).warnings.filter(({ kind }) => kind === "machine")).toEqual([]);
    },
  );

  longTest("the second bucket's snapshot from before the rotation is restored, with its retired key", async () => {
    await lab.kubectl("delete", "secret", "first");

    await restore(lab, "--from-copy", `--snapshot=${beforeRotation}`, "--discard-data", "--yes");

    await expectSecret(lab, "first");
    await eventually(async () => expect(await statusJson(lab)).toMatchObject({ healthy: true, secrets: "encrypted" }));
  });
});
