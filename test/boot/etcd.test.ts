import { describe, expect, test } from "vitest";
import { useMachines } from "./harness/machine.js";
import { Etcd, etcdFlags, master, member, memberData, waits } from "./harness/master.js";

useMachines();

const [A, B, C] = ["10.0.0.1", "10.0.0.2", "10.0.0.3"];
const peer = (address) => `https://${address}:2380`;
const FORMED = "store/state/d/formed-main.json";
const LOCK = "state/d/locks/etcd-main.json";
const formed = { [FORMED]: { by: "b" } };
const lock = (holder, expires = 9e9) => ({ holder, expires });

async function slot({ files = {}, FAILS = "", ...state }) {
  const etcd = Object.assign(new Etcd(), state);
  return { etcd, ...(await master({ files, env: { FAILS }, serve: etcd.serve })) };
}

describe("how a slot takes its place", () => {
  const FORMS = { state: "new", cluster: `a=${peer(A)},b=${peer(B)},c=${peer(C)}`, changes: [] };
  const RESUMES = { state: "existing", cluster: `a=${peer(A)}`, changes: [] };
  const JOINS = { state: "existing", cluster: `b=${peer(B)},c=${peer(C)},a=${peer(A)}`, changes: ["add learner"] };
  const REJOINS = { ...JOINS, changes: ["remove id-a", "add learner"] };
  const waitsFor = (reason, changes = []) => ({ reason, changes });
  const data = memberData("main");
  const locked = (place, value) => ({ files: { ...formed, [`${place}/${LOCK}`]: value }, healthy: [B] });

  test.each([
    ["blank, never formed: forms", {}, FORMS],
    ["blank, only events has formed: forms", { files: { "store/state/d/formed-events.json": {} } }, FORMS],
    ["blank, an earlier deployment formed: forms", { files: { "store/state/old/formed-main.json": {} } }, FORMS],
    ["a data folder without a log counts as blank", { files: { "mnt/etcd-main/data/member/snap/db": "" } }, FORMS],
    ["blank, store unreachable: waits", { FAILS: "store_*" }, waitsFor("503")],
    ["blank, unknown whether it formed: waits", { FAILS: "store_find *formed*" }, waitsFor("503")],
    ["blank, unknown whether a restore is asked for: waits", { FAILS: "store_find *restore*" }, waitsFor("503")],
    ["blank, formed, quorum lost: waits", { files: formed }, waitsFor("has formed before but has no quorum")],
    ["a member, formed: resumes", { files: { ...data, ...formed }, healthy: [B] }, RESUMES],
    ["a member, never formed: resumes", { files: data }, RESUMES],
    ["a member, store unreachable and quorum lost: resumes", { files: data, FAILS: "store_*" }, RESUMES],
    ["blank, formed, quorum: replaces its old member", { files: formed, healthy: [C] }, REJOINS],
    ["a new slot: joins", { files: formed, healthy: [B], members: [member("b", B), member("c", C)] }, JOINS],
    ["another slot is joining: waits", locked("store", lock("b")), waitsFor("b holds the lock")],
    ["another slot wins the race for the lock: waits", locked("rival", lock("c")), waitsFor("c holds the lock")],
    ["another slot's lock has expired: joins", locked("store", lock("b", 1)), REJOINS],
    ["its predecessor held the lock: joins", locked("store", lock("a")), REJOINS],
    ["the lock cannot be written: waits", { files: formed, healthy: [B], FAILS: "store_put*" }, waitsFor("503")],
    ["etcd keeps the old member: waits", { files: formed, healthy: [B], refuses: "remove" }, waitsFor("unhealthy")],
    [
      "etcd takes no learner: waits",
      { files: formed, healthy: [B], refuses: "add" },
      waitsFor("unhealthy", ["remove id-a"]),
    ],
  ])("%s", async (_, state, { reason, ...expected }) => {
    const machine = await slot(state);
    const outcome = await machine.run("settle_member() { :; }; reconcile_etcd main");
    expect(outcome).toMatchObject(reason ? waits(reason) : { status: 0 });
    const flags = etcdFlags(machine);
    const { changes } = machine.etcd;
    expect({ state: flags?.["initial-cluster-state"], cluster: flags?.["initial-cluster"], changes }).toEqual(expected);
    for (const [path, content] of Object.entries(data)) {
      expect(machine.read(path)).toBe(state.files?.[path] === undefined ? undefined : content);
    }
  });

  test("a store that denies four times that etcd has formed starts no empty one", async () => {
    const machine = await slot({ files: formed });
    const outcome = await machine.run("refresh_deployment() { :; }; DENIALS=4 launch_member main");
    expect(outcome).toMatchObject(waits("has formed before but has no quorum"));
    expect(etcdFlags(machine)).toBeUndefined();
  });

  test.each([
    ["once, just after five denials that etcd main has formed", "find_formed main", 1],
    ["five times, a minute after those", "find_formed main; echo $((EPOCHSECONDS - 60)) >$RUN_DIR/never-formed", 5],
    ["five times, after denials that concern only itself", "find_formed events; : >calls", 5],
  ])("the store is asked whether etcd events has formed %s", async (_, before, times) => {
    const machine = await slot({});
    expect(await machine.run(`${before}; find_formed events`)).toMatchObject({ status: 0 });
    expect(machine.calls().match(/store_find .*formed-events/g)).toHaveLength(times);
  });

  test("a join that was interrupted after the learner was added starts over", async () => {
    const machine = await slot({ files: formed, healthy: [B] });
    expect(await machine.run("FAILS='kubeadm*' launch_member main")).toMatchObject({ status: 1 });
    expect(await machine.run("launch_member main")).toMatchObject({ status: 0 });
    expect(machine.etcd.changes).toEqual(["remove id-a", "add learner", "remove id-new", "add learner"]);
    expect(etcdFlags(machine)).toMatchObject({ "initial-cluster": JOINS.cluster });
  });

  test("a member that never started decides again, and joins the cluster that formed without it", async () => {
    const machine = await slot({ healthy: [B] });
    const reconcile = "settle_member() { :; }; reconcile_etcd main";
    await machine.run(reconcile);
    machine.write(FORMED, {});
    await machine.run(reconcile);
    expect(etcdFlags(machine)).toMatchObject({ "initial-cluster-state": "new" });
    await machine.run(`touch -d '6 minutes ago' "$(etcd_manifest main)"; ${reconcile}`);
    expect(etcdFlags(machine)).toMatchObject({ "initial-cluster-state": "existing" });
  });
});

describe("a member that has started", () => {
  const own = (changes) => [{ ...member("a", A), ...changes }, member("b", B)];

  test.each([
    ["votes", { healthy: [A, B] }, [], ""],
    ["is promoted", { healthy: [A, B], members: own({ isLearner: true }) }, ["promote id-a"], ""],
    ["announces a new address", { healthy: [A], members: own({ peerURLs: [peer(C)] }) }, ["update id-a"], ""],
    ["waits to catch up", { healthy: [B], members: own({ isLearner: true }), refuses: "promote" }, [], "unhealthy"],
    ["waits for a quorum", {}, [], "no quorum yet"],
    ["waits for its own health", { healthy: [B] }, [], "does not answer yet"],
    ["never adds itself back", { healthy: [B], members: [member("b", B)] }, [], "was removed from the cluster"],
  ])("%s", async (_, state, changes, reason) => {
    const { run, etcd } = await slot(state);
    expect(await run("settle_member main")).toMatchObject(reason ? waits(reason) : { status: 0 });
    expect(etcd.changes).toEqual(changes);
  });
});

// test/e2e/etcd-voters.test.ts brings this about in real members.
describe("a member's Raft snapshots", () => {
  const LOGS = "var/log/pods/kube-system_etcd-machine-a_uid/etcd";
  const MANIFEST = "etc/kubernetes/manifests/etcd.yaml";
  const snapshots = [15, 16, 26].map(
    (index) => `mnt/etcd-main/data/member/snap/0000000000000002-${index.toString(16).padStart(16, "0")}.snap`,
  );
  const log = (voters, refusal = "Validation on configuration change failed") =>
    [
      '{"msg":"recovered v2 store from snapshot","snapshot-index":16}',
      '{"msg":"a switched to configuration voters=(1 2)"}',
      `{"msg":"${refusal}"}`,
      `{"msg":"a switched to configuration voters=(${voters}) learners=(4)"}`,
    ].join("\n");
  const members = [
    { ...member("b", B), ID: "10" },
    { ...member("a", A), ID: "1" },
    { ...member("c", C), ID: "4", isLearner: true },
  ];

  test.each([
    ["are set aside from the one that gave it outdated voters", log("1 2"), [true, false, false]],
    ["stay if its voters are right, although it refused a change", log("1 10"), [true, true, true]],
    ["stay if it refused no change, since one may be under way", log("1 2", ""), [true, true, true]],
  ])("%s", async (_, latest, kept) => {
    const files = {
      ...memberData("main"),
      ...Object.fromEntries([MANIFEST, ...snapshots].map((path) => [path, ""])),
      [`${LOGS}/9.log`]: log("1 3"),
      [`${LOGS}/10.log`]: latest,
    };
    const { run, has } = await slot({ files, members, healthy: [A, B] });

    const outcome = await run(`touch -d yesterday ${LOGS}/9.log; settle_member main`);

    const isSound = !kept.includes(false);
    expect(outcome).toMatchObject(isSound ? { status: 0 } : waits("outdated voters"));
    expect([MANIFEST, ...snapshots].map(has)).toEqual([isSound, ...kept]);
  });
});

describe("the step before the API server starts", () => {
  test.each([
    ["ends once the store says that etcd has formed", { healthy: [A] }, true],
    ["does not end without a quorum", {}, false],
    ["does not end while the store cannot record it", { healthy: [A], FAILS: "store_put*" }, false],
  ])("%s", async (_, state, ends) => {
    const { run, has } = await slot(state);
    const { status } = await run("keep() { :; }; PATIENCE=5 start_etcd main");
    expect({ ended: status === 0, isMarked: has(FORMED) }).toEqual({ ended: ends, isMarked: ends });
  });

  test("frees the lock after a join", async () => {
    const { run, json, etcd } = await slot({ files: formed, healthy: [A, B] });
    expect(await run("keep() { :; }; start_etcd main")).toMatchObject({ status: 0 });
    expect(etcd.changes).toEqual(["remove id-a", "add learner", "promote id-new"]);
    expect(json(`store/${LOCK}`).expires).toBeLessThanOrEqual(Date.now() / 1000);
    expect(json(FORMED)).toEqual({ by: "b" });
  });
});

describe("the cluster's keys", () => {
  const KEYS = "secrets/d/keys.json";
  const names = ["ca", "front-proxy-ca", "etcd/ca"].flatMap((name) => [`${name}.crt`, `${name}.key`]);
  const theirs = { files: Object.fromEntries([...names, "sa.key", "sa.pub"].map((name) => [name, "theirs"])) };

  test.each([
    ["are made by the first master", {}, "own ca\n"],
    ["are taken from the store", { files: { [`store/${KEYS}`]: theirs } }, "theirs"],
    ["are the winner's after a lost race", { files: { [`rival/${KEYS}`]: theirs } }, "theirs"],
    ["are not made while the store is unreachable", { FAILS: "store_find*" }, undefined],
    ["are not used until the store has them", { FAILS: "store_put*" }, undefined],
    ["are not made again for a cluster that has formed", { files: formed }, undefined],
    ["are not made again for a volume with data", { files: memberData("main") }, undefined],
  ])("%s", async (_, state, key) => {
    const { run, read, json } = await slot(state);
    const { status } = await run(`openssl() { echo key >"\${*: -1}"; }; issue_certificates`);
    expect(status).toBe(key ? 0 : 1);
    expect([read("etc/kubernetes/pki/ca.key"), json(`store/${KEYS}`)?.files["ca.key"]]).toEqual([key, key]);
  });
});
