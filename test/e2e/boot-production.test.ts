import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Aws, engineer } from "./lab/aws/cloud.js";
import { ChartRepository } from "./lab/charts.js";
import { eventually } from "./lab/eventually.js";
import { programImage } from "./lab/images.js";
import { kubectlOn } from "./lab/inspect.js";
import { cluster, Lab } from "./lab/lab.js";
import { outside } from "./lab/network.js";
import { repeat } from "./lab/repeat.js";
import { addonFollowsItsEdits } from "./lab/scenarios/addon-edits.js";
import { expectHealthy, finishRoll, staleMachines, statusOf } from "./lab/scenarios/roll.js";
import { story } from "./lab/story.js";
import { STS_HOST } from "./lab/testbed.js";
import { built, isLongLab } from "./lab/toolset.js";

const ISSUER = `https://lab-discovery.s3.us-east-1.amazonaws.com/${cluster}`;
const roleOf = (name) => `arn:aws:iam::123456789012:role/${name}.sa.${cluster}`;
const claimsOf = (token) => JSON.parse(Buffer.from(token.split(".")[1], "base64url").toString());

describe.skipIf(!isLongLab || !built.identity)(
  "a cluster that is made ready for production (needs the long lab)",
  () => {
    const charts = new ChartRepository(built.identity);
    let lab: Lab<Aws>;
    let zone: string;

    const allApplied = () =>
      eventually(async () =>
        expect((await statusOf(lab)).addons.filter(({ state }) => state !== "applied")).toEqual([]),
      );

    story(async () => {
      const program = (path) => join(built.identity, path);
      lab = await Lab.create(Aws, {
        images: [programImage("amazon-eks-pod-identity-webhook", program("webhook/webhook"), "/webhook")],
        clients: [
          programImage("external-dns", program("external-dns/external-dns")),
          programImage("aws-iam-authenticator", program("authenticator/aws-iam-authenticator")),
        ],
        programs: [charts.program, ["hosts", outside.services, STS_HOST]],
      });
      await lab.writeManifest();
      const hook = {
        name: "mark",
        before: ["kubelet.service"],
        manifest: "Type=oneshot\nExecStart=/bin/sh -c 'sleep 2; echo ran >>/data/hook'",
      };
      const nodes = {
        volumes: [{ device: "/dev/xvdd", size: 2 }],
        volumeMounts: [{ device: "/dev/xvdd", path: "/data", mountOptions: ["noatime"] }],
        hooks: [hook],
      };
      for (const [field, value] of Object.entries(nodes))
        lab.workspace.editGroup(cluster, "nodes", `spec.${field}`, value);
      await charts.serve(lab);
      await lab.apply();
      return lab;
    });

    test("a node mounts its volume and runs its hook, at each boot", async () => {
      await lab.boot();
      const node = lab.first("node");

      expect(await node.run("findmnt -no SOURCE,FSTYPE,OPTIONS /data")).toMatch(/^\/dev\/loop\d+ +ext4 +rw,noatime/);
      expect(await node.run("cat /data/hook")).toBe("ran\n");
      const began = async (unit, time) =>
        Number(await node.run('systemctl show --value --property "$2" "$1"', unit, time));
      expect(await began("kubelet", "ExecMainStartTimestampMonotonic")).toBeGreaterThan(
        await began("mark", "ExecMainExitTimestampMonotonic"),
      );

      await node.shutDown();
      await node.powerOn();
      await eventually(async () => expect(await node.run("cat /data/hook")).toBe("ran\nran\n"));
      await expectHealthy(lab);
    });

    test("an add-on is added, edited and removed, and no machine is replaced", () => addonFollowsItsEdits(lab, charts));

    test("CoreDNS follows kubeDNS, and returns to kubeadm's settings", async () => {
      const corefile = () =>
        lab.kubectl("get", "configmap/coredns", "--namespace=kube-system", "-o", "jsonpath={.data.Corefile}");
      const rolledOut = () =>
        lab.kubectl("rollout", "status", "deployment/coredns", "--namespace=kube-system", "--timeout=15s");
      const stock = await corefile();
      lab.edit({ "spec.kubeDNS": { stubDomains: { "corp.example.com": ["192.0.2.53"] }, memoryLimit: "200Mi" } });
      await lab.apply();
      await eventually(async () => expect(await corefile()).toContain("corp.example.com:53"));
      await eventually(rolledOut);

      lab.edit({ "spec.kubeDNS": {} });
      await lab.apply();

      const words = (text) => text.split(/\s+/);
      await eventually(async () => expect(words(await corefile())).toEqual(words(stock)));
      expect(await staleMachines(lab)).toEqual([]);
    });

    test("an issuer and encryption are turned on, and no master refuses a token or a Secret meanwhile", {
      timeout: 1_500_000,
    }, async () => {
      const oldToken = (await lab.kubectl("create", "token", "default", "--duration=2h")).trim();
      lab.edit({
        "spec.serviceAccountIssuerDiscovery": {
          discoveryStore: `s3://lab-discovery/${cluster}`,
          enableAWSOIDCProvider: true,
        },
        "spec.keelson.discoveryBucket": { create: true },
        "spec.encryptionConfig": true,
        "spec.authentication.aws.identityMappings": [
          { arn: engineer.identity.arn, username: "engineer", groups: ["kubeadm:cluster-admins"] },
        ],
      });
      await lab.apply();
      const masters = lab.machines("master");
      expect(await staleMachines(lab)).toEqual(masters);

      // What one master writes, each of the others must take. A master that is down may fail to answer.
      const refused = [];
      let checks = 0;
      const script = `kubectl() { command kubectl --kubeconfig /etc/kubernetes/super-admin.conf --request-timeout 5s "$@"; }
      kubectl create secret generic "probe-$1" --from-literal=key=needle >/dev/null; kubectl create token default`;
      const stopProbing = repeat(async () => {
        const all = lab.machines("master");
        const name = String(checks++);
        const token = await all[checks % all.length].run(script, name).catch(() => undefined);
        for (const master of token ? all : []) {
          const review = { apiVersion: "authentication.k8s.io/v1", kind: "TokenReview" };
          for (const each of [oldToken, token.trim()]) {
            const ask =
              'kubectl --kubeconfig /etc/kubernetes/super-admin.conf --request-timeout 5s create --raw /apis/authentication.k8s.io/v1/tokenreviews -f - <<<"$1"';
            const answer = await master.run(ask, JSON.stringify({ ...review, spec: { token: each } })).catch(() => "");
            if (answer && !JSON.parse(answer).status.authenticated)
              refused.push(answer.replace(each, claimsOf(each).iss));
          }
          const read = await kubectlOn(master, "get", "secret", `probe-${name}`).catch(String);
          if (/Internal error|transformer/i.test(read)) refused.push(read);
        }
      });
      const stopScaling = lab.keepScaling();
      try {
        await finishRoll(lab, masters);
        for (const master of lab.machines("master")) {
          await eventually(async () =>
            expect(claimsOf(await kubectlOn(master, "create", "token", "default")).iss).toBe(ISSUER),
          );
        }
      } finally {
        await Promise.allSettled([stopScaling(), stopProbing()]);
      }

      console.log(`${checks} rounds of tokens and Secrets`);
      expect(checks).toBeGreaterThan(10);
      expect(refused).toEqual([]);
      await expectHealthy(lab);
    });

    test("every master then writes Secrets encrypted", async () => {
      const stored = `cd /etc/kubernetes/pki/etcd
      curl -sS --cacert ca.crt --cert healthcheck-client.crt --key healthcheck-client.key https://127.0.0.1:2379/v3/kv/range \\
        --data "{\\"key\\": \\"$(printf %s "$1" | base64 -w0)\\"}" | jq -r '.kvs[0].value' | base64 -d | tr -cd '[:print:]'`;
      for (const master of lab.machines("master")) {
        await eventually(async () => {
          const created = await kubectlOn(
            master,
            "create",
            "secret",
            "generic",
            `s${Date.now()}`,
            "--from-literal=key=needle",
            "-o",
            "name",
          );
          const value = await master.run(stored, `/registry/secrets/default/${created.trim().split("/")[1]}`);
          expect(value).toMatch(/^k8s:enc:secretbox:v1:key-[0-9a-f]{8}:/);
          expect(value).not.toContain("needle");
        });
      }
    });

    test("an engineer who may not read the keys signs in through IAM", async () => {
      const asEngineer = (...args) => lab.operate(args, undefined, lab.cloud.environmentOf(engineer));

      expect((await asEngineer("export", "kubeconfig", cluster, "--kubeconfig=engineer")).status).not.toBe(0);
      const status = await asEngineer("status", cluster, "--wait=2m");

      expect(status, status.stdout + status.stderr).toMatchObject({ status: 0 });
      expect(await asEngineer("export", "kubeconfig", cluster, "--iam", "--kubeconfig=engineer")).toMatchObject({
        status: 0,
      });
      for (const call of lab.cloud.refusals)
        if (call.startsWith(engineer.identity.arn)) lab.cloud.refusals.delete(call);
      expect(lab.cloud.refusalsBeyondBooting).toEqual([]);
    });

    test("add-ons get roles of their own with no machine replaced, and the masters lose those permissions", async () => {
      zone = await lab.cloud.moto.createHostedZone("example.com");
      const inlinePolicy = JSON.stringify([
        { Effect: "Allow", Action: "s3:GetObject", Resource: "arn:aws:s3:::shop/*" },
      ]);
      lab.edit({
        "spec.iam.useServiceAccountExternalPermissions": true,
        "spec.iam.serviceAccountExternalPermissions": [
          { namespace: "default", name: "shop", aws: { inlinePolicy } },
          { namespace: "team-*", name: "reports", aws: { inlinePolicy } },
        ],
        "spec.podIdentityWebhook": { enabled: true, replicas: 1 },
        "spec.externalDns": { provider: "external-dns" },
        "spec.keelson.externalDnsZones": [zone],
      });
      await lab.apply();
      await allApplied();

      const controller = roleOf("aws-cloud-controller-manager.kube-system");
      await eventually(async () => expect([...lab.cloud.allowed].join()).toContain(controller));
      const asMasters = lab.cloud.authorizer(lab.cloud.groups.find(({ role }) => role === "master").identity, "ec2");
      expect(() => asMasters("ec2:DescribeRouteTables", "*")).toThrow("by its own policy");
      expect(await staleMachines(lab)).toEqual([]);
    });

    test("the webhook gives a pod its token, with which STS gives its service account its role, and refuses another", async () => {
      const run = async (namespace, name, annotations = {}) => {
        const metadata = { name, namespace };
        const containers = [{ name, image: "busybox:1", command: ["sleep", "inf"] }];
        await lab.applyObjects(
          { apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } },
          { apiVersion: "v1", kind: "ServiceAccount", metadata: { ...metadata, annotations } },
          { apiVersion: "v1", kind: "Pod", metadata, spec: { serviceAccountName: name, containers } },
        );
        const script = 'echo "$AWS_ROLE_ARN"; cat "$AWS_WEB_IDENTITY_TOKEN_FILE"';
        await eventually(() => lab.kubectl("exec", name, "-n", namespace, "--", "true"));
        return (await lab.kubectl("exec", name, "-n", namespace, "--", "sh", "-c", script)).split("\n");
      };
      const claiming = (role) => ({ "eks.amazonaws.com/role-arn": roleOf(role) });
      const { sts } = lab.cloud;

      const [role, token] = await run("default", "shop");
      expect(role).toBe(roleOf("shop.default"));
      const asShop = lab.cloud.authorizer((await sts.assume(role, token)).identity, "s3");
      asShop("s3:GetObject", "arn:aws:s3:::shop/price");
      expect(() => asShop("s3:GetObject", "arn:aws:s3:::other/price")).toThrow();

      const [claimed, ofIntruder] = await run("default", "intruder", claiming("shop.default"));
      await expect(sts.assume(claimed, ofIntruder)).rejects.toThrow("by its trust policy");
      const [head, , signature] = ofIntruder.split(".");
      await expect(sts.assume(role, [head, token.split(".")[1], signature].join("."))).rejects.toThrow(
        "no published key",
      );
      await expect(sts.assume(role, (await lab.kubectl("create", "token", "shop")).trim())).rejects.toThrow("audience");

      const wildcard = claiming("reports.team-wildcard");
      await sts.assume(...(await run("team-red", "reports", wildcard)));
      await expect(sts.assume(...(await run("other", "reports", wildcard)))).rejects.toThrow("by its trust policy");
    });

    test("external-dns writes a record, with its own role and no other", async () => {
      const metadata = {
        name: "shop",
        annotations: { "external-dns.alpha.kubernetes.io/hostname": "shop.example.com" },
      };
      const spec = { type: "ExternalName", externalName: "origin.example.net" };

      await lab.applyObjects({ apiVersion: "v1", kind: "Service", metadata, spec });

      await eventually(async () =>
        expect(await lab.cloud.moto.request("route53", `/2013-04-01/hostedzone/${zone}/rrset`)).toMatch(
          /shop\.example\.com.*CNAME.*origin\.example\.net/s,
        ),
      );
      const callers = [...lab.cloud.allowed]
        .filter((call) => call.includes(" route53:"))
        .map((call) => call.split(" ")[0]);
      expect([...new Set(callers)]).toEqual([roleOf("external-dns.kube-system")]);
    });

    test("a new node joins through the cloud controller's own role, and nothing needs a permission that it lacks", async () => {
      // Until its pods were replaced, the controller called as the masters.
      const early = (call) => call.includes(`role/masters.${cluster} `) && !call.includes(" s3:");
      for (const call of [...lab.cloud.refusals].filter(early)) lab.cloud.refusals.delete(call);
      lab.cloud.scaling.extra.set("nodes", 1);

      await lab.fillGroups();

      await expectHealthy(lab);
      expect(lab.cloud.refusalsBeyondBooting).toEqual([]);
    });
  },
);
