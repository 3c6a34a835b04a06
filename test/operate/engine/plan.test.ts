import { expect, test } from "vitest";
import { otherChanges, planSchema } from "../../../src/operate/engine/plan.js";
import {
  ATTACHMENT,
  change,
  DEPLOYMENT,
  FIREWALL,
  FLOATING_IP,
  MASTER,
  masterMade,
  NODE,
  newMaster,
  PORT,
  planOf,
  RECORD,
  VOLUME,
} from "./plans.js";

const judge = (allowance, ...changes) =>
  otherChanges(planSchema.parse(planOf(...changes)), { missing: [], expendable: [], unfinished: [], ...allowance });
const lost = { missing: ["master-1"] };

test("a missing machine may be made, with all that refers to it", () => {
  expect(judge(lost, ...masterMade)).toEqual([]);
  const moved = change(ATTACHMENT, "delete create", { droplet_id: 1 }, {}, { replace_paths: [["droplet_id"]] });
  expect(judge(lost, newMaster, moved)).toEqual([]);
});

test("with none missing, every change is another", () => {
  expect(judge({}, ...masterMade)).toHaveLength(masterMade.length);
  expect(judge({}, change(VOLUME, "no-op", {}, {}), { ...change(RECORD, "read", null, {}), mode: "data" })).toEqual([]);
});

test("a node's port comes back with it, and its floating address follows", () => {
  const changes = [
    change(FLOATING_IP, "update", { port_id: "" }, {}, { after_unknown: { port_id: true } }),
    change(PORT, "create", null, {}),
    change(NODE, "create", null, { name: "nodes-1" }),
  ];
  expect(judge({ missing: ["nodes-1"] }, ...changes, change(FIREWALL, "create", null, {}))).toEqual([
    `create ${FIREWALL}`,
  ]);
  expect(judge(lost, ...changes)).toEqual(expect.arrayContaining([`create ${PORT}`, `create ${NODE}`]));
});

test.each([
  ["create", change(NODE, "create", null, { name: "nodes-1" })],
  ["delete", change(NODE, "delete", { name: "nodes-1" }, null)],
  ["update", change(NODE, "update", { name: "nodes-1" }, { name: "nodes-1" }, { after_unknown: { size: true } })],
  ["create", change(VOLUME, "create", null, {})],
  ["create", change(FIREWALL, "create", null, {})],
  ["update", change(FIREWALL, "update", { rule: [{ port: 22 }] }, { rule: [{ port: 23 }] })],
  ["update", change(FIREWALL, "update", { rule: [{ port: 22 }] }, { rule: [] })],
  ["update", change(RECORD, "update", { ttl: 60 }, { ttl: 30 }, { after_unknown: { value: true } })],
  ["delete", change(RECORD, "delete", {}, null)],
  ["forget", change(RECORD, "forget", {}, null)],
  ["import", change(RECORD, "no-op", {}, {}, { importing: { id: "1" } })],
  ["replace", change(ATTACHMENT, "delete create", {}, {}, { replace_paths: [["droplet_id"], ["volume_id"]] })],
])("beside a missing master, it refuses to %s %o", (action, other) => {
  expect(judge(lost, newMaster, other)).toEqual([`${action} ${other.address}`]);
});

test("only a machine that serves nothing may be replaced", () => {
  const tainted = change(MASTER, "delete create", { name: "master-1" }, { name: "master-1" });
  expect(judge({ expendable: ["master-1"] }, tainted)).toEqual([]);
  expect(judge({ unfinished: ["master-1"] }, tainted)).toEqual([`replace ${MASTER}`]);
});

test("an interrupted apply may be finished, and no more", () => {
  const state = { name: "master-1", ipv4_address_private: "10.0.0.2" };
  const master = change(MASTER, "no-op", state, state);
  const listing = (address) => change(DEPLOYMENT, "update", { content: '["10.0.0.1"]' }, { content: `["${address}"]` });
  const rest = [change(ATTACHMENT, "create", null, {}), change(RECORD, "update", { value: "a" }, { value: "b" })];
  const unfinished = { unfinished: ["master-1"] };
  expect(judge(unfinished, master, ...rest, listing("10.0.0.2"))).toEqual([]);
  expect(judge(unfinished, master, listing("10.0.0.22"))).toEqual([`update ${DEPLOYMENT}`]);
  expect(judge({}, master, ...rest)).toHaveLength(2);
});
