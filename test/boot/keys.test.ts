import { describe, expect, test } from "vitest";
import { BOOT, machine, useMachines } from "./harness/machine.js";
import { master } from "./harness/master.js";

useMachines();

describe("a master's keys", () => {
  const PATCH = `${BOOT}/patches/kube-controller-manager-signer+json.json`;
  const filesOf = (label) =>
    Object.fromEntries(
      "ca.crt ca.key front-proxy-ca.crt front-proxy-ca.key etcd/ca.crt etcd/ca.key sa.key sa.pub"
        .split(" ")
        .map((name) => [name, `${label}\n`]),
    );
  async function booted(keyring) {
    const made = await master({
      files: { "store/secrets/d/keys.json": { format: 1, files: filesOf("signer"), ...keyring } },
      setUp: "openssl() { echo leaf; }",
    });
    expect(await made.run("issue_certificates")).toMatchObject({ status: 0 });
    return { ...made, pki: (name) => made.read(`etc/kubernetes/pki/${name}`) };
  }

  test("are those of a store that has never been rotated", async () => {
    const { pki, has, read } = await booted({});
    expect([pki("ca.crt"), has(PATCH), read("var/lib/keelson/keys-generation")]).toEqual(["signer\n", false, "0\n"]);
  });

  test("include the spare ones' public parts, which sign nothing", async () => {
    const { pki, json, read } = await booted({ generation: 4, spare: filesOf("spare"), bridges: ["bridge\n"] });
    for (const name of ["ca.crt", "etcd/ca.crt", "front-proxy-ca.crt", "sa.pub"])
      expect(pki(name)).toBe("signer\nspare\n");
    for (const name of ["ca.key", "sa.key", "signer.pem"]) expect(pki(name)).toBe("signer\n");
    expect(json(PATCH)[0].value).toMatch(/^--cluster-signing-cert-file=.*signer.pem$/);
    expect([pki("apiserver.crt"), read("var/lib/keelson/keys-generation")]).toEqual(["leaf\nbridge\n", "4\n"]);
  });
});

describe("a node", () => {
  /** Gives whether the kubelet restarted, what the node trusts, and the generation that it reported. */
  async function follow({ own, stored, wanted, reported = own }) {
    let told: string | undefined;
    const annotations = { "keelson/keys-wanted": wanted, "keelson/keys": reported };
    const { run, read, calls } = await machine({
      files: {
        "run/keelson/api.conf": "",
        "etc/kubernetes/pki/ca.crt": "old",
        "etc/kubernetes/kubelet.conf": "certificate-authority-data: b2xk",
        ...(own && { "var/lib/keelson/keys-generation": own }),
        ...(stored !== undefined && { "store/join/d/trust.json": { generation: stored, ca: "new" } }),
      },
      setUp: "DEPLOYMENT_ID=d NODE_NAME=n API_NAME=api API_PORT=443; openssl() { :; }",
      serve({ method, body }) {
        if (method === "PATCH") told = JSON.parse(body).metadata.annotations["keelson/keys"];
        return { status: 200, body: JSON.stringify({ metadata: { annotations } }) };
      },
    });
    expect(await run("follow_keys")).toMatchObject({ status: 0 });
    const trusted = read("etc/kubernetes/pki/ca.crt");
    expect(read("etc/kubernetes/kubelet.conf")).toContain(btoa(trusted));
    return [calls().includes("restart kubelet"), trusted, told];
  }

  test.each([
    ["only reports in a cluster that was never rotated", { stored: 0 }, [false, "old", "0"]],
    ["takes up the keys as soon as it has joined", { stored: 3 }, [true, "new", "3"]],
    ["says nothing under masters from an older Keelson", {}, [false, "old", undefined]],
    ["waits for its turn", { own: "3", stored: 4 }, [false, "old", undefined]],
    ["takes its turn", { own: "3", stored: 4, wanted: "4" }, [true, "new", "4"]],
    ["believes the store, and not the annotation", { own: "3", stored: 3, wanted: "9" }, [false, "old", undefined]],
    ["takes an annotation as text", { own: "3", stored: 4, wanted: "a[$(exit 1)]" }, [false, "old", undefined]],
    ["reports again after a restore", { own: "3", stored: 3, reported: "1" }, [false, "old", "3"]],
  ])("%s", async (_, state, expected) => {
    expect(await follow(state)).toEqual(expected);
  });
});
