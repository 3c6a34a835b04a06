import { beforeEach, expect, it, vi } from "vitest";
import { operatorOf } from "../../../src/operate/operator.js";
import { compiled } from "../../support/clusters.js";
import { refusal, useServer } from "./stand-in.js";

const ZONE = "us-central1-a";
const { topology, all } = compiled(undefined, { name: "demo.k8s.local", zones: [ZONE], project: "demo-project" });
const nodes = topology.groups.find(({ role }) => role === "node");
const applied = all("google_compute_instance_group_manager").find(({ name }) => name.startsWith(nodes.name));
const TEMPLATES = "compute/v1/projects/demo-project/global/instanceTemplates";

let [members, abandoned, targetSize, calls, failures, outcome, machines] = [];
const named = (url) => members.find(({ name }) => url === `zones/${ZONE}/instances/${name}`);
const error = (status, reason) => [status, { error: { message: "as set up", errors: [{ reason }] } }];
const member = (name, template, more = {}) => ({
  ...{ name, currentAction: "NONE", instanceStatus: "RUNNING" },
  ...{ version: { instanceTemplate: `https://www.googleapis.com/${TEMPLATES}/${template}` }, ...more },
});
const page = (field, items, { pageToken = 0 }) => ({
  [field]: items.slice(+pageToken, +pageToken + 1),
  nextPageToken: +pageToken + 1 < items.length ? String(+pageToken + 1) : undefined,
});

const MANAGER = `instanceGroupManagers/${applied.name}`;
const ROUTES = {
  [`GET ${MANAGER}`]: () => ({
    ...{ name: applied.name, baseInstanceName: applied.base_instance_name, targetSize },
    versions: [{ instanceTemplate: `https://compute.googleapis.com/${TEMPLATES}/two` }],
  }),
  [`POST ${MANAGER}/listManagedInstances`]: (query) => page("managedInstances", members, query),
  "GET instances"(query) {
    const common = {
      creationTimestamp: "2026-01-01T19:04:05.000-08:00",
      networkInterfaces: [{ networkIP: "10.0.0.7" }],
    };
    const made = [...members, ...abandoned]
      .filter(({ instanceStatus }) => instanceStatus)
      .map(({ name, labels, lastStartTimestamp, instanceStatus }) => ({
        name,
        labels,
        lastStartTimestamp,
        status: instanceStatus,
        ...common,
      }));
    return page("items", query.filter === 'labels.k8s-io-cluster-name = "demo-k8s-local"' ? made : [], query);
  },
  [`POST ${MANAGER}/createInstances`](_, { instances: [{ name }] }) {
    members.push(member(name, "two"));
    targetSize++;
  },
  [`POST ${MANAGER}/deleteInstances`](_, { instances: [url] }) {
    Object.assign(named(url), { currentAction: "DELETING", version: {} });
    targetSize--;
  },
  [`POST ${MANAGER}/abandonInstances`](_, { instances: [url] }) {
    abandoned.push(...members.splice(members.indexOf(named(url)), 1));
    targetSize--;
  },
  "GET instances/old": () => ({ labels: { own: "label", ...members[0].labels }, labelFingerprint: "f" }),
  "POST instances/old/setLabels"(_, { labels, labelFingerprint }) {
    if (labelFingerprint === "f" && labels.own) members[0].labels = labels;
  },
  "DELETE instances/old"() {
    abandoned[0].instanceStatus = "STOPPING";
  },
  [`POST ${MANAGER}/applyUpdatesToInstances`](_, { instances: [url] }) {
    Object.assign(named(url), member(named(url).name, "two", { currentAction: "RECREATING" }));
  },
  [`POST ${MANAGER}/resize`]({ size }) {
    targetSize = +size;
  },
  "GET operations/op": () => ({ name: "op", status: "DONE", ...outcome }),
  "GET instances/old/serialPort": ({ start }) => ({ contents: `from ${start}` }),
};

const url = useServer((request, text) => {
  const { pathname, searchParams } = new URL(request.url, "http://cloud");
  const path = pathname.replace(`/compute/v1/projects/demo-project/zones/${ZONE}/`, "");
  const [method, query, body] = [path.split("/").at(-1), Object.fromEntries(searchParams), text && JSON.parse(text)];
  calls.push({ method, query, body });
  const route = ROUTES[`${request.method} ${path}`];
  if (!route) return error(404, "notFound");
  return failures[method]?.shift() ?? [200, route(query, body) ?? { name: "op", status: "RUNNING" }];
});

beforeEach(async () => {
  vi.stubEnv("GOOGLE_COMPUTE_CUSTOM_ENDPOINT", `${url()}/compute/v1/`);
  vi.stubEnv("GOOGLE_OAUTH_ACCESS_TOKEN", "mine");
  vi.stubEnv("NO_PROXY", "127.0.0.1");
  [members, targetSize, calls, failures, outcome] = [[member("old", "one"), member("new", "two")], 2, [], {}, {}];
  abandoned = [];
  machines = await operatorOf(topology).openMachines();
});

const read = async () => (await machines.groups()).find(({ name }) => name === nodes.name);
const machine = async (id) => (await read()).machines.find((each) => each.id === id);
const changes = () => calls.filter(({ method }) => /^(create|delete|apply|resize|abandon)/.test(method));

it("lists every group of the manifest, across pages", async () => {
  const groups = await machines.groups();
  expect(groups.map(({ name, exists }) => [name, exists])).toEqual(topology.groups.map((g) => [g.name, g === nodes]));
  expect(await read()).toMatchObject({ desired: 2, problem: undefined, machines: [{ isStale: false }, { id: "old" }] });
  expect(await machine("old")).toEqual({
    ...{ id: "old", providerId: `gce://demo-project/${ZONE}/old`, group: nodes.name, zone: ZONE, address: "10.0.0.7" },
    ...{ launched: new Date("2026-01-02T03:04:05Z"), state: "running", isStale: true, isDetached: false },
  });
});

it.each([
  ["CREATING", undefined, "starting"],
  ["NONE", "STAGING", "starting"],
  ["VERIFYING", "RUNNING", "running"],
  ["NONE", "TERMINATED", "stopped"],
  ["DELETING", "RUNNING", "leaving"],
])("takes %s and %s for %s", async (currentAction, instanceStatus, state) => {
  Object.assign(members[0], { currentAction, instanceStatus });
  expect((await machine("old")).state).toBe(state);
});

it("says why a machine is not being made", async () => {
  members[0].lastAttempt = { errors: { errors: [{ code: "QUOTA_EXCEEDED", message: "No CPUs left." }] } };
  expect((await read()).problem).toBe("No CPUs left.");
});

it("replaces a machine in place, once, and does not take the old instance for the new", async () => {
  const old = await machine("old");
  await machines.terminate(old);
  await machines.terminate(old);
  expect(changes()).toMatchObject([{ method: "applyUpdatesToInstances", body: { minimalAction: "REPLACE" } }]);
  expect(await machine("old")).toMatchObject({ state: "starting", launched: undefined });
});

it("tells a machine from its successor by when it last started", async () => {
  members[0].lastStartTimestamp = "2026-02-01T00:00:00.000-08:00";
  expect((await machine("old")).launched).toEqual(new Date("2026-02-01T08:00:00Z"));
  expect(calls.find(({ method }) => method === "instances").query.fields).toContain("lastStartTimestamp");
});

it("surges outside the group's size, so that an apply meanwhile has nothing to take back", async () => {
  const old = await machine("old");
  await machines.detach(old);
  await machines.detach(old);
  expect(members[1].name).toMatch(/^nodes-[a-z0-9-]{1,57}$/);
  expect([targetSize, (await read()).desired]).toEqual([2, 2]);
  expect((await read()).machines.filter(({ isDetached }) => isDetached)).toEqual([{ ...old, isDetached: true }]);

  await machines.terminate(old);
  expect((await machine("old")).state).toBe("leaving");
  failures.old = [error(404, "notFound")];
  await machines.terminate(old);
  expect(changes().map(({ method }) => method)).toEqual(["createInstances", "abandonInstances"]);
  expect([targetSize, (await read()).desired]).toEqual([2, 2]);
});

it("leaves an instance that a user has abandoned alone", async () => {
  abandoned.push(member("stranger", "one"));
  expect(await machine("stranger")).toBeUndefined();
});

/** As a run leaves it that was interrupted between its two calls. */
async function halfDetach(id) {
  failures.abandonInstances = [error(403, "forbidden")];
  await refusal(machines.detach(await machine(id)));
  return machine(id);
}

it("finishes a surge that was interrupted, even if its successor was itself replaced first", async () => {
  const old = await halfDetach("old");
  expect([old.isDetached, targetSize, (await read()).desired]).toEqual([true, 3, 2]);
  await machines.terminate(await halfDetach(members[2].name));
  await machines.terminate(old);
  expect([targetSize, members[0].currentAction]).toEqual([2, "DELETING"]);
});

it("does not leave a zone short when an apply has taken that surge back", async () => {
  const old = await halfDetach("old");
  targetSize = nodes.minSize;
  await machines.terminate(old);
  expect([targetSize, members[0].currentAction]).toEqual([nodes.minSize, "DELETING"]);
});

it("repeats a throttled or failed change under the same request ID", async () => {
  failures.createInstances = [error(403, "rateLimitExceeded"), error(503, "backendError")];
  await machines.detach(await machine("old"));
  const [first, ...later] = changes()
    .slice(0, -1)
    .map(({ query }) => query.requestId);
  expect(first).toHaveLength(36);
  expect(later).toEqual([first, first]);
});

it("reports an operation that fails, a missing right and a stranger's answer", async () => {
  const old = await machine("old");
  failures.createInstances = [error(403, "forbidden"), [200, "<html>"]];
  expect(await refusal(machines.detach(old))).toContain("You need compute.instanceGroupManagers.update");
  expect(await refusal(machines.detach(old))).toContain("the response is not from Compute Engine");
  outcome = { error: { errors: [{ code: "CONDITION_NOT_MET", message: "Not now." }] } };
  expect(await refusal(machines.detach(old))).toContain("createInstances failed: Not now.");
});

it("reads the end of the console, of a machine that has one", async () => {
  const old = await machine("old");
  expect(await machines.consoleOutput(old)).toBe("from -65536");
  failures.serialPort = [error(400, "resourceNotReady")];
  expect(await machines.consoleOutput(old)).toBeUndefined();
  expect(await machines.consoleOutput({ ...old, id: "unmade" })).toBeUndefined();
});
