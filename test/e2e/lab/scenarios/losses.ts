import { expect } from "vitest";
import { made } from "../cloud.js";
import { eventually } from "../eventually.js";
import { etcdMembers, nodesOn } from "../inspect.js";
import type { Lab } from "../lab.js";
import type { Records } from "../records.js";

/** The master that a node's kubelet is connected to is lost with both its volumes, and its slot is filled again. */
export async function aMasterLosesItsVolumes(lab: Lab, records: Records): Promise<void> {
  await records.write("before-volume-loss");
  const connections = await lab.first("node").run("ss -Htnp state established dport 6443 | grep kubelet");
  const masters = lab.machines("master");
  const lost = made(
    masters.find(({ launch }) => connections.includes(`${launch.address}:`)),
    "a connection to a master",
  );
  const survivor = made(
    masters.find((master) => master !== lost),
    "a second master",
  );
  const memberIds = async () => (await etcdMembers(survivor, "main")).map(({ ID }) => ID);
  const before = await memberIds();

  await lab.terminate(lost);
  for (const cluster of ["main", "events"]) lab.cloud.etcdDisk(lost.launch.group, cluster).lose();
  await eventually(async () => {
    expect((await nodesOn(survivor)).map(({ metadata }) => metadata.name)).not.toContain(lost.launch.id);
  });
  await lab.replaceLost();

  await records.expectIntact();
  expect((await memberIds()).filter((id) => before.includes(id))).toHaveLength(2);
}
