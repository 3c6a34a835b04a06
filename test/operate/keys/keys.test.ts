import { createPrivateKey, createPublicKey, generateKeyPairSync, X509Certificate } from "node:crypto";
import { expect, test } from "vitest";
import { settle } from "../../../src/operate/keys/cluster.js";
import { generateKeys } from "../../../src/operate/keys/generate.js";
import { advanced, begun } from "../../../src/operate/keys/keyring.js";
import { authority, ECDSA, RSA } from "../../cli/export/cloud.js";
import { clientOf } from "../roll/api.js";

test.each([RSA, ECDSA])(
  "new keys are like the old $name ones, and the old CA vouches for the new",
  async (algorithm) => {
    const { "ca.crt": certificate, "ca.key": key } = await authority(algorithm);
    const pairs = ["ca", "etcd/ca", "front-proxy-ca"].flatMap((stem) => [
      [`${stem}.crt`, certificate],
      [`${stem}.key`, key],
    ]);
    const saKey = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({
      type: "pkcs8",
      format: "pem",
    });
    const files = { ...Object.fromEntries(pairs), "sa.key": saKey, "sa.pub": "old" };
    const keyring = { format: 1, generation: 3, files, bridges: ["earlier"], rotated: {} };

    const made = await generateKeys(keyring, ["ca", "service-account-key"]);

    const [old, next, bridge] = [certificate, made["ca.crt"], made["bridge.pem"]].map(
      (pem) => new X509Certificate(pem),
    );
    expect(next).toMatchObject({ ca: true, subject: "CN=kubernetes-4", issuer: "CN=kubernetes-4" });
    expect(next.publicKey.asymmetricKeyDetails).toEqual(old.publicKey.asymmetricKeyDetails);
    expect([
      next.checkPrivateKey(createPrivateKey(made["ca.key"])),
      next.verify(next.publicKey),
      next.verify(old.publicKey),
    ]).toEqual([true, true, false]);
    expect([
      bridge.ca,
      bridge.checkIssued(old),
      bridge.verify(old.publicKey),
      bridge.publicKey.equals(next.publicKey),
    ]).toEqual([true, true, true, true]);
    expect(new Set(Object.values(made)).size).toBe(9);
    expect(createPublicKey(made["sa.key"]).export({ type: "spki", format: "pem" })).toBe(made["sa.pub"]);

    const rotation = { subject: "all", kinds: [], phase: "trust", since: 1 };
    const trusting = begun(keyring, rotation, made);
    expect(trusting.bridges).toEqual(["earlier"]);
    expect(advanced(trusting, rotation, 2).bridges).toEqual([made["bridge.pem"], "earlier"]);
  },
);

test("the switch reissues each token Secret once, and waits for the network plug-in's restart", async () => {
  const daemonSet = (name, path) => ({
    metadata: { name, namespace: "n", generation: 1 },
    spec: {
      updateStrategy: { type: "RollingUpdate" },
      template: { metadata: {}, spec: { volumes: [{ hostPath: { path } }] } },
    },
    status: { observedGeneration: 1, desiredNumberScheduled: 2, updatedNumberScheduled: 2, numberAvailable: 2 },
  });
  const [plugin, secret] = [daemonSet("calico", "/etc/cni/net.d"), { metadata: { name: "ci", namespace: "n" } }];
  const patched = [];
  const client = clientOf(({ method, path, body }) => {
    if (method === "GET")
      return [
        200,
        { metadata: {}, items: path.includes("secrets") ? [secret] : [plugin, daemonSet("logs", "/var/log")] },
      ];
    patched.push(path.split("/").at(-1));
    if (body.data?.token === null) Object.assign(secret.metadata, body.metadata);
    else Object.assign(plugin.spec.template, body.spec.template);
    return [200];
  });
  const run = () => settle(client, { generation: 2 }, { phase: "switch", kinds: ["service-account-key"], since: 5 });

  expect(await run()).toEqual(["the DaemonSet n/calico has restarted 0 of its pods"]);
  plugin.metadata.generation = 2;
  expect(await run()).toHaveLength(1);
  plugin.status.observedGeneration = 2;
  expect(await run()).toEqual([]);
  expect(patched).toEqual(["ci", "calico"]);
});
