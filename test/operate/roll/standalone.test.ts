import { expect, test } from "vitest";
import { refusal } from "../machines/stand-in.js";
import { NEW, Simulation } from "./simulation.js";
import { standalone } from "./standalone-simulation.js";

const Cluster = standalone(Simulation);

function current(shape) {
  const cluster = new Cluster(shape);
  for (const machine of cluster.machines) Object.assign(machine, { template: 2, version: NEW });
  return cluster;
}

test("a cluster with nothing to replace needs no engine", async () => {
  const cluster = Object.assign(current(), { hasOtherChanges: true });
  expect(await cluster.run()).toBe(0);
  expect(cluster.applies).toBe(0);
});

test("other changes in the plan stop a run before it has touched anything", async () => {
  const cluster = Object.assign(new Cluster(), { hasOtherChanges: true });
  expect(await refusal(cluster.run())).toContain("will not start: the plan holds other changes");
  expect(cluster.log).toEqual([]);
});

test("a change that appears during a run stops it with no machine drained or missing", async () => {
  const cluster = new Cluster();
  Object.defineProperty(cluster, "hasOtherChanges", { get: () => cluster.applies > 0 });
  expect(await refusal(cluster.run())).toContain("other changes");
  expect(cluster.log).toEqual(["drain master-a", "terminate master-a"]);
  expect(cluster.serving("master")).toHaveLength(3);
});

test.each([
  [3, ["nodes-0-2"]],
  [3, ["master-b-1", "nodes-0-1"]],
  [3, ["master-a-1", "master-c-1"]],
  [1, ["master-a-1"]],
])("with %i masters, one apply makes the lost %j, and the run waits for them", async (masters, lost) => {
  const cluster = current({ masters });
  for (const name of lost) cluster.lose(name);
  expect(await cluster.run()).toBe(lost.length);
  expect({ applies: cluster.applies, log: cluster.log }).toEqual({ applies: 1, log: [] });
  expect(cluster.serving("")).toHaveLength(masters + 3);
});

test("a lost master is back before a stale one goes, and --force spares it", async () => {
  const cluster = new Cluster();
  cluster.lose("master-c-1");
  await cluster.run({ force: true });
  expect(cluster.terminations()).toEqual(["master-a", "master-b", "nodes-0", "nodes-0", "nodes-0"]);
});

test("an apply that makes nothing is not repeated for ever", async () => {
  const cluster = new Cluster();
  cluster.apply = () => {};
  expect(await refusal(cluster.run())).toContain("the apply succeeded, but it did not make master-a-1");
});

test("nor is one that makes stale machines", async () => {
  const cluster = new Cluster();
  const launch = cluster.launch.bind(cluster);
  cluster.launch = (group, fields) => launch(group, { ...fields, template: 1 });
  expect(await refusal(cluster.run())).toMatch(/the new i-\d+ is already stale/);
  expect(cluster.terminations()).toEqual(["master-a"]);
});
