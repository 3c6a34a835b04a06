import { mostMachinesOf } from "../../model/capacity.js";
import type { LoadBalancer, Volume } from "../../model/topology.js";
import {
  type Bill,
  type Charge,
  type Count,
  charge,
  etcdDisks,
  groupDisks,
  hourly,
  type Pricing,
} from "../../review/cost/bill.js";
import { awsPrices } from "./catalog/prices.js";
import type { AwsGroup, AwsTopology, Purchase } from "./facts.js";
import { hasSpot } from "./rules/spot.js";

type Tier = readonly [price: string, above: number, upTo?: number];

/** What a type charges for besides its size. gp3 includes 3,000 IOPS and 125 MiB/s. */
const PERFORMANCE: Readonly<Record<string, { readonly iops: readonly Tier[]; readonly throughput?: Tier }>> = {
  gp3: { iops: [["iops gp3", 3000]], throughput: ["throughput gp3", 125] },
  io1: { iops: [["iops io1", 0]] },
  io2: {
    iops: [
      ["iops io2", 0, 32_000],
      ["iops io2 tier 2", 32_000, 64_000],
      ["iops io2 tier 3", 64_000],
    ],
  },
};

export const pricing: Pricing<AwsTopology> = { prices: awsPrices, bill };

function bill(topology: AwsTopology): Bill {
  const { groups, network, api, bastion } = topology;
  const newAddresses = network.natGateways.filter(({ addressId }) => addressId === null).length;
  return {
    charges: [
      ...groups.flatMap(groupCharges),
      ...etcdDisks(topology, diskCharges),
      charge("NAT", "gateway", network.natGateways.length, hourly("nat")),
      charge("NAT: public addresses", "IPv4", newAddresses, hourly("address")),
      ...loadBalancerCharges("API", api.balancer),
      ...loadBalancerCharges("bastion", bastion?.balancer ?? null),
    ],
    notes: [
      ...groups.flatMap(groupNotes),
      ...(topology.addons.installed.some(({ name }) => name === "aws-load-balancer-controller")
        ? ["Each Ingress, or group of Ingresses, gets an Application Load Balancer, which is not counted."]
        : []),
    ],
  };
}

function groupNotes(group: AwsGroup): string[] {
  const [name, purchase] = [group.name, group.cloudFacts.purchase];
  const isMixed = purchase.kind === "mixed" && purchase.machineTypes.length > 1 && !hasOpenType(group);
  return [
    isMixed && `Group ${name} mixes machine types, and is priced as its first, ${firstType(group)}.`,
    !Number.isFinite(mostMachinesOf(group)) &&
      `Group ${name} has no maxSize, so Karpenter may launch any number of machines, and the maximum counts none of them.`,
  ].filter((note) => typeof note === "string");
}

/** AWS or Karpenter picks the type, so no one price applies. */
function hasOpenType({ karpenter, cloudFacts: { purchase } }: AwsGroup): boolean {
  return karpenter?.isAnyType === true || (purchase.kind === "mixed" && purchase.requirements !== undefined);
}

/** The stopped instances, which pay only for their disks. The pool shrinks as the group grows. */
function warmCharges({ warmPool, ...group }: AwsGroup): Charge[] {
  if (!warmPool) return [];
  const sizeAt = (running: number): number => Math.max(warmPool.minSize, (warmPool.maxSize ?? group.maxSize) - running);
  const count: Count = [sizeAt(group.minSize), sizeAt(group.maxSize)];
  return groupDisks({ ...group, name: `${group.name}, warm pool` }, count, diskCharges);
}

function groupCharges(group: AwsGroup): Charge[] {
  const { purchase, tenancy, detailedMonitoring } = group.cloudFacts;
  const isOpen = hasOpenType(group);
  const [subject, type] = [`group ${group.name}`, isOpen ? "any suitable type" : firstType(group)];
  const spotTypes = (purchase.kind === "mixed" && !isOpen && purchase.machineTypes.join(" or ")) || type;
  const all: Count = [group.minSize, group.karpenter?.isStatic ? group.minSize : group.maxSize];
  // Given both, Karpenter takes Spot wherever there is any.
  const onDemand: Count =
    group.karpenter && hasSpot(purchase) ? [0, 0] : [onDemandOf(purchase, all[0]), onDemandOf(purchase, all[1])];
  return [
    tenancy === null || tenancy === "default"
      ? charge(`${subject}: machines`, type, onDemand, ...(isOpen ? [] : [hourly(type)]))
      : charge(`${subject}: machines`, `${type}, ${tenancy} tenancy`, onDemand),
    charge(`${subject}: spot machines`, spotTypes, [all[0] - onDemand[0], all[1] - onDemand[1]]),
    ...groupDisks(group, all, diskCharges),
    ...warmCharges(group),
    charge(`${subject}: public addresses`, "IPv4", group.publicAddress ? all : 0, hourly("address")),
    charge(`${subject}: detailed monitoring`, "CloudWatch", detailedMonitoring ? all : 0),
  ];
}

function firstType({ machineType, cloudFacts: { purchase } }: AwsGroup): string {
  return (purchase.kind === "mixed" && purchase.machineTypes[0]) || machineType;
}

/** Auto Scaling rounds in favour of on-demand machines. */
function onDemandOf(purchase: Purchase, size: number): number {
  if (purchase.kind !== "mixed") return purchase.kind === "spot" ? 0 : size;
  const base = Math.min(size, purchase.onDemandBase);
  return base + Math.ceil(((size - base) * purchase.onDemandPercent) / 100);
}

function diskCharges(item: string, { type, sizeGiB, iops, throughput }: Volume, count: Count): Charge[] {
  const tiers = PERFORMANCE[type];
  const used = (amount: number | null, [price, above, upTo = Infinity]: Tier): [string, number][] =>
    amount !== null && amount > above ? [[price, Math.min(amount, upTo) - above]] : [];
  const performance = [
    ...(tiers?.iops.flatMap((tier) => used(iops, tier)) ?? []),
    ...(tiers?.throughput ? used(throughput, tiers.throughput) : []),
  ];
  const detail = [`${sizeGiB} GiB ${type}`, iops && `${iops} IOPS`, throughput && `${throughput} MiB/s`];
  const usage = { [`disk ${type}`]: sizeGiB, ...Object.fromEntries(performance) };
  return [charge(item, detail.filter(Boolean).join(", "), count, usage)];
}

/** A public load balancer has an address in each of its subnets. */
function loadBalancerCharges(subject: string, balancer: LoadBalancer | null): Charge[] {
  if (!balancer) return [];
  const newAddresses = balancer.internal ? 0 : balancer.subnets.filter(({ addressId }) => addressId === null).length;
  return [
    charge(`${subject}: balancer`, "network", 1, hourly("balancer")),
    charge(`${subject}: public addresses`, "IPv4", newAddresses, hourly("address")),
  ];
}
