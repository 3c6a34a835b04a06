import { describe, expect, test } from "vitest";
import { adapter as aws } from "../../src/components/aws/boot/adapter.js";
import { BOOT, machine, useMachines } from "./harness/machine.js";
import { master } from "./harness/master.js";

useMachines();

describe("a new master that would write what others cannot read", () => {
  const FLAG = "--service-account-issuer=https://new";
  const server = (address, flags, status = "True") => ({
    spec: { containers: [{ command: flags }] },
    status: { hostIP: address, conditions: [{ type: "Ready", status }] },
  });
  async function ask(items, slots = ["a", "b", "c"]) {
    const { run } = await machine({
      files: {
        "var/lib/keelson/deployment.json": { slots: slots.map((address) => ({ address })) },
        ...(items && { pods: { items } }),
      },
      setUp: "ADDRESS=a; call_api() { cat pods; }",
    });
    const shared = await run(`shared_flag ${FLAG} --old`);
    return [shared.stdout.trim(), (await run(`all_masters_have ${FLAG}`)).status === 0];
  }

  test.each([
    ["waits for an old master", [server("b", [FLAG, "--old"]), server("c", ["--old"])], ["--old", false]],
    ["waits for one that is not ready", [server("b", [FLAG]), server("c", [FLAG], "False")], [FLAG, false]],
    ["waits for one that is away", [server("b", [FLAG])], [FLAG, false]],
    [
      "goes on once all have the flag",
      [server("a", ["--old"]), server("b", [FLAG]), server("c", [FLAG])],
      [FLAG, true],
    ],
    ["has nobody to wait for in a new cluster", undefined, [FLAG, false]],
  ])("%s", async (_, items, expected) => {
    expect(await ask(items)).toEqual(expected);
  });

  test("goes on at once as the only master", async () => {
    expect(await ask(undefined, ["a"])).toEqual([FLAG, true]);
  });
});

describe("the key for Secrets", () => {
  const setUp = "DEPLOYMENT_ID=d; shared_flag() { echo $SHARED; }; openssl() { echo new; }";
  const providers = ({ json }) => json("etc/kubernetes/pki/encryption.json").resources[0].providers;
  const keys = (secret) => ({ format: 1, keys: [{ name: "key1", secret }] });

  test("is another master's, if that made one first, and encrypts only once all can read", async () => {
    const made = await machine({
      setUp,
      files: { "rival/secrets/d/encryption.json": keys("theirs") },
      env: { SHARED: "" },
    });
    expect(await made.run("write_encryption_file")).toMatchObject({ status: 0 });
    expect(providers(made)).toEqual([{ identity: {} }, { secretbox: { keys: keys("theirs").keys } }]);

    await made.run("all_masters_have() { false; }; switch_to_encrypting");
    expect(providers(made)[0]).toEqual({ identity: {} });
    await made.run("all_masters_have() { true; }; switch_to_encrypting; switch_to_encrypting");
    expect(Object.keys(providers(made)[0])).toEqual(["secretbox"]);
  });

  test("is never made again once the store has lost it", async () => {
    const { run, has } = await machine({ setUp, files: { "store/state/d/encrypted.json": { format: 1 } } });
    expect(await run("write_encryption_file")).toMatchObject({ status: 1, stderr: expect.stringContaining("restore") });
    expect(has("store/secrets/d/encryption.json")).toBe(false);
  });
});

describe("rewriting Secrets", () => {
  const OWN = "k8s:enc:secretbox:v1:new:";
  async function rewrite({ others = "new", refuses = "", isResumed = false } = {}) {
    const values = [`${OWN}\xff`, "k8s\0plain", "k8s:enc:secretbox:v1:newer:", OWN, "k8s\0plain"];
    const stored = new Map(
      (isResumed ? [OWN] : values).map((value, index) => [`/registry/secrets/shop/s${index}`, value]),
    );
    const calls = [];
    const report = (group, encryption) => ({
      metadata: { annotations: { "keelson/report": JSON.stringify({ group, keys: { encryption } }) } },
    });
    const made = await master({
      files: { "var/lib/keelson/encrypting": "new", "run/keelson/api.conf": "" },
      serve({ method, url, body }) {
        const name = url.pathname.split("/").at(-1);
        const reply = (answer) => ({ status: 200, body: JSON.stringify(answer) });
        if (name === "leases") return reply({ items: [report("a", "new"), report("b", "new"), report("c", others)] });
        if (name === "range") {
          const rest = [...stored].filter(([key]) => key >= atob(JSON.parse(body).key));
          return reply({
            kvs: rest.slice(0, 2).map(([key, value]) => ({ key: btoa(key), value: btoa(value) })),
            more: rest.length > 2,
          });
        }
        if (method === "PATCH" || name === "compaction") calls.push(name);
        if (name === refuses) return { status: 403 };
        if (method === "PATCH" && /^s\d$/.test(name)) stored.set(`/registry/secrets/shop/${name}`, OWN);
        return reply({ data: { rewritten: isResumed ? "due" : "" } });
      },
    });
    expect(await made.run("rewrite_secrets_when_due")).toMatchObject({ status: 0 });
    return [calls, made.read("run/keelson/warning-secrets")];
  }

  test("takes those under another key or none, across pages, and only then records it", async () => {
    expect(await rewrite()).toEqual([
      ["keelson-encryption", "s1", "s2", "s4", "compaction", "keelson-encryption"],
      undefined,
    ]);
  });

  test("clears away the old values even if an earlier pass rewrote them all", async () => {
    expect(await rewrite({ isResumed: true })).toEqual([["compaction", "keelson-encryption"], undefined]);
  });

  test("waits until every master writes with the key", async () => {
    expect(await rewrite({ others: "old" })).toEqual([[], undefined]);
  });

  test("goes on past one that is refused, names it, and records no key", async () => {
    expect(await rewrite({ refuses: "s2" })).toEqual([
      ["keelson-encryption", "s1", "s2", "s4"],
      expect.stringContaining("shop/secrets/s2"),
    ]);
  });
});

test.each([
  ["a policy", "true", ["plain"], undefined],
  ["ACLs", "[[ $3 == public-read ]]", ["plain", "public-read"], undefined],
  ["nothing", "false", ["plain", "public-read"], expect.stringContaining("not everyone can read it")],
])("the token keys are published in a bucket that is public by %s", async (_, isPublic, tries, warning) => {
  const { run, read, json, calls } = await machine({
    files: { [`${BOOT}/discovery.json`]: { issuer: "https://issuer" } },
    setUp: `API_NAME=api; call_api() { echo '{"keys": [{"kid": "k"}]}'; }
      cloud_publish() { set -- "$1" "$2" "\${3:-plain}"; called publish "$1" "$3"; if ${isPublic}; then install -D "$2" "public/$1"; fi; }
      is_published() { cmp --silent "$2" "public/$1"; }`,
  });
  expect(await run("publish_discovery")).toMatchObject({ status: 0 });
  expect(calls().match(/(?<=publish openid\/v1\/jwks ).*/g)).toEqual(tries);
  expect(read("run/keelson/warning-discovery")).toEqual(warning);
  if (!warning) expect(json("public/.well-known/openid-configuration").jwks_uri).toBe("https://issuer/openid/v1/jwks");
});

test.each([
  [
    "a blank volume is formatted",
    "",
    0,
    ["mkfs.ext4 -m 0 /dev/xvdd", "mount -t ext4 -o defaults,noatime /dev/xvdd /mnt/data"],
  ],
  ["one with that file system is kept", "ext4", 0, ["mount -t ext4 -o defaults,noatime /dev/xvdd /mnt/data"]],
  ["one with another is left alone", "xfs", 1, []],
])("%s", async (_, signature, status, expected) => {
  const { run, calls, root, write } = await machine({
    setUp: `record mkfs.ext4 mount; mountpoint() { false; }; wipefs() { printf '${signature}'; }`,
  });
  const options = { formatOptions: ["-m", "0"], mountOptions: ["noatime"] };
  write("mount", { device: "/dev/xvdd", path: `${root}/mnt/data`, filesystem: "ext4", ...options });
  expect(await run('mount_volume "$(<mount)"')).toMatchObject({ status });
  expect(calls().split("\n").filter(Boolean)).toEqual(expected);
});

test.each([
  ["Warmed:Stopped", "200", 1],
  ["InService", "200", 0],
  ["InService", "400", 0],
  ["InService", "403", 1],
])(
  "in a warm pool, an instance that is to be %s, and whose hook answers %s, ends with %i",
  async (state, code, status) => {
    const { run, read } = await machine({
      adapter: aws,
      files: { [`${BOOT}/machine.json`]: { warmPool: { hookSeconds: 600 } } },
      setUp: `GROUP=nodes CLUSTER_NAME=demo NODE_NAME=i-1 KEELSON_REGION=r KEELSON_AWS_DOMAIN=d; ask_metadata() { echo ${state}; }
      call_aws() { echo '<Code>${code === "400" ? "ValidationError" : "AccessDenied"}</Code>' >"$4"; echo ${code}; }`,
    });
    expect(await run("cloud_enter_service")).toMatchObject({ status });
    expect(read("run/keelson/launch")).toContain("AutoScalingGroupName=nodes.demo&InstanceId=i-1");
  },
);
