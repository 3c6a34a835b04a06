import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Aws } from "./lab/aws/cloud.js";
import { eventually } from "./lab/eventually.js";
import { allReady, etcdHolds, etcdMembers, kubectlOn, nodesOn, readiness } from "./lab/inspect.js";
import { Lab } from "./lab/lab.js";
import { Records } from "./lab/records.js";
import * as defaults from "./lab/scenarios/defaults.js";
import { deleteAndDestroy } from "./lab/scenarios/delete.js";
import * as firewall from "./lab/scenarios/firewall.js";
import { deployWitnesses, kubeletsAnswer, podsReachOneAnother } from "./lab/scenarios/kubelets.js";
import { aMasterLosesItsVolumes } from "./lab/scenarios/losses.js";
import { machinesReboot } from "./lab/scenarios/reboot.js";
import {
  aRunningClusterIsTakenBack,
  etcdSettings,
  everyVolumeIsLost,
  snapshotsAreTaken,
} from "./lab/scenarios/restore.js";
import { story } from "./lab/story.js";
import { isLongLab, labIsInstalled } from "./lab/toolset.js";

// The short lab leaves these out, so no other scenario may depend on them.
const longTest = test.skipIf(!isLongLab);

// CONTRIBUTING.md describes the lab.
describe.skipIf(!labIsInstalled)("a new cluster on AWS, booted from what Terraform applied (needs root)", () => {
  let lab: Lab<Aws>;
  let records: Records;

  const masters = () => lab.machines("master");
  const node = () => lab.machines("node")[0];
  const nodeObject = async (machine) =>
    JSON.parse(await eventually(() => lab.kubectl("get", "node", machine.launch.id, "-o", "json")));
  const memberIds = async (master, cluster) => (await etcdMembers(master, cluster)).map(({ ID }) => ID).sort();
  const storedKey = async (name) => [...(await lab.cloud.stored())].find(([key]) => key.endsWith(`/${name}`));

  story(async () => {
    lab = await Lab.create(Aws);
    records = new Records(lab);
    await lab.writeManifest();
    lab.edit({ "spec.keelson.etcd": etcdSettings });
    if (isLongLab) await defaults.useMirror(lab);
    await lab.apply();
    return lab;
  });

  test("three masters and a node, started at once, become Ready", async () => {
    const node = isLongLab ? lab.launchStock("nodes") : lab.launch("nodes");
    await Promise.all([node, lab.fillGroups()]);

    expect(lab.machines()).toHaveLength(4);
    await allReady(masters()[0], lab.machines());
  });

  test("the exported kubeconfig works through the load balancer", async () => {
    await lab.exportKubeconfig();

    await eventually(async () => expect(await lab.kubectl("auth", "can-i", "*", "*")).toBe("yes\n"));
    expect(await lab.kubectl("auth", "whoami")).toContain("kubeadm:cluster-admins");
  });

  test("each Node has its role and its group's labels, and only masters are tainted", async () => {
    await eventually(async () => {
      const objects = await nodesOn(masters()[0]);
      for (const machine of lab.machines()) {
        const { metadata, spec } = objects.find((each) => each.metadata.name === machine.launch.id);
        const role = `node-role.kubernetes.io/${machine === node() ? "node" : "control-plane"}`;
        expect(metadata.labels).toMatchObject({ [role]: "", "kops.k8s.io/instancegroup": machine.launch.group });
        expect((spec.taints ?? []).map(({ key }) => key)).toEqual(machine === node() ? [] : [role]);
      }
    });
  });

  test("a pod answers through a Service, by its name, from another machine", async () => {
    const pod = (name, machine, ...command) => {
      const overrides = JSON.stringify({ spec: { nodeName: machine.launch.id } });
      return lab.kubectl("run", name, "--image=busybox:1", `--overrides=${overrides}`, "--command", "--", ...command);
    };
    await eventually(() => lab.kubectl("get", "serviceaccount", "default"));
    await pod("server", node(), "sh", "-c", "hostname >/index.html; httpd -f -p 8080");
    await pod("client", masters()[1], "sleep", "inf");
    await lab.kubectl("expose", "pod", "server", "--name=web", "--port=80", "--target-port=8080");

    const answer = await eventually(() => lab.kubectl("exec", "client", "--", "wget", "-qO-", "-T3", "http://web"));
    expect(answer).toBe("server\n");
  });

  longTest("the node, whose disk had none of its programs, got each from the mirror once", () =>
    defaults.theNodeInstalledItsPrograms(lab),
  );

  longTest("the versions that run are those that a new cluster gets", () => defaults.theChosenVersionsRun(lab));

  longTest("AWS's cloud controller has labelled each Node and routed its pods", () =>
    defaults.theControllerInitialisesNodes(lab),
  );

  test("pods reach one another, and every master reaches every kubelet", async () => {
    await deployWitnesses(lab);

    await podsReachOneAnother(lab);
    await kubeletsAnswer(lab);
  });

  longTest("Services get load balancers, which go with them", () => defaults.servicesGetLoadBalancers(lab));

  test("the API and SSH answer the allowed range, and no other", () => firewall.onlyTheOfficeGetsIn(lab));

  test("only masters reach etcd", () => firewall.onlyMastersReachEtcd(lab));

  test("pods cannot reach the metadata service", () => firewall.podsMissTheMetadataService(lab));

  longTest("without the rule that admits masters to a node's kubelet, exec there fails", () =>
    firewall.kubeletsNeedTheRules(lab, /^nodes_from_masters_/, node()),
  );

  test("no machine has all replicas of CoreDNS or of metrics-server", () => defaults.replicasAreSpread(lab));

  test("events are stored in the events etcd, and nothing else is", async () => {
    await records.write("first");

    await records.expectIntact();
    expect(await etcdHolds(masters()[0], "main", "/registry/events/default/first")).toBe(false);
    expect(await etcdHolds(masters()[0], "events", "/registry/configmaps/default/first")).toBe(false);
  });

  test("a snapshot of etcd is stored, and the user's containers run", () => snapshotsAreTaken(lab));

  test("booting needed no permission that the policies lack", () => {
    expect(lab.cloud.refusalsBeyondBooting).toEqual([]);
  });

  test("a master's role reads the cluster's keys, and a node's cannot", async () => {
    const [key, keys] = await storedKey("keys.json");
    const read = `set -a; source /etc/keelson/environment; cd /var/lib/keelson/boot/program
      source common.sh; source cloud/store.sh; store_find "$1" "$RUN_DIR/test"; cat "$RUN_DIR/test"`;

    expect(await masters()[0].run(read, key)).toBe(keys);
    expect(await node().attempt(read, key)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("403 AccessDenied"),
    });
    expect([...lab.cloud.refusals]).toContainEqual(
      expect.stringMatching(/nodes.* s3:GetObject .*keys.json: by its own policy/),
    );
  });

  test("no key or token is in a generated file, in Terraform's state or in a machine's log", async () => {
    const { files } = JSON.parse((await storedKey("keys.json"))[1]);
    const { token } = JSON.parse((await storedKey("token.json"))[1]);
    const privateLines = Object.keys(files).flatMap((name) =>
      name.endsWith(".key") ? files[name].split("\n")[5] : [],
    );
    const out = lab.workspace.path("out");
    const paths = readdirSync(out, { recursive: true }).filter((path) => /\.(json|tfstate)$/.test(path));
    const texts = [
      ...paths.map((path) => readFileSync(join(out, path), "utf8")),
      ...lab.machines().map(({ launch }) => launch.userData),
      ...(await Promise.all(lab.machines().map((machine) => machine.journal()))),
    ];

    expect(privateLines).toHaveLength(4);
    expect(paths).toContainEqual(expect.stringMatching(/\/terraform\.tfstate$/));
    for (const secret of [...privateLines, token.split(".")[1], "PRIVATE KEY"]) {
      expect(texts.filter((text) => text.includes(secret))).toHaveLength(0);
    }
  });

  longTest("a master and a node reboot while the store is unreachable", () =>
    machinesReboot(lab, records, (machine) => machine.shutDown()),
  );

  longTest("they come back from a power cut too", () => machinesReboot(lab, records, (machine) => machine.powerOff()));

  describe("data written earlier survives", () => {
    let nodeWasReady: ReturnType<typeof readiness>;

    async function expectNodeStayedReady() {
      const { status, lastTransitionTime } = readiness(await nodeObject(node()));
      expect([status, lastTransitionTime]).toEqual(["True", nodeWasReady.lastTransitionTime]);
    }

    test("a master's loss with its volumes; the node that used it stays Ready, and its Node is removed", async () => {
      nodeWasReady = readiness(await nodeObject(node()));

      await aMasterLosesItsVolumes(lab, records);

      await expectNodeStayedReady();
    });

    longTest("the first master's replacement while the store is unreachable, and the node stays Ready", async () => {
      const before = await memberIds(masters()[0], "main");

      lab.cloud.storeIsReachable = false;
      await lab.terminate(masters()[0]);
      const [replacement] = await lab.fillGroups();
      await replacement.hasLogged("keelson", "Waiting for the boot files");
      // A master that has booted before needs no store to start again.
      await masters()[1].run("journalctl --rotate --vacuum-time=1us; systemctl restart keelson");
      await masters()[1].hasLogged("keelson", "The API server is ready.");
      await records.write("without-the-store");
      lab.cloud.storeIsReachable = true;

      await records.expectIntact();
      expect(await memberIds(replacement, "main")).toEqual(before);
      await expectNodeStayedReady();
    });

    longTest("the boot program being killed again and again, on a master that has lost one volume", async () => {
      await records.write("before-kills");
      const old = masters()[2];
      await lab.terminate(old);
      lab.cloud.etcdDisk(old.launch.group, "events").lose();

      const [replacement] = await lab.fillGroups();
      const moments = [
        "/etc/kubernetes/pki/apiserver.key",
        "/var/lib/keelson/joining-events",
        "/mnt/etcd-events/data/member",
      ];
      for (const path of moments) {
        const kill = `timeout 300 sh -c 'until [ -e "$0" ]; do sleep 0.1; done' "$1"; systemctl kill --signal=KILL keelson`;
        await replacement.run(kill, path);
      }

      await records.expectIntact();
      const log = await replacement.journal("keelson");
      expect(log).toContain("status=9/KILL");
      expect(log).toContain("etcd main: resuming");
      expect(log).toContain("etcd events: joining as a learner");
    });

    longTest("the loss of two volumes, where masters wait and say why instead of starting empty", async () => {
      await records.write("before-two-losses");
      const [, ...lost] = masters();
      await lab.terminate(...lost);
      const restorers = lost.map(({ launch }) => lab.cloud.etcdDisk(launch.group, "main").lose());

      const blank = await lab.fillGroups();

      for (const master of blank) {
        await master.hasLogged(
          "keelson",
          "this slot's volume is blank, and the cluster has formed before but has no quorum",
        );
        await master.hasLogged("keelson", "etcd events is healthy");
      }
      for (const master of blank) {
        expect(await master.run("ls /etc/kubernetes/manifests")).toBe("etcd-events.yaml\n");
        expect(await master.run("ls /mnt/etcd-main")).toBe("lost+found\n");
      }
      // The volumes turn up again, and the next test shows that their data is whole.
      await lab.terminate(...blank);
      for (const restore of restorers) restore();
    });

    longTest("all three masters being replaced at once", async () => {
      await lab.terminate(...masters());

      expect(await lab.fillGroups()).toHaveLength(3);

      await records.expectIntact();
    });

    longTest("a master renewing its certificates as they grow old", async () => {
      const [master] = masters();
      const served = (port) =>
        master.run(
          '{ openssl s_client -connect "127.0.0.1:$1" </dev/null || true; } | openssl x509 -noout -serial',
          port,
        );
      const clients = () => master.run("pgrep -x kube-apiserver; pgrep -x kube-scheduler; pgrep -x kube-controller");
      const ports = ["6443", "2379", "2382"];
      const [serials, processes] = [await Promise.all(ports.map(served)), await eventually(clients)];

      // It now looks three years old, with one to go. A restart brings the next check forward.
      await master.run("touch --date '3 years ago' /etc/kubernetes/pki/apiserver.crt; systemctl restart keelson");

      await master.hasLogged("keelson", "Renewed the certificates.");
      await eventually(async () => {
        expect((await clients()).split(/\s/).filter((pid) => pid && processes.split(/\s/).includes(pid))).toEqual([]);
        for (const port of ports) expect(serials).not.toContain(await served(port));
        await kubectlOn(master, "get", "--raw", "/readyz");
      });
      await records.expectIntact();
    });
  });

  longTest("with every etcd volume lost, a restore brings back what the last snapshot holds", () =>
    everyVolumeIsLost(lab),
  );

  longTest("a restore undoes a running cluster's changes only when told to discard them", () =>
    aRunningClusterIsTakenBack(lab),
  );

  test("it is deleted and destroyed with nothing left, and a cluster beside it is untouched", () =>
    deleteAndDestroy(lab));
});
