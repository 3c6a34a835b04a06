import { storeAreas } from "../model/store.js";

/** On a cloud with standalone machines: those that the last apply wanted. The operating commands read it. */
export const MACHINE_LIST_KEY = `${storeAreas.masterConfig.folder}machines.json`;

export interface ListedMachine {
  readonly name: string;
  readonly group: string;
  readonly zone: string;
  /** A hash of what it would be launched with now. A machine that is stamped with another is stale. */
  readonly template: string;
}

/** One line for each machine, so that a pull request shows which of them change. */
export function machineListText(machines: readonly ListedMachine[]): string {
  const rows = machines.map(
    ({ name, group, zone, template }) => `    ${JSON.stringify({ name, group, zone, template })}`,
  );
  return `{\n  "format": 1,\n  "machines": [\n${rows.join(",\n")}\n  ]\n}\n`;
}
