import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, openSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { useMachines } from "../boot/harness/machine.js";
import { master, waits } from "../boot/harness/master.js";
import { run } from "./support/command.js";
import { toolFolder } from "./support/tools.js";

useMachines();

const programs = toolFolder("KEELSON_LAB_ETCD") ?? "";
const ADDRESSES = { a: "127.0.9.1", b: "127.0.9.2", c: "127.0.9.3" };
const client = (slot) => `http://${ADDRESSES[slot]}:23790`;
const peer = (slot) => `http://${ADDRESSES[slot]}:23800`;
const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 200 });

async function call(slot, path, body = {}) {
  const reply = await fetch(`${client(slot)}/v3/${path}`, { method: "POST", body: JSON.stringify(body) });
  if (!reply.ok) throw new Error(await reply.text());
  return reply.json();
}

const reachVersion = (version) =>
  eventually(async () => {
    expect(await (await fetch(`${client("a")}/version`)).json()).toMatchObject({ etcdcluster: version });
  });

/** Three real members. The boot program runs in slot a, and the test is its kubelet. */
async function cluster() {
  const machine = await master({
    setUp: `call_etcd() { command curl --silent --fail --data "$4" ${client("a")}/$3; }; record stop_member`,
  });
  const running = new Map<string, ChildProcess>();
  let starts = 0;
  const stop = async (slot) => {
    running.get(slot).kill();
    await once(running.get(slot), "exit");
  };
  const start = (slot, state = "existing") => {
    const logs = machine.path(`var/log/pods/kube-system_etcd-machine-${slot}_uid/etcd`);
    const data = machine.path(slot === "a" ? "mnt/etcd-main/data" : `mnt/${slot}-${state}`);
    const members = Object.keys(ADDRESSES).map((name) => `${name}=${peer(name)}`);
    const flags = `--name=${slot} --data-dir=${data} --initial-cluster=${members} --initial-cluster-state=${state}
      --listen-client-urls=${client(slot)} --advertise-client-urls=${client(slot)}
      --listen-peer-urls=${peer(slot)} --initial-advertise-peer-urls=${peer(slot)}`;
    mkdirSync(logs, { recursive: true });
    const log = openSync(join(logs, `${starts++}.log`), "w");
    running.set(slot, spawn(join(programs, "etcd"), flags.split(/\s+/), { stdio: ["ignore", log, log] }));
  };
  const restart = async (slot) => {
    await stop(slot);
    start(slot);
    await eventually(() => call(slot, "cluster/member/list"));
  };
  const boot = async (command) => {
    await run("chmod", ["-R", "a+rwX", machine.path("mnt")]);
    return machine.run(command);
  };
  onTestFinished(() => {
    for (const member of running.values()) member.kill("SIGKILL");
  });
  return { machine, start, stop, restart, boot };
}

test.skipIf(programs === "")("a member that restarts with outdated voters is mended, and keeps its data", async () => {
  const { machine, start, stop, restart, boot } = await cluster();
  const read = () => call("a", "kv/range", { key: btoa("key"), count_only: true });

  // With a member missing, the log opens with the version 3.0. A replay takes that for a downgrade, and saves a snapshot.
  start("a", "new");
  start("c", "new");
  await reachVersion("3.0.0");
  start("b", "new");
  // A replay goes a megabyte at a time.
  const large = { key: btoa("key"), value: "A".repeat(800_000) };
  for (let round = 0; round < 4; round++) await eventually(() => call("a", "kv/put", large));

  const { header } = await eventually(() => call("b", "maintenance/status"));
  await stop("b");
  await eventually(() => call("a", "cluster/member/remove", { ID: header.member_id }));
  const { member } = await eventually(() => call("a", "cluster/member/add", { peerURLs: [peer("b")] }));
  start("b");
  await eventually(() => call("b", "cluster/member/list"));
  // The leader raises the version only every few seconds, and until then a replay sees no downgrade.
  await reachVersion("3.6.0");

  await restart("a");
  expect(await boot("require_sound_voters main; watch_voters main")).toMatchObject({ status: 0 });
  expect(machine.calls()).toBe("");

  await restart("a");
  await eventually(async () => {
    await Promise.any(
      ["a", "b", "c"].map((slot) => call(slot, "maintenance/transfer-leadership", { targetID: member.ID })),
    );
    expect(await call("a", "maintenance/status")).toMatchObject({ leader: member.ID });
  });
  await expect(read()).rejects.toThrow("request timed out");
  expect(await boot("watch_voters main; require_sound_voters main")).toMatchObject(waits("outdated voters"));
  expect(machine.calls()).toMatch(/^systemctl restart .*\nstop_member main\nmv /);
  expect(readdirSync(machine.path("mnt/etcd-main/data/member/snap"))).toContainEqual(expect.stringMatching(/broken$/));

  await restart("a");
  expect(await eventually(read)).toMatchObject({ count: "1" });
  expect(await boot("require_sound_voters main")).toMatchObject({ status: 0 });
});
