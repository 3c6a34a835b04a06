import { expect, vi } from "vitest";
import { cluster, type Lab } from "../lab.js";
import type { Machine } from "../machine.js";
import { keepWriting, probe } from "../watch.js";
import { askWorkload } from "./workload.js";

export interface Status {
  readonly groups: readonly { readonly machines: readonly { readonly id: string; readonly stale: boolean }[] }[];
  readonly etcd: readonly { readonly spare: number }[];
  readonly addons: readonly { readonly name: string; readonly state: string }[];
  readonly problems: readonly { readonly group: string | null }[];
}

export const roll = ["rolling-update", cluster, "--yes", "--validation-timeout=5m", "--drain-timeout=2m"];

export async function statusOf(lab: Lab): Promise<Status> {
  return JSON.parse((await lab.operate(["status", cluster, "-o", "json"])).stdout);
}

export async function staleMachines(lab: Lab): Promise<Machine[]> {
  const listed = (await statusOf(lab)).groups.flatMap(({ machines }) => machines);
  return lab.machines().filter(({ launch }) => listed.some(({ id, stale }) => stale && id === launch.id));
}

/** How many of these machines have been terminated. */
export function goneOf(lab: Lab, machines: readonly Machine[]): number {
  return machines.filter((machine) => !lab.machines().includes(machine)).length;
}

export async function expectHealthy(lab: Lab): Promise<void> {
  const outcome = await lab.operate(["status", cluster, "--wait=4m"]);
  expect(outcome, outcome.stdout + outcome.stderr).toMatchObject({ status: 0 });
  for (const { launch } of lab.machines()) expect(outcome.stdout).toContain(launch.id);
}

/** Starts a rolling update, and kills it outright at that moment. */
export async function killRollWhen(lab: Lab, isTime: () => boolean): Promise<void> {
  const killer = new AbortController();
  const watch = setInterval(() => isTime() && killer.abort(), 200);
  const outcome = await lab.operate(roll, killer.signal);
  clearInterval(watch);
  expect(outcome, outcome.stderr).toMatchObject({ status: null });
}

export async function finishRoll(lab: Lab, stale: readonly Machine[]): Promise<void> {
  const outcome = await lab.operate(roll);
  expect(outcome, outcome.stderr).toMatchObject({ status: 0 });
  await vi.waitUntil(() => goneOf(lab, stale) === stale.length, { timeout: 60_000 });
}

/**
 * Does the work while the groups replace their machines, and while the API is written to and the workload is called
 * every second. No acknowledged write may be lost, and no call to the workload may fail.
 */
export async function underTraffic(lab: Lab, work: () => Promise<void>): Promise<void> {
  const [stopWriting, stopAsking, stopScaling] = [keepWriting(lab), probe(() => askWorkload(lab)), lab.keepScaling()];
  try {
    await work();
  } finally {
    await Promise.allSettled([stopScaling(), stopAsking(), stopWriting()]);
  }
  await stopScaling();
  const [api, workload] = [await stopWriting(), await stopAsking()];
  console.log("Meanwhile:", { api, workload });
  expect(workload.failures).toBe(0);
  expect(api.longestOutage).toBeLessThan(60);
}
