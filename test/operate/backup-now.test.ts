import { expect, test } from "vitest";
import { backUpNow } from "../../src/operate/backup-now.js";
import { clientOf, testClock } from "./roll/api.js";

const GROUPS = ["a", "b"];
const entry = (request, more) => ({
  ...{ name: "20260101T000000Z", time: 1, revision: 1, parts: 1, bytes: 1, sha256: "a".repeat(64) },
  ...{ kubernetesVersion: "1.34.3", by: "a", request, ...more },
});
const failing = (request, reason) => ({ failure: { time: 1, request, reason } });

/** Each of `moments` changes the masters' state at one poll. */
async function backUp(first, ...moments) {
  const state = { a: {}, b: {}, snapshots: [], ...first };
  const requests = [];
  const observer = {
    client: clientOf(({ body }) =>
      body ? [200, requests.push(body.data.request)] : [200, { data: { request: "3" } }],
    ),
    store: { url: String, read: async () => JSON.stringify({ format: 1, snapshots: state.snapshots }) },
    deployment: { id: "d" },
    gather: async () => ({
      time: new Date(0),
      groups: [{ role: "master", machines: GROUPS.map((group) => ({ group, providerId: group, state: "running" })) }],
      reports: state.isSilent
        ? []
        : GROUPS.map((group) => ({ group, providerId: group, time: 0, backup: state[group] })),
    }),
  };
  const outcome = await backUpNow(
    observer,
    testClock(() => Object.assign(state, moments.shift())),
    60_000,
  );
  return { ...outcome, requests, left: moments.length };
}

test("it asks above every number in use, and waits until the snapshot is copied too", async () => {
  const before = { snapshots: [entry(7, { isFinished: true })], b: failing(8, "long ago") };
  const outcome = await backUp(before, {}, { snapshots: [entry(9)] }, { snapshots: [entry(9, { isFinished: true })] });
  expect(outcome).toEqual({ isPossible: true, snapshot: entry(9, { isFinished: true }), requests: ["9"], left: 0 });
});

test("one master's failure is not the last word, but every master's is", async () => {
  const full = { a: failing(4, "no room") };
  expect((await backUp({}, full, { snapshots: [entry(4, { by: "b", isFinished: true })] })).failure).toBeUndefined();
  expect(await backUp({}, full, { b: failing(4, "no quorum") })).toMatchObject({
    snapshot: undefined,
    failure: "b says: no quorum",
  });
});

test("a snapshot that was stored but not copied is both", async () => {
  const outcome = await backUp({}, { snapshots: [entry(4)], a: failing(4, "not copied") });
  expect(outcome).toMatchObject({ snapshot: entry(4), failure: "a says: not copied" });
});

test("older masters are not asked, silent ones are waited for, and the wait ends", async () => {
  expect(await backUp({ a: undefined, b: null })).toMatchObject({ isPossible: false, requests: [] });
  expect(await backUp({ isSilent: true })).toMatchObject({
    isPossible: true,
    failure: "no master has sent a fresh report",
  });
  expect(await backUp({ isSilent: true }, { isSilent: false })).toMatchObject({
    requests: ["4"],
    failure: expect.stringContaining("in time"),
  });
});
