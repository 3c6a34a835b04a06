import { statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { useMachines } from "./harness/machine.js";
import { Etcd, etcdFlags, memberData, SLOTS, waits } from "./harness/master.js";
import { Site } from "./harness/standalone.js";

useMachines();

const MOVED = SLOTS.map((slot, index) => ({ ...slot, address: `10.0.9.${index + 1}` }));
const POD_HOSTS = "var/lib/kubelet/pods/uid/etc-hosts";
const LOCALHOST = "127.0.0.1 localhost\n";
const peerLines = (slots) =>
  slots.map(({ name, address }) => `${address} ${name}.etcd.keelson.internal # keelson-etcd\n`);
const url = (slot, port = 2380) => `https://${slot}.etcd.keelson.internal:${port}`;
/** The harness loads both roles' scripts. */
const AS_MASTER = "ROLE=master; unset -f update_api_hosts; record keep";
const AS_NODE = "ROLE=node; unset -f write_peer_hosts await_own_slot; record keep";

describe("a new master", () => {
  const [own, ...others] = SLOTS;

  test.each([
    ["another address", [{ ...own, address: "10.0.0.9" }, ...others], "fake://a at 10.0.0.9"],
    [
      "its predecessor at the same address",
      [{ ...own, providerId: "fake://old" }, ...others],
      "fake://old at 10.0.0.1",
    ],
    ["no such slot", others, "no machine"],
  ])("waits while the deployment has %s", async (_, slots, listed) => {
    const site = new Site("digitalocean");
    site.deploy(slots);
    const { run, read } = await site.master("a", {
      files: { "etc/hosts": LOCALHOST },
      env: { PATIENCE: "2" },
      setUp: AS_MASTER,
    });
    expect(await run("learn_deployment")).toMatchObject({
      status: 124,
      stderr: expect.stringContaining(`it has ${listed} in`),
    });
    expect(read("etc/hosts")).toBe(LOCALHOST);
    site.deploy([{ ...own, providerId: "fake://a" }, ...others]);
    expect(await run("learn_deployment")).toMatchObject({ status: 0 });
    expect(read("etc/hosts")).toBe([LOCALHOST, ...peerLines(SLOTS)].join(""));
  });

  test("restarts without the store, and then follows the deployment", async () => {
    const site = new Site("digitalocean");
    site.intercept = () => ({ status: 503 });
    const { run, calls } = await site.master("a", { files: { "etc/hosts": LOCALHOST }, setUp: AS_MASTER });
    expect(await run("learn_deployment")).toMatchObject({ status: 0 });
    expect(calls()).toMatch(/^keep 5 .* follow_masters$/m);
  });
});

describe("when the masters have moved", () => {
  async function followed(setUp, lines) {
    const site = new Site("digitalocean");
    site.deploy(MOVED);
    const hosts = LOCALHOST + lines.join("");
    const other = "var/lib/kubelet/pods/other/etc-hosts";
    const files = { "etc/hosts": hosts, [POD_HOSTS]: `# Managed.\n${hosts}10.1.1.1\talias\n`, [other]: LOCALHOST };
    const machine = await site.master("a", { files, setUp });
    const { ino } = statSync(machine.path(POD_HOSTS));
    expect(
      await machine.run("follow_masters; cp var/lib/kubelet/pods/uid/etc-hosts once; follow_masters"),
    ).toMatchObject({
      status: 0,
    });
    // The pod has the file mounted.
    expect(statSync(machine.path(POD_HOSTS)).ino).toBe(ino);
    expect([machine.read("once"), machine.read(other)]).toEqual([machine.read(POD_HOSTS), LOCALHOST]);
    const linesOf = (name) => machine.read(name).match(/.*\S.*\n/g);
    expect(linesOf(POD_HOSTS).sort()).toEqual(["# Managed.\n", "10.1.1.1\talias\n", ...linesOf("etc/hosts")].sort());
    return linesOf("etc/hosts");
  }

  test("a master and its etcd pods find their peers", async () => {
    const api = "10.0.0.1 api # keelson\n";
    expect(await followed(AS_MASTER, [...peerLines(SLOTS), api])).toEqual([LOCALHOST, api, ...peerLines(MOVED)]);
  });

  test("a node and its pods lose the old addresses, even if those were longer", async () => {
    const lines = (addresses) => addresses.map((address) => `${address} api # keelson\n`);
    const hosts = await followed(AS_NODE, lines(["10.0.200.101", "10.0.200.102", "10.0.200.103"]));
    expect(hosts.sort()).toEqual([...lines(MOVED.map(({ address }) => address)), LOCALHOST]);
  });
});

describe("etcd's peers are names", () => {
  test("in a new cluster, and in the member's certificate, but not in the settings that masters share", async () => {
    const site = new Site("digitalocean");
    site.deploy(SLOTS, { apiNames: [] });
    const machine = await site.master("a");
    const { stdout } = await machine.run("launch_member events; write_master_config; kubeadm_config .");
    expect(etcdFlags(machine, "etcd-events")).toMatchObject({
      "initial-cluster": SLOTS.map(({ name }) => `${name}=${url(name, 2383)}`).join(),
      "initial-advertise-peer-urls": url("a", 2383),
      "listen-peer-urls": "https://10.0.0.1:2383",
    });
    expect(machine.json("run/keelson/master.yaml").etcd.local.peerCertSANs).toEqual(["a.etcd.keelson.internal"]);
    expect(JSON.parse(stdout).etcd).toBeUndefined();
  });

  test("so a member that has moved changes nothing in etcd, and one without its data joins as a learner", async () => {
    const site = new Site("digitalocean");
    const etcd = new Etcd();
    etcd.members = SLOTS.map(({ name }) => ({ ID: `id-${name}`, name, peerURLs: [url(name)] }));
    etcd.healthy = ["10.0.0.2"];
    site.intercept = (_, request) => (request.url.port === "2379" ? etcd.serve(request) : undefined);
    site.put("state/d/formed-main.json", {});
    const moved = await site.master("a", { files: memberData("main") });
    expect([await moved.run("reconcile_etcd main"), etcd.changes]).toMatchObject([waits("does not answer yet"), []]);
    const blank = await site.master("a");
    await blank.run("reconcile_etcd main");
    expect(etcd.changes).toEqual(["remove id-a", "add learner", "promote id-new"]);
    expect(etcdFlags(blank)["initial-cluster"]).toBe(["b", "c", "a"].map((name) => `${name}=${url(name)}`).join());
  });

  test("but not where masters keep their addresses", async () => {
    const { stdout } = await (await new Site("openstack").master("a")).run("peer_url main");
    expect(stdout).toBe("https://10.0.0.1:2380\n");
  });
});
