import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { BOOT, useMachines } from "./harness/machine.js";
import { Etcd, master, waits } from "./harness/master.js";

useMachines();

const INDEX = "state/d/backups.json";

async function backingUp() {
  const machine = await master({
    serve: Object.assign(new Etcd(), { healthy: ["10.0.0.1"] }).serve,
    setUp: `BACKUP_PART_SIZE=1K
      back_up() { read_backup_index; take_snapshot; store_snapshot "$(pack_snapshot "$1" 0)"; }`,
  });
  const stored = () => readdirSync(machine.path("store/secrets/backups/d"), { recursive: true });
  return {
    ...machine,
    index: () => machine.json(`store/${INDEX}`),
    parts: () => stored().filter((name) => name.includes("/")),
  };
}

describe("backups", () => {
  test("retention thins ten days of snapshots, and keeps three however old they are", async () => {
    const { run, write } = await backingUp();
    const retain = async (now) => {
      const { stdout } = await run(`jq --argjson now ${now} --argjson retention 604800 "$BACKUP_RETENTION" index`);
      return JSON.parse(stdout);
    };
    const snapshots = Array.from({ length: 721 }, (_, age) => ({
      name: `${age}`,
      time: 864_000 - age * 1200,
      parts: 1,
    }));
    write("index", { snapshots, unlisted: [] });

    const kept = await retain(864_000);
    const every = (step, from, count) => Array.from({ length: count }, (_, index) => `${from + index * step}`);
    expect(kept.snapshots.map(({ name }) => name)).toEqual([
      ...every(1, 0, 20),
      ...every(3, 21, 17),
      ...every(72, 72, 6),
    ]);
    expect(kept.unlisted).toHaveLength(721 - 43);
    expect((await retain(1e8)).snapshots).toEqual(snapshots.slice(0, 3));
  });

  test("a damaged or half-stored snapshot is never listed, and no part outlasts its entry", async () => {
    const { run, index, parts } = await backingUp();
    await run("back_up 1");
    expect(await run("DAMAGE=x back_up 2")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("checksum"),
    });
    expect(await run("FAILS='store_put *.002' back_up 3")).toMatchObject({ status: 1 });
    expect(index().snapshots).toMatchObject([{ time: 1, parts: 3 }]);
    expect(parts()).toHaveLength(5);

    await run("for time in 1000001 1000002 1000003; do back_up $time; done");
    expect(index()).toMatchObject({ snapshots: [{ time: 1000003 }, {}, { time: 1000001 }], unlisted: [] });
    expect(parts()).toHaveLength(9);
  });

  test("a master that loses the race for the index uploads nothing", async () => {
    const { run, write, index, calls } = await backingUp();
    const theirs = { snapshots: [{ name: "theirs" }], unlisted: [] };
    write(`rival/${INDEX}`, theirs);
    expect(await run("back_up 1")).toMatchObject(waits("another master changed"));
    expect(index()).toEqual(theirs);
    expect(calls()).not.toContain("store_put secrets/");
  });

  test("a snapshot does not fill the root volume", async () => {
    const { run, calls } = await backingUp();
    expect(await run("FREE_BYTES=9000 back_up 1")).toMatchObject(waits("rootVolumeSize"));
    expect(calls()).not.toContain("etcdctl");
  });
});

describe("a master's round of backups", () => {
  const COPY = "store/offsite/demo/";

  async function round() {
    const machine = await backingUp();
    const backup = {
      intervalSeconds: 1200,
      retentionSeconds: 3600,
      jobs: {},
      copy: { bucket: "offsite", prefix: "demo/", region: "r" },
    };
    machine.write(`${BOOT}/machine.json`, { kubernetesVersion: "1.34.3", backup });
    machine.write("store/secrets/d/encryption.json", { keys: ["the key"] });
    machine.write(`${COPY}state/deployments.json`, { format: 1, deployments: [{ id: "lost" }] });
    // The job that extends the lock would spin, since no time passes here.
    const run = (request, fails = "") =>
      machine.run(`read_config_map() { echo "${request}"; }; sleep() { return 1; }; kill() { :; }
        announce_backups; FAILS='${fails}'; back_up_when_due`);
    return { ...machine, run, failure: () => machine.json("run/keelson/backup-report").failure };
  }

  test("copies the snapshot and its keys, and then takes another only on a new request", async () => {
    const { run, index, json, has, calls, failure } = await round();
    expect(await run("")).toMatchObject({ status: 0 });
    const [{ name, isFinished }] = index().snapshots;
    expect([isFinished, failure()]).toEqual([true, undefined]);
    expect(json(`${COPY}state/d/backups.json`).snapshots).toMatchObject([{ name }]);
    expect(has(`${COPY}secrets/backups/d/${name}/snapshot.db.gz.002`)).toBe(true);
    expect(json(`${COPY}secrets/d/encryption.json`)).toEqual({ keys: ["the key"] });
    expect(json(`${COPY}state/deployments.json`).deployments).toMatchObject([{ id: "lost" }, { id: "d" }]);
    expect(calls()).not.toContain("keys.json");

    for (const request of ["", "a[$(false)]", "4", "4", "2"]) await run(request);
    expect(calls().match(/snapshot save/g)).toHaveLength(2);
    expect(index().snapshots[0].request).toBe(4);
  });

  test("does not take a store that is out of reach for a failure while none is due", async () => {
    const { run, bash, failure } = await round();
    await run("");
    await bash("rm run/keelson/backup-next");
    await run("", "store_find *");
    expect(failure()).toBeUndefined();
    await run("1", "store_find *");
    expect(failure()).toMatchObject({ request: 1 });
  });

  test.each([
    ["store_find *", /^the store answered 503/, 0],
    ["store_put *locks*", /^the store answered 503/, 0],
    ["store_put offsite/*", /^it was stored, but not copied to offsite: the store answered 503/, 1],
  ])("reports why it failed at %s, and does not try again at once", async (fails, reason, stored) => {
    const { run, index, read, calls, failure } = await round();
    expect(await run("4", fails)).toMatchObject({ status: 0 });
    expect(failure()).toMatchObject({ request: 4, reason: expect.stringMatching(reason) });
    expect(read("run/keelson/backup-metrics")).toContain(`last_failure_timestamp_seconds ${failure().time}\n`);
    expect(index()?.snapshots.filter(({ isFinished }) => !isFinished).length ?? 0).toBe(stored);
    const before = calls();
    await run("4");
    expect(calls()).toBe(before);
  });
});
