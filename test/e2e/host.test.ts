import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { hostFiles } from "../../src/boot/host/files.js";
import { nvidiaToolkit } from "../../src/catalog/nvidia.js";
import { type ProgramName, releaseOf } from "../../src/catalog/programs.js";
import { aws } from "../../src/components/aws/cloud.js";
import { BOOT, machine as bareMachine, useMachines } from "../boot/harness/machine.js";
import { compiled } from "../support/clusters.js";

useMachines();

// These take too long for `npm test`. The programs are scripts that tell their version.
const VERSIONS = {
  containerd: "2.3.4",
  runc: "1.4.3",
  "cni-plugins": "1.7.1",
  kubeadm: "1.34.3",
  kubelet: "1.34.3",
  kubectl: "1.34.3",
  "ecr-credential-provider": "1.36.2",
};
const says = (text: string) => `#!/bin/sh\necho '${text}'\n`;
const PROGRAMS: Record<ProgramName, Record<string, string>> = {
  containerd: {
    "bin/containerd": says("containerd github.com/containerd/containerd/v2 v2.3.4 abc"),
    "bin/containerd-shim-runc-v2": says("shim"),
  },
  "cni-plugins": Object.fromEntries(["bridge", "host-local", "loopback", "portmap", "ptp"].map((n) => [n, says(n)])),
  runc: { runc: says("runc version 1.4.3") },
  kubeadm: { kubeadm: says("v1.34.3") },
  kubelet: { kubelet: says("Kubernetes v1.34.3") },
  kubectl: { kubectl: says("Client Version: v1.34.3") },
  "ecr-credential-provider": { "ecr-credential-provider": says("login") },
};
const KUBELET = "/release/v1.34.3/bin/linux/amd64/kubelet";
const TOOLKIT = new URL(nvidiaToolkit("amd64").url).pathname;
const sha256 = (bytes: Buffer) => createHash("sha256").update(bytes).digest("hex");

const MIRROR = "https://mirror.example.com";
const archives = new Map<string, Buffer>();

async function machine(edit: Parameters<typeof compiled>[0] = () => {}) {
  const served = new Map([[TOOLKIT, Buffer.from("a package")]]);
  const checksums = { [nvidiaToolkit("amd64").url]: sha256(Buffer.from("a package")) };
  const requests: string[] = [];
  const made = await bareMachine({
    // The harness loads every script, but a group gets only those of its features.
    setUp: "unset -f mount_volumes apply_units; [[ $(host_setting .gpus) != null ]] || unset -f prepare_gpus",
    serve: ({ url }) => {
      requests.push(url.pathname);
      const body = url.origin === MIRROR ? served.get(url.pathname) : undefined;
      return { status: body ? 200 : 404, body };
    },
  });
  for (const [name, files] of Object.entries(PROGRAMS)) {
    const { url } =
      name === "ecr-credential-provider"
        ? aws.profile.registryLogin.release("amd64")
        : releaseOf(name, VERSIONS[name], "amd64");
    if (url.endsWith("gz") && !archives.has(name)) {
      for (const [path, content] of Object.entries(files)) made.write(`source/${name}/${path}`, content);
      await made.bash(`tar -czf archive -C source/${name} .`);
      archives.set(name, readFileSync(made.path("archive")));
    }
    const bytes = archives.get(name) ?? Buffer.from(files[name]);
    served.set(new URL(url).pathname, bytes);
    checksums[url] = sha256(bytes);
  }

  const { topology } = compiled(
    (cluster) => {
      Object.assign(cluster.spec, { assets: { fileRepository: MIRROR }, keelson: { checksums } });
      edit(cluster);
    },
    { kubernetesVersion: "1.34.3" },
  );
  const files = topology.groups.filter(({ role }) => role === "node").flatMap((group) => hostFiles(topology, group));
  for (const { path, content } of files) {
    made.write(`${BOOT}/${path}`, content.replaceAll('"into": "', `"into": "${made.root}`));
  }
  return { ...made, put: made.write, shell: made.run, served, requests, prepare: () => made.run("prepare_host") };
}

describe("preparing a machine", () => {
  it("installs from the mirror, leaves the kubelet stopped, and does nothing twice", async () => {
    const { prepare, shell, calls, requests } = await machine();
    expect(await prepare()).toMatchObject({ status: 0 });
    expect((await shell("kubelet; runc; containerd-shim-runc-v2; opt/cni/bin/ptp")).stdout).toBe(
      "Kubernetes v1.34.3\nrunc version 1.4.3\nshim\nptp\n",
    );
    expect(await prepare()).toMatchObject({ status: 0, stderr: "" });
    expect(requests).toHaveLength(7);
    expect((await shell("usr/local/libexec/kubelet/ecr-credential-provider")).stdout).toBe("login\n");
    expect(calls().match(/--append|restart containerd/g)).toEqual(["restart containerd", "--append"]);
    expect(calls()).toMatch(/systemctl start containerd.service\n$/);
    expect(calls()).not.toMatch(/^(systemctl .*kubelet|apt-get)/m);
  });

  it("keeps what the image has, but only at the right version", async () => {
    const { prepare, put, requests } = await machine();
    put("usr/local/bin/containerd", says("containerd github.com/containerd/containerd 2.3.4~ds1 2.3.4~ds1-1"));
    put("usr/local/sbin/runc", says("runc version 1.4.3+ds1"));
    put("usr/local/bin/kubeadm", says("v1.34.3"));
    put("usr/local/bin/kubectl", says("Client Version: v1.34.3"));
    put("usr/local/bin/kubelet", says("Kubernetes v1.34.30"));
    put("usr/local/libexec/kubelet/ecr-credential-provider", says("login"));
    for (const [name, content] of Object.entries(PROGRAMS["cni-plugins"])) put(`opt/cni/bin/${name}`, content);
    expect(await prepare()).toMatchObject({ status: 0 });
    expect(requests).toEqual([KUBELET]);
  });

  it("finishes an installation that was cut short", async () => {
    const { prepare, put, has } = await machine();
    put("usr/local/bin/containerd", says("containerd github.com/containerd/containerd/v2 v2.3.4 abc"));
    put("var/lib/keelson/installed/containerd", "");
    expect(await prepare()).toMatchObject({ status: 0 });
    expect(has("usr/local/bin/containerd-shim-runc-v2")).toBe(true);
  });

  it("refuses a wrong file, and waits before it fetches it again", async () => {
    const { prepare, shell, served, has, requests } = await machine();
    const right = served.get(KUBELET) ?? Buffer.of();
    served.set(KUBELET, Buffer.from(says("another build")));
    for (const outcome of [await prepare(), await prepare()]) {
      expect(outcome).toMatchObject({
        status: 1,
        stderr: expect.stringMatching(/Refusing \S+kubelet: its SHA-256 is .*\n$/),
      });
    }
    expect(has("usr/local/bin/kubelet")).toBe(false);
    expect(requests).toHaveLength(7);

    served.set(KUBELET, right);
    expect(await shell("touch -d '5 minutes ago' var/cache/keelson/kubelet/*; prepare_host")).toMatchObject({
      status: 0,
    });
    expect(has("usr/local/bin/kubelet")).toBe(true);
  });

  it("says which file the mirror lacks", async () => {
    const { prepare, served } = await machine();
    served.delete(KUBELET);
    expect(await prepare()).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/download \S+kubelet: .*404.*\n$/),
    });
  });

  it("downloads through a proxy", async () => {
    const { shell, requests } = await machine();
    const download = `fetch_url ${MIRROR}${KUBELET} file`;
    expect(await shell(`http_proxy=$SERVER ${download}`)).toMatchObject({ status: 0 });
    expect(await shell(`http_proxy=bad://$SERVER ${download}`)).toMatchObject({
      stderr: expect.stringContaining("proxy"),
    });
    expect(requests).toEqual([KUBELET]);
  });

  it("reads a published checksum in each of its forms", async () => {
    const { shell, served } = await machine();
    const [a, b] = ["a".repeat(64), "b".repeat(64)];
    served.set("/lone", Buffer.from(a));
    served.set(
      "/signed",
      Buffer.from(`-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA512\n\n${a}  runc.amd64\n${b}  runc.arm64\n`),
    );
    expect((await shell(`published_checksum ${MIRROR}/lone kubelet`)).stdout).toBe(`${a}\n`);
    expect((await shell(`published_checksum ${MIRROR}/signed runc.arm64`)).stdout).toBe(`${b}\n`);
    expect(await shell(`published_checksum ${MIRROR}/signed runc.s390x`)).toMatchObject({ status: 1, stdout: "" });
  });

  it("writes users' files byte for byte, and installs their packages", async () => {
    const text = "$(date) `id` 'e\u0301' \"😀\" \\n %s\r\n\n\tno newline";
    const bytes = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
    const large = "a line of a long bundle\n".repeat(10_000);
    const { prepare, read, calls, path } = await machine(({ nodes }) => {
      nodes.packages = ["nfs-common"];
      nodes.fileAssets = [
        { path: "/etc/a b/$HOME*.txt", content: text, mode: "0600" },
        { name: "bytes", content: bytes.toString("base64"), isBase64: true },
        { path: "/empty" },
        { path: "/etc/large", content: large },
      ];
    });
    expect(await prepare()).toMatchObject({ status: 0 });
    expect([read("etc/a b/$HOME*.txt"), read("empty"), read("etc/large")]).toEqual([text, "", large]);
    expect(readFileSync(path("srv/kubernetes/assets/bytes"))).toEqual(bytes);
    expect(["etc/a b/$HOME*.txt", "empty"].map((name) => statSync(path(name)).mode & 0o777)).toEqual([0o600, 0o440]);
    expect(calls()).toMatch(/apt-get .* install .* nfs-common\n/);
  });
});

describe("preparing a machine's GPUs", () => {
  /** apt remembers what it was asked for, and the driver answers once that includes it. */
  async function gpuMachine(machineType = "g5.xlarge") {
    const made = await machine(({ nodes }) => {
      Object.assign(nodes, { machineType, containerd: { nvidiaGPU: { enabled: true } } });
    });
    const stub = (name: string, script: string) => made.put(`usr/local/sbin/${name}`, `#!/bin/sh\n${script}\n`);
    stub("uname", "echo 6.8.0-1-aws");
    stub("nvidia-ctk", 'echo "nvidia-ctk $*" >>$ROOT/calls');
    stub("nvidia-smi", "grep -qs 'install .* nvidia-driver' $ROOT/calls");
    stub("dpkg-query", 'grep -qs "install .* $4" $ROOT/calls && echo installed');
    return { ...made, stub, installs: () => made.calls().match(/(?<=--no-install-recommends ).*/g) };
  }
  const DRIVER = "linux-headers-6.8.0-1-aws nvidia-driver-580-server-open";
  const DEB = "/var/cache/keelson/nvidia-toolkit.deb";

  it("installs the driver and the toolkit once, and headers again for a new kernel", async () => {
    const { prepare, installs, calls, stub, requests } = await gpuMachine();
    expect(await prepare()).toMatchObject({ status: 0 });
    expect(calls()).toMatch(/modprobe --all nvidia nvidia-uvm\n.*create-device-nodes.*start containerd/s);
    expect(await prepare()).toMatchObject({ status: 0, stderr: "" });
    stub("uname", "echo 6.8.0-2-aws");
    expect(await prepare()).toMatchObject({ status: 0 });
    expect(installs()).toEqual([DRIVER, DEB, "linux-headers-6.8.0-2-aws"]);
    expect(requests.filter((url) => url === TOOLKIT)).toHaveLength(1);
  });

  it("keeps the image's own, unless it is half of an earlier installation", async () => {
    const { prepare, installs, stub, put } = await gpuMachine();
    for (const name of ["nvidia-smi", "nvidia-container-runtime"]) stub(name, "true");
    expect(await prepare()).toMatchObject({ status: 0 });
    expect(installs()).toBeNull();
    for (const name of ["driver", "toolkit"]) put(`var/lib/keelson/installed/nvidia-${name}`, "");
    expect(await prepare()).toMatchObject({ status: 0 });
    expect(installs()).toEqual([DRIVER, DEB]);
  });

  it("goes no further without a GPU, or with a wrong toolkit", async () => {
    const { prepare, installs, stub, served, calls } = await gpuMachine();
    stub("nvidia-smi", "echo No devices were found; exit 6");
    expect(await prepare()).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/no GPU: No devices were found\n$/),
    });
    stub("nvidia-smi", "true");
    served.set(TOOLKIT, Buffer.from("another"));
    expect(await prepare()).toMatchObject({ status: 1, stderr: expect.stringMatching(/Refusing \S+\.deb/) });
    expect(installs()).toEqual([DRIVER]);
    expect(calls()).not.toContain("systemctl start");
  });

  it("starts the fabric manager where there are switches", async () => {
    const { prepare, installs, put, calls } = await gpuMachine("p5.48xlarge");
    expect(await prepare()).toMatchObject({ status: 0 });
    expect(installs()).toEqual([`${DRIVER} nvidia-fabricmanager-580`, DEB]);
    expect(calls()).not.toContain("start nvidia-fabricmanager");
    put("proc/driver/nvidia-nvswitch/devices/0000:07:00.0/information", "");
    expect(await prepare()).toMatchObject({ status: 0 });
    expect(calls()).toContain("start nvidia-fabricmanager");
  });
});
