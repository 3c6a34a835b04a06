import type { Inventory } from "../../../operate/restore/missing.js";
import { DRIVER } from "../addons/cinder-csi-driver.js";
import type { OpenStackTopology } from "../facts.js";
import { OpenStack } from "./client.js";
import { FLOATING_IPS, LOAD_BALANCERS, VOLUMES } from "./collections.js";

export async function openOpenStackInventory(topology: OpenStackTopology): Promise<Inventory> {
  const cloud = await OpenStack.open(topology);
  const suffix = topology.cloudFacts.octavia?.ingressHostnameSuffix?.toLowerCase();
  return {
    driver: DRIVER,
    async existingVolumes(handles) {
      const ids = new Set((await cloud.list(VOLUMES)).map(({ id }) => id));
      return new Set(handles.filter((handle) => ids.has(handle)));
    },
    async loadBalancerAddresses() {
      if (!cloud.has("Octavia")) return new Set();
      const balancers = await cloud.list(LOAD_BALANCERS);
      const ports = new Set(balancers.map(({ vip_port_id }) => vip_port_id));
      const floating = (await cloud.list(FLOATING_IPS)).filter(({ port_id }) => port_id && ports.has(port_id));
      const addresses = [
        ...balancers.map((each) => each.vip_address),
        ...floating.map((each) => each.floating_ip_address),
      ];
      return new Set(addresses.flatMap((address) => (suffix ? [address, `${address}.${suffix}`] : address)));
    },
    close: () => {},
  };
}
