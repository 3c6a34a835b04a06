import * as z from "zod";
import { groupOf, type Machine, type Machines } from "../../../operate/machines.js";
import type { GceTopology } from "../facts.js";
import { once, openCompute, type Request } from "./compute.js";
import {
  DETACHED_LABEL,
  hasSuccessor,
  isStaying,
  type Manager,
  type Member,
  readGroups,
  readManager,
  successorName,
} from "./groups.js";

/** The same amount as EC2 returns. */
const CONSOLE_BYTES = 64 * 1024;

const labelledSchema = z.object({ labels: z.record(z.string(), z.string()).default({}), labelFingerprint: z.string() });

export async function openGceMachines(topology: GceTopology): Promise<Machines> {
  const compute = await openCompute(topology);
  const project = { topology, compute };

  function callManager(
    { name, zone }: Manager,
    method: string,
    request: Pick<Request, "body" | "query">,
  ): Promise<void> {
    const path = `instanceGroupManagers/${name}/${method}`;
    return compute.change({ permission: "compute.instanceGroupManagers.update", zone, path, ...request });
  }

  /** Its managed instance group's current state, unless the instance is already being deleted or recreated. */
  async function managerOf({ id, group, zone }: Machine): Promise<Manager | undefined> {
    const manager = await readManager(project, group, zone);
    return isSettled(manager?.members.get(id)) ? manager : undefined;
  }

  /**
   * An apply sets a group's size back, and the group then deletes any instance without a drain. So the old one leaves
   * the group as soon as its successor is in it, and the size is never below what it was.
   */
  async function detach(machine: Machine): Promise<void> {
    const manager = await managerOf(machine);
    if (!manager) return;
    await label(machine, manager);
    if (!hasSuccessor(manager, machine.id)) {
      const instances = [{ name: successorName(manager, machine.id) }];
      await callManager(manager, "createInstances", { body: { instances }, query: once() });
    }
    const grown = await managerOf(machine);
    if (grown) await takeOut(grown, machine, "abandonInstances");
  }

  /** This comes first, or an interruption could leave an abandoned instance that nothing finds. */
  async function label({ id, zone }: Machine, { name }: Manager): Promise<void> {
    const path = `instances/${id}`;
    const found = await compute.read({ permission: "compute.instances.get", zone, path }, labelledSchema);
    if (!found || found.labels[DETACHED_LABEL] === name) return;
    const body = { ...found, labels: { ...found.labels, [DETACHED_LABEL]: name } };
    await compute.change({
      permission: "compute.instances.setLabels",
      zone,
      path: `${path}/setLabels`,
      body,
      query: once(),
    });
  }

  /** Either way lowers the target size, which would leave the zone short if an apply has meanwhile undone the surge. */
  async function takeOut(
    manager: Manager,
    machine: Machine,
    how: "abandonInstances" | "deleteInstances",
  ): Promise<void> {
    const least = groupOf(topology, machine).cloudFacts.sizes[machine.zone] ?? 0;
    if (manager.targetSize <= least) {
      await callManager(manager, "resize", { body: null, query: { size: String(manager.targetSize + 1), ...once() } });
    }
    const body = {
      instances: [urlOf(machine)],
      ...(how === "deleteInstances" && { skipInstancesOnValidationError: true }),
    };
    await callManager(manager, how, { body, query: once() });
  }

  async function terminate(machine: Machine): Promise<void> {
    const { id, group, zone } = machine;
    const manager = await readManager(project, group, zone);
    const member = manager?.members.get(id);
    if (!manager || !member || member.currentAction === "ABANDONING") {
      return compute.change({
        permission: "compute.instances.delete",
        zone,
        path: `instances/${id}`,
        isDeletion: true,
      });
    }
    if (!isSettled(member)) return;
    // A run was interrupted in the middle of `detach`.
    if (hasSuccessor(manager, id)) return takeOut(manager, machine, "deleteInstances");
    // This updates selected instances under an opportunistic policy. The old instance is deleted first, which frees a
    // master's address and disks.
    const body = { instances: [urlOf(machine)], minimalAction: "REPLACE", mostDisruptiveAllowedAction: "REPLACE" };
    return callManager(manager, "applyUpdatesToInstances", { body });
  }

  async function consoleOutput({ id, zone }: Machine): Promise<string | undefined> {
    const [permission, query] = ["compute.instances.getSerialPortOutput", { start: String(-CONSOLE_BYTES) }];
    const request = { permission, zone, path: `instances/${id}/serialPort`, query };
    return (await compute.read(request, z.object({ contents: z.string().optional() })))?.contents || undefined;
  }

  return { groups: () => readGroups(project), detach, terminate, consoleOutput, close: () => {} };
}

function isSettled(member: Member | undefined): boolean {
  return isStaying(member) && member.currentAction !== "RECREATING";
}

function urlOf({ zone, id }: Machine): string {
  return `zones/${zone}/instances/${id}`;
}
