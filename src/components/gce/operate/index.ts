import type { Operator } from "../../../operate/operator.js";
import type { GceTopology } from "../facts.js";

export function operator(topology: GceTopology): Operator {
  return {
    openStore: async () => (await import("./store.js")).openGceStore(topology),
    openCopy: async (copy) =>
      (await import("./store.js")).openGceStore({ ...topology, store: { ...copy, administrators: [] } }),
    openInventory: async () => (await import("./inventory.js")).openGceInventory(topology),
    openMachines: async () => (await import("./machines.js")).openGceMachines(topology),
    openLeftovers: async () => (await import("./leftovers/index.js")).openGceLeftovers(topology),
  };
}
