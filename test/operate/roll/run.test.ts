import { describe, expect, test } from "vitest";
import { NEW, OLD, Simulation } from "./simulation.js";

const masters = ["master-a", "master-b", "master-c"];

/** A cluster whose masters are done. */
function withNewMasters(pool) {
  const simulation = new Simulation({ pools: [pool] });
  for (const master of simulation.alive("master")) Object.assign(master, { template: 2, version: NEW });
  return simulation;
}

async function expectRefusal(simulation, request, reason) {
  await expect(simulation.run(request)).rejects.toThrow(new RegExp(`will not start: .*${reason}`));
  expect(simulation).toMatchObject({ log: [], isLocked: false, journal: { retiring: [] } });
}

test("bastions go first, then masters, then nodes, and a second run does nothing", async () => {
  const simulation = new Simulation({ bastion: true, pools: [{ size: 1 }] });
  expect(await simulation.run()).toBe(5);
  expect(await simulation.run()).toBe(0);
  expect(simulation.terminations()).toEqual(["bastions", ...masters, "nodes-0"]);
});

test("it leaves Karpenter's machines alone", async () => {
  const simulation = withNewMasters({ size: 1 });
  simulation.groups[0].isSelfReplacing = true;
  expect(await simulation.run()).toBe(0);
});

test("it says when the manifest's version has not been applied", async () => {
  const simulation = new Simulation();
  simulation.template = 1;
  await simulation.run({ kubernetesVersion: OLD });
  expect(simulation.said).toEqual([]);
  expect(await simulation.run()).toBe(0);
  expect(simulation.said).toEqual([expect.stringContaining(`${NEW} has not been applied`)]);
});

describe("it refuses to start", () => {
  test.each([
    ["a master is down", { isDown: true }, "of master-c is not ready"],
    ["only a member of events is down", { lost: "events" }, "member master-c of etcd events does not answer"],
    ["a master is too old for the next", { version: "1.32.1" }, "of master-c still runs Kubernetes 1.32.1"],
  ])("when %s", async (_, fault, reason) => {
    const simulation = new Simulation({ bastion: true });
    Object.assign(simulation.alive("master-c")[0], fault);
    await expectRefusal(simulation, {}, reason);
  });

  test("when the API is down and no master is new", async () => {
    const simulation = new Simulation();
    for (const master of simulation.alive("master")) master.isDown = true;
    await expectRefusal(simulation, {}, "the API does not answer");
  });

  test("on a bastion alone while a master is down", async () => {
    const simulation = new Simulation({ bastion: true });
    simulation.alive("master-c")[0].isDown = true;
    await expectRefusal(simulation, { groups: ["bastions"] }, "of master-c is not ready");
  });

  test("on a downgrade, once every master has moved on", async () => {
    const simulation = new Simulation({ pools: [{ size: 0 }] });
    simulation.version = "1.32.9";
    await expectRefusal(simulation, {}, `of master-a runs Kubernetes ${OLD}`);
    simulation.alive("master-c")[0].version = "1.32.9";
    expect(await simulation.run()).toBe(3);
  });

  test("when a kubelet would be four minor versions behind", async () => {
    const simulation = new Simulation();
    simulation.alive("nodes")[0].version = "1.30.0";
    await expectRefusal(simulation, {}, "1.30.0");
  });

  test.each([1, 2])("without consent to the outage of %i masters", async (count) => {
    await expectRefusal(new Simulation({ masters: count }), {}, "the API is down while");
  });

  test("on nodes whose masters stay older", async () => {
    await expectRefusal(new Simulation(), { groups: ["nodes-0"] }, `still runs Kubernetes ${OLD}`);
  });

  test("with a master down, even with consent to an outage", async () => {
    const simulation = new Simulation();
    simulation.alive("master-c")[0].isDown = true;
    await expectRefusal(simulation, { allowOutage: true, groups: ["master-a"] }, "master-c");
  });
});

describe("masters", () => {
  test("one that is down is replaced when it alone is named", async () => {
    const simulation = new Simulation();
    simulation.alive("master-c")[0].isDown = true;
    await simulation.run({ groups: ["master-c"] });
    expect(simulation.terminations()).toEqual(["master-c"]);
  });

  test("one is not ended if another has failed during its drain", async () => {
    const simulation = new Simulation();
    simulation.afterAction = () => Object.assign(simulation.alive("master-c")[0], { lost: "main" });
    await expect(simulation.run()).rejects.toThrow("has stopped: member master-c of etcd main does not answer");
    expect(simulation.log).toEqual(["drain master-a"]);
  });

  test("a template that does not boot costs one, which goes first once the template is mended", async () => {
    const simulation = new Simulation({ pools: [{ size: 0 }] });
    await simulation.run({ groups: ["master-a"] });
    simulation.brokenTemplates.add(2);
    await expect(simulation.run()).rejects.toThrow(/has stopped: i-\d+ of master-b has not joined/);
    simulation.template = 3;
    await simulation.run();
    expect(simulation.terminations()).toEqual(["master-a", "master-b", "master-b", "master-a", "master-c"]);
  });

  test("one that a run has broken goes before a bastion, which would wait for it", async () => {
    const simulation = new Simulation({ bastion: true, pools: [{ size: 0 }] });
    await simulation.run({ groups: ["bastions"] });
    simulation.brokenTemplates.add(2);
    await expect(simulation.run()).rejects.toThrow(/of master-a has not joined.*i-\d+ waits for its image/);
    simulation.template = 3;
    await simulation.run();
    expect(simulation.terminations()).toEqual(["bastions", "master-a", "master-a", "bastions", "master-b", "master-c"]);
  });

  test("a node that waits for them does not hold them up", async () => {
    const simulation = new Simulation();
    simulation.groups[0].desired += 1;
    const early = simulation.launch(simulation.groups[0]);
    expect(await simulation.run()).toBe(6);
    expect(simulation.serving("nodes")).toContain(early);
  });
});

describe("nodes", () => {
  const kinds = ({ log }) => log.map((line) => line.split(" ")[0]).join(" ");

  test("one proves the template, and the rest go as many at a time as the policy allows", async () => {
    const simulation = withNewMasters({ size: 4, surge: "50%", unavailable: 1 });
    await simulation.run();
    const [three, one] = ["drain drain drain terminate terminate terminate", "detach drain terminate"];
    expect(kinds(simulation)).toBe(`detach detach ${three} ${one}`);
  });

  test("a template that does not boot costs no old node", async () => {
    const simulation = withNewMasters({ size: 4, surge: 3, unavailable: 2 });
    simulation.brokenTemplates.add(2);
    await expect(simulation.run()).rejects.toThrow("of nodes-0 has not joined");
    expect(kinds(simulation)).toBe("detach");

    for (const master of simulation.alive("master")) master.template = 3;
    simulation.template = 3;
    await simulation.run();
    expect(simulation.alive("nodes").map(({ template }) => template)).toEqual([3, 3, 3, 3]);
  });

  test("drainAndTerminate false only surges", async () => {
    const simulation = withNewMasters({ surge: 2, drainAndTerminate: false });
    expect(await simulation.run()).toBe(0);
    expect(kinds(simulation)).toBe("detach detach");
  });

  test("an annotation asks for one that is not stale", async () => {
    const simulation = withNewMasters({});
    for (const node of simulation.alive("nodes")) node.template = 2;
    const node = Object.assign(simulation.alive("nodes")[1], { needsUpdate: true });
    expect(await simulation.run()).toBe(1);
    expect(simulation.alive("nodes")).not.toContain(node);
  });
});

test("a master that fails after the reports were checked keeps another from being terminated", async () => {
  const simulation = new Simulation();
  const [other] = simulation.alive("master-c");
  let saves = 0;
  // The first save is for the drain, and the second comes just before the termination.
  simulation.afterSave = () => (other.isDown ||= ++saves === 2);

  await expect(simulation.run()).rejects.toThrow("has stopped");

  expect(simulation.said).toContain(`Waiting: ${other.id} failed the last check`);
  expect(simulation.log).toEqual(["drain master-a"]);
});

test("one snapshot is taken before the first master, and none for nodes alone", async () => {
  const simulation = new Simulation();
  await simulation.run({ groups: ["master-a", "master-b", "master-c"] });
  await simulation.run();
  expect(simulation.terminations()).toHaveLength(6);
  expect(simulation.backups).toEqual([0]);
});
