import type { Inventory } from "../../../operate/restore/missing.js";
import { DRIVER } from "../addons/digitalocean-csi-driver.js";
import type { DigitalOceanTopology } from "../facts.js";
import { openApi } from "./api.js";
import { loadBalancersIn, volumes } from "./collections.js";

export function openDigitalOceanInventory({ name, region }: DigitalOceanTopology): Inventory {
  const api = openApi(name);
  return {
    driver: DRIVER,
    async existingVolumes(handles) {
      const known = new Set((await api.list(volumes, { region })).map(({ id }) => id));
      return new Set(handles.filter((handle) => known.has(handle)));
    },
    async loadBalancerAddresses() {
      const addresses = (await loadBalancersIn(api, region)).flatMap(({ ip, ipv6 }) => [ip, ipv6]);
      return new Set(addresses.flatMap((address) => address?.toLowerCase() || []));
    },
    close: () => {},
  };
}
