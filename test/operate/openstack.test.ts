import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { machineListText } from "../../src/boot/machine-list.js";
import { clusterTag } from "../../src/components/openstack/names.js";
import { operator } from "../../src/components/openstack/operate/index.js";
import { readSettings } from "../../src/components/openstack/operate/settings.js";
import { tlsOf } from "../../src/components/openstack/operate/sign-in.js";
import { sweep } from "../../src/operate/delete/sweep.js";
import { put, refusal as refusedCreate, spec, useWorkspace } from "../cli/create/harness.js";
import { refusal } from "./machines/stand-in.js";
import { useStandIns } from "./stand-ins.js";

const NAME = "demo.k8s.local";
/** Its name begins with this cluster's. */
const NEIGHBOUR = `${NAME}.org`;
const topology = {
  ...{
    name: NAME,
    region: "",
    cloudFacts: { insecure: false, octavia: null },
    podNetwork: { podCidr: "100.96.0.0/11" },
  },
  store: { bucket: null, prefix: "", region: "" },
  groups: ["master", "node"].map((role) => ({ name: `${role}s`, role, minSize: 1, maxSize: 1 })),
};
const cloud = operator(topology);
const PATHS = {
  compute: "nova/v2.1",
  network: "neutron/",
  "block-storage": "cinder/v3/p",
  "load-balancer": "octavia",
  "object-store": "swift/v1/AUTH_p",
};

let [origin, site, objects, logins, changes, failures, regions] = [];

const server = (name, id, metadata = {}, more = {}) => ({
  ...{ id: `${id}-0000`, name, status: "ACTIVE", "OS-EXT-STS:task_state": null, created: "2026-01-02T03:04:05Z" },
  metadata: {
    k8s: NAME,
    KopsRole: name.startsWith("master") ? "ControlPlane" : "Node",
    "keelson-template": "new",
    ...metadata,
  },
  addresses: {
    net: ["floating", "fixed"].map((type, index) => ({ addr: `10.0.0.${index}`, version: 4, "OS-EXT-IPS:type": type })),
  },
  ...more,
});
const port = (id, name, cluster = NAME, more = {}) => ({
  ...{ id, name, network_id: "n", device_id: "", tags: [clusterTag(cluster)], security_groups: [] },
  ...{ fixed_ips: [{ subnet_id: "s", ip_address: `10.0.0.${id.length}` }], ...more },
});

function signIn(body) {
  logins.push(body ? JSON.parse(body).auth : "as it is");
  const catalog = Object.entries(PATHS).map(([type, path]) => ({
    type,
    endpoints: regions.flatMap((region_id) =>
      ["public", "internal"].map((way) => ({
        interface: way,
        region_id,
        url: `${origin}/${way}-${region_id}/${path}`,
      })),
    ),
  }));
  const token = { user: { id: "u", name: "ada" }, project: { id: "p", name: "shop" }, catalog };
  return [201, { token }, { "x-subject-token": `token-${logins.length}` }];
}

function answerSwift(method, [container, ...steps], query, body) {
  const key = steps.join("/");
  if (container !== `keelson-${NAME}`) return [404, "<html><h1>Not Found</h1></html>"];
  if (key === "") {
    const names = Object.keys(objects).filter(
      (name) => name.startsWith(query.get("prefix")) && name > query.get("marker"),
    );
    return [
      200,
      names
        .sort()
        .slice(0, 2)
        .map((name) => ({ name })),
    ];
  }
  if (method === "PUT") objects[key] = body;
  if (method === "DELETE") delete objects[key];
  return method === "GET" ? [key in objects ? 200 : 404, objects[key] ?? ""] : [201, ""];
}

/** Two items to a page, whose link leads elsewhere and drops the filters. */
function page(kind, query) {
  const matches = (item) =>
    ["id", "network_id", "name", "device_id", "tags"].every(
      (key) => !query.has(key) || [item[key]].flat().includes(query.get(key)),
    );
  const all = site[kind].filter(matches);
  const items = all.slice(all.findIndex(({ id }) => id === query.get("marker")) + 1).slice(0, 2);
  const links = items.length === 2 ? [{ rel: "next", href: `https://elsewhere.invalid/?marker=${items[1].id}` }] : [];
  return [200, { [kind]: items, [`${kind}_links`]: links }];
}

function answer({ method, url, headers }, body) {
  const { pathname, searchParams: query } = new URL(url, origin);
  if (pathname === "/v3/auth/tokens") return failures.signIn ?? signIn(body);
  if (failures.next?.length > 0) return failures.next.shift();
  if (headers["x-auth-token"] !== `token-${logins.length}` && failures.expires) return [401, ""];
  const [, way, service, rest] =
    /^\/([^/]+)\/(nova|neutron|cinder|octavia|swift)\/(?:v2\.1|v2\.0|v3\/p|v2\/lbaas|v1\/AUTH_p)\/(.*)/.exec(pathname);
  site.lastWay = way;
  if (service === "swift") return answerSwift(method, rest.split("/"), query, body);
  const [kind, id, action] = rest.replace("security-groups", "security_groups").split("/");
  if (id === undefined || id === "detail") return page(kind, query);
  const item = site[kind].find((each) => each.id === id);
  if (!item) return [404, {}];
  if (method === "GET") return [200, { server: item }];
  if (body.includes("os-getConsoleOutput")) return [200, { output: "Waiting" }];
  changes.push(`${body.includes("forceDelete") ? "force" : method} ${kind}/${id}${query.size > 0 ? `?${query}` : ""}`);
  if (action === "remove_extraroutes") {
    item.routes = item.routes.filter((route) => !body.includes(JSON.stringify(route)));
  } else if (method === "PUT") Object.assign(item, JSON.parse(body).port);
  else if (kind === "ports" && item.device_id) return [403, { NeutronError: { message: "disallowed by policy" } }];
  else if (item.isReclaimable && method === "DELETE") item.status = "SOFT_DELETED";
  else if (kind === "security_groups" && site.ports.some(({ security_groups }) => security_groups.includes(id)))
    return [409, {}];
  else site[kind] = site[kind].filter((each) => each !== item);
  if (!site.servers.includes(item)) for (const each of site.ports) if (each.device_id === id) each.device_id = "";
  return [202, ""];
}

const mock = createServer(async (request, response) => {
  const [status, body, headers] = answer(request, await text(request));
  response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));
});
beforeAll(async () => {
  await once(mock.listen(0, "127.0.0.1"), "listening");
  origin = `http://127.0.0.1:${mock.address().port}`;
});
afterAll(() => void mock.close());
useWorkspace();
useStandIns();

function environment(variables) {
  for (const name of Object.keys(process.env).filter((each) => each.startsWith("OS_"))) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(`OS_${name}`, value);
}

beforeEach(() => {
  const kinds = [
    "servers",
    "ports",
    "routers",
    "floatingips",
    "security_groups",
    "loadbalancers",
    "volumes",
    "snapshots",
  ];
  site = Object.fromEntries(kinds.map((kind) => [kind, []]));
  const machines = topology.groups.map(({ name }) => ({
    name: `${name}-1`,
    group: name,
    zone: "nova",
    template: "new",
  }));
  objects = { "config/masters/machines.json": machineListText(machines) };
  [logins, changes, failures, regions] = [[], [], {}, ["one"]];
  environment({ AUTH_URL: origin, APPLICATION_CREDENTIAL_ID: "id", APPLICATION_CREDENTIAL_SECRET: "secret" });
});

describe("signing in", () => {
  const identity = (method, proof) => ({ methods: [method], [method]: proof });
  const read = async () => (await cloud.openStore()).read("absent");

  test.each([
    [
      { USERNAME: "ada", PASSWORD: "pw", PROJECT_NAME: "shop", USER_DOMAIN_NAME: "Corp" },
      {
        identity: identity("password", { user: { name: "ada", domain: { name: "Corp" }, password: "pw" } }),
        scope: { project: { name: "shop", domain: { name: "Corp" } } },
      },
    ],
    [
      {
        AUTH_TYPE: "v3applicationcredential",
        APPLICATION_CREDENTIAL_NAME: "ci",
        APPLICATION_CREDENTIAL_SECRET: "s",
        USER_ID: "u",
        PROJECT_ID: "p",
      },
      { identity: identity("application_credential", { name: "ci", user: { id: "u" }, secret: "s" }) },
    ],
    [
      { TOKEN: "t", TENANT_ID: "p" },
      { identity: identity("token", { id: "t" }), scope: { project: { id: "p" } } },
    ],
    [{ AUTH_TOKEN: "t" }, "as it is"],
  ])("with %j", async (variables, sent) => {
    environment({ AUTH_URL: `${origin}/v3/`, ...variables });
    expect((await cloud.openStore()).caller).toBe("ada");
    expect(logins).toEqual([sent]);
  });

  test("clouds.yaml is joined with its profile, secure.yaml and the variables, as a Windows editor saves it", async () => {
    put("clouds-public.yaml", `public-clouds: {site: {auth: {auth_url: "${origin}"}, interface: internal}}`);
    put(
      "mine.yaml",
      "\uFEFFclouds:\r\n  other: {}\r\n  work:\r\n    profile: site\r\n    regions: [two, one]\r\n    auth: {user_id: 007}\r\n",
    );
    put(".config/openstack/secure.yaml", "clouds: {work: {auth: {password: 1e3}}}");
    environment({ CLOUD: "work", CLIENT_CONFIG_FILE: "mine.yaml", PROJECT_ID: "p", PASSWORD: "not this" });
    regions = ["one", "two"];
    await read();
    expect(logins[0]).toEqual({
      identity: identity("password", { user: { id: "007", password: "1e3" } }),
      scope: { project: { id: "p" } },
    });
    expect(site.lastWay).toBe("internal-two");
    await (await operator({ ...topology, region: "one" }).openStore()).read("absent");
    expect(site.lastWay).toBe("internal-one");
  });

  test("a private CA is trusted, and verification is off only on request", () => {
    put("ca.pem", "the CA");
    const tls = (variables, trust = {}) => tlsOf(readSettings("", { OS_AUTH_URL: origin, ...variables }), trust);
    expect(tls({ OS_CACERT: "ca.pem", OS_INSECURE: "false" })).toMatchObject({
      ca: "the CA",
      rejectUnauthorized: true,
    });
    expect(tls({}, { caBundle: "the manifest's" }).ca).toContain("the manifest's");
    for (const off of [tls({ OS_INSECURE: "True" }), tls({}, { insecure: true })])
      expect(off.rejectUnauthorized).toBe(false);
  });

  test.each([
    [/no cloud named "wrok".*work/s, { CLOUD: "wrok" }],
    [/several clouds.*work or other/s, {}],
    [/no auth_url in the cloud other/, { CLOUD: "other" }],
    [/no password in .*OS_PASSWORD/s, { CLOUD: "work", USERNAME: "ada" }],
    [/cannot sign in with v3oidcpassword.*application credential/s, { CLOUD: "work", AUTH_TYPE: "v3oidcpassword" }],
    [/absent.yaml/, { CLIENT_CONFIG_FILE: "absent.yaml" }],
    [/^broken.yaml: error: line 2 is not valid YAML\n {2}Mend it.$/, { CLIENT_CONFIG_FILE: "broken.yaml" }],
    [/^star.yaml: error: an alias .* be resolved\n {2}Put .* in quotes.$/, { CLIENT_CONFIG_FILE: "star.yaml" }],
  ])("says %s", async (message, variables) => {
    put("clouds.yaml", `clouds: {work: {auth: {auth_url: "${origin}"}}, other: {}}`);
    put("star.yaml", "clouds:\n  work:\n    password: *secret\n");
    put("broken.yaml", "clouds:\n  password: a: secret\n");
    environment(variables);
    expect(await refusal(read())).toMatch(message);
    expect(logins).toEqual([]);
  });

  test("a refusal, and a doubt about the region, are explained", async () => {
    regions = ["one", "two"];
    expect(await refusal(read())).toContain("Set OS_REGION_NAME to one or two.");
    vi.stubEnv("OS_REGION_NAME", "three");
    expect(await refusal(read())).toMatch(/no public endpoint of the type object-store in three.*one, two/s);
    failures.signIn = [401, { error: { message: "The request you have made requires authentication." } }];
    expect(await refusal(read())).toMatch(/requires authentication. \(HTTP 401\)\n.*OS_\* variables/);
  });

  test("an expired token is renewed, and a passing fault retried", async () => {
    const store = await cloud.openStore();
    logins.push("another");
    failures = {
      expires: true,
      next: [
        [503, ""],
        [429, ""],
      ],
    };
    await store.write("state/a", "text");
    expect(await store.read("state/a")).toBe("text");
    failures.next = [[403, "<html><h1>Forbidden</h1><p>Access was denied.</p></html>"]];
    expect(await refusal(store.read("state/a"))).toMatch(/Forbidden Access was denied. \(HTTP 403\)\n.*ada needs/);
  });
});

describe("machines", () => {
  const groups = async () => (await cloud.openMachines()).groups();

  test("are this cluster's listed servers, on any page", async () => {
    const others = ["a", "b", "c"].map((id) => server("nodes-1", id, { k8s: NEIGHBOUR }));
    site.servers = [...others, server("unlisted", "d"), server("masters-1", "1234abcd", { "keelson-template": "old" })];
    const [masters, nodes] = await groups();
    expect(masters.machines).toMatchObject([
      { id: "masters-1-1234abcd", providerId: "openstack:///1234abcd-0000", address: "10.0.0.1", isStale: true },
    ]);
    expect(nodes).toMatchObject({ desired: 1, machines: [], missing: ["nodes-1"] });
    objects = {};
    expect((await groups()).map(({ exists }) => exists)).toEqual([false, false]);
  });

  test.each([
    [
      { status: "BUILD", addresses: {} },
      { state: "starting", address: undefined },
    ],
    [{ status: "SHUTOFF" }, { state: "stopped", failure: undefined }],
    [
      { status: "ERROR", fault: { message: "No valid host was found. " } },
      { state: "stopped", failure: "No valid host was found" },
    ],
    [{ "OS-EXT-STS:task_state": "deleting" }, { state: "leaving" }],
  ])("%j is %j", async (found, machine) => {
    site.servers = [server("masters-1", "a", {}, found)];
    expect((await groups())[0].machines).toMatchObject([machine]);
  });

  test("a missing node's port is deleted, unless a server that Nova does not list still has it", async () => {
    site.ports = [
      port("pm", "port-masters-1"),
      port("free", "port-nodes-1"),
      port("held", "port-nodes-1", NAME, { device_id: "x" }),
    ];
    const machines = await cloud.openMachines();
    await machines.releaseMissing(await machines.groups());
    expect(changes).toEqual(["DELETE ports/free"]);
  });

  test("a node goes with its port, a master without, and a reclaimable one for good", async () => {
    site.servers = [server("masters-1", "m", {}, { isReclaimable: true }), server("nodes-1", "n")];
    site.ports = [
      port("pm", "port-masters-1"),
      port("pn", "port-nodes-1", NAME, { device_id: "n-0000" }),
      port("other", "port-nodes-1", NEIGHBOUR),
    ];
    const machines = await cloud.openMachines();
    const all = (await machines.groups()).flatMap((group) => group.machines);
    expect(await machines.consoleOutput(all[0])).toBe("Waiting");
    for (const machine of [...all, ...all]) await machines.terminate(machine);
    expect(changes).toEqual([
      "DELETE servers/m-0000",
      "force servers/m-0000",
      "DELETE servers/n-0000",
      "DELETE ports/pn",
    ]);
  });
});

describe("what Kubernetes made", () => {
  const ids = (kind) => site[kind].map(({ id }) => id);
  const removeAll = async () =>
    sweep((await cloud.openLeftovers()).stages, { isKept: () => false, report() {}, pause: async () => {} });

  beforeEach(() => {
    for (const [id, cluster] of [
      ["own", NAME],
      ["theirs", NEIGHBOUR],
    ]) {
      const name = `kube_service_${cluster}_shop_web`;
      const stored = {
        id,
        name: "pvc",
        status: "available",
        metadata: { "cinder.csi.openstack.org/cluster": cluster },
      };
      const description = `Floating IP for Kubernetes external service shop/web from cluster ${cluster}`;
      site.servers.push(server("nodes-1", id, { k8s: cluster }));
      site.loadbalancers.push({
        id,
        name,
        tags: [name],
        provisioning_status: "ACTIVE",
        vip_address: "10.0.0.9",
        vip_port_id: id,
      });
      site.floatingips.push({
        id,
        floating_ip_address: `192.0.2.${id.length}`,
        port_id: id === "own" ? null : id,
        description,
      });
      site.security_groups.push({
        id,
        description: `Security Group for shop/web Service LoadBalancer in cluster ${cluster}`,
      });
      site.ports.push(port(id, "port-nodes-1", cluster, { security_groups: ["nodes", id] }));
      site.volumes.push(stored);
      site.snapshots.push(stored);
    }
  });

  test("is deleted, and nothing of another cluster or of the user", async () => {
    const route = (destination, nexthop) => ({ destination, nexthop });
    const others = [route("100.96.2.0/24", "10.0.0.6"), route("172.16.0.0/24", "10.0.0.3")];
    site.floatingips.push({ ...site.floatingips[0], id: "reused", port_id: "elsewhere" });
    site.routers = [
      { id: "shared", routes: [route("100.96.1.0/24", "10.0.0.3"), ...others] },
      { id: "apart", routes: [route("100.96.1.0/24", "10.0.0.3")] },
    ];
    site.ports.push(port("gateway", "", "", { device_id: "shared" }));
    await removeAll();
    for (const kind of ["loadbalancers", "security_groups", "volumes", "snapshots"])
      expect(ids(kind)).toEqual(["theirs"]);
    expect([ids("servers"), ids("floatingips")]).toEqual([["theirs-0000"], ["theirs", "reused"]]);
    expect(site.routers.map(({ routes }) => routes.length)).toEqual([others.length, 1]);
    expect(site.ports[0].security_groups).toEqual(["nodes"]);
    expect(changes.slice(0, 2)).toEqual(["DELETE servers/own-0000", "DELETE loadbalancers/own?cascade=true"]);
  });

  test("is left alone if kOps has a cluster of this name, or another cluster shares it", async () => {
    site.servers[0].metadata["keelson-template"] = undefined;
    expect(await refusal(removeAll())).toContain("that Keelson did not build");
    site.servers = [];
    site.loadbalancers[0].tags.push(site.loadbalancers[1].name);
    expect(await refusal(removeAll())).toContain("another cluster shares this load balancer");
    expect(changes).toEqual([]);
  });

  test("is looked up after a restore", async () => {
    const inventory = await cloud.openInventory();
    expect([...(await inventory.existingVolumes(["own", "gone"]))]).toEqual(["own"]);
    expect([...(await inventory.loadBalancerAddresses())]).toEqual(["10.0.0.9", "192.0.2.6"]);
  });

  test("in the store is listed to its last page", async () => {
    for (const name of "abcde") objects[`state/d/${name}`] = "";
    const { versions } = await cloud.openLeftovers();
    await versions.remove(await versions.list("state/"));
    expect(Object.keys(objects)).toEqual(["config/masters/machines.json"]);
  });
});

describe("create cluster", () => {
  const [network, first, second] = [1, 2, 3].map((digit) => `00000000-0000-0000-0000-00000000000${digit}`);
  const flags = `${NAME} --cloud openstack --zones b,a --image debian --master-size m --node-size m --network-cidr 10.0.0.0/16`;
  beforeEach(() => {
    site.networks = [{ id: network }];
    site.subnets = [first, second].map((id, index) => ({
      id,
      network_id: network,
      ip_version: 4,
      cidr: `10.0.${32 * index}.0/19`,
    }));
  });

  test("keeps new subnets clear of an existing network's", async () => {
    const { subnets } = await spec(`${flags} --os-network ${network}`);
    expect(subnets.map(({ cidr }) => cidr)).toEqual(["10.0.96.0/19", "10.0.128.0/19"]);
    expect(await refusedCreate(`${flags} --os-network ${first}`)).toContain(`there is no network ${first}\n`);
  });

  test("gives existing subnets to the zones in order", async () => {
    expect(await spec(`${flags} --subnets ${first},${second}`)).toMatchObject({
      networkID: network,
      subnets: [
        { id: second, zone: "a", cidr: "10.0.32.0/19" },
        { id: first, zone: "b" },
      ],
    });
  });

  test("says how to do without credentials", async () => {
    put("clouds.yaml", "clouds: {}");
    environment({ CLIENT_SECURE_FILE: "clouds.yaml" });
    expect(await refusedCreate(`${flags} --os-network ${network}`)).toMatch(
      /up: found no credentials.*--taken-ranges/s,
    );
  });
});
