import type { CreateOptions, ExistingSubnet } from "./options.js";
import type { Report } from "./report.js";

/** What `create cluster` asks a cloud about a network that exists already. Its methods throw the cloud's own errors. */
export interface NetworkFinder {
  network(id: string): Promise<FoundNetwork | undefined>;
  /** Those of the IDs that exist. */
  subnets(ids: readonly string[]): Promise<FoundSubnet[]>;
  subnetsIn(network: string): Promise<FoundSubnet[]>;
  close(): void;
}

export interface FoundNetwork {
  /** IPv4 ranges, the primary one first. Undefined where a network has none, and its subnets may have any. */
  readonly ranges: readonly string[] | undefined;
}

export interface FoundSubnet {
  readonly id: string;
  readonly network: string;
  /** Undefined where a subnet spans every zone. */
  readonly zone: string | undefined;
  /** Undefined for a subnet that has only IPv6 addresses. */
  readonly cidr: string | undefined;
}

/** A subnet by its ID alone, or with the facts that a look-up would give. */
export type StatedSubnet = ExistingSubnet | { readonly id: string };

/** What the user said of an existing network. */
export interface StatedNetwork {
  readonly vpc: string | undefined;
  readonly networkCidr: readonly string[];
  readonly subnets: readonly StatedSubnet[];
  readonly utilitySubnets: readonly StatedSubnet[];
  readonly takenRanges: readonly string[] | undefined;
}

export type NetworkOptions = Pick<CreateOptions, keyof StatedNetwork>;

/** The options, if the user's own words leave nothing to look up. */
export function withoutLookUp(
  stated: StatedNetwork,
  { networkHasRange = true, isDivided = true } = {},
): NetworkOptions | undefined {
  const { vpc, networkCidr, subnets, utilitySubnets, takenRanges } = stated;
  if (!subnets.every(isDescribed) || !utilitySubnets.every(isDescribed)) return undefined;
  const hasSubnets = subnets.length + utilitySubnets.length > 0;
  const isNew = vpc === undefined && !hasSubnets;
  const isLaidOut = !isDivided || hasSubnets || takenRanges !== undefined;
  const isKnown = vpc !== undefined && (networkCidr.length > 0 || !networkHasRange) && isLaidOut;
  return isNew || isKnown ? { ...stated, subnets, utilitySubnets } : undefined;
}

/** Completes what the user said with the cloud's answers. Where the two differ, it reports that and gives nothing. */
export async function lookUpNetwork(
  stated: StatedNetwork,
  finder: NetworkFinder,
  { region, zones }: { readonly region: string; readonly zones: readonly string[] },
  report: Report,
): Promise<NetworkOptions | undefined> {
  const before = report.problems.errorCount;
  const ids = [...new Set([...stated.subnets, ...stated.utilitySubnets].map(({ id }) => id))];
  const found = new Map((ids.length > 0 ? await finder.subnets(ids) : []).map((subnet) => [subnet.id, subnet]));
  const vpc = stated.vpc ?? ids.flatMap((id) => found.get(id)?.network ?? [])[0];
  // Without a region, the credentials choose one.
  const [where, whence] = region ? [` in ${region}`, ` The region comes from ${report.nameOf("zones")}.`] : ["", ""];
  const checkId = `Check the ID, and that your credentials are for its account.${whence}`;

  const describe = (option: "subnets" | "utilitySubnets"): ExistingSubnet[] =>
    stated[option].flatMap((subnet, index) => {
      const { id } = subnet;
      const actual = found.get(id);
      // Subnets that have no zone go to the cluster's zones in the order of both lists.
      const zone = actual?.zone ?? (isDescribed(subnet) ? subnet.zone : zones[index % zones.length]) ?? "";
      if (!actual) report.error(option, `there is no subnet ${id}${where}`, checkId);
      else if (actual.network !== vpc) {
        report.error(option, `${id} is in ${actual.network}, not ${vpc}`, "Give subnets of one network.");
      } else if (actual.cidr === undefined) {
        report.error(option, `${id} has only IPv6 addresses`, "Give a subnet with an IPv4 range.");
      } else if (
        isDescribed(subnet) &&
        (subnet.zone.toLowerCase() !== zone.toLowerCase() || subnet.cidr !== actual.cidr)
      ) {
        const message = `${id} is ${zone}:${actual.cidr}, not ${subnet.zone}:${subnet.cidr}`;
        report.error(option, message, "Correct it, or give the ID alone.");
      } else return { id, zone, cidr: actual.cidr };
      return [];
    });
  const [subnets, utilitySubnets] = [describe("subnets"), describe("utilitySubnets")];
  if (vpc === undefined) return undefined;

  const network = await finder.network(vpc);
  if (!network) {
    report.error("vpc", `there is no network ${vpc}${where}`, checkId);
    return undefined;
  }
  const { ranges = stated.networkCidr } = network;
  for (const range of stated.networkCidr.filter((range) => !ranges.includes(range))) {
    report.error("networkCidr", `${range} is not a range of ${vpc}`, `Leave it out, or give ${ranges.join(" or ")}.`);
  }
  if (report.problems.errorCount > before) return undefined;

  const neighbours = ids.length > 0 ? [] : await finder.subnetsIn(vpc);
  return {
    vpc,
    // The user's come first, since new subnets are cut from the first.
    networkCidr: [...new Set([...stated.networkCidr, ...ranges])],
    subnets,
    utilitySubnets,
    takenRanges: [...(stated.takenRanges ?? []), ...neighbours.flatMap(({ cidr }) => cidr ?? [])],
  };
}

function isDescribed(subnet: StatedSubnet): subnet is ExistingSubnet {
  return "zone" in subnet;
}
