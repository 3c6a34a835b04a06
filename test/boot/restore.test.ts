import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { useMachines } from "./harness/machine.js";
import { Etcd, etcdFlags, master, memberData, waits } from "./harness/master.js";

useMachines();

const WAL = "member/wal/0.wal";
const OUTCOME = "state/d/restores/r-main.json";
const packed = gzipSync("snapshot");
const snapshot = { name: "s", parts: 2, sha256: createHash("sha256").update("snapshot").digest("hex") };

/** A master that finds the request r in the store. */
async function asked({ old = false, outcome = "", healthy = [], FAILS = "", files = {}, ...request }) {
  const machine = await master({
    serve: Object.assign(new Etcd(), { healthy }).serve,
    env: { FAILS },
    files: {
      "store/secrets/backups/d/s/snapshot.db.gz.000": packed.subarray(0, 10),
      "store/secrets/backups/d/s/snapshot.db.gz.001": packed.subarray(10),
      "store/secrets/d/restore.json": { id: "r", expires: 9e9, discardData: false, snapshot, ...request },
      "mnt/etcd-main/.mounted": "",
      ...(outcome && { [`store/${OUTCOME}`]: { outcome } }),
      ...(old && memberData("main")),
      ...files,
    },
  });
  /** Says what the volume holds afterwards. */
  const heed = async (setting = "") => {
    const { status } = await machine.run(`${setting} reconcile_restore main`);
    const data = machine.read(`mnt/etcd-main/data/${WAL}`) ?? "blank";
    const aside = machine.read(`mnt/etcd-main/before-r/${WAL}`);
    return [data, aside && `${aside} aside`, status && "waits"].filter(Boolean).join(", ");
  };
  return { ...machine, heed };
}

const quorum = { healthy: ["10.0.0.2"] };
const discard = { old: true, discardData: true };

describe("a starting master", () => {
  test.each([
    [{}, "snapshot"],
    [{ expires: 1 }, "blank"],
    [quorum, "blank, waits"],
    [{ outcome: "restored" }, "blank"],
    [{ outcome: "refused" }, "blank"],
    [{ FAILS: "store_find *restores/*" }, "blank, waits"],
    [{ old: true }, "old"],
    [{ old: true, outcome: "restored" }, "old, waits"],
    [{ ...discard, ...quorum }, "snapshot, old aside"],
    [{ ...discard, outcome: "restored" }, "blank, old aside"],
    [{ ...discard, outcome: "refused" }, "old"],
    [{ ...discard, expires: 1 }, "old"],
    [{ ...discard, FAILS: "store_*" }, "old"],
    [{ ...discard, snapshot: { ...snapshot, sha256: "0" } }, "old, waits"],
    [{ ...discard, snapshot: { ...snapshot, parts: 3 } }, "old, waits"],
    [{ ...discard, FAILS: "etcdctl*" }, "old, waits"],
  ])("with %j leaves the volume: %s", async (state, result) => {
    const { heed } = await asked(state);
    expect([await heed(), await heed()]).toEqual([result, result]);
  });

  test.each([
    ["store_find *.001", "old, waits"],
    ["mv */before-r", "old, waits"],
    ["mv */restoring", "blank, old aside, waits"],
    ["mv */draft *", "blank, old aside, waits"],
  ])("interrupted at `%s` loses nothing, and finishes later", async (call, meanwhile) => {
    const { heed } = await asked(discard);
    expect([await heed(`FAILS='${call}'`), await heed()]).toEqual([meanwhile, "snapshot, old aside"]);
  });

  test("does not move the data of a member that still runs", async () => {
    const { heed } = await asked(discard);
    expect(await heed("flock() { false; };")).toBe("old, waits");
  });

  test("uses a request once, even when it says to discard", async () => {
    const { heed, run, write, json } = await asked({ discardData: true });
    await heed();
    await run("finish_restore main");
    expect(json(`store/${OUTCOME}`)).toMatchObject({ outcome: "restored", by: "a" });
    write(`mnt/etcd-main/data/${WAL}`, "newer");
    expect(await heed()).toBe("newer");
    await run("rm -r mnt/etcd-main/*");
    expect(await heed()).toBe("blank");
  });

  test("leaves events alone until the snapshot has proved usable", async () => {
    const machine = await asked({ discardData: true, files: memberData("events") });
    expect(await machine.run("reconcile_restore events")).toMatchObject(waits("main is restored first"));
    expect(machine.read(`mnt/etcd-events/data/${WAL}`)).toBe("old");
    await machine.heed();
    expect(await machine.run("reconcile_restore events")).toMatchObject({ status: 0 });
    const flags = { "initial-cluster-state": "new", "initial-cluster-token": "events-r" };
    expect(etcdFlags(machine, "etcd-events")).toMatchObject(flags);
  });

  test("gives up the restore when the old members regain their quorum", async () => {
    const { heed, write } = await asked({});
    await heed();
    write(`store/${OUTCOME}`, { outcome: "refused" });
    expect(await heed()).toBe("blank, snapshot aside");
  });
});

describe("a running member", () => {
  const well = { old: true, healthy: ["10.0.0.1"] };

  test.each([
    ["with a quorum refuses the request", well, "refused"],
    ["without one leaves it open", { old: true }, "open"],
    [
      "cannot overrule a restore that won the race",
      { ...well, files: { [`rival/${OUTCOME}`]: { outcome: "restored" } } },
      "restored",
    ],
    ["says so if the others were restored", { ...well, outcome: "restored" }, "restored, waits"],
    ["restarts to discard its data", { ...well, discardData: true }, "open, restarts"],
    [
      "does not restart for a request that it has carried out",
      { ...discard, files: { "mnt/etcd-main/restored": "r" } },
      "open",
    ],
  ])("%s", async (_, state, result) => {
    const { run, json, calls, read } = await asked(state);
    const { status } = await run("watch_restore main");
    const said = [json(`store/${OUTCOME}`)?.outcome ?? "open", calls().includes("systemctl restart") && "restarts"];
    expect([...said, status && "waits"].filter(Boolean).join(", ")).toBe(result);
    expect(read(`mnt/etcd-main/data/${WAL}`)).toBe("old");
  });
});

test.each([
  [
    "another deployment's",
    { deployment: "lost" },
    ["PATCH extension-apiserver-authentication", "DELETE old", "PATCH fixed", "PATCH ci"],
  ],
  ["its own", undefined, ["PATCH extension-apiserver-authentication"]],
])("after restoring %s snapshot, a master records its load balancers once", async (_, source, expected) => {
  const changes = [];
  const node = (name, hour) => ({ metadata: { name, creationTimestamp: `2026-01-01T${hour}:00:00Z` } });
  const service = {
    kind: "Service",
    metadata: { namespace: "shop", name: "front" },
    status: { loadBalancer: { ingress: [{ ip: "192.0.2.1" }] } },
  };
  const { run, json } = await master({
    files: {
      "run/keelson/api.conf": "",
      "etc/kubernetes/pki/ca.crt": "ca",
      "etc/kubernetes/pki/front-proxy-ca.crt": "proxy",
      "mnt/etcd-main/restored": "r",
      "store/secrets/d/restore.json": { id: "r", expires: 2 ** 32, source },
      "store/state/d/restores/r-main.json": { at: "2026-01-01T11:00:00Z" },
      nodes: { items: [node("old", 10), node("new", 12)] },
      "services,ingresses": { items: [service, { kind: "Service", metadata: {}, status: {} }] },
      secrets: "shop/secrets/fixed shop/secrets/ci ",
    },
    setUp: 'kubectl() { cat "$3"; }',
    serve: ({ method, url }) => ({
      status: url.pathname.endsWith("/fixed") ? 422 : 200,
      body: `${changes.push(`${method} ${url.pathname.split("/").at(-1)}`)}`,
    }),
  });
  expect(await run("settle_restore; settle_restore")).toMatchObject({ status: 0 });
  expect(changes).toEqual(expected);
  expect(json("store/state/d/restores/r-addresses.json").loadBalancers).toEqual([
    { kind: "Service", name: "shop/front", address: "192.0.2.1" },
  ]);
});
