import { count } from "../../../base/count.js";
import { InputError, Place } from "../../../base/problems.js";
import type { Topology } from "../../../model/topology.js";
import type { Terminal } from "../../../operate/commands.js";
import { findDeploymentIfReadable, refuseKopsStore } from "../../../operate/deployment.js";
import { purposeOf } from "../../../operate/engine/replacer.js";
import type { MachineGroup } from "../../../operate/machines.js";
import { operatorOf } from "../../../operate/operator.js";
import { throwIfBlocked } from "../../../operate/roll/preflight.js";
import type { Settings } from "./roll-settings.js";
import { withMachines } from "./with-machines.js";

const WAIT_FIRST = "Before you replace another master, run keelson status --wait.";

/** For a master that cannot be judged, as when it is the only one and does not boot. It does not call the Kubernetes API. */
export async function replaceUnchecked(
  topology: Topology,
  settings: Settings,
  yes: boolean,
  terminal: Terminal,
): Promise<void> {
  const { groups, force, allowOutage } = settings;
  const [name] = groups;
  if (groups.length !== 1 || topology.groups.find((group) => group.name === name)?.role !== "master") {
    const message = "it checks nothing, so it takes only one master at a time";
    throw InputError.at(Place.ofOption("--cloudonly"), message, "Name that master's group with --instance-group.");
  }
  await refuseKopsMasters(topology);
  await withMachines(topology, settings, terminal, async (cloud, replacer) => {
    const all = await cloud.groups();
    const pending = (await replacer?.pending(all)) ?? [];
    if (replacer && pending.length > 0) {
      // Only one master at a time, so this is all that the run does.
      if (!yes) return terminal.print(`Nothing was changed. Add --yes to ${purposeOf(pending, all)}.`);
      await replacer.make(all);
      return terminal.print(`Made ${pending.join(", ")} again. ${WAIT_FIRST}`);
    }
    const masters = all.filter(({ role }) => role === "master");
    const machine = masters
      .flatMap(({ machines }) => machines)
      // An interrupted run may have left a standalone machine half deleted, and no group would finish the job.
      .find(({ group, state, isStale }) => group === name && (state === "leaving" ? replacer : isStale || force));
    if (!machine) return terminal.print("No machine is to be replaced.");
    const outage = allowOutage ? undefined : outageWithout(machine.group, masters);
    if (outage) throw InputError.at(Place.ofOption(topology.name), outage, "Add --allow-outage to accept that.");
    throwIfBlocked(topology.name, (await replacer?.blockers(all)) ?? []);
    if (!yes)
      return terminal.print(
        `Nothing was changed. Add --yes to terminate ${machine.id}, with no drain and no check of etcd.`,
      );
    await replacer?.confirm(all);
    await cloud.terminate(machine);
    await replacer?.make(await cloud.groups());
    terminal.print(`${machine.id} ${replacer ? "has been replaced" : "is being terminated"}. ${WAIT_FIRST}`);
  });
}

/** kOps' groups have the same names. The store is otherwise not consulted, since it may be what is broken. */
async function refuseKopsMasters(topology: Topology): Promise<void> {
  if (topology.store.bucket === null) return;
  const store = await operatorOf(topology).openStore();
  try {
    await refuseKopsStore(store, topology.name, await findDeploymentIfReadable(store));
  } finally {
    store.close();
  }
}

/** As far as the cloud can tell: a master that runs may still be out of etcd. */
function outageWithout(group: string, masters: readonly MachineGroup[]): string | undefined {
  const others = masters.filter(
    ({ name, machines }) => name !== group && machines.some(({ state }) => state === "running"),
  );
  if (others.length > masters.length / 2) return undefined;
  return `the API is down while ${group} is replaced: ${others.length} of ${count(masters.length, "master")} would run`;
}
