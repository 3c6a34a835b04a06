import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, beforeEach, describe, expect, it, vi } from "vitest";
import { machineListText } from "../../src/boot/machine-list.js";
import { bucketsOf, claimTag, ownerTag, resourceName, roleTag } from "../../src/components/digitalocean/names.js";
import { operator } from "../../src/components/digitalocean/operate/index.js";
import { sweep } from "../../src/operate/delete/sweep.js";
import { edited } from "../support/clusters.js";
import { refusal } from "./machines/stand-in.js";
import { useStandIns } from "./stand-ins.js";

const NAME = "demo.k8s.local";
/** kOps' tags are the same for both names. */
const NEIGHBOUR = "demo-k8s.local";
const { topology } = edited(() => {}, { name: NAME, cloud: "digitalocean", zones: ["nyc1"] });
const [master, nodes] = ["master", "node"].map((role) => topology.groups.find((group) => group.role === role).name);
const buckets = bucketsOf(topology);
const cloud = operator(topology);

const region = { slug: "nyc1" };
const droplet = (id, name, more = {}) => ({
  ...{ id, name, region, status: "active", created_at: "2026-01-02T03:04:05Z" },
  tags: [ownerTag(NAME), roleTag(NAME, name.startsWith("master") ? "master" : "node"), "keelson-template:new"],
  networks: { v4: ["public", "private"].map((type, index) => ({ type, ip_address: `10.${index}.0.${id}` })) },
  ...more,
});
const volume = (id, more = {}) => ({
  ...{ id, region, name: `pvc-${id}`, size_gigabytes: 1, droplet_ids: null, tags: [claimTag(NAME)] },
  ...{ description: "Created by DigitalOcean CSI driver", ...more },
});
const loadBalancer = (id, more = {}) => ({ id, region, name: `a${"0".repeat(31)}`, tag: "", droplet_ids: [], ...more });

let [account, objects, requests, failures, onDelete] = [];

/** Two items to a page. */
function answerApi(method, { pathname, searchParams: query }) {
  const [, , name, id] = pathname.split("/");
  if (method === "DELETE") return onDelete(name, id);
  const items = account[name].filter(
    (item) =>
      Boolean(item.gpu_info) === (query.get("type") === "gpus") &&
      (!query.has("tag_name") || item.tags.includes(query.get("tag_name"))) &&
      (!query.has("region") || item.region.slug === query.get("region")),
  );
  const end = 2 * Number(query.get("page"));
  const links = end < items.length ? { pages: { next: "https://elsewhere.invalid/" } } : {};
  return [200, { [name]: items.slice(end - 2, end), links }];
}

function answerSpaces(method, { pathname, searchParams: query }, body) {
  if (query.has("delete")) return [200, "<DeleteResult/>"];
  if (query.has("versions")) {
    const version = `<Version><Key>${query.get("prefix")}x</Key><VersionId>1</VersionId></Version>`;
    return [200, `<ListVersionsResult>${version}</ListVersionsResult>`];
  }
  if (method === "PUT") objects[pathname] = body;
  if (method === "PUT") return [200, ""];
  return pathname in objects ? [200, objects[pathname]] : [404, "<Error><Code>NoSuchKey</Code></Error>"];
}

const server = createServer(async (request, response) => {
  const [{ method, headers }, url, body] = [request, new URL(request.url, "http://cloud"), await text(request)];
  requests.push({ line: `${method} ${url.pathname}`, headers, body });
  const answer = url.pathname.startsWith("/v2/") ? answerApi : answerSpaces;
  const [status, content = "", more] = failures.shift() ?? answer(method, url, body);
  if (status === "drop") response.destroy();
  else response.writeHead(status, more).end(typeof content === "string" ? content : JSON.stringify(content));
});
beforeAll(() => once(server.listen(0, "127.0.0.1"), "listening"));
afterAll(() => void server.close());

const hooks = useStandIns();
const deletions = () => requests.map(({ line }) => line).filter((line) => line.startsWith("DELETE"));

beforeEach(() => {
  const url = `http://127.0.0.1:${server.address().port}`;
  const variables = {
    ...{ DIGITALOCEAN_API_URL: url, DIGITALOCEAN_TOKEN: "the-token\r\n", DIGITALOCEAN_ACCESS_TOKEN: "" },
    ...{ SPACES_ENDPOINT_URL: url, SPACES_ACCESS_KEY_ID: "DO00KEY", SPACES_SECRET_ACCESS_KEY: "secret" },
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  account = { droplets: [], volumes: [], load_balancers: [], snapshots: [] };
  [objects, requests, failures, hooks.onPause] = [{}, [], [], undefined];
  onDelete = (name, id) => {
    account[name] = account[name].filter((item) => String(item.id) !== id);
    return [204];
  };
});

describe("the API's client", () => {
  const existing = async (...handles) => [...(await (await cloud.openInventory()).existingVolumes(handles))];

  it("reads every page from its own endpoint, with the token", async () => {
    account.volumes = [...["a", "b", "c", "d", "e"].map((id) => volume(id)), volume("f", { region: { slug: "ams3" } })];

    expect(await existing("a", "e", "f", "g")).toEqual(["a", "e"]);
    expect(requests.map(({ headers }) => headers.authorization)).toEqual(Array(3).fill("Bearer the-token"));
  });

  it("takes the provider's second variable for the token, and names the first when both are missing", async () => {
    vi.stubEnv("DIGITALOCEAN_TOKEN", "");
    expect(await refusal(existing())).toContain("Set DIGITALOCEAN_TOKEN");

    vi.stubEnv("DIGITALOCEAN_ACCESS_TOKEN", "other");
    failures = [[401, { id: "unauthorized", message: "Unable to authenticate you." }]];
    expect(await refusal(existing())).toMatch(/Unable to authenticate you.*Check DIGITALOCEAN_ACCESS_TOKEN/s);
  });

  it("repeats a request that was dropped, failed or met the limit for a minute", async () => {
    account.volumes = [volume("a")];
    failures = [["drop"], [503, "Bad gateway"], [429, {}, { "retry-after": "29" }]];

    expect(await existing("a")).toEqual(["a"]);
  });

  it.each([
    [[[403, { message: "No access." }]], /No access\. \(HTTP 403\).*needs block_storage:read/s],
    [[[429, {}, { "retry-after": "600" }]], /rate limit.*in 10 min/s],
    [Array(6).fill([500, { message: "Oops.", request_id: "r-1" }]), /Oops\. \(HTTP 500, request r-1\)/],
    [Array(6).fill(["drop"]), /could not reach 127\.0\.0\.1/],
    [[[200, "<html>"]], /no valid volumes.*proxy/s],
    [[[200, { volumes: [{ id: 7 }] }]], /no valid volumes\W+0\W+id/],
  ])("explains failure %#, without the token", async (answers, expected) => {
    failures = [...answers];
    const said = await refusal(existing());

    expect(said).toMatch(expected);
    expect(said).not.toContain("the-token");
    expect(requests).toHaveLength(answers.length);
  });

  it("refuses an endpoint that is not a URL", async () => {
    vi.stubEnv("DIGITALOCEAN_API_URL", "ftp://127.0.0.1");
    expect(await refusal(existing())).toMatch(/DIGITALOCEAN_API_URL.*not an http or https URL/);
  });

  it("finds the addresses of the region's load balancers", async () => {
    account.load_balancers = [
      loadBalancer("a", { ip: "192.0.2.1", ipv6: "2001:DB8::1" }),
      loadBalancer("new", { ip: "" }),
      loadBalancer("global", { ip: "192.0.2.2", region: undefined }),
    ];
    expect([...(await (await cloud.openInventory()).loadBalancerAddresses())]).toEqual(["192.0.2.1", "2001:db8::1"]);
  });
});

describe("the store", () => {
  it("keeps what nodes read in their bucket, and all else in the masters'", async () => {
    const store = await cloud.openStore();
    for (const key of ["config/nodes/a", "join/a", "config/masters/a", "secrets/a"]) await store.write(key, key);

    expect(Object.keys(objects)).toEqual([
      ...[`/${buckets.nodes}/config/nodes/a`, `/${buckets.nodes}/join/a`],
      ...[`/${buckets.masters}/config/masters/a`, `/${buckets.masters}/secrets/a`],
    ]);
    expect([await store.read("join/a"), await store.read("join/b")]).toEqual(["join/a", undefined]);
    expect(requests.flatMap(({ headers }) => Object.keys(headers)).join()).not.toContain("checksum");
    expect(requests[0].headers.authorization).toMatch(/Credential=DO00KEY\/\d+\/us-east-1\/s3\//);
  });

  it("reads all of the backups' copy from one bucket", async () => {
    objects["/offsite/etcd/join/a"] = "copied";
    const copy = await cloud.openCopy({ bucket: "offsite", prefix: "etcd/", region: "ams3" });

    expect(await copy.read("join/a")).toBe("copied");
  });

  it("names both missing variables at once", async () => {
    for (const name of ["SPACES_ACCESS_KEY_ID", "SPACES_SECRET_ACCESS_KEY"]) vi.stubEnv(name, "");
    expect(await refusal(cloud.openStore())).toMatch(/SPACES_ACCESS_KEY_ID.*SPACES_SECRET_ACCESS_KEY/s);
  });

  it.each([
    ["AccessDenied", `team that owns ${buckets.masters}`],
    ["InvalidAccessKeyId", "Check SPACES_ACCESS_KEY_ID"],
    ["SignatureDoesNotMatch", "SPACES_SECRET_ACCESS_KEY is the secret of DO00KEY"],
  ])("explains %s", async (code, remedy) => {
    failures = [[403, `<Error><Code>${code}</Code><Message></Message></Error>`]];
    expect(await refusal((await cloud.openStore()).read("secrets/a"))).toContain(remedy);
  });

  it.each([
    ["", "https://nyc3.digitaloceanspaces.com"],
    ["https://{{ .Region }}.spaces.example.com/", "https://nyc3.spaces.example.com"],
  ])("is at the endpoint that %j gives for the nearest region with Spaces", async (template, endpoint) => {
    vi.stubEnv("SPACES_ENDPOINT_URL", template);
    expect((await cloud.openLeftovers()).copyCommand).toContain(endpoint);
  });
});

describe("machines", () => {
  const listed = async () => (await (await cloud.openMachines()).groups()).flatMap(({ machines }) => machines);

  beforeEach(() => {
    const wanted = ["master-1", "nodes-1", "nodes-2", "nodes-3"].map((name) => ({
      ...{ name, zone: "nyc1", template: "new" },
      group: name.startsWith("master") ? master : nodes,
    }));
    objects[`/${buckets.masters}/config/masters/machines.json`] = machineListText(wanted);
    account.droplets = [
      droplet(1, "master-1"),
      droplet(2, "nodes-1", { status: "off", tags: [ownerTag(NAME), "keelson-template:old"] }),
      droplet(3, "nodes-2", { status: "new", networks: {}, gpu_info: {} }),
      droplet(4, "nodes-3", { region: { slug: "ams3" } }),
      droplet(5, "nodes-3", { tags: [ownerTag(NEIGHBOUR)], gpu_info: {} }),
    ];
  });

  it("are the cluster's droplets in its region, with or without a GPU", async () => {
    expect(await listed()).toMatchObject([
      { id: "master-1-1", providerId: "digitalocean://1", address: "10.1.0.1", state: "running", isStale: false },
      { id: "nodes-1-2", state: "stopped", isStale: true, launched: new Date("2026-01-02T03:04:05Z") },
      { id: "nodes-2-3", state: "starting", address: undefined },
    ]);
  });

  it("are terminated only once the droplet is gone and its volumes are free", async () => {
    const [machine] = await listed();
    account.volumes = [volume("etcd", { droplet_ids: [1] }), volume("other", { droplet_ids: [2] })];
    const answers = [[422, { message: "Droplet already has a pending event." }], [204]];
    onDelete = () => answers.shift();
    const steps = [() => {}, () => account.droplets.shift(), () => account.volumes[0].droplet_ids.pop()];
    hooks.onPause = () => steps.shift()();

    await (await cloud.openMachines()).terminate(machine);

    expect(steps).toEqual([]);
    expect(deletions()).toEqual(["DELETE /v2/droplets/1", "DELETE /v2/droplets/1"]);
  });

  it("give the cloud's reason if it never allows the deletion", async () => {
    const [machine] = await listed();
    onDelete = () => [422, { message: "It is locked." }];

    expect(await refusal((await cloud.openMachines()).terminate(machine))).toContain(
      "cannot be deleted: It is locked.",
    );
  });
});

describe("leftovers", () => {
  it("are removed in order, and nothing of another cluster, the engine or the user is", async () => {
    account = {
      droplets: [droplet(2, "nodes-1"), droplet(1, "master-1"), droplet(3, "nodes-1", { tags: [ownerTag(NEIGHBOUR)] })],
      load_balancers: [
        loadBalancer("tagged", { name: "shop", tags: [`k8s:${ownerTag(NAME)}`] }),
        loadBalancer("untagged", { droplet_ids: [2] }),
        loadBalancer("renamed", { name: "shop", droplet_ids: [2], health_check: { path: "/healthz" } }),
        loadBalancer("api", { name: resourceName(NAME, "api"), droplet_ids: [2], health_check: { path: "/healthz" } }),
        loadBalancer("theirs", { droplet_ids: [2], tags: [`k8s:${ownerTag(NEIGHBOUR)}`] }),
        loadBalancer("shared", { droplet_ids: [2, 3] }),
        loadBalancer("empty"),
        loadBalancer("by-tag", { droplet_ids: [2], tag: "web" }),
        loadBalancer("by-hand", { name: "shop", droplet_ids: [2] }),
        loadBalancer("abroad", { region: { slug: "ams3" }, tags: [`k8s:${ownerTag(NAME)}`] }),
      ],
      volumes: [
        volume("claimed"),
        volume("by-hand", { description: "" }),
        volume("etcd", { tags: [ownerTag(NAME)] }),
        volume("theirs", { tags: [claimTag(NEIGHBOUR)] }),
      ],
      snapshots: [
        { id: "own", name: "a", regions: ["nyc1"], tags: [claimTag(NAME)] },
        { id: "abroad", name: "b", regions: ["ams3"], tags: [claimTag(NAME)] },
        { id: "plain", name: "c", regions: ["nyc1"], tags: null },
      ],
    };
    const { stages } = await cloud.openLeftovers();
    const found = (await Promise.all(stages.map((stage) => stage()))).flat();

    await sweep(stages, { isKept: () => false, report: () => {}, pause: async () => {} });

    expect(found.filter(({ data }) => data === "volumes").map(({ name }) => name)).toEqual(["claimed", "own"]);
    const [first, ...rest] = deletions().map((line) => line.replace("DELETE /v2/", ""));
    expect([first, rest.slice(0, 3).sort(), ...rest.slice(3)]).toEqual([
      "droplets/1",
      ["load_balancers/renamed", "load_balancers/tagged", "load_balancers/untagged"],
      ...["droplets/2", "volumes/claimed", "snapshots/own"],
    ]);
  });

  it("include old versions in both buckets, which are deleted with the checksum that Spaces knows", async () => {
    const { versions } = await cloud.openLeftovers();

    await versions.remove([...(await versions.list("join/")), ...(await versions.list("state/"))]);

    const posts = requests.filter(({ line }) => line.startsWith("POST"));
    expect(posts.map(({ line, body }) => [line, /<Key>(.*)<\/Key>/.exec(body)[1]])).toEqual([
      [`POST /${buckets.nodes}/`, "join/x"],
      [`POST /${buckets.masters}/`, "state/x"],
    ]);
    for (const { headers, body } of posts) {
      expect(headers["content-md5"]).toBe(createHash("md5").update(body).digest("base64"));
      expect(Object.keys(headers).join()).not.toContain("checksum");
    }
  });
});
