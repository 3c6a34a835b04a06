import { beforeEach, describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { InputError, Place } from "../../../src/base/problems.js";
import "../../../src/components/self-managed/operate/status.js";
import { lastWait, Observer } from "../../../src/operate/status/observer.js";
import { loadTopologies } from "../../../src/workspace/load.js";
import { put, useWorkspace } from "../../cli/create/harness.js";
import { keelson } from "../../support/cli.js";
import { draft } from "../../support/clusters.js";
import { useStandIns } from "../stand-ins.js";
import { keys, useApiServer } from "./api-server.js";

const NAME = "demo.example.com";
/** The cluster's clock, which is not this computer's. */
const NOW = 1_767_225_600;
const DAY = 86_400;
const hooks = useStandIns();

useWorkspace();
const api = useApiServer();
let [topology, now, groups, nodes, pods, reports, objects, consoleOutput, a, b, c] = [];

const ready = (status, message) => [{ type: "Ready", status, message }];
const reportOf = (group) => reports.find((report) => report.group === group);
const machineOf = (group) => groups.find(({ name }) => name === group).machines[0];
const workers = () => groups.find(({ role }) => role === "node");

beforeEach(() => {
  const { all } = draft({ zones: ["us-east-1a", "us-east-1b", "us-east-1c"], masterCount: 3 });
  put("stacks/demo.yaml", all.map((document) => stringify(document)).join("---\n"));
  [topology] = loadTopologies([]).topologies;
  [a, b, c] = topology.groups.filter(({ role }) => role === "master").map(({ name }) => name);
  now = NOW;
  pods = [];
  consoleOutput = () => undefined;
  groups = topology.groups.map(({ name, role }) => {
    const machine = { id: `i-${name}`, providerId: `p/${name}`, group: name, zone: "z", state: "running" };
    const machines = [{ ...machine, launched: new Date((NOW - 3 * DAY) * 1000), isStale: false, isDetached: false }];
    return { name, role, exists: true, desired: 1, min: 1, max: 1, machines };
  });
  nodes = groups.map(({ name }) => ({
    metadata: { name: `i-${name}` },
    spec: { providerID: `p/${name}` },
    status: { conditions: ready("True"), nodeInfo: { kubeletVersion: "v1.34.3" } },
  }));
  reports = [a, b, c].map((group) => {
    const member = () => ({
      ...{ hasQuorum: true, isLearner: false, isLeader: group === a, version: "3.6.5", errors: [] },
      members: [a, b, c].map((name) => ({ name, isLearner: false })),
    });
    const certificates = Object.entries({ "ca.crt": 3000, "apiserver.crt": 300, "etcd/peer.crt": 200 }).map(
      ([name, days]) => ({ name, expires: NOW + days * DAY }),
    );
    const etcd = { main: member(), events: member() };
    return { format: 1, group, providerId: `p/${group}`, time: NOW - 5, isApiReady: true, certificates, etcd };
  });
  const snapshot = { name: "20251231T235000Z", time: NOW - 600, revision: 1, parts: 1, bytes: 1 };
  objects = {
    "config/nodes/deployment.json": { id: "d1", apiEndpoint: "https://api.demo.example.com" },
    "secrets/d1/keys.json": { files: keys },
    "state/d1/backups.json": { snapshots: [{ ...snapshot, sha256: "a".repeat(64), kubernetesVersion: "1.34.3" }] },
  };
  const read = async (key) => objects[key] && JSON.stringify({ format: 1, ...objects[key] });
  hooks.onPause = undefined;
  hooks.operator = {
    openStore: async () => ({ caller: "me", url: (key) => key, read, close() {} }),
    openMachines: async () => ({ groups: async () => groups, consoleOutput: async () => consoleOutput(), close() {} }),
  };
  api.answer = ({ url }) => {
    const leases = reports.map((each) => ({ metadata: { annotations: { "keelson/report": JSON.stringify(each) } } }));
    const items = { nodes, pods, leases }[url.pathname.split("/").at(-1)];
    if (url.pathname.endsWith("/keelson-addons")) return [200, { data: { state: JSON.stringify(addonState) } }];
    if (url.pathname.endsWith("/keelson-encryption")) return [404];
    return [200, items ? { metadata: {}, items } : "ok", { date: new Date(now * 1000).toUTCString() }];
  };
});

let addonState: object | undefined;
beforeEach(() => {
  addonState = undefined;
});

const run = (...words) => keelson("status", "--server", api.url, ...words, NAME);
const json = async () => JSON.parse((await run("-o", "json")).stdout);
const messages = (findings) => findings.map(({ message }) => message);

describe("a healthy cluster", () => {
  it("stays so with stale machines, and says what replaces them", async () => {
    machineOf(a).isStale = true;
    const { stdout, stderr, code } = await run();
    expect({ stderr, code }).toEqual({ stderr: "", code: 0 });
    expect(stdout).toMatch(new RegExp(`i-${a} +${a} +z +ready +1.34.3 +3d +stale\n`));
    expect(stdout).toMatch(new RegExp(`events +${a} +leader +yes +3.6.5`));
    expect(stdout).toContain(`Last backup: 20251231T235000Z, 10m ago.\n\n${NAME} is healthy.\n1 machine is stale`);
  });

  it("stays so when an add-on fails, and shows each one's state and last error", async () => {
    const entry = (name, error, step = "apply") => ({ name, step, version: "1.2.3", time: 1, error });
    const error = "Error: \u001b[31mno such chart";
    addonState = {
      format: 1,
      addons: [entry("calico", null), entry("aws-ebs-csi-driver", error), entry("old", "denied", "remove")],
    };
    const { stdout, stderr, code } = await run();
    expect(code).toBe(0);
    expect(stdout).toMatch(/^calico +applied +1\.2\.3/m);
    expect(stdout + stderr).toContain("no such chart");
    expect(stdout + stderr).not.toContain("\u001b[31m");
    expect((await json()).addons.map(({ name, state }) => `${name}: ${state}`)).toEqual([
      "aws-cloud-controller: pending",
      "aws-ebs-csi-driver: failed",
      "calico: applied",
      "old: not removed",
    ]);
  });

  it("has these fields in JSON", async () => {
    const status = await json();
    expect(status).toMatchObject({ cluster: NAME, time: "2026-01-01T00:00:00.000Z", healthy: true, warnings: [] });
    expect(status.groups.find(({ name }) => name === a).machines).toEqual([
      {
        ...{ id: `i-${a}`, providerId: `p/${a}`, zone: "z", address: null, launched: "2025-12-29T00:00:00.000Z" },
        ...{ state: "running", stale: false, detached: false, ready: true, problem: null, waitingFor: null },
        node: { name: `i-${a}`, ready: true, cordoned: false, version: "1.34.3" },
      },
    ]);
    expect(status.etcd).toMatchObject(["main", "events"].map((name) => ({ name, quorum: true, spare: 1 })));
    expect(status.certificates.map(({ name, group }) => [name, group])).toEqual([
      ...[a, b, c].map((group) => ["etcd/peer.crt", group]),
      ["ca.crt", null],
    ]);
  });

  it("gives the reason of a failed backup, until a later one is stored", async () => {
    reportOf(b).backup = { failure: { time: NOW - 60, request: 0, reason: "no room" } };
    const { healthy, warnings, backupFailure } = await json();
    expect([healthy, messages(warnings)]).toEqual([true, [`the last backup of etcd failed on ${b}: no room`]]);
    expect(backupFailure).toEqual({ group: b, time: "2025-12-31T23:59:00.000Z", reason: "no room" });
    objects["state/d1/backups.json"].snapshots[0].time = NOW - 30;
    expect(await json()).toMatchObject({ warnings: [], backupFailure: null });
  });

  it("shows the phase of a rotation, and how far it has come", async () => {
    const rotation = { subject: "ca", kinds: ["ca"], phase: "switch", since: NOW - 300 };
    objects["state/d1/rotation.json"] = { generation: 5, rotation, rotated: { "encryption-key": NOW - 3 * DAY } };
    for (const report of reports)
      report.keys = { generation: report.group === a ? 5 : 4, encryption: "k", isPublished: true };
    const { stdout, code } = await run();
    expect(code).toBe(0);
    expect(stdout).toContain("Secrets in etcd: encrypting.\nLast rotated: encryption-key 3d ago.\n");
    expect(stdout).toContain('the phase "switch" began 5m ago, and has reached 1 of 3 masters');
    expect(await json()).toMatchObject({
      rotation: { subject: "ca", phase: "switch", since: "2025-12-31T23:55:00.000Z" },
      rotated: { ca: null, "encryption-key": "2025-12-29T00:00:00.000Z" },
      warnings: [{ kind: "keys" }],
    });
  });

  it("gets warnings for what can wait", async () => {
    const [worker] = workers().machines;
    workers().machines.push({ ...worker, id: "i-old", providerId: "p/old", isDetached: true });
    reportOf(b).certificates[1].expires = NOW + 9 * DAY;
    objects["state/d1/backups.json"].snapshots[0].time = NOW - 3601;
    const { healthy, warnings } = await json();
    expect(healthy).toBe(true);
    expect(messages(warnings).join("\n")).toMatch(/i-old .* detached.*\napiserver.crt .* 9 days\n.* overdue/);
  });
});

describe("etcd has no member to spare", () => {
  const everyListing = (change) => {
    for (const { etcd } of reports) change(etcd.events.members);
  };
  it.each([
    ["has no fresh report", () => Object.assign(reportOf(c), { time: NOW - 46 })],
    ["has no fresh report", () => Object.assign(reportOf(c), { time: NOW + 3600 })],
    ["has no fresh report", () => Object.assign(machineOf(c), { state: "leaving" })],
    ["has no fresh report", () => Object.assign(machineOf(c), { providerId: "p/successor" })],
    ["has no fresh report", () => Object.assign(machineOf(c), { launched: new Date(NOW * 1000) })],
    ["has no fresh report", () => Object.assign(reportOf(c), { format: 2 })],
    ["does not answer", () => Object.assign(reportOf(c).etcd, { events: null })],
    ["cannot reach a quorum", () => Object.assign(reportOf(c).etcd.events, { hasQuorum: false })],
    ["is still a learner", () => everyListing((members) => Object.assign(members[2], { isLearner: true }))],
    ["has not joined", () => everyListing((members) => members.pop())],
    ["is not in the manifest", () => everyListing((members) => members.push({ name: "x", isLearner: false }))],
  ])("when one %s (%#)", async (problem, change) => {
    change();
    const { stdout, code } = await run("-o", "json");
    const { healthy, etcd } = JSON.parse(stdout);
    expect([healthy, code, etcd[1].spare]).toEqual([false, 2, 0]);
    expect(etcd[1].members.filter((member) => !member.healthy)).toMatchObject([
      { problem: expect.stringContaining(problem) },
    ]);
  });

  it("when a master has just died, which only confirm waits to see", async () => {
    const observer = await Observer.open(topology, { server: api.url });
    hooks.onPause = () => {
      now += 15;
      for (const group of [a, b]) reportOf(group).time = now;
    };
    expect((await observer.observe()).etcd[0].spare).toBe(1);
    expect((await observer.confirm()).etcd[0].spare).toBe(0);
    reportOf(c).time = now;
    hooks.onPause = () => {
      now += 10;
      for (const report of reports) report.time = now;
    };
    expect((await observer.confirm()).etcd[0].spare).toBe(1);
  });
});

describe("an unhealthy cluster", () => {
  const pod = () => ({ metadata: { name: "kube-scheduler" }, spec: { nodeName: `i-${a}` }, status: {} });
  it.each([
    ["has 1 of 2 machines: no capacity", () => Object.assign(workers(), { desired: 2, problem: "no capacity" })],
    ["has not been applied", () => Object.assign(workers(), { exists: false, machines: [] })],
    ["is not ready: no CNI", () => Object.assign(nodes[0].status, { conditions: ready("False", "no CNI") })],
    ["NetworkUnavailable", () => nodes[0].status.conditions.push({ type: "NetworkUnavailable", status: "True" })],
    ["pods that are not ready: kube-scheduler", () => pods.push(pod())],
    ["API server that is not ready", () => Object.assign(reportOf(a), { isApiReady: false })],
    ["reports alarm:NOSPACE", () => reportOf(a).etcd.main.errors.push("alarm:NOSPACE")],
    ["has expired", () => Object.assign(reportOf(a).certificates[1], { expires: NOW })],
  ])("says %s", async (problem, change) => {
    change();
    expect(messages((await json()).problems)).toEqual([expect.stringContaining(problem)]);
  });

  it("says what a machine waits for, as text", async () => {
    nodes = nodes.filter(({ metadata }) => metadata.name !== workers().machines[0].id);
    consoleOutput = () => "[ 9.1] keelson[81]: Waiting for the deployment: \x1b[31m403\x00\r\n[ 9.2] eth0: up\r\n";
    const { stdout, code } = await run();
    expect(code).toBe(2);
    expect(stdout).toMatch(/has not joined\n {2}i-\S+ waits for the deployment: 403\\x00\n/);
    consoleOutput = () => {
      throw InputError.at(Place.ofOption(NAME), "denied", "Ask.");
    };
    expect(messages((await json()).warnings)).toEqual(["consoles cannot be read: denied"]);
  });

  it("shows etcd from the store while the API is down", async () => {
    api.answer = () => [401, { message: "Unauthorized" }];
    const report = { ...reportOf(a), time: Math.floor(Date.now() / 1000), isApiReady: false };
    for (const member of Object.values(report.etcd)) member.hasQuorum = false;
    objects[`state/d1/reports/${a}.json`] = report;
    const { api: seen, problems, backup } = await json();
    expect([seen.ready, backup.name]).toEqual([false, "20251231T235000Z"]);
    expect(messages(problems)).toContain(`etcd main: the member ${a} cannot reach a quorum`);
  });

  it("is waited for from before its first master has keys", async () => {
    const { "secrets/d1/keys.json": made, ...before } = objects;
    objects = before;
    hooks.onPause = () => Object.assign(objects, { "secrets/d1/keys.json": made });
    const { stderr, code } = await run("--wait");
    expect({ stderr, code }).toEqual({
      stderr: "Waiting: no master has made the cluster's keys yet (and 2 more)\n",
      code: 0,
    });
  });

  it("is shown when the wait is over", async () => {
    workers().desired = 2;
    expect(await run("--wait=1ms")).toMatchObject({ code: 2, stdout: expect.stringContaining("is not healthy") });
  });
});

it("warns of another cluster's masters in its store, and refuses the store if they have its name", async () => {
  const objection = { cluster: "copy.example.com", id: "d2", time: Math.floor(Date.now() / 1000) };
  objects["state/objection.json"] = objection;
  expect(await json()).toMatchObject({ healthy: true, warnings: [{ kind: "store", subject: "copy.example.com" }] });
  expect((await run()).stdout).toContain("masters of copy.example.com in the deployment d2 are using this store");
  objection.cluster = NAME;
  expect((await run()).refusal).toContain("but it holds the deployment d1");
});

it("refuses a wait that is no length of time", async () => {
  expect((await run("--wait", "10")).refusal).toContain('--wait: error: "10" is not a length of time');
});

it("takes a wait on the console only while it is the boot program's last word", () => {
  const wait = "keelson[1]: Waiting for etcd main: no quorum yet\n";
  expect(lastWait(`${wait}systemd[1]: Waiting for device: sda\n`)).toBe("etcd main: no quorum yet");
  for (const later of ["The API server is ready.", "This node has joined.", "Booting i-1 as a node of demo"]) {
    expect(lastWait(`${wait}keelson[1]: ${later}\n`)).toBeUndefined();
  }
});
