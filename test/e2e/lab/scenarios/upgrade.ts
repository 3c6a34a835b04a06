import { expect, vi } from "vitest";
import type { Aws } from "../aws/cloud.js";
import { eventually } from "../eventually.js";
import { allReady, etcdVersions, kubectlOn, nodesOn } from "../inspect.js";
import { cluster, type Lab } from "../lab.js";
import type { Records } from "../records.js";
import { minorOf, type Release } from "../toolset.js";
import { keepWriting, watchVersions } from "../watch.js";
import { kubeletsAnswer } from "./kubelets.js";
import {
  expectHealthy,
  finishRoll,
  goneOf,
  killRollWhen,
  roll,
  staleMachines,
  statusOf,
  underTraffic,
} from "./roll.js";

export interface Upgrade {
  readonly from: Release;
  readonly to: Release;
  /** The version that the later kubeadm runs. */
  readonly coreDns: string;
}

const system = (lab: Lab, ...args: string[]) => lab.kubectl("--namespace=kube-system", "get", ...args);
const imageOf = (lab: Lab, name: string) =>
  eventually(() => system(lab, name, "-o", "jsonpath={..containers[0].image}"));

export async function oneMasterGrowsToThree(lab: Lab, records: Records): Promise<void> {
  const before = lab.machines();
  await records.write("before-growth");
  const stopWriting = keepWriting(lab);

  await lab.workspace.keelson("add", "master", "us-east-1b,us-east-1c", "--name", cluster, "--yes");
  await lab.apply();
  expect(await lab.fillGroups()).toHaveLength(2);

  await records.expectIntact();
  const api = await stopWriting();
  console.log("The API during growth:", api);
  expect(lab.machines()).toEqual(expect.arrayContaining(before));
  expect(await staleMachines(lab)).toEqual([]);
  await expectHealthy(lab);
}

export async function applyUpgrade(lab: Lab, { to }: Upgrade): Promise<void> {
  lab.edit({ "spec.kubernetesVersion": to.version });
  await lab.apply();
}

/** Launches one more node, as an autoscaler might once the upgrade is applied. */
export async function anEarlyNodeWaits(lab: Lab<Aws>, { to }: Upgrade): Promise<void> {
  lab.cloud.scaling.extra.set("nodes", 1);

  const early = await lab.launch("nodes");

  const reason = `its kubelet ${to.version} is newer than`;
  await early.hasLogged("keelson", reason);
  const { status, stdout } = await lab.operate(["status", cluster]);
  expect(stdout).toContain(reason);
  expect(status).toBe(2);
  expect(await lab.kubectl("get", "nodes", "-o", "name")).not.toContain(early.launch.id);
}

export async function aRollIsRefusedWithAMasterDown(lab: Lab, records: Records): Promise<void> {
  await records.write("before-upgrade");
  await lab.terminate(...lab.machines("master").slice(-1));

  const outcome = await lab.operate(roll);

  expect(outcome).toMatchObject({ status: 1, stderr: expect.stringContaining("will not start") });
  expect(lab.cloud.scaling.leaving).toEqual([]);
  expect(await eventually(() => lab.kubectl("get", "nodes"))).not.toContain("SchedulingDisabled");
}

/** After `aRollIsRefusedWithAMasterDown`, with two nodes of the old release. */
export async function aKilledRollFinishes(lab: Lab, records: Records, upgrade: Upgrade): Promise<void> {
  const stale = await staleMachines(lab);
  expect(stale).toHaveLength(4);
  const staleNodes = lab.machines("node").filter((node) => stale.includes(node));
  const stopWatching = watchVersions(lab);

  await underTraffic(lab, async () => {
    // Its group replaces the master that was down, which makes one of the new release.
    await vi.waitUntil(() => lab.machines("master").length === 3, { timeout: 60_000 });
    await allReady(lab.first("master"), lab.machines("master"));
    await eventually(async () => {
      const { etcd, problems } = await statusOf(lab);
      expect(etcd).toMatchObject([{ spare: 1 }, { spare: 1 }]);
      // An early node is still waiting.
      expect(problems.filter(({ group }) => group !== "nodes")).toEqual([]);
    });
    await kubeletsAnswer(lab, [...lab.machines("master"), ...staleNodes]);

    await killRollWhen(lab, () => goneOf(lab, stale) === 1);
    expect(await imageOf(lab, "daemonset/kube-proxy")).toContain(upgrade.from.version);
    const nodes = lab.machines("node").length;
    await killRollWhen(lab, () => lab.machines("node").length > nodes);
    await kubeletsAnswer(lab);
    await finishRoll(lab, stale);
  }).finally(stopWatching);

  const [from, to] = [minorOf(upgrade.from.version), minorOf(upgrade.to.version)];
  const pairings = await stopWatching();
  expect(pairings).toEqual(expect.arrayContaining([`kubelet ${from}, API ${from}`, `kubelet ${to}, API ${to}`]));
  expect(pairings.filter((pairing) => pairing.endsWith(`${to}, API ${from}`))).toEqual([]);
  await records.expectIntact();
}

export async function everythingFollows(lab: Lab, { to, coreDns }: Upgrade): Promise<void> {
  await expectRelease(lab, to);
  expect((await imageOf(lab, "deployment/coredns")).split(":v").at(-1)).toBe(coreDns);
  await expectHealthy(lab);
  await kubeletsAnswer(lab);
  expect(await staleMachines(lab)).toEqual([]);
  const before = lab.machines();
  expect(await lab.operate(roll)).toMatchObject({ status: 0 });
  expect(await lab.kubectl("get", "nodes")).not.toContain("SchedulingDisabled");
  expect(lab.machines()).toEqual(before);
}

export async function expectRelease(lab: Lab, { version, etcd }: Release): Promise<void> {
  for (const master of lab.machines("master")) {
    expect(JSON.parse(await kubectlOn(master, "get", "--raw", "/version")).gitVersion).toContain(`v${version}`);
    for (const name of ["main", "events"] as const) {
      await eventually(async () =>
        expect(await etcdVersions(master, name)).toMatchObject({ etcdcluster: `${etcd.minor}.0` }),
      );
    }
  }
  await eventually(async () => {
    const nodes = await nodesOn(lab.first("master"));
    const ids = lab.machines().map(({ launch }) => launch.id);
    expect(nodes.map(({ metadata }) => metadata.name).sort()).toEqual(ids.sort());
    for (const { status } of nodes) expect(status.nodeInfo.kubeletVersion).toContain(`v${version}`);
    expect(await system(lab, "configmap/kubeadm-config", "-o", "yaml")).toContain(`kubernetesVersion: v${version}`);
    expect(await imageOf(lab, "daemonset/kube-proxy")).toContain(`:v${version}`);
  });
}
