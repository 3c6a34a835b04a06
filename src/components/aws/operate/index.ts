import type { IamSignIn, Operator } from "../../../operate/operator.js";
import type { NetworkLookUp } from "../../cloud.js";
import { silenceNodeVersionNotice } from "../../s3/operate/node-version.js";
import { clusterIdIn } from "../addons/aws-iam-authenticator.js";
import type { AwsTopology } from "../facts.js";

export function operator(topology: AwsTopology): Operator {
  silenceNodeVersionNotice();
  const clusterId = clusterIdIn(topology);
  return {
    ...(clusterId !== undefined && { iamSignIn: iamSignIn(topology, clusterId) }),
    openStore: async () => (await import("./store.js")).openAwsStore(topology),
    openCopy: async (copy) =>
      (await import("./store.js")).openAwsStore(
        { ...topology, store: { ...copy, administrators: [] } },
        "etcd.backup.copyTo.region",
      ),
    openInventory: async () => (await import("./inventory.js")).openAwsInventory(topology),
    openMachines: async () => (await import("./machines.js")).openAwsMachines(topology),
    openLeftovers: async () => (await import("./leftovers/index.js")).openAwsLeftovers(topology),
  };
}

/** The AWS CLI makes the same token for any cluster's ID, and calls no API of EKS for it. */
function iamSignIn(topology: AwsTopology, clusterId: string): IamSignIn {
  return {
    plugin: {
      apiVersion: "client.authentication.k8s.io/v1beta1",
      command: "aws",
      args: ["--region", topology.region, "eks", "get-token", "--cluster-name", clusterId, "--output", "json"],
      installHint: "Install the AWS CLI",
    },
    token: async () => (await import("./iam-token.js")).iamToken(topology, clusterId),
  };
}

export const networkLookUp: NetworkLookUp = {
  needs: "AWS credentials that allow ec2:DescribeVpcs and ec2:DescribeSubnets",
  async open(region) {
    silenceNodeVersionNotice();
    return (await import("./network.js")).awsNetworkFinder(region);
  },
};
