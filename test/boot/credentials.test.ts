import { statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { NODE_FOLDERS } from "../../src/components/digitalocean/names.js";
import { storeAreas } from "../../src/model/store.js";
import { applied, clusterWith } from "./harness/cluster.js";
import { useMachines } from "./harness/machine.js";
import { SLOTS, waits } from "./harness/master.js";
import { Site, standaloneClouds } from "./harness/standalone.js";

useMachines();

const FIND = "store_find config/nodes/deployment.json copy";
/** Records the arguments that the process list would show. */
const WATCHED = `command() { called "$@" && builtin command "$@"; }
  jq() { command jq "$@"; }`;

test.each(Object.entries(standaloneClouds))(
  "on %s no secret is in a process list or a log",
  async (name, { cloud }) => {
    const site = new Site(name);
    const { run, calls } = await site.master("a", { setUp: WATCHED, files: { one: "1" } });
    const steps = [FIND, "store_put state/key one", `cloud_machine ${cloud.providerId(cloud.names[1])}`];
    const worked = await run(steps.join("\n"));
    site.intercept = () => ({ status: 401 });
    const failed = await run(`rm -f run/keelson/keystone*\n${steps.map((step) => `attempt ${step}`).join("\n")}`);
    expect([worked.stdout, failed.stderr.match(/answered 401/g)?.length]).toEqual(["gone\n", 3]);
    expect(calls()).toContain("curl");
    expect(calls() + worked.stderr + failed.stderr).not.toMatch(/s3cret|token-of/);
  },
);

test.each(Object.entries(standaloneClouds))("on %s the loader leaves most of the user data free", (_, { adapter }) => {
  const lengths = [...applied(clusterWith([]), adapter).userData.values()].map(({ length }) => length);
  // DigitalOcean's rules keep 16 KiB for it, with the credentials and any proxy's settings.
  expect(Math.max(...lengths)).toBeLessThan(12 * 1024);
});

describe("on OpenStack", () => {
  const signIns = ({ requests }) => requests.filter(({ url }) => url.pathname.endsWith("/auth/tokens")).length;

  test("a token is kept where only root reads it, and replaced once it is refused, but not at every refusal", async () => {
    const site = new Site("openstack");
    const { run, write, path } = await site.master("a");
    await run(`${FIND}; ${FIND}`);
    expect([signIns(site), statSync(path("run/keelson/keystone-machine")).mode & 0o777]).toEqual([1, 0o600]);
    site.intercept = (_, { url }) => (url.hostname.startsWith("swift") ? { status: 401 } : undefined);
    write("run/keelson/keystone-machine.time", String(Math.floor(Date.now() / 1000) - 60));
    await run(`attempt ${FIND}; attempt ${FIND}; attempt ${FIND}; attempt ${FIND}`);
    expect(signIns(site)).toBe(2);
  });

  test.each([
    [{ KEELSON_OS_AUTH_URL: "https://keystone.example.com/identity/v3/" }, "swift.example.com"],
    [{ KEELSON_OS_INTERFACE: "internal" }, "swift.internal.example.com"],
    [{ KEELSON_OS_REGION: "Region Two" }, "swift.two.example.com"],
    [{ KEELSON_OS_REGION: "" }, "swift.two.example.com"],
  ])("with %j the catalog leads to %s", async (env, host) => {
    const site = new Site("openstack");
    await (await site.master("a", { env })).run(FIND);
    expect(site.requests.at(-1).url.host).toBe(host);
  });

  test.each([
    [{ KEELSON_OS_REGION: "Region" }, "the catalog has no public endpoint for object-store in Region"],
    [{ KEELSON_OS_CREDENTIAL_SECRET: "revoked" }, "Keystone answered 401 for the application credential machine"],
    [{ KEELSON_STORE_BUCKET: "other" }, "404 for the container other"],
  ])("with %j it says: %s", async (env, reason) => {
    expect(await (await new Site("openstack").master("a", { env })).run(FIND)).toMatchObject(waits(reason));
  });

  test("the controllers get their own credential, and they and curl get the site's CA", async () => {
    const site = new Site("openstack");
    site.deploy(SLOTS, { apiNames: [], cloudConfig: "[LoadBalancer]\nenabled = false" });
    const env = { KEELSON_OS_CA: btoa("the CA\n") };
    const { run, read, path, root, calls } = await site.master("a", { env, setUp: WATCHED });
    expect(await run("refresh_deployment; write_master_config; write_master_config")).toMatchObject({ status: 0 });
    expect(read("etc/kubernetes/cloud.conf").replace(root, "").split("\n")).toEqual([
      "[LoadBalancer]",
      "enabled = false",
      "[Global]",
      'auth-url = "https://keystone.example.com/identity/v3"',
      'region = "Region One"',
      'application-credential-id = "controllers"',
      'application-credential-secret = "controllers-s3cret"',
      "ca-file = /etc/kubernetes/cloud-ca.crt",
      "",
    ]);
    expect(statSync(path("etc/kubernetes/cloud.conf")).mode & 0o777).toBe(0o600);
    expect([read("etc/kubernetes/cloud-ca.crt"), read("run/keelson/openstack-ca.crt")]).toEqual([
      "the CA\n",
      "the CA\n",
    ]);
    expect(calls().match(/^curl .*--cacert \/run\/keelson\/openstack-ca.crt/gm)).toHaveLength(site.requests.length);
  });

  test("a server with a config drive needs no metadata service", async () => {
    const site = new Site("openstack");
    const files = {
      "dev/disk/by-label/config-2": "",
      "run/keelson/config-drive/openstack/latest/meta_data.json": { name: "nodes-1", uuid: "0a1b2c3d-0000" },
      "run/keelson/config-drive/ec2/latest/meta-data.json": { "local-ipv4": "10.0.0.8" },
    };
    const { stdout } = await (await site.master("a", { files, setUp: "record umount" })).run("cloud_identity");
    expect([JSON.parse(stdout), site.requests]).toMatchObject([{ name: "nodes-1-0a1b2c3d", address: "10.0.0.8" }, []]);
  });
});

test("on DigitalOcean a master writes the controllers' Secret when it starts, and again only if it is lost", async () => {
  const site = new Site("digitalocean");
  let secret = { data: { "access-token": "another master's" } };
  site.intercept = (_, { method, body }) => {
    if (method === "PATCH") secret = JSON.parse(body.toString());
    return secret ? { status: 200, body: JSON.stringify(secret) } : { status: 404 };
  };
  const { run } = await site.master("a", { files: { "run/keelson/api.conf": "" } });
  const stored = async () => (await run("store_controllers_token")).status === 0 && secret.data["access-token"];
  expect(await stored()).toBe(btoa("api-s3cret"));
  secret.data["access-token"] = "a newer master's";
  expect(await stored()).toBe("a newer master's");
  secret = undefined;
  expect(await stored()).toBe(btoa("api-s3cret"));
});

test("on DigitalOcean the second bucket is written with a key of its own", async () => {
  const site = new Site("digitalocean");
  site.intercept = () => ({ status: 200, headers: { etag: '"1"' } });
  const env = {
    KEELSON_SPACES_COPY_BUCKET: "offsite",
    KEELSON_SPACES_COPY_KEY: "COPY",
    KEELSON_SPACES_COPY_SECRET: "s",
  };
  const { run } = await site.master("a", { env, files: { one: "1" } });
  const place = JSON.stringify({ bucket: "offsite", prefix: "demo/", region: "fra1" });
  await run(`in_store '${place}' store_put state/key one\nstore_put state/key one`);
  const signers = site.requests.map(({ url, headers }) => [
    url.hostname,
    /Credential=(\w+)/.exec(headers.authorization)?.[1],
  ]);
  expect(signers).toEqual([
    ["offsite.fra1.digitaloceanspaces.com", "COPY"],
    [expect.stringMatching(/\.nyc3\./), "DO00KEY"],
  ]);
});

test("on DigitalOcean each folder is in the bucket where the apply and the commands have it", async () => {
  const site = new Site("digitalocean");
  const folders = Object.values(storeAreas).map(({ folder }) => folder);
  await (await site.master("a")).run(folders.map((folder) => `store_find ${folder}key file`).join("\n"));
  const forNodes = site.requests.filter(({ url }) => url.host.startsWith("demo-nodes."));
  expect(site.requests).toHaveLength(folders.length);
  expect(forNodes.map(({ url }) => url.pathname)).toEqual(NODE_FOLDERS.map((folder) => `/${folder}key`));
});
