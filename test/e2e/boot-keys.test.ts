import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { Aws } from "./lab/aws/cloud.js";
import { eventually } from "./lab/eventually.js";
import { programImage } from "./lab/images.js";
import { nodesOn } from "./lab/inspect.js";
import { cluster, Lab } from "./lab/lab.js";
import { deployWitnesses, kubeletsAnswer, podsReachOneAnother } from "./lab/scenarios/kubelets.js";
import { destroyEverything, restoreFromCopy } from "./lab/scenarios/recovery.js";
import { expectHealthy, goneOf } from "./lab/scenarios/roll.js";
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
import { askWorkload, deployWorkload, workloadSettings } from "./lab/scenarios/workload.js";
import { story } from "./lab/story.js";
import { isLongLab, usualRelease } from "./lab/toolset.js";
import { keepWriting } from "./lab/watch.js";

const rotate = ["rotate", "all", cluster, "--yes", "--validation-timeout=4m"];
const discoverySettings = {
  "spec.serviceAccountIssuerDiscovery": { discoveryStore: "s3://lab-discovery/lab", enableAWSOIDCProvider: true },
  "spec.keelson.discoveryBucket.create": true,
};
const LONG = { timeout: 1_500_000 };

describe.skipIf(!isLongLab)("a cluster's keys, and its loss (needs the long lab)", () => {
  let lab: Lab<Aws>;
  let stopWriting: ReturnType<typeof keepWriting>;
  let oldToken: string;

  const get = async (...args) => JSON.parse(await eventually(() => lab.kubectl("get", ...args, "-o", "json")));
  const stored = async (name) => JSON.parse([...(await lab.cloud.stored())].find(([key]) => key.endsWith(name))[1]);
  const legacyToken = () => eventually(async () => atob((await get("secret", "legacy")).data.token));
  const publishedKeys = async () =>
    JSON.parse(await lab.cloud.moto.request("s3", "/lab-discovery/lab/openid/v1/jwks"))
      .keys.map(({ kid }) => kid)
      .sort();
  const signerOf = (token) => JSON.parse(Buffer.from(token.split(".")[0], "base64url")).kid;
  /** Who the API takes the bearer of that token for, or its refusal. */
  const whoHas = (token) =>
    lab
      .first("master")
      .run(
        `kubectl --kubeconfig /dev/null --server https://127.0.0.1:6443 --insecure-skip-tls-verify --token "$1" auth whoami 2>&1 || true`,
        token,
      );

  /** The pod is a client in Go, which has read its CA once. */
  async function thePodReachesTheApi() {
    const { status } = await get("pod", "client");
    expect(status.containerStatuses).toMatchObject([{ restartCount: 0, ready: true }]);
    const url = `http://${status.podIP}:8001/apis/authentication.k8s.io/v1/selfsubjectreviews`;
    const ask = () => lab.first("node").run('curl -sS -m 10 --json "{}" "$1"', url);
    await eventually(async () => expect(await ask()).toContain("system:serviceaccount:default:default"));
  }

  async function killRotationWhen(isTime: () => Promise<boolean> | boolean) {
    const killer = new AbortController();
    const running = lab.operate([...rotate, "--until=switch"], killer.signal);
    await Promise.race([running, vi.waitUntil(isTime, { timeout: 900_000, interval: 500 })]);
    killer.abort();
    const outcome = await running;
    expect(outcome, outcome.stderr).toMatchObject({ status: null });
  }

  async function whileScaling(work: () => Promise<unknown>) {
    const stop = lab.keepScaling();
    await work().finally(stop);
  }

  story(async () => {
    lab = await Lab.create(Aws, { images: [programImage("kubectl", join(usualRelease.programs, "kubectl"))] });
    await lab.writeManifest("--node-count=2");
    lab.edit({ ...workloadSettings, ...copySettings, ...discoverySettings, "spec.keelson.deletionProtection": false });
    await lab.apply();
    return lab;
  });

  test("a new cluster boots, and status gives the reason why its backup fails", async () => {
    await lab.boot();
    stopWriting = keepWriting(lab);

    const failed = await lab.operate(["backup", cluster]);

    const reason = /stored, but not copied to lab-offsite: the store answered 404 NoSuchBucket/;
    expect(failed).toMatchObject({ status: 1, stderr: expect.stringMatching(reason) });
    const { backupFailure, backup } = await statusJson(lab);
    expect(backupFailure.reason).toMatch(reason);
    const master = lab.machines("master").find(({ launch }) => launch.group === backupFailure.group);
    const metrics = await master.run("curl -sS http://127.0.0.1:2385/metrics");
    expect(metrics).toContain(`failure_timestamp_seconds ${Date.parse(backupFailure.time) / 1000}\n`);
    expect(metrics).toContain(`success_timestamp_seconds ${Date.parse(backup.time) / 1000}\n`);
  });

  test("a Secret is in neither etcd's files nor a snapshot, though a ConfigMap is in both", async () => {
    await createSecondBucket(lab);
    await writeSecret(lab, "first");
    await lab.kubectl("create", "configmap", "open", "--from-literal=value=the value of a ConfigMap");

    const snapshot = await snapshotNow(lab);

    expect(snapshot.includes("the value of a ConfigMap")).toBe(true);
    expect(snapshot.includes("the value of first")).toBe(false);
    expect(await filesHolding(lab, "the value of a ConfigMap")).toHaveLength(6);
    expect(await filesHolding(lab, "the value of first")).toEqual([]);
    await eventually(async () =>
      expect(await statusJson(lab)).toMatchObject({ secrets: "encrypted", backupFailure: null }),
    );
  });

  test("a rotation is previewed, and refused while a node could not follow it", async () => {
    await deployWorkload(lab);
    await lab.kubectl("run", "client", "--image=kubectl:1", "--", "proxy", "--address=0.0.0.0", "--accept-hosts=.*");
    const annotations = { "kubernetes.io/service-account.name": "default" };
    const type = "kubernetes.io/service-account-token";
    await lab.applyObjects({ apiVersion: "v1", kind: "Secret", type, metadata: { name: "legacy", annotations } });
    await legacyToken();
    oldToken = (await lab.kubectl("create", "token", "default", "--duration=2h")).trim();
    await eventually(thePodReachesTheApi);
    const [node, keys] = [lab.first("node"), await stored("/keys.json")];
    await node.run("systemctl stop keelson");
    await lab.kubectl("annotate", "node", node.launch.id, "keelson/keys-");

    expect(await lab.operate(rotate)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`could cut off a machine: ${node.launch.id} does not say which keys it has`),
    });

    await node.run("systemctl start keelson");
    expect(await eventually(() => succeed(lab, "rotate", "all", cluster))).toContain("default/legacy");
    expect(await stored("/keys.json")).toEqual(keys);
  });

  test("the rotation is killed among the masters, then among the nodes, and reaches the switch", LONG, async () => {
    const masters = lab.machines("master");
    const hasTurn = async () =>
      (await get("nodes")).items.some(({ metadata }) => metadata.annotations["keelson/keys-wanted"] === "2");
    const isSwitching = async () => (await stored("/trust.json")).generation === 2;

    await whileScaling(async () => {
      await killRotationWhen(() => goneOf(lab, masters) === 2);
      expect((await statusJson(lab)).rotation).toMatchObject({ subject: "all", phase: "trust" });
      await killRotationWhen(async () => (await isSwitching()) && (await hasTurn()));
      console.log(await succeed(lab, "status", cluster, "--wait=4m"));
      console.log(await succeed(lab, ...rotate, "--until=switch"));
    });

    expect(await lab.kubectl("auth", "can-i", "*", "*")).toBe("yes\n");
    expect(await whoHas(oldToken)).toContain("system:serviceaccount:default:default");
    expect(await publishedKeys()).toEqual([oldToken, await legacyToken()].map(signerOf).sort());
  });

  test(
    "after the last phase the old certificate and token are refused, and the pod reaches the API",
    LONG,
    async () => {
      copyFileSync(lab.workspace.path("kubeconfig"), lab.workspace.path("old-kubeconfig"));
      await lab.exportKubeconfig();
      const stopOldWriter = stopWriting;
      stopWriting = keepWriting(lab);
      console.log("With the old certificate:", await stopOldWriter());

      await whileScaling(async () => console.log(await succeed(lab, ...rotate)));

      const api = await stopWriting();
      console.log("With the new one:", api);
      expect(api.longestOutage).toBeLessThan(60);
      await expect(lab.kubectl("--kubeconfig=old-kubeconfig", "get", "--raw", "/api")).rejects.toThrow(
        /Unauthorized|logged in|tls: /,
      );
      expect(await whoHas(oldToken)).toContain("Unauthorized");
      expect(await whoHas(await legacyToken())).toContain("system:serviceaccount:default:default");
      expect(await publishedKeys()).toEqual([signerOf(await legacyToken())]);
      await thePodReachesTheApi();
      expect(await statusJson(lab)).toMatchObject({
        healthy: true,
        rotation: null,
        rotated: { ca: expect.any(String) },
      });
    },
  );

  test("nothing trusts the old CAs, and the Secret reads under its new key alone", async () => {
    const { files } = await stored("/keys.json");
    const { keys, retired } = await stored("/encryption.json");

    await expectSecret(lab, "first");
    expect([keys.length, retired.length]).toEqual([1, 1]);
    for (const master of lab.machines("master")) {
      expect(await master.run("cat /etc/kubernetes/pki/encryption.json")).not.toContain(retired[0].secret);
    }
    for (const machine of lab.machines())
      expect(await machine.run("cat /etc/kubernetes/pki/ca.crt")).toBe(files["ca.crt"]);
    const { data } = await get("configmap", "--namespace=kube-system", "extension-apiserver-authentication");
    expect(data).toMatchObject({
      "client-ca-file": files["ca.crt"],
      "requestheader-client-ca-file": files["front-proxy-ca.crt"],
    });
    await eventually(() => lab.kubectl("top", "nodes"));
  });

  test("delete instance replaces one node, whose successor joins with the new keys", async () => {
    const [old, kept] = lab.machines("node");
    await lab.kubectl("delete", "pod", "client", "--grace-period=1");

    await whileScaling(() => succeed(lab, "delete", "instance", old.launch.id, `--name=${cluster}`, "--yes"));

    expect(lab.machines("node")).toEqual([kept, expect.not.objectContaining({ launch: old.launch })]);
    expect((await get("nodes")).items.map(({ metadata }) => metadata.name)).not.toContain(old.launch.id);
    await deployWitnesses(lab);
    await kubeletsAnswer(lab);
  });

  test("the cluster and its store are destroyed, and a new one is restored from the second bucket", LONG, async () => {
    const csi = { driver: "ebs.csi.aws.com", volumeHandle: "vol-0123456789abcdef0" };
    await lab.applyObjects(
      {
        apiVersion: "v1",
        kind: "PersistentVolume",
        metadata: { name: "orders" },
        spec: { csi, accessModes: ["ReadWriteOnce"], capacity: { storage: "1Gi" } },
      },
      {
        apiVersion: "v1",
        kind: "Node",
        metadata: { name: "far" },
        spec: { providerID: "aws:///eu-west-1a/i-0123456789abcdef0" },
      },
    );
    await lab.kubectl("expose", "deployment", "shop", "--name=front", "--type=LoadBalancer", "--port=8080");
    const address = await eventually(
      async () => (await get("service", "front")).status.loadBalancer.ingress[0].hostname,
    );
    await writeSecret(lab, "last");
    await snapshotNow(lab);
    const token = await legacyToken();
    await destroyEverything(lab);

    const times = [performance.now()];
    await lab.apply();
    await lab.boot();
    times.push(performance.now());
    const printed = await restoreFromCopy(lab);
    await eventually(() => askWorkload(lab));
    times.push(performance.now());

    const [built, restored] = [1, 2].map((at) => Math.round((times[at] - times[at - 1]) / 1000));
    console.log(`${printed}\nApplied and booted in ${built} s. The workload answered ${restored} s later.`);
    expect(printed).toMatch(/^volume +vol-0123456789abcdef0 +PersistentVolume orders$/m);
    expect(printed).toMatch(new RegExp(`^load balancer +${address} +Service default/front$`, "m"));
    for (const name of ["first", "last"]) await expectSecret(lab, name);
    const names = (await nodesOn(lab.first("master"))).map(({ metadata }) => metadata.name);
    expect(names.sort()).toEqual(
      lab
        .machines()
        .map(({ launch }) => launch.id)
        .sort(),
    );
    await eventually(() => lab.kubectl("rollout", "status", "deployment/shop", "--timeout=10s"));
    await deployWitnesses(lab);
    await podsReachOneAnother(lab);
    expect(await legacyToken()).not.toBe(token);
    await eventually(async () => expect((await statusJson(lab)).secrets).toBe("encrypted"));
    await expectHealthy(lab);
    expect(lab.cloud.refusalsBeyondBooting).toEqual([]);
  });
});
