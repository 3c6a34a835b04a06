import { expect, test } from "vitest";
import { parse } from "yaml";
import { applied, clusterWith } from "./harness/cluster.js";
import { BOOT, fakeAdapter, machine, rooted, useMachines } from "./harness/machine.js";
import { Etcd, member } from "./harness/master.js";
import masterStandIns from "./harness/master.sh";

useMachines();

// The tests of the host and of the lab install the real programs. Each loop of maintenance makes one round.
const STAND_INS = `${masterStandIns}
  record kubectl nvidia-smi nvidia-ctk nvidia-container-runtime
  ip() { echo '[{"ifname": "ens5", "addr_info": [{"local": "10.0.0.1"}]}]'; }
  # A pause between two questions to the store is no wait, nor is one before a first round.
  eval "waiting_$(declare -f sleep)"
  sleep() { [[ $1 == 0.5 || -n \${AFTER:-} ]] || waiting_sleep "$@"; }
  openssl() { [[ $1 != x509 ]] && echo key >"\${*: -1}"; }
  cmp() { [[ $* == *host-applied.json ]] || command cmp "$@"; }`;

/** A new machine with nothing but its group's user data. */
async function launched(features, group) {
  const etcd = Object.assign(new Etcd(), { healthy: ["10.0.0.1"], members: [member(group, "10.0.0.1")] });
  const made = await machine({
    serve: etcd.serve,
    files: {
      ...{ "etc/hosts": "", "etc/containerd/config.toml": "", "dev/m": "", "dev/e": "" },
      "cloud/secret": { auths: { "m.example.com": { username: "u", password: "p" } } },
    },
  });
  const { objects, userData } = applied(clusterWith(features), fakeAdapter, (_, text) => rooted(text, made.root));
  for (const [key, content] of objects) made.write(`store/${key}`, content);
  for (const { path, content } of parse(userData.get(group)).write_files) made.write(path, rooted(content, made.root));
  made.write("stand-ins.sh", made.read("stand-ins.sh") + STAND_INS);
  const boot = async () =>
    (await made.bash("set -a; source etc/keelson/environment; PATIENCE=1 bash var/lib/keelson/loader.sh")).stderr;
  return { ...made, boot };
}

test("a master boots from its user data as far as maintenance", async () => {
  const { boot, has, calls } = await launched(["backup", "addresses", "registry", "units"], "master-eu-west-1a");
  const log = await boot();
  expect(log).toMatch(/registry credentials are in place.*forming a new cluster.*The API server is ready/s);
  expect(log).not.toMatch(/command not found|unbound variable/);
  expect(has("store/state/d/formed-events.json")).toBe(true);
  expect(calls()).toContain("delete cronjob etcd-backup-cleanup");
  expect(calls()).toMatch(/systemctl start --no-block tune.service.*systemctl start kubelet/s);
});

test.each([
  ["nodes", []],
  ["gpus", ["gpu"]],
])("one of the %s boots as far as the join", async (group, features) => {
  const { boot, calls, read } = await launched(features, group);
  expect(await boot()).toMatch(
    /^Booting machine-a as a node .*\nWaiting for a master.*\nWaiting for this node .*join token.*\n$/,
  );
  expect(read("etc/hosts")).toContain("10.0.0.1 api.internal.demo.example.com");
  expect(calls().includes("nvidia-ctk")).toBe(group === "gpus");
});

test.each([
  ["another name", "config/nodes/groups/nodes.txt", "demo.example.com", "copy.example.com", "copy.example.com d"],
  ["the same name", "config/nodes/deployment.json", '"id": "d"', '"id": "copy"', "demo.example.com copy"],
])("a new machine keeps nothing from a copy with %s, and says why", async (_, key, own, theirs, owner) => {
  const { boot, has, read, write } = await launched([], "nodes");
  const content = read(`store/${key}`);
  write(`store/${key}`, content.replaceAll(own, theirs));
  expect(await boot()).toBe(
    `Waiting for the boot files: the store is another cluster's (${owner}), not this one's (demo.example.com d): check configBase\n`,
  );
  expect(has(BOOT)).toBe(false);
  write(`store/${key}`, content);
  expect(await boot()).toMatch(/^Booting machine-a/);
});

test("a machine waits for a half-applied store, and then keeps the files that it started with", async () => {
  const { boot, has, read, write, bash } = await launched([], "nodes");
  const key = "store/config/nodes/program-node.txt";
  const content = read(key);
  write(key, `${content}  # From another apply.\n`);
  expect(await boot()).toMatch(/program-node.txt does not match .*finish the apply/);
  expect(has(BOOT)).toBe(false);
  write(key, content);
  await boot();
  await bash("rm -r store");
  expect(await boot()).toMatch(/Booting machine-a.*join token/s);
});
