import { describe, expect, test } from "vitest";
import { claimTag } from "../../src/components/digitalocean/names.js";
import { ciliumSupplies, useCilium } from "./lab/cilium.js";
import { DigitalOcean, region } from "./lab/digitalocean/cloud.js";
import { eventually } from "./lab/eventually.js";
import { etcdMembers, nodesOn } from "./lab/inspect.js";
import { cluster, Lab } from "./lab/lab.js";
import { Records } from "./lab/records.js";
import { knockFrom, onlyMastersReachEtcd, onlyTheOfficeGetsIn } from "./lab/scenarios/firewall.js";
import { deployWitnesses, kubeletsAnswer, podsReachOneAnother, witnessOn } from "./lab/scenarios/kubelets.js";
import { aMasterLosesItsVolumes } from "./lab/scenarios/losses.js";
import { machinesReboot } from "./lab/scenarios/reboot.js";
import { everyVolumeIsLost, snapshotNames } from "./lab/scenarios/restore.js";
import { expectHealthy, goneOf, roll, staleMachines } from "./lab/scenarios/roll.js";
import { expectSecret, succeed, writeSecret } from "./lab/scenarios/secrets.js";
import { story } from "./lab/story.js";
import { isLongLab } from "./lab/toolset.js";

const DRIVER_MARK = "Created by DigitalOcean CSI driver";

async function podsMissTheUserData(lab: Lab<DigitalOcean>): Promise<void> {
  const { gateway } = lab.testbed.site.network;
  for (const machine of [lab.first("master"), lab.first("node")]) {
    const wget = ["wget", "-qO-", "-T3", `http://${gateway}/metadata/v1/user-data`];

    await expect(lab.kubectl("exec", await witnessOn(lab, machine), "--", ...wget)).rejects.toThrow("timed out");
    expect(await knockFrom(machine, gateway, 80)).toBe("accepted");
  }
}

// Cilium compiles its programs at each boot, so this story, which boots many machines, has the lab's own overlay.
describe.skipIf(!isLongLab)("droplets that boot from a stand-in for DigitalOcean (needs the long lab)", () => {
  let lab: Lab<DigitalOcean>;
  let records: Records;

  const memberIds = (master) =>
    Promise.all(["main", "events"].map(async (name) => (await etcdMembers(master, name)).map(({ ID }) => ID).sort()));
  const replacing = (...args) => {
    const stopScaling = lab.keepScaling();
    return succeed(lab, ...args, `--apply-command=${lab.applyCommand}`).finally(stopScaling);
  };

  story(async () => {
    lab = await Lab.create(DigitalOcean);
    records = new Records(lab);
    await lab.writeManifest("--networking=cni");
    lab.edit({ "spec.keelson.etcd.backup.copyTo": { url: `do://${lab.cloud.offsite}` } });
    await lab.apply();
    return lab;
  });

  test("three masters and a node become Ready at their VPC addresses, and an exported kubeconfig works", async () => {
    await lab.boot();

    const objects = await nodesOn(lab.first("master"));
    expect(objects).toHaveLength(4);
    for (const { id, name, address } of lab.cloud.account.droplets) {
      expect(objects.find(({ metadata }) => metadata.name === `${name}-${id}`)).toMatchObject({
        spec: { providerID: `digitalocean://${id}` },
        status: { addresses: expect.arrayContaining([{ type: "InternalIP", address }]) },
      });
    }
    await deployWitnesses(lab);
    await records.write("first");
  });

  test("status finds it healthy, and a second apply does nothing", async () => {
    await expectHealthy(lab);

    expect(await lab.apply()).toEqual([]);
  });

  test("pods reach one another, and every master reaches every kubelet", async () => {
    await podsReachOneAnother(lab);
    await kubeletsAnswer(lab);
  });

  test("the API and SSH answer the allowed range, and no other", () => onlyTheOfficeGetsIn(lab));

  test("only masters reach etcd", () => onlyMastersReachEtcd(lab));

  test("a backup is stored, and copied to the second bucket", async () => {
    const [name] = /\d{8}T\d{6}Z/.exec(await succeed(lab, "backup", cluster));

    expect(await snapshotNames(lab)).toContain(name);
    expect([...lab.cloud.spaces.bucket(lab.cloud.offsite).objects.keys()].join()).toContain(`/${name}/snapshot`);
  });

  test("booting needed nothing that the keys' grants lack", () => {
    expect(lab.cloud.refusalsBeyondBooting).toEqual([]);
  });

  test("a master's key reads the cluster's keys, and a node's neither reads them nor writes", async () => {
    const stored = [...(await lab.cloud.stored())];
    const [key, keys] = stored.find(([each]) => each.endsWith("/keys.json"));
    const [tokenKey] = stored.find(([each]) => each.endsWith("/token.json"));
    const setUp = `set -a; source /etc/keelson/environment; cd /var/lib/keelson/boot/program
      source common.sh; source cloud/store.sh; cd "$RUN_DIR"`;
    const read = `${setUp}; store_find "$1" test; cat test`;
    const denied = { status: 1, stderr: expect.stringContaining("403 AccessDenied") };

    expect(await lab.first("master").run(read, key)).toBe(keys);
    expect(await lab.first("node").attempt(read, key)).toMatchObject(denied);
    expect(await lab.first("node").attempt(`${setUp}; store_put "$1" token.json`, tokenKey)).toMatchObject(denied);
  });

  test("the controllers have the API token, which is neither in the store nor on a node", async () => {
    const { clusterToken, accessKeys } = lab.cloud;
    const given = await lab.kubectl("-n", "kube-system", "get", "secret", "digitalocean", "-o", "json");
    const stored = [...(await lab.cloud.stored()).values()].join();

    expect(atob(JSON.parse(given).data["access-token"])).toBe(clusterToken);
    for (const secret of [clusterToken, ...accessKeys.map(({ keys }) => keys.secret)]) {
      expect(stored.includes(secret)).toBe(false);
      for (const machine of lab.machines()) expect(await machine.journal()).not.toContain(secret);
    }
    expect(lab.first("node").launch.userData).not.toContain(clusterToken);
  });

  test("pods cannot reach the user data in the metadata service", () => podsMissTheUserData(lab));

  test("a destroyed master comes back at a new address with its data, by the command that status gives", async () => {
    const [old, survivor] = lab.machines("master");
    const members = await memberIds(survivor);
    await lab.terminate(old);
    await records.write("without-a-master");

    const status = await lab.operate(["status", cluster]);
    const [, command = ""] = /keelson (rolling-update \S+ --yes)/.exec(status.stdout) ?? [];
    expect(status, status.stdout).toMatchObject({ status: 2, stdout: expect.stringContaining(old.launch.hostname) });
    expect(command, status.stdout).not.toBe("");
    await replacing(...command.split(" "));

    const replacement = lab.first("master");
    expect(replacement.launch).toMatchObject({ group: old.launch.group, hostname: old.launch.hostname });
    expect(replacement.launch.address).not.toBe(old.launch.address);
    await records.write("after-a-master");
    await records.expectIntact();
    expect(await memberIds(replacement)).toEqual(members);
    expect(await replacement.journal("keelson")).not.toContain("Formatting");
    await expectHealthy(lab);
  });

  test("all three masters are destroyed, and come back at new addresses before the apply has told of them", async () => {
    const members = await memberIds(lab.first("master"));
    await lab.terminate(...lab.machines("master"));

    lab.cloud.applyOnly = "digitalocean_droplet";
    const replacements = await lab.replaceLost();
    for (const master of replacements) await master.hasLogged("keelson", "finish the apply");
    lab.cloud.applyOnly = undefined;
    await lab.applyOutput();

    expect(replacements).toHaveLength(3);
    await records.write("after-every-master");
    await records.expectIntact();
    expect(await memberIds(lab.first("master"))).toEqual(members);
    await expectHealthy(lab);
    await podsReachOneAnother(lab);
    await eventually(async () => expect(await nodesOn(lab.first("master"))).toHaveLength(4));
  });

  test("a master and a node reboot while the store is unreachable", () =>
    machinesReboot(lab, records, (machine) => machine.shutDown()));

  test("a rolling update gives every droplet a new Spaces key, and the old one can go", {
    timeout: 1_500_000,
  }, async () => {
    const [old, oldKeys] = [lab.machines(), lab.cloud.accessKeys.map(({ name }) => name)];
    lab.edit({ "spec.keelson.credentialGenerations": [1, 2] });
    expect((await lab.apply()).filter((action) => action.includes("digitalocean_droplet"))).toEqual([]);
    expect(await staleMachines(lab)).toHaveLength(4);

    await replacing(...roll);

    expect([goneOf(lab, old), await staleMachines(lab)]).toEqual([4, []]);
    lab.edit({ "spec.keelson.credentialGenerations": [2] });
    lab.cloud.refusals.clear();
    await lab.apply();
    expect(lab.cloud.accessKeys.filter((key) => oldKeys.includes(key.name)).map(({ name }) => name)).toEqual([
      "administrator",
    ]);
    await records.expectIntact();
    await succeed(lab, "backup", cluster);
    await expectHealthy(lab);
    expect([await staleMachines(lab), [...lab.cloud.refusals]]).toEqual([[], []]);
  });

  test("data survives a master's loss with its volumes", () => aMasterLosesItsVolumes(lab, records));

  test("with every etcd volume lost, a restore brings back what the last snapshot holds", () => everyVolumeIsLost(lab));

  test("its keys are rotated", { timeout: 1_500_000 }, async () => {
    await writeSecret(lab, "first");
    await lab.kubectl("delete", "pod", "restored", "--ignore-not-found");

    await replacing("rotate", "all", cluster, "--yes", "--skip-backup", "--validation-timeout=5m");

    await expect(lab.kubectl("get", "--raw", "/api")).rejects.toThrow(/Unauthorized|logged in|tls: /);
    await lab.exportKubeconfig();
    await expectSecret(lab, "first");
    await expectHealthy(lab);
  });

  test("delete cluster and a destroy leave nothing but another cluster's volume", async () => {
    const { account, engine, spaces, offsite } = lab.cloud;
    const file = lab.workspace.path("out/terraform", cluster, "main.tf.json");
    const deletion = ["delete", "cluster", cluster, "--delete-volumes", "--delete-backups", "--yes"];
    const claimed = (owner) => ({ region, size: 1, description: DRIVER_MARK, name: owner, tags: [claimTag(owner)] });
    account.createVolume(claimed(cluster)).holder = account.droplets.at(-1);
    const theirs = account.createVolume(claimed(cluster.replace(".", "-")));
    expect(() => engine.destroy(file)).toThrow("prevent_destroy");
    lab.edit({ "spec.keelson.deletionProtection": false });
    await lab.apply();

    const stopScaling = lab.keepScaling();
    await succeed(lab, ...deletion).finally(stopScaling);

    expect(account.droplets).toEqual([]);
    expect([...(await lab.cloud.stored()).keys()].filter((key) => !key.startsWith("config/"))).toEqual([]);
    await eventually(async () => expect(account.volumes.filter(({ holder }) => holder)).toEqual([]));
    engine.destroy(file);
    expect([account.volumes, [...spaces.buckets.keys()]]).toEqual([[theirs], [offsite]]);
    expect(await succeed(lab, ...deletion)).toContain(`Nothing of ${cluster} is left`);
  });
});

describe.skipIf(!isLongLab)("droplets with Cilium, which a new cluster gets (needs the long lab)", () => {
  let lab: Lab<DigitalOcean>;

  story(async () => {
    lab = await Lab.create(DigitalOcean, ciliumSupplies);
    await lab.writeManifest("--master-count=1");
    await useCilium(lab);
    await lab.apply();
    return lab;
  });

  test("pods reach one another through the VPC, and not the public interface", async () => {
    await lab.boot();
    await deployWitnesses(lab);
    for (const machine of lab.machines()) {
      await machine.run("iptables --wait --table raw --insert PREROUTING -i eth0 -p udp --dport 8472 --jump DROP");
    }

    await podsReachOneAnother(lab);
    await kubeletsAnswer(lab);
  });

  test("pods cannot reach the user data in the metadata service", () => podsMissTheUserData(lab));
});
