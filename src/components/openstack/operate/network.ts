import type { FoundSubnet, NetworkFinder } from "../../../create/look-up.js";
import { OpenStack } from "./client.js";
import { NETWORKS, SUBNETS } from "./collections.js";

/** It signs in at its first question, so that missing credentials are reported like any failed look-up. */
export function openStackNetworkFinder(region: string): NetworkFinder {
  let opened: Promise<OpenStack> | undefined;
  const cloud = (): Promise<OpenStack> => (opened ??= OpenStack.open({ region, cloudFacts: {} }));

  async function subnetsWhere(filter: Readonly<Record<string, string>>): Promise<FoundSubnet[]> {
    return (await (await cloud()).list(SUBNETS, filter)).map(({ id, network_id: network, ip_version, cidr }) => ({
      id,
      network,
      zone: undefined,
      cidr: ip_version === 4 ? cidr : undefined,
    }));
  }

  return {
    network: async (id) =>
      (await (await cloud()).list(NETWORKS, { id })).length > 0 ? { ranges: undefined } : undefined,
    subnets: async (ids) => (await Promise.all(ids.map((id) => subnetsWhere({ id })))).flat(),
    subnetsIn: (network) => subnetsWhere({ network_id: network }),
    close: () => {},
  };
}
