import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { kubeadmFiles } from "../../src/boot/bundles.js";
import {
  kubeletFields,
  leaderElectionFields,
  proxyFields,
  removedFlags,
} from "../../src/manifest/kops/components-flags.js";
import { SERVERS } from "../../src/model/kubeadm/layers.js";
import { loadTopologies } from "../../src/workspace/load.js";
import { configured } from "../support/kubeadm.js";
import { attempt, run } from "./support/command.js";
import { toolFolder } from "./support/tools.js";
import { repository, scratchFolder } from "./support/workspace.js";

const programs = toolFolder("KEELSON_LAB_KUBERNETES_1_34");
const etcd = toolFolder("KEELSON_LAB_ETCD");
const program = (name) => join(programs, name);

/** Writes a group's files, with the little that a machine adds and kubeadm insists on. */
function written(files) {
  const folder = scratchFolder("kubeadm");
  mkdirSync(join(folder, "patches"));
  for (const { path, content } of files) writeFileSync(join(folder, path), content);
  const [machine, ...rest] = JSON.parse(readFileSync(join(folder, "kubeadm.json"), "utf8"));
  machine.nodeRegistration.name = "machine";
  machine.patches = { directory: "/patches" };
  if (machine.kind === "JoinConfiguration")
    machine.discovery = { file: { kubeConfigPath: join(folder, "kubeadm.json") } };
  else machine.localAPIEndpoint.advertiseAddress = "192.0.2.1";
  writeFileSync(join(folder, "config.yaml"), [machine, ...rest].map((item) => JSON.stringify(item)).join("\n---\n"));
  return folder;
}

const validate = (files) =>
  attempt(program("kubeadm"), ["config", "validate", "--config", join(written(files), "config.yaml")]);

async function flagsOfProgram(name) {
  const help = await run(program(name), ["--help"]);
  return [...help.matchAll(/^ +(?:-\w, )?(--[\w-]+)/gm)].map(([, flag]) => flag);
}

const flagsIn = (fields) =>
  [...fields.values()].map(({ target }) => target).filter((target) => target.startsWith("--"));

const SAMPLES = {
  text: "none",
  boolean: true,
  integer: 1,
  duration: "1m",
  quantity: "1Mi",
  list: ["a"],
  commaList: "100.64.0.10",
  thresholds: "memory.available<1Gi",
  assignments: "memory.available=1m",
  map: { cpu: "100m" },
  gates: { ContextualLogging: true },
};

/** Where the kubelet would not start with the sample of the field's kind. */
const KUBELET_SAMPLES = {
  allowedUnsafeSysctls: ["net.core.somaxconn"],
  authorizationMode: "Webhook",
  cgroupDriver: "systemd",
  clusterDomain: "cluster.local",
  containerLogMaxFiles: 2,
  cpuCFSQuotaPeriod: "50ms",
  enforceNodeAllocatable: "pods",
  featureGates: { CustomCPUCFSQuotaPeriod: true, KubeletCrashLoopBackOffMax: true },
  imageGCHighThresholdPercent: 90,
  imageMaximumGCAge: "1h",
  logFormat: "json",
  memorySwapBehavior: "NoSwap",
  tlsCipherSuites: ["TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256"],
  tlsMinVersion: "VersionTLS12",
};

const everyField = (fields) => Object.fromEntries([...fields].map(([name, { kind }]) => [name, SAMPLES[kind]]));

async function apiServerPod(fields) {
  const root = written(configured(({ spec }) => Object.assign(spec, fields)).master.files);
  await run(program("kubeadm"), [
    "init",
    "phase",
    "control-plane",
    "apiserver",
    "--rootfs",
    root,
    "--config",
    "/config.yaml",
  ]);
  const pod = parse(readFileSync(join(root, "etc/kubernetes/manifests/kube-apiserver.yaml"), "utf8"));
  return { root, server: pod.spec.containers[0] };
}

function start(path, args) {
  const child = spawn(path, args, { stdio: "ignore" });
  const closed = once(child, "close");
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await closed;
  });
}

describe.skipIf(!programs)("Kubernetes 1.34's own programs", () => {
  test("kubeadm accepts every group of every example", async () => {
    const { topologies } = loadTopologies([join(repository, "stacks")]);
    for (const topology of topologies) {
      if ("managed" in topology) continue;
      for (const group of topology.groups.filter(({ role }) => role !== "bastion")) {
        const { status, stderr } = await validate(kubeadmFiles(topology, group));
        expect(status, `${topology.name}, ${group.name}: ${stderr}`).toBe(0);
      }
    }
  });

  test("kubeadm knows every field that is set for the kubelet and kube-proxy, and would catch another", async () => {
    const { master } = configured(({ spec }) => {
      spec.kubelet = { ...everyField(kubeletFields), ...KUBELET_SAMPLES };
      spec.kubeProxy = { ...everyField(proxyFields), clusterCIDR: "100.96.0.0/11", proxyMode: "ipvs" };
    });
    const { status, stderr } = await validate(master.files);
    expect([status, stderr]).toEqual([0, expect.not.stringContaining("unknown field")]);
    const misspelt = master.files.map((file) => ({ ...file, content: file.content.replace("maxPods", "maxPod") }));
    expect((await validate(misspelt)).stderr).toContain("unknown field");
  });

  test("the programs have every flag that is set, and none that is called removed", async () => {
    for (const { field, pod, fields } of [...SERVERS, { field: "kubelet", pod: "kubelet", fields: kubeletFields }]) {
      const known = await flagsOfProgram(pod);
      const elects = field === "kubeControllerManager" || field === "kubeScheduler";
      const used = [...flagsIn(fields), ...(elects ? flagsIn(leaderElectionFields) : [])];
      expect(
        used.filter((flag) => !known.includes(flag)),
        pod,
      ).toEqual([]);
      expect(
        flagsIn(removedFlags[field]).filter((flag) => known.includes(flag)),
        pod,
      ).toEqual([]);
    }
  });

  test("kubeadm writes the API server's pod with its resources, flags and volumes", async () => {
    const { server } = await apiServerPod({
      kubeAPIServer: { memoryLimit: "2Gi", auditLogPath: "/var/log/api.log", anonymousAuth: false },
    });
    expect(server.resources).toEqual({ requests: { cpu: "250m" }, limits: { memory: "2Gi" } });
    expect(server.command).toContain("--audit-log-path=/var/log/api.log");
    expect(server.volumeMounts.map(({ mountPath }) => mountPath)).toEqual(
      expect.arrayContaining(["/var/log", "/var/lib/keelson/boot/authentication.json"]),
    );
  });

  test
    .skipIf(!etcd)
    .for([
      { kubeAPIServer: { anonymousAuth: false, oidcIssuerURL: "https://127.0.0.1:1", oidcClientID: "k8s" } },
      { authorization: { alwaysAllow: {} } },
    ])("with %j, the API server shows a stranger its health and nothing else", async (fields) => {
    // Only a master that boots has the key for Secrets.
    const { root, server } = await apiServerPod({ ...fields, encryptionConfig: false });
    await run(program("kubeadm"), ["init", "phase", "certs", "all", "--rootfs", root, "--config", "/config.yaml"]);
    const flags = server.command
      .slice(1)
      .filter((flag) => !/^--(etcd-|secure-port)/.test(flag))
      .map((flag) => flag.replace("=/etc/", `=${root}/etc/`).replace("=/var/lib/keelson/boot", `=${root}`));
    const store = "http://127.0.0.1:23790";
    start(join(etcd, "etcd"), [
      `--data-dir=${root}/etcd`,
      `--listen-client-urls=${store}`,
      `--advertise-client-urls=${store}`,
      "--listen-peer-urls=http://127.0.0.1:23800",
    ]);
    start(program("kube-apiserver"), [...flags, `--etcd-servers=${store}`, "--secure-port=16443"]);
    const status = async (path) =>
      (await attempt("curl", ["-sk", "-o", "/dev/null", "-w", "%{http_code}", `https://127.0.0.1:16443${path}`]))
        .stdout;
    await expect.poll(() => status("/readyz"), { timeout: 90_000, interval: 500 }).toBe("200");
    expect(await Promise.all(["/livez", "/version", "/api/v1/secrets"].map(status))).toEqual(["200", "401", "401"]);
  });
});
