import { describe, expect, test } from "vitest";
import { BOOT, useMachines } from "./harness/machine.js";
import { master } from "./harness/master.js";

useMachines();

const [OLD, NEW] = ["1.33.10", "1.34.3"];

// Files answer for the API servers.
const STAND_INS = `
  call_api() {
    case $2 in
      version) cat "served/$1:443" ;;
      */kubeadm-config) jq -Rs '{data: {ClusterConfiguration: .}}' stored ;;
      */keelson) jq -Rs '{data: {settings: .}}' applied ;;
    esac
  }
  apply_object() { jq -j .data.settings >applied; }
  settings_digest() { echo own; }
  upload_settings() { echo uploaded; }
  record take_lock release_lock`;

async function machine(command, files) {
  const { run, read } = await master({ files, setUp: STAND_INS, env: { KEELSON_BUNDLE: "bundle" } });
  return { ...(await run(command)), read };
}

/** A slot that serves null is silent. */
const versions = (own, stored, served) => ({
  [`${BOOT}/machine.json`]: { kubernetesVersion: own },
  stored: stored ? `kind: ClusterConfiguration\nkubernetesVersion: v${stored}\n` : "",
  ...Object.fromEntries(
    served.flatMap((version, index) =>
      version ? [[`served/10.0.0.${index + 1}:443`, JSON.stringify({ gitVersion: `v${version}` })]] : [],
    ),
  ),
});
const waits = (reason) => ({ status: 1, stdout: "", stderr: expect.stringContaining(reason) });

describe("the shared settings", () => {
  const APPLIES = { status: 0, stdout: "uploaded\n" };
  const LEAVES = { status: 0, stdout: "" };
  const configure = (stored, served, files = {}) =>
    machine("sha256_of own >$BOOT_DIR/sha256; configure_cluster", {
      ...versions(served[0], stored, served),
      own: "launched",
      "store/bundle": "launched",
      applied: stored ? "earlier" : "",
      ...files,
    });

  test.each([
    ["are applied to a new cluster at once", null, [NEW, null, null], APPLIES],
    ["change without every master while the version stays", NEW, [NEW, NEW, null], APPLIES],
    ["wait for an old master", OLD, [NEW, NEW, OLD], waits(`c runs ${OLD}`)],
    ["wait for an old patch", "1.34.1", [NEW, "1.34.1", NEW], waits("b runs 1.34.1")],
    ["wait for a silent master", OLD, [NEW, null, NEW], waits("b does not answer")],
    ["follow the last master", OLD, [NEW, NEW, NEW], APPLIES],
    ["follow masters that have gone back", NEW, [OLD, OLD, OLD], APPLIES],
  ])("%s", async (_, stored, served, expected) => {
    expect(await configure(stored, served)).toMatchObject(expected);
  });

  test("are recorded once they are applied, and only then", async () => {
    expect((await configure(OLD, [NEW, NEW, NEW])).read("applied")).toBe("own");
    expect((await configure(OLD, [NEW, NEW, OLD])).read("applied")).toBe("earlier");
  });

  test("an outdated master undoes nothing, but does finish an upgrade", async () => {
    const outdated = { "store/bundle": "applied since" };
    expect(await configure(NEW, [NEW, NEW, NEW], outdated)).toMatchObject(LEAVES);
    expect(await configure(NEW, [OLD, NEW, NEW], outdated)).toMatchObject(LEAVES);
    expect(await configure(NEW, [OLD, NEW, NEW], { ...outdated, applied: "" })).toMatchObject(waits(`b runs ${NEW}`));
    expect(await configure(OLD, [NEW, NEW, NEW], outdated)).toMatchObject(APPLIES);
  });

  test("an earlier upload does not count once the stored version is another", async () => {
    expect(await configure(OLD, [NEW, NEW, NEW], { "var/lib/keelson/done/uploaded": "" })).toMatchObject(APPLIES);
  });
});

test.each([
  ["is made without waiting for the other masters", "", 1],
  ["is left alone where it exists", "clusterrolebinding/found", 0],
])("the API server's binding for kubelets %s", async (_, found, made) => {
  const script = `call_api() { printf '${found}'; }; kubectl() { echo "\${*:2}" >>made; }
    keep() { if [[ $2 == *kubelets ]]; then "\${@:3}"; fi; }; optional() { :; }
    touch made; start_maintenance`;
  const { status, read } = await machine(script, versions(NEW, OLD, [NEW, OLD, OLD]));
  const binding =
    "create clusterrolebinding kubeadm:apiserver-kubelet-client --clusterrole system:kubelet-api-admin --user kube-apiserver-kubelet-client\n";
  expect([status, read("made")]).toEqual([0, binding.repeat(made)]);
});

test("a replacement master restarts its kubelet at once, and not after it has been found healthy", async () => {
  const script = `keep() { if [[ $* == *finalize_kubelet ]]; then echo "after: $AFTER"; fi; }; optional() { :; }
    start_maintenance`;
  expect(await machine(script, {})).toMatchObject({ status: 0, stdout: "after: \n" });
});

test.each([
  ["waits before the masters are replaced", NEW, OLD, [OLD, OLD, OLD], waits("rolling-update")],
  ["waits for the last master", NEW, OLD, [NEW, NEW, OLD], waits(`${OLD} on c`)],
  ["waits while the last master is away", NEW, OLD, [NEW, NEW, null], waits(`stay at ${OLD}`)],
  ["waits for a master that has gone back", NEW, NEW, [NEW, OLD, NEW], waits(`${OLD} on b`)],
  ["waits for the first settings", NEW, null, [NEW, NEW, NEW], waits("not in place")],
  ["joins with a master down", NEW, NEW, [null, NEW, NEW], { status: 0 }],
  ["joins with a later patch", "1.34.10", NEW, [NEW, NEW, NEW], { status: 0 }],
  ["joins with an older kubelet", OLD, NEW, [NEW, NEW, NEW], { status: 0 }],
])("a node %s", async (_, own, stored, served, expected) => {
  expect(await machine("require_masters_ahead", versions(own, stored, served))).toMatchObject(expected);
});

test("pods on the host's network learn of added masters, once and in the file that they have mounted", async () => {
  const line = (index) => `10.0.0.${index} api # keelson\n`;
  const files = {
    "var/lib/kubelet/pods/proxy/etc-hosts": line(2),
    "var/lib/kubelet/pods/web/etc-hosts": "100.96.0.5 web\n",
  };
  const command = "ln var/lib/kubelet/pods/proxy/etc-hosts mounted; update_pod_hosts; update_pod_hosts";
  const { status, read } = await machine(command, files);
  expect([status, read("mounted")]).toEqual([0, line(2) + line(1) + line(3)]);
  expect(read("var/lib/kubelet/pods/web/etc-hosts")).toBe(files["var/lib/kubelet/pods/web/etc-hosts"]);
  expect(await machine("update_pod_hosts", {})).toMatchObject({ status: 0, stderr: "" });
});
