import { sha256 } from "../../base/hash.js";
import type { ListedMachine } from "../../boot/machine-list.js";
import type { Block } from "../../graph/value.js";
import { machinesOf, type StandaloneMachine } from "../../model/standalone.js";
import type { Group, Topology } from "../../model/topology.js";

export type Launch = StandaloneMachine & ListedMachine;

const TEMPLATE_LENGTH = 16;

/**
 * `settings` is all that the group's machines take only when they are created, user data included. A reference counts
 * by its address, so `template` is known without the cloud.
 */
export function launchesOf(topology: Topology, group: Group, settings: Block): Launch[] {
  const common = sha256(JSON.stringify(settings));
  return machinesOf(topology, group).map((machine) => ({
    ...machine,
    template: sha256(`${common} ${machine.subnet} ${machine.zone}`).slice(0, TEMPLATE_LENGTH),
  }));
}
