import type { Operator } from "../../../operate/operator.js";
import type { NetworkLookUp } from "../../cloud.js";
import type { DigitalOceanTopology } from "../facts.js";

export const networkLookUp: NetworkLookUp = {
  needs: "a token with the scope vpc:read in DIGITALOCEAN_TOKEN",
  open: async (region) => (await import("./network.js")).openNetworkFinder(region),
};

export function operator(topology: DigitalOceanTopology): Operator {
  return {
    openStore: async () => (await import("./store.js")).openSpacesStore(topology),
    openCopy: async (copy) => (await import("./store.js")).openSpacesCopy(copy),
    openInventory: async () => (await import("./inventory.js")).openDigitalOceanInventory(topology),
    openMachines: async () => (await import("./machines.js")).openDigitalOceanMachines(topology),
    openLeftovers: async () => (await import("./leftovers.js")).openDigitalOceanLeftovers(topology),
  };
}
