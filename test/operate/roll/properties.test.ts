import fc from "fast-check";
import { expect, test } from "vitest";
import { Killed, NEW, Simulation } from "./simulation.js";
import { standalone } from "./standalone-simulation.js";

const amount = fc.constantFrom(0, 1, 2, 9, "10%", "50%");
const pool = fc
  .record({ size: fc.nat(5), surge: amount, unavailable: amount })
  .filter(({ surge, unavailable }) => surge !== 0 || unavailable !== 0);
const cluster = fc.record({
  masters: fc.constantFrom(1, 2, 3, 5),
  pools: fc.array(pool, { minLength: 1, maxLength: 2 }),
  bastion: fc.boolean(),
  inPlace: fc.boolean(),
  lagMs: fc.constantFrom(0, 7000),
  bootMs: fc.constantFrom(5000, 15_000),
});

/** Each fuse kills one run after so many calls. Whatever happens, each machine is replaced exactly once. */
async function rollThrough(shape, force, fuses) {
  const simulation = new (shape.isStandalone ? standalone(Simulation) : Simulation)(shape);
  if (force) for (const machine of simulation.machines) Object.assign(machine, { template: 2, version: NEW });
  const before = [...simulation.machines];
  let kills = 0;
  for (const fuse of [...fuses, Infinity]) {
    simulation.fuse = fuse;
    const error = await simulation.run({ force, allowOutage: shape.masters < 3 }).then(
      () => undefined,
      (thrown) => thrown,
    );
    if (error && !(error instanceof Killed)) throw error;
    kills += error ? 1 : 0;
    // A forced run that has cleared its journal is over, and another would be a new one.
    if (!error || (force && simulation.log.length > 0 && !simulation.journal.forcedUpTo)) break;
  }
  expect(before.filter(({ ended }) => !ended)).toEqual([]);
  expect(simulation.terminations()).toHaveLength(before.length);
  for (const { name, desired } of simulation.groups) expect(simulation.serving(name)).toHaveLength(desired);
  expect(simulation.journal.group).toBeUndefined();
  expect([...simulation.leftNodes]).toEqual([]);
  expect(simulation.backups[0]).toBeLessThanOrEqual(simulation.log.findIndex((line) => line.includes("master")));
  return kills;
}

test("a run keeps the quorum, the capacity and the order, however often it is killed", async () => {
  const fuses = fc.array(fc.nat(40), { maxLength: 30, size: "max" });
  const property = fc.asyncProperty(cluster, fc.boolean(), fuses, async (...args) => void (await rollThrough(...args)));
  await fc.assert(property, { seed: 8, numRuns: 60 });
});

test.each([false, true])(
  "a run that is killed at any one call is finished by the next (in place: %s)",
  async (inPlace) => {
    const shape = { masters: 3, pools: [{ size: 2, unavailable: 1 }], inPlace, lagMs: 7000, bootMs: 5000 };
    let fuse = 0;
    while ((await rollThrough(shape, false, [fuse])) > 0) fuse += 1;
    expect(fuse).toBeGreaterThan(50);
  },
);

test("standalone machines are each deleted and made once, however often the run or its apply is killed", async () => {
  const shapes = cluster.map((shape) => ({ ...shape, isStandalone: true }));
  const fuses = fc.array(fc.nat(60), { maxLength: 30, size: "max" });
  const property = fc.asyncProperty(shapes, fc.boolean(), fuses, async (...args) => void (await rollThrough(...args)));
  await fc.assert(property, { seed: 8, numRuns: 60 });
});

test.each([1, 3])(
  "with %i standalone masters, a run killed at any one call is finished by the next",
  async (masters) => {
    const shape = { masters, pools: [{ size: 2 }], isStandalone: true, lagMs: 7000, bootMs: 5000 };
    let fuse = 0;
    while ((await rollThrough(shape, false, [fuse])) > 0) fuse += 1;
    expect(fuse).toBeGreaterThan(80);
  },
);
