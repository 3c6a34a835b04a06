import { join } from "node:path";
import { expect } from "vitest";
import type { ChartRepository } from "../charts.js";
import { eventually } from "../eventually.js";
import { cluster, type Lab } from "../lab.js";
import { staleMachines, statusOf } from "./roll.js";

/** Adds a chart of the user's own, edits it, breaks it and removes it, while the same machines run. */
export async function addonFollowsItsEdits(lab: Lab, charts: ChartRepository): Promise<void> {
  const machines = lab.machines();
  const repository = await charts.serve(lab, join(import.meta.dirname, "../shop"));
  const found = (kind: string) => lab.kubectl("get", kind, "--namespace=store", "-o", "name");
  const settings = async () =>
    JSON.parse(await lab.kubectl("get", "configmap/shop", "--namespace=store", "-o", "json")).data;
  const state = async () => (await statusOf(lab)).addons.find(({ name }) => name === "shop");
  const seconds: Record<string, number> = {};
  const step = async (name: string, chart: object | null, check: () => Promise<unknown>) => {
    const addon = { name: "shop", chart: { repository, version: "1.0.0", namespace: "store", ...chart } };
    lab.edit({ "spec.keelson.customAddons": chart ? [addon] : [] });
    await lab.apply();
    const applied = performance.now();
    await eventually(check);
    seconds[name] = Math.round((performance.now() - applied) / 1000);
    expect(await staleMachines(lab)).toEqual([]);
  };

  const values = { cluster: "$(keelson:cluster.name)", network: "$(keelson:network.id)", greeting: 'a "b" ${c} $(d)' };
  await step("added", { values }, async () =>
    expect(await settings()).toEqual({ ...values, cluster, network: expect.stringMatching(/^vpc-/) }),
  );
  await eventually(async () => expect(await state()).toMatchObject({ state: "applied", version: "1.0.0" }));
  await step("edited", { values: { greeting: "hello" } }, async () =>
    expect(await settings()).toEqual({ greeting: "hello" }),
  );
  await step("broken", { version: "9.9.9" }, async () =>
    expect(await state()).toMatchObject({ state: "failed", error: expect.stringContaining("9.9.9") }),
  );
  expect(await settings()).toEqual({ greeting: "hello" });
  await step("removed", null, async () => expect(await found("configmaps")).not.toContain("shop"));

  await eventually(async () => expect(await state()).toBeUndefined());
  expect(await found("persistentvolumeclaims,secrets")).toBe("persistentvolumeclaim/orders\n");
  expect(lab.machines()).toEqual(machines);
  console.log("Seconds from the apply until the add-on was", seconds);
}
