import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { type Machine, useMachines } from "../boot/harness/machine.js";
import { etcdFlags, memberData } from "../boot/harness/master.js";
import { Site } from "../boot/harness/standalone.js";
import { run } from "./support/command.js";
import { toolFolder } from "./support/tools.js";

useMachines();

const programs = toolFolder("KEELSON_LAB_ETCD") ?? "";
const kubernetes = toolFolder("KEELSON_LAB_KUBERNETES_1_34") ?? "";
const POD_HOSTS = "var/lib/kubelet/pods/uid/etc-hosts";
const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 200 });

/** Real members, whose peers have kubeadm's certificates. The boot program gives each its flags and its hosts file. */
class Cluster {
  private readonly site = new Site("digitalocean");
  private readonly folder = mkdtempSync(join(tmpdir(), "etcd-"));
  private readonly slots = new Map<string, { address: string; machine: Machine; member: ChildProcess }>();

  constructor() {
    onTestFinished(() => {
      for (const { member } of this.slots.values()) member.kill("SIGKILL");
    });
  }

  apply(addresses: Record<string, string>): void {
    const slots = Object.entries(addresses).map(([name, address]) => ({ name, address }));
    this.site.deploy(slots, { apiNames: [] });
  }

  async follow(): Promise<void> {
    for (const { machine } of this.slots.values()) await machine.run("follow_masters");
  }

  async stop(slot: string): Promise<void> {
    const { member } = this.slots.get(slot);
    member.kill("SIGKILL");
    await once(member, "exit");
  }

  /** A new machine, with the slot's volume. */
  async boot(slot: string, address: string): Promise<void> {
    const machine = await this.site.master(slot, {
      files: { "etc/hosts": "127.0.0.1 localhost\n", ...(this.slots.has(slot) && memberData("main")) },
      setUp: `ADDRESS=${address} ROLE=master; unset -f update_api_hosts; record keep`,
    });
    expect(await machine.run("learn_deployment; write_master_config; launch_member main")).toMatchObject({ status: 0 });
    machine.write(POD_HOSTS, machine.read("etc/hosts"));
    const pki = await this.issue(machine.json("run/keelson/master.yaml").etcd);
    const flags = {
      ...etcdFlags(machine),
      "data-dir": join(this.folder, slot),
      "listen-client-urls": `http://${address}:2379`,
      "advertise-client-urls": `http://${address}:2379`,
      "listen-metrics-urls": `http://${address}:2381`,
      "peer-cert-file": join(pki, "peer.crt"),
      "peer-key-file": join(pki, "peer.key"),
      "peer-trusted-ca-file": join(pki, "ca.crt"),
      "peer-client-cert-auth": "true",
    };
    const etcd = [join(programs, "etcd"), ...Object.entries(flags).map(([name, value]) => `--${name}=${value}`)];
    // As the kubelet does, in a mount namespace of the member's own.
    const pod = ["--mount", "sh", "-c", 'mount --bind "$0" /etc/hosts && exec "$@"', machine.path(POD_HOSTS)];
    this.slots.set(slot, { address, machine, member: spawn("unshare", [...pod, ...etcd], { stdio: "ignore" }) });
  }

  private async issue(etcd: object): Promise<string> {
    const apiVersion = "kubeadm.k8s.io/v1beta4";
    const [config, pki] = [join(this.folder, "kubeadm.yaml"), join(this.folder, "pki")];
    const documents = [
      { apiVersion, kind: "InitConfiguration", localAPIEndpoint: { advertiseAddress: "10.0.0.1" } },
      { apiVersion, kind: "ClusterConfiguration", kubernetesVersion: "v1.34.3", certificatesDir: pki, etcd },
    ];
    writeFileSync(config, documents.map((document) => JSON.stringify(document)).join("\n---\n"));
    for (const name of ["etcd-ca", "etcd-peer"]) {
      await run(join(kubernetes, "kubeadm"), ["init", "phase", "certs", name, "--config", config]);
    }
    const own = mkdtempSync(join(this.folder, "pki-"));
    await run("cp", ["-rT", join(pki, "etcd"), own]);
    for (const name of ["peer.crt", "peer.key"]) rmSync(join(pki, "etcd", name));
    return own;
  }

  async call(slot: string, path: string, body: object, milliseconds = 2000) {
    const request = { method: "POST", body: JSON.stringify(body), signal: AbortSignal.timeout(milliseconds) };
    const reply = await fetch(`http://${this.slots.get(slot).address}:2379/v3/${path}`, request);
    if (!reply.ok) throw new Error(await reply.text());
    return reply.json();
  }

  /** Writes through each member, which takes a quorum, and finds all that was written before. */
  async write(round: string, keysBefore: number): Promise<void> {
    for (const slot of this.slots.keys()) await eventually(() => this.call(slot, "kv/put", { key: btoa(round) }));
    for (const slot of this.slots.keys()) {
      const all = { key: "AA==", range_end: "AA==", count_only: true };
      expect(await eventually(() => this.call(slot, "kv/range", all))).toMatchObject({ count: `${keysBefore + 1}` });
    }
  }
}

const withTools = test.skipIf(programs === "" || kubernetes === "");

withTools("etcd follows one of three masters to a new address, and then all three at once", async () => {
  const cluster = new Cluster();
  const first = { a: "127.0.10.1", b: "127.0.10.2", c: "127.0.10.3" };
  cluster.apply(first);
  for (const [slot, address] of Object.entries(first)) await cluster.boot(slot, address);
  await cluster.write("formed", 0);

  await cluster.stop("c");
  cluster.apply({ ...first, c: "127.0.10.4" });
  await cluster.boot("c", "127.0.10.4");
  await cluster.follow();
  await cluster.write("one moved", 1);

  // Each starts while the deployment is wrong about the others, and one gets another's old address.
  const last = { a: "127.0.10.5", b: "127.0.10.6", c: "127.0.10.1" };
  for (const slot of Object.keys(last)) await cluster.stop(slot);
  for (const [slot, address] of Object.entries(last)) {
    cluster.apply({ a: "127.0.10.7", b: "127.0.10.1", c: "127.0.10.8", [slot]: address });
    await cluster.boot(slot, address);
  }
  await expect(cluster.call("a", "kv/range", { key: btoa("formed") }, 3000)).rejects.toThrow();
  cluster.apply(last);
  await cluster.follow();
  await cluster.write("all moved", 2);
});

withTools("etcd follows a single master to a new address", async () => {
  const cluster = new Cluster();
  cluster.apply({ a: "127.0.11.1" });
  await cluster.boot("a", "127.0.11.1");
  await cluster.write("formed", 0);
  await cluster.stop("a");
  cluster.apply({ a: "127.0.11.2" });
  await cluster.boot("a", "127.0.11.2");
  await cluster.write("moved", 1);
});
