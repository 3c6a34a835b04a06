import { beforeEach, expect, it } from "vitest";
import { routePrefix } from "../../../src/components/gce/addons/gcp-cloud-controller.js";
import { networkTag } from "../../../src/components/gce/tags.js";
import { resourceName } from "../../../src/components/google/names.js";
import "../../../src/components/gce/operate/leftovers/index.js";
import { compiled } from "../../support/clusters.js";
import { cluster, run, useCloud, writeManifest } from "./harness.js";

const options = { cloud: "gce", project: "my-project", zones: ["us-central1-a"] };
const [ZONE, REGION] = ["zones/us-central1-a", "regions/us-central1"];
const ID = "112233445566778899001";
const DEPLOYMENT = "demo/config/nodes/deployment.json";
/** Google's alphabet spells the two clusters' names alike. */
const neighbour = "demo-example.com";

let [resources, objects, applied, changes, failAt, throttles] = [{}, [], {}, [], 0, 0];

/** What a running cluster has, with one external and one internal Service. */
function running(name, digit) {
  const [external, internal] = [`a${digit.repeat(31)}`, `a0${digit.repeat(30)}`];
  const id = digit.repeat(16);
  const nodes = { targetTags: [networkTag(name, "node")] };
  const retired = resourceName(name, "retired", "us-central1-a");
  const shared = `k8s-${id}-internal-tcp-nmv1-0123456789abcdef`;
  return {
    [`${ZONE}/instanceGroupManagers/${resourceName(name, "nodes", "us-central1-a")}`]: { targetSize: 2 },
    [`${ZONE}/instanceGroupManagers/${retired}`]: { targetSize: 1 },
    [`${ZONE}/instances/master-${digit}`]: {
      tags: { items: [networkTag(name, "master")] },
      metadata: { items: [{ key: "created-by", value: `projects/1/${ZONE}/instanceGroupManagers/${retired}` }] },
    },
    [`${REGION}/forwardingRules/${external}`]: { description: '{"kubernetes.io/service-name":"shop/web"}' },
    [`${REGION}/forwardingRules/${internal}`]: {},
    [`${REGION}/targetPools/${external}`]: { usedBy: `${REGION}/forwardingRules/${external}` },
    [`${REGION}/backendServices/${shared}`]: { usedBy: `${REGION}/forwardingRules/${internal}` },
    [`${ZONE}/instanceGroups/k8s-ig--${id}`]: { usedBy: `${REGION}/backendServices/${shared}` },
    [`global/healthChecks/k8s-${id}-node`]: { usedBy: `${REGION}/backendServices/${shared}` },
    [`global/httpHealthChecks/${external}`]: { usedBy: `${REGION}/targetPools/${external}` },
    [`${REGION}/addresses/${external}`]: { usedBy: `${REGION}/forwardingRules/${external}` },
    [`global/firewalls/k8s-fw-${external}`]: nodes,
    [`global/firewalls/k8s-${external}-http-hc`]: nodes,
    [`global/firewalls/k8s-fw-${internal}`]: nodes,
    [`global/firewalls/k8s-${id}-node-hc`]: nodes,
    [`global/routes/${routePrefix(name)}-uid`]: { description: "k8s-node-route" },
  };
}

const claim = `${ZONE}/disks/pvc-1`;
const others = () => ({
  ...running(neighbour, "2"),
  [`${REGION}/forwardingRules/${resourceName(cluster, "api")}`]: {},
  [`${ZONE}/disks/${resourceName(cluster, "etcd")}`]: { labels: { "k8s-io-cluster-name": "demo-example-com" } },
  "global/firewalls/k8s-my-own": { targetTags: [networkTag(cluster, "node")] },
  [`${ZONE}/disks/pvc-2`]: { labels: { "k8s-io-claimed-by": resourceName(neighbour) } },
});
const keptObjects = [`demo.au/state/${ID}/x`, "demo/state/nested/config/nodes/deployment.json", DEPLOYMENT];
const backups = [
  `demo/secrets/backups/${ID}/a/part`,
  `demo/secrets/${ID}/encryption.json`,
  `demo/state/${ID}/backups.json`,
];

/** Pages of one item each. */
function page(url, all, wrap = (items) => items) {
  const at = Number(url.searchParams.get("pageToken"));
  return [200, { items: wrap(all.slice(at, at + 1)), ...(at + 1 < all.length && { nextPageToken: `${at + 1}` }) }];
}

function storage(method, url) {
  const key = decodeURIComponent(url.pathname.split("/")[6] ?? "");
  if (method === "GET" && key) return objects.some(({ name }) => name === key) ? [200, applied] : [404, {}];
  if (method === "GET")
    return page(
      url,
      objects.filter(({ name }) => name.startsWith(url.searchParams.get("prefix"))),
    );
  objects = objects.filter(({ name, generation }) => name !== key || generation !== url.searchParams.get("generation"));
  return [204, ""];
}

useCloud((method, url) => {
  if (url.pathname.endsWith("/routes") && throttles-- > 0)
    return [403, { error: { errors: [{ reason: "rateLimitExceeded" }] } }];
  if (method !== "GET" && changes.push(url.pathname) === failAt) return [403, { error: { message: "Required" } }];
  if (url.pathname.startsWith("/storage/")) return storage(method, url);
  const path = url.pathname.replace("/projects/my-project/", "");
  const link = (to) => `https://www.googleapis.com/compute/v1/projects/my-project/${to}`;
  if (path === "global/operations/op") return [200, { selfLink: link(path), status: "DONE" }];
  if (method === "GET") {
    const collection = path.split("/").at(-1);
    const isAggregated = path.startsWith("aggregated/");
    const found = Object.entries(resources)
      .filter(([key]) => key.startsWith(`${isAggregated ? `${ZONE}/${collection}` : path}/`))
      .map(([key, fields]) => ({ name: key.split("/").at(-1), selfLink: link(key), ...fields }));
    return page(url, found, (items) => (isAggregated ? { [ZONE]: { [collection]: items }, global: {} } : items));
  }
  if (method === "POST") resources[path.replace("/resize", "")].targetSize = Number(url.searchParams.get("size"));
  else if (!resources[path]) return [404, {}];
  else if (resources[resources[path].usedBy]) return [400, { error: { message: "out of order" } }];
  else delete resources[path];
  return [200, { selfLink: link("global/operations/op"), status: "RUNNING" }];
});

function reset() {
  // The label is read from what is deployed, so the driver and the command cannot drift apart.
  const [, key, value] = /--extra-labels=([\w-]+)=([\w-]+)/.exec(deployed);
  resources = { ...running(cluster, "1"), [claim]: { labels: { [key]: value } }, ...others() };
  const written = [`demo/secrets/${ID}/keys.json`, `demo/join/${ID}/token.json`, `demo/state/9${ID}/locks/a b.json`];
  objects = [...keptObjects, ...backups, ...written, written[1]].map((name, at) => ({ name, generation: `${at}` }));
  applied = { format: 1, cluster, id: ID, apiEndpoint: "https://api", deletionProtection: false };
  [changes, failAt, throttles] = [[], 0, 0];
}
const deployed = JSON.stringify(compiled(undefined, options).terraform);
beforeEach(() => {
  writeManifest(options, { configBase: "gs://bucket/demo" });
  reset();
});

function expectOnlyDataLeft() {
  const emptied = Object.keys(running(cluster, "1")).filter((key) => key.includes("Managers/"));
  const managers = Object.fromEntries(emptied.map((key) => [key, { targetSize: 0 }]));
  expect(resources).toEqual({ ...others(), ...managers, [claim]: expect.anything() });
  expect(objects.map(({ name }) => name)).toEqual([...keptObjects, ...backups]);
}

it("previews through throttling, and changes nothing", async () => {
  throttles = 1;
  const { stdout } = await run();
  expect(stdout).toMatch(/^remove +forwarding rule +a1{31} +shop\/web$/m);
  expect(stdout).toMatch(/^remove +objects +gs:\/\/bucket\/demo\/join\/\d+\/ +2 versions$/m);
  expect(stdout).toMatch(/^keep, without --delete-volumes +volume +pvc-1 /m);
  expect(changes).toEqual([]);
});

it("removes what is this cluster's alone, machines first, and keeps data", async () => {
  const { stdout, refusal } = await run("--yes");
  expect(refusal).toBe("");
  expectOnlyDataLeft();
  expect(changes.slice(0, 3).join()).toMatch(/resize,.*resize,.*instances\/master-1$/);
  expect(stdout).toContain(`terraform -chdir=out/terraform/${cluster} destroy`);
});

it("deletes each kind of data only when told", async () => {
  await run("--yes", "--delete-volumes");
  expect([claim in resources, objects.length]).toEqual([false, 6]);
  await run("--yes", "--delete-backups");
  expect(objects.map(({ name }) => name)).toEqual(keptObjects);
});

it.each([3, 6, 8, 11, 16])("finishes when run again after change %i failed", async (at) => {
  failAt = at;
  expect((await run("--yes")).refusal).toContain("Required (HTTP 403)");
  expect((await run("--yes")).refusal).toBe("");
  expectOnlyDataLeft();
});

it("refuses while protection is on, in the manifest or as applied", async () => {
  expect(deployed).toContain('\\"deletionProtection\\": true');
  applied.deletionProtection = true;
  expect((await run("--yes")).refusal).toContain("still on in the deployed cluster");
  applied.deletionProtection = false;
  const protect = ["--set", "spec.keelson.deletionProtection=true"];
  expect((await run("--yes", ...protect)).refusal).toContain("deletion protection is on");
  expect(await run(...protect)).toMatchObject({ refusal: "", stderr: expect.stringContaining("protection is on") });
  expect(changes).toEqual([]);
});

it.each(["instances/", "instanceGroupManagers/"])("leaves alone what the store does not know: %s", async (kind) => {
  objects = [];
  resources = Object.fromEntries(Object.entries(resources).filter(([key]) => key.includes(kind)));
  expect((await run("--yes")).refusal).toContain("another tool's cluster");
  expect(changes).toEqual([]);
});

it("leaves alone the store of another cluster, to which a copied manifest leads", async () => {
  expect(deployed).toContain(`\\"cluster\\": \\"${cluster}\\"`);
  applied.cluster = neighbour;
  expect((await run("--yes", "--delete-backups")).refusal).toContain(`belongs to the cluster ${neighbour}`);
  expect(changes).toEqual([]);
});

it("removes what a destroy left of the applied objects", async () => {
  resources = others();
  objects = [{ name: "demo/config/masters/addons.txt", generation: "1" }];
  await run("--yes");
  expect(objects).toEqual([]);
  expect((await run()).stdout).toContain("Nothing of demo.example.com is left");
});
