import fc from "fast-check";
import { expect, test } from "vitest";
import { Killed } from "../roll/simulation.js";
import { standalone } from "../roll/standalone-simulation.js";
import { KeyedCluster } from "./simulation.js";

const OLD = {
  ca: ["ca.crt first\n", "etcd/ca.crt first\n", "front-proxy-ca.crt first\n"],
  "service-account-key": ["sa.pub first\n"],
  "encryption-key": ["first"],
};
const ALL_OLD = Object.values(OLD).flat();

/** Each fuse kills one run after so many calls. With `grows`, a node is launched after each kill. */
async function rotateThrough(shape, subject, fuses, grows = false) {
  const cluster = new (shape.isStandalone ? standalone(KeyedCluster) : KeyedCluster)(shape);
  const nodes = cluster.nodes();
  let kills = 0;
  for (const fuse of [...fuses, Infinity]) {
    cluster.fuse = fuse;
    const error = await cluster.rotate(subject, { allowOutage: shape.masters < 3 }).catch((thrown) => thrown);
    if (error && !(error instanceof Killed)) throw error;
    kills += error ? 1 : 0;
    // After its last write it is over, and another run would be a new rotation.
    if (cluster.keyring.generation > 0 && !cluster.keyring.rotation) break;
    if (!grows || !cluster.keyring.rotation) continue;
    cluster.groups[0].desired += 1;
    cluster.launch(cluster.groups[0]);
  }

  const rotated = OLD[subject] ?? ALL_OLD;
  for (const { accepts } of cluster.masters()) {
    expect(accepts.filter((key) => ALL_OLD.includes(key)).sort()).toEqual(
      ALL_OLD.filter((key) => !rotated.includes(key)).sort(),
    );
    expect(accepts).toHaveLength(5);
  }
  for (const { trusts } of cluster.nodes()) expect(trusts).toBe(cluster.keyring.files["ca.crt"]);
  expect(cluster.keyring.generation).toBe(3);
  expect(cluster.terminations()).toHaveLength(3 * shape.masters);
  expect(cluster.nodes()).toEqual(expect.arrayContaining(nodes));
  expect(cluster.stored("state/d/rotation.json")).toEqual({ format: 1, generation: 3, rotated: expect.anything() });
  return kills;
}

test("a rotation that is killed at any one call cuts off nothing, and is finished by the next run", async () => {
  const shape = { masters: 3, pools: [{ size: 2 }], lagMs: 0, bootMs: 5000 };
  let fuse = 0;
  while ((await rotateThrough(shape, "all", [fuse])) > 0) fuse += 1;
  expect(fuse).toBeGreaterThan(250);
});

test("nor does one on standalone machines, where an only master may be left deleted", async () => {
  const shape = fc.record({ masters: fc.constantFrom(1, 3), lagMs: fc.constantFrom(0, 7000) });
  const fuses = fc.array(fc.nat(80), { maxLength: 30, size: "max" });
  const property = fc.asyncProperty(shape, fuses, async (varied, kills) => {
    await rotateThrough({ ...varied, isStandalone: true, bootMs: 5000 }, "all", kills);
  });
  await fc.assert(property, { seed: 8, numRuns: 20 });
});

test("nor does one that is killed again and again, whatever the cluster and the keys", async () => {
  const shape = fc.record({
    masters: fc.constantFrom(1, 3, 5),
    pools: fc.array(fc.record({ size: fc.nat(12) }), { minLength: 1, maxLength: 2 }),
    inPlace: fc.boolean(),
    lagMs: fc.constantFrom(0, 7000),
    bootMs: fc.constantFrom(5000, 15_000),
  });
  const subject = fc.constantFrom("all", ...Object.keys(OLD));
  const fuses = fc.array(fc.nat(80), { maxLength: 25, size: "max" });
  const property = fc.asyncProperty(
    shape,
    subject,
    fuses,
    fc.boolean(),
    async (...args) => void (await rotateThrough(...args)),
  );
  await fc.assert(property, { seed: 15, numRuns: 60 });
});

test("the simulation notices a key that is distrusted too soon", async () => {
  const cluster = new KeyedCluster();
  await cluster.rotate("ca", { until: "trust" });
  const { spare, files, ...rest } = cluster.keyring;
  cluster.objects.set("secrets/d/keys.json", JSON.stringify({ ...rest, generation: 2, files: { ...files, ...spare } }));
  await expect(cluster.rotate("ca")).rejects.toThrow("Cut off");
});

test("it stops where it is told to, keeps no old private key, and takes no other subject meanwhile", async () => {
  const cluster = new KeyedCluster();
  expect(await cluster.rotate("ca", { until: "switch" })).toMatchObject({ phase: "switch" });
  expect(await cluster.rotate("ca", { until: "trust" })).toMatchObject({ phase: "switch" });
  expect(Object.values(cluster.keyring.spare).sort()).toEqual(OLD.ca);
  expect(cluster.objects.get("state/d/rotation.json")).not.toMatch(/\.(key|crt)/);
  await expect(cluster.rotate("all")).rejects.toThrow("keelson rotate ca c.example.com --yes");
  expect(await cluster.rotate("ca")).toBeUndefined();
});

test("a tenth of the nodes take their turns at once", async () => {
  const cluster = new KeyedCluster({ pools: [{ size: 25 }] });
  await cluster.rotate("service-account-key");
  expect([cluster.turns.length, Math.max(...cluster.turns)]).toEqual([25, 3]);
});

test.each([
  ["a node from an older Keelson", (cluster) => (cluster.nodes()[0].isOld = true), "older Keelson"],
  ["a master from an older Keelson", (cluster) => delete cluster.masters()[0].keys, "older Keelson"],
  ["a node that is down", (cluster) => (cluster.nodes()[0].isDown = true), "is not ready"],
  ["a machine that has not joined", (cluster) => cluster.launch(cluster.groups[0]), "has not joined"],
  ["unpublished token keys", (cluster) => (cluster.masters()[0].keys.isPublished = false), "has not published"],
  ["a master that does not encrypt", (cluster) => (cluster.masters()[0].keys.encryption = ""), "does not encrypt"],
])("it does not start with %s", async (_, spoil, reason) => {
  const cluster = new KeyedCluster();
  const before = new Map(cluster.objects);
  spoil(cluster);
  await expect(cluster.rotate()).rejects.toThrow(reason);
  expect([cluster.objects, cluster.log]).toEqual([before, []]);
});

test("it does not start on one master without consent, nor without a key to rotate", async () => {
  const cluster = new KeyedCluster({ masters: 1 });
  await expect(cluster.rotate()).rejects.toThrow("--allow-outage");
  cluster.objects.delete("secrets/d/encryption.json");
  await expect(cluster.rotate("encryption-key")).rejects.toThrow("spec.encryptionConfig");
  expect(cluster.keyring.generation).toBeUndefined();
});

test.each([
  ["a node is down", (cluster, is) => (cluster.nodes()[0].isDown = is), "is not ready"],
  ["Secrets are not rewritten", (cluster, is) => (cluster.isRewriteStuck = is), "not rewritten"],
])("it does not distrust while %s, and goes on afterwards", async (_, spoil, reason) => {
  const cluster = new KeyedCluster();
  await cluster.rotate("all", { until: "trust" });
  cluster.afterAction = () => spoil(cluster, true);
  await expect(cluster.rotate()).rejects.toThrow(new RegExp(`will not distrust.*${reason}`));
  expect(cluster.keyring.rotation.phase).toBe("switch");

  cluster.afterAction = () => {};
  spoil(cluster, false);
  expect(await cluster.rotate()).toBeUndefined();
});
