import type { Volume } from "../../model/topology.js";
import { type Bill, type Charge, charge, etcdDisks, groupDisks, type Pricing } from "../../review/cost/bill.js";
import type { OpenStackGroup, OpenStackTopology } from "./facts.js";

/** Each site has its own prices, or none. So everything is counted, and all of it is unpriced. */
export const pricing: Pricing<OpenStackTopology> = { prices: { sheets: [], standIn: "" }, bill };

function bill(topology: OpenStackTopology): Bill {
  const { groups, api, cloudFacts } = topology;
  const isFloating = api.balancer?.internal === false && Boolean(cloudFacts.octavia?.floatingIps);
  return {
    charges: [
      ...groups.flatMap((group) => groupCharges(group, cloudFacts.floatingIps !== null)),
      ...etcdDisks(topology, volumeCharges),
      charge("balancers", "API", api.balancer ? 1 : 0),
      charge("balancers: floating IPs", "IPv4", isFloating ? 1 : 0),
    ],
    notes: ["OpenStack has no list prices. Ask your site what it charges for these."],
  };
}

/** A flavor's own disk has no size here, and no charge. */
function volumeCharges(item: string, { sizeGiB, type }: Volume, count: Charge["count"]): Charge[] {
  return sizeGiB > 0 ? [charge(item, `${sizeGiB} GiB ${type}`, count)] : [];
}

function groupCharges(group: OpenStackGroup, hasFloatingIps: boolean): Charge[] {
  const { name, machineType, minSize, publicAddress } = group;
  return [
    charge(`group ${name}: machines`, machineType, minSize),
    ...groupDisks(group, [minSize, minSize], volumeCharges),
    charge(`group ${name}: floating IPs`, "IPv4", publicAddress && hasFloatingIps ? minSize : 0),
  ];
}
