import { afterEach, expect, it, vi } from "vitest";
import * as z from "zod";
import { connect } from "../../../src/operate/kubernetes/connect.js";
import { authority } from "../../cli/export/cloud.js";
import { compiled } from "../../support/clusters.js";
import { keys, useApiServer } from "./api-server.js";

const api = useApiServer();
const { topology } = compiled();
const GET = { method: "GET", path: "/x" };
afterEach(() => vi.useRealTimers());

function client({ files = keys, internalName = "api.internal.demo.example.com", signal } = {}) {
  const store = { caller: "me", url: String, read: async () => JSON.stringify({ format: 1, files }) };
  const deployment = { id: "d1", apiEndpoint: "https://api.demo.example.com" };
  return connect({ ...topology, api: { ...topology.api, internalName } }, store, deployment, {
    server: api.url,
    signal,
  });
}
function answering(...answers) {
  api.answer = () => answers.shift();
}

it("signs in as an administrator, and renews its certificate before that ends", async () => {
  api.answer = () => [200];
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() - 45 * 60_000 });
  const lasting = client();
  await lasting.send(GET);
  await lasting.send(GET);
  vi.useRealTimers();
  await lasting.send(GET);
  const [first, second, third] = api.calls.map((call) => call.client);
  expect({ ...first.subject }).toEqual({ O: "kubeadm:cluster-admins", CN: "keelson:me" });
  expect(second.serialNumber).toBe(first.serialNumber);
  expect(third.serialNumber).not.toBe(first.serialNumber);
});

it("sends nothing to a server with another CA or name", async () => {
  for (const options of [{ files: await authority() }, { internalName: "api.internal.other" }]) {
    await expect(client(options).withOptions({ retryForMs: 0 }).send(GET)).rejects.toThrow(/certificate/);
  }
  expect(api.calls).toEqual([]);
});

it.each([["drop"], [[503]], [[429]]])("repeats a call after %j", async (failure) => {
  answering(failure, [200]);
  await client().expect({ method: "PATCH", path: "/x", body: { name: "é" } });
  expect(api.calls.map(({ body, headers }) => [body, headers["content-type"]])).toEqual(
    Array(2).fill(['{"name":"é"}', "application/merge-patch+json"]),
  );
});

it.each([429, 500])("hands over a budget's %i at once", async (status) => {
  answering([status, {}, { "retry-after": "10" }]);
  const reply = await client().send({ method: "POST", path: "/api/v1/namespaces/a/pods/b/eviction", body: {} });
  expect(reply).toMatchObject({ status, retryAfterMs: 10_000 });
});

it("gives up on silence, and stops when told to", async () => {
  api.answer = () => "hang";
  await expect(client().withOptions({ retryForMs: 0, attemptMs: 50 }).send(GET)).rejects.toThrow(
    /does not answer: timed out after.*--server/s,
  );
  const stop = new AbortController();
  api.answer = () => {
    stop.abort(new Error("interrupted"));
    return "hang";
  };
  await expect(client({ signal: stop.signal }).send(GET)).rejects.toThrow(/^interrupted$/);
});

it("reads every page", async () => {
  answering([200, { metadata: { continue: "a+b" }, items: [1] }], [200, { metadata: {}, items: [2] }]);
  expect(await client().list("/x", z.number(), { labelSelector: "a=b" })).toEqual([1, 2]);
  expect(Object.fromEntries(api.calls[1].url.searchParams)).toMatchObject({ labelSelector: "a=b", continue: "a+b" });
});

it("tells an absent object from a refusal and from nonsense", async () => {
  answering([404], [403, { message: "not for you" }], [200, "<html>"]);
  const get = () => client().get("/x", z.object({}));
  expect(await get()).toBeUndefined();
  await expect(get()).rejects.toMatchObject({ status: 403, reason: "the API refused GET /x: not for you" });
  await expect(get()).rejects.toThrow("has no valid content");
});
