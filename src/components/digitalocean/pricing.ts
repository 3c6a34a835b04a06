import { type Bill, charge, etcdDisks, type Pricing } from "../../review/cost/bill.js";
import { prices } from "./catalog/sizes.js";
import type { DigitalOceanTopology } from "./facts.js";

export const pricing: Pricing<DigitalOceanTopology> = { prices, bill };

/** A droplet's price includes its disk and its public address. */
function bill(topology: DigitalOceanTopology): Bill {
  const droplets = topology.groups.map(({ name, machineType, minSize }) =>
    charge(`group ${name}: machines`, machineType, minSize, { [`droplet ${machineType}`]: 1 }),
  );
  const volumes = etcdDisks(topology, (item, { sizeGiB }, count) => [
    charge(item, `${sizeGiB} GiB`, count, { volume: sizeGiB }),
  ]);
  return {
    charges: [...droplets, ...volumes, charge("balancers", "API", topology.api.balancer ? 1 : 0, { balancer: 1 })],
    notes: ["The store needs a Spaces subscription, which a team pays once for all its buckets."],
  };
}
