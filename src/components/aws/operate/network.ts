import { EC2Client, paginateDescribeSubnets, paginateDescribeVpcs } from "@aws-sdk/client-ec2";
import type { FoundNetwork, FoundSubnet, NetworkFinder } from "../../../create/look-up.js";
import { ownCredentials, requestHandler } from "./calls.js";

/**
 * Queries EC2 with the SDK's default credentials, endpoint settings and retries. It uses filters instead of IDs, so
 * that an unknown ID gives an empty result instead of an error that hides the other IDs.
 */
export function awsNetworkFinder(region: string): NetworkFinder {
  const client = new EC2Client({ region, requestHandler, credentials: ownCredentials() });

  async function subnetsWhere(Name: string, values: readonly string[]): Promise<FoundSubnet[]> {
    const found: FoundSubnet[] = [];
    for await (const page of paginateDescribeSubnets(
      { client, pageSize: 1000 },
      { Filters: [{ Name, Values: [...values] }] },
    )) {
      for (const { SubnetId = "", VpcId = "", AvailabilityZone = "", CidrBlock } of page.Subnets ?? []) {
        found.push({ id: SubnetId, network: VpcId, zone: AvailabilityZone, cidr: CidrBlock });
      }
    }
    return found;
  }

  return {
    subnets: (ids) => subnetsWhere("subnet-id", ids),
    subnetsIn: (network) => subnetsWhere("vpc-id", [network]),
    async network(id): Promise<FoundNetwork | undefined> {
      for await (const page of paginateDescribeVpcs({ client }, { Filters: [{ Name: "vpc-id", Values: [id] }] })) {
        const vpc = page.Vpcs?.find(({ VpcId }) => VpcId === id);
        if (!vpc?.CidrBlock) continue;
        const associated = (vpc.CidrBlockAssociationSet ?? [])
          .filter(({ CidrBlockState }) => CidrBlockState?.State === "associated")
          .flatMap(({ CidrBlock }) => CidrBlock ?? []);
        return { ranges: [...new Set([vpc.CidrBlock, ...associated.sort()])] };
      }
      return undefined;
    },
    close: () => client.destroy(),
  };
}
