import { expect } from "vitest";
import { eventually } from "../eventually.js";
import { etcdMembers, nodesOn, readiness } from "../inspect.js";
import type { Lab } from "../lab.js";
import type { Machine } from "../machine.js";
import type { Records } from "../records.js";
import { kubeletsAnswer, podsReachOneAnother } from "./kubelets.js";

/** A master and a node restart with their disks, while the store is unreachable from before until after. */
export async function machinesReboot(lab: Lab, records: Records, stop: (machine: Machine) => Promise<void>) {
  const [master, node] = [lab.first("master"), lab.first("node")];
  const members = await etcdMembers(master, "main");
  const identities = async () => (await nodesOn(master)).map(({ metadata }) => metadata.uid).sort();
  const before = await identities();
  await records.write(`before-reboot-${Date.now()}`);

  lab.cloud.storeIsReachable = false;
  await Promise.all([master, node].map((machine) => stop(machine).then(() => machine.powerOn())));

  for (const machine of [master, node]) {
    const boot = (await machine.run("cat /proc/sys/kernel/random/boot_id")).trim();
    await eventually(async () => {
      const object = (await nodesOn(master)).find(({ metadata }) => metadata.name === machine.launch.id);
      expect(object && [object.status.nodeInfo.bootID, readiness(object)?.status]).toEqual([boot, "True"]);
    });
  }
  await records.write(`after-reboot-${Date.now()}`);
  await records.expectIntact();
  await kubeletsAnswer(lab);
  await podsReachOneAnother(lab);
  expect(await etcdMembers(master, "main")).toEqual(members);
  expect(await identities()).toEqual(before);
  lab.cloud.storeIsReachable = true;
}
