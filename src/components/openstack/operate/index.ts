import type { Operator } from "../../../operate/operator.js";
import type { NetworkLookUp } from "../../cloud.js";
import type { OpenStackTopology } from "../facts.js";

export function operator(topology: OpenStackTopology): Operator {
  return {
    openStore: async () => (await import("./store.js")).openSwiftStore(topology),
    openCopy: async (copy) =>
      (await import("./store.js")).openSwiftStore({ ...topology, store: { ...copy, administrators: [] } }),
    openInventory: async () => (await import("./inventory.js")).openOpenStackInventory(topology),
    openMachines: async () => (await import("./machines.js")).openOpenStackMachines(topology),
    openLeftovers: async () => (await import("./leftovers.js")).openOpenStackLeftovers(topology),
  };
}

export const networkLookUp: NetworkLookUp = {
  needs: "OpenStack credentials, in clouds.yaml or OS_* variables",
  open: async (region) => (await import("./network.js")).openStackNetworkFinder(region),
};
