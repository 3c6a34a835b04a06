import { InputError, Place } from "../../base/problems.js";
import { backUpNow } from "../backup-now.js";
import type { ApplyOptions } from "../commands.js";
import { replacerFor } from "../engine/replacer.js";
import type { Observer } from "../status/observer.js";
import { waitOf } from "../status/observer.js";
import type { ClusterStatus } from "../status/types.js";
import { type DrainOptions, drain } from "./drain.js";
import type { Clock, Environment } from "./environment.js";
import { takeLease } from "./lease.js";
import { annotatedNodes, avoid, cordon, removeNode } from "./nodes.js";
import type { Action } from "./plan.js";
import { blockersAmong, movablePods } from "./pods.js";
import { hasSingleMaster } from "./preflight.js";
import { probeMasters } from "./probe.js";
import { keyOf, type MachineView, type View, viewOf } from "./view.js";

export interface LiveOptions extends DrainOptions, ApplyOptions {
  readonly skipBackup: boolean;
  readonly validationTimeoutMs: number;
}

/** The environment of a run against a deployed cluster. */
export function liveEnvironment(observer: Observer, options: LiveOptions, clock: Clock): Environment {
  const { topology, client, machines: cloud, store } = observer;
  let annotated: ReadonlySet<string> | undefined;

  async function see(status: ClusterStatus): Promise<View> {
    if (!annotated && status.api.problem === undefined) {
      const names = await annotatedNodes(client);
      const machines = status.groups.flatMap((group) => group.machines);
      annotated = new Set(machines.filter(({ node }) => node && names.has(node.name)).map(keyOf));
    }
    return viewOf(topology, status, annotated ?? new Set());
  }

  async function empty({ id, group, node }: MachineView, isOnlyMaster: boolean): Promise<void> {
    if (!node) return;
    if (isOnlyMaster) return cordon(client, node.name);
    clock.say(`Draining ${id} of ${group}.`);
    await drain(client, node, options, clock);
  }

  async function terminate(machine: MachineView): Promise<void> {
    clock.say(`Terminating ${machine.id} of ${machine.group}.`);
    await cloud.terminate(machine);
  }

  async function perform({ kind, group, machines }: Action): Promise<void> {
    if (kind === "drain") {
      const drains = machines.map((machine) => empty(machine, hasSingleMaster(topology) && group.role === "master"));
      // Wait for every drain, so that one failure does not leave the others running after the lock is released.
      await Promise.allSettled(drains);
      await Promise.all(drains);
      return;
    }
    for (const machine of machines) {
      if (kind === "terminate") await terminate(machine);
      if (kind === "avoid" && machine.node) await avoid(client, machine.node.name);
      if (kind === "detach") {
        clock.say(`Launching a replacement for ${machine.id} of ${group.name}.`);
        await cloud.detach(machine);
      }
    }
  }

  async function backUp(): Promise<void> {
    if (options.skipBackup) return;
    const { snapshot, failure, isPossible } = await backUpNow(observer, clock, options.validationTimeoutMs);
    if (snapshot) return clock.say(`Stored the snapshot ${snapshot.name}${failure ? `, but ${failure}` : ""}.`);
    if (!isPossible) return clock.say(`Going on without a snapshot: ${failure}.`);
    const remedy = "Mend that and run this again, or add --skip-backup.";
    throw InputError.at(Place.ofOption(topology.name), `no master is replaced without a snapshot: ${failure}`, remedy);
  }

  return {
    ...clock,
    observe: async () => see(await observer.observe()),
    confirm: async () => see(await observer.confirm()),
    async explain() {
      const { groups } = await observer.explain(await observer.observe());
      return groups.flatMap(({ machines }) => machines.flatMap((machine) => waitOf(machine) ?? []));
    },
    lock: () => takeLease(client, store.caller, clock),
    replacer: replacerFor(observer, options, clock),
    backUp,
    probe: (masters) => probeMasters(client, topology.api.serverPort, masters),
    perform,
    removeNode: (name, hasSuccessor) => removeNode(client, name, hasSuccessor),
    async drainBlockers(machines) {
      const names = new Set(machines.flatMap(({ node }) => node?.name ?? []));
      const pods = names.size === 0 ? [] : await movablePods(client);
      return blockersAmong(
        pods.filter(({ spec }) => names.has(spec.nodeName ?? "")),
        options,
      );
    },
  };
}
