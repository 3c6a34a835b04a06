import { loadavg } from "node:os";
import { describe, test } from "vitest";
import { Aws } from "./aws/cloud.js";
import { bootOneByOne } from "./baseline.js";
import { Lab } from "./lab.js";
import type { Machine } from "./machine.js";
import { profile, tableOf } from "./profile.js";
import { story } from "./story.js";

const ROUNDS = 3;

/** One request that stays open, since asking again and again would take the processors from what is measured. */
async function ready(machines: readonly Machine[]): Promise<void> {
  const script = `until [[ -e /etc/kubernetes/super-admin.conf ]] && ss -Htl sport 6443 | grep -q .; do sleep 0.5; done
    until kubectl --kubeconfig /etc/kubernetes/super-admin.conf wait --timeout 5m --for create --for condition=Ready "$@"; do sleep 1; done`;
  await machines[0]?.run(script, ...machines.map(({ launch }) => `node/${launch.id}`));
}

// Measurements, not checks: docs/reference/benchmarks.md has the command and the results.
describe("from power on to four Ready nodes", { timeout: 30 * 60_000 }, () => {
  let lab: Lab<Aws>;

  story(async () => {
    lab = await Lab.create(Aws);
    await lab.writeManifest();
    // It is not one of the defaults.
    lab.edit({ "spec.metricsServer": { enabled: false } });
    await lab.apply();
    return lab;
  });

  async function keelson(): Promise<void> {
    await lab.fillGroups();
    await ready(lab.machines());
  }

  async function clear(): Promise<void> {
    await lab.terminate(...lab.machines());
    await lab.cloud.erase();
  }

  test("processor time, by process", async () => {
    console.log(tableOf(await profile(keelson)));
    await clear();
  });

  // The two ways take turns, so they meet the same load.
  test("seconds", async () => {
    const time = async (way: string, boot: () => Promise<void>) => {
      const began = performance.now();
      await boot();
      console.log(`${way}: ${((performance.now() - began) / 1000).toFixed(1)} s (load ${loadavg()[0]})`);
    };
    for (let round = 0; round < ROUNDS; round++) {
      await time("Keelson", keelson);
      await clear();
      let machines: Machine[] = [];
      await time("kubeadm init and join", async () => {
        machines = await bootOneByOne(lab.testbed);
        await ready(machines);
      });
      await Promise.all(machines.map((machine) => machine.powerOff()));
    }
  });
});
