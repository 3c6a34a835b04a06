import { queueName } from "../../names.js";
import { allow, type Statement } from "../../policy.js";
import { NODE_POOL_TAG } from "../../tags.js";
import { actions, ec2Actions, type PolicyScope, stringEquals } from "../permissions.js";
import { groupValue } from "./pools.js";

export interface KarpenterFacts {
  /** The names of the groups that it manages. */
  readonly groups: readonly string[];
  /** The KMS keys of their volumes. */
  readonly keys: readonly string[];
}

/** Karpenter's published policy, without what only EKS or instance profiles of its own making need. */
export function statements(scope: PolicyScope, { groups, keys }: KarpenterFacts): Statement[] {
  const { cluster, region, partition, tag, ec2, arn, deployed } = scope;
  const ofPool = (
    when: "Request" | "Resource",
    equal: Record<string, string[]> = {},
  ): NonNullable<Statement["Condition"]> => ({
    StringEquals: { [`aws:${when}Tag/${tag}`]: "owned", ...equal },
    StringLike: { [`aws:${when}Tag/${NODE_POOL_TAG}`]: "*" },
  });
  const reads =
    ec2Actions(`DescribeCapacityReservations DescribeImages DescribeInstanceStatus DescribeInstanceTypeOfferings
    DescribeInstanceTypes DescribeInstances DescribeLaunchTemplates DescribePlacementGroups DescribeSecurityGroups
    DescribeSpotPriceHistory DescribeSubnets`);
  const launches = ec2Actions("CreateFleet RunInstances");
  const creations = ["CreateFleet", "CreateLaunchTemplate", "RunInstances"];
  const created = ec2("fleet", "instance", "launch-template", "network-interface", "spot-instances-request", "volume");
  const used = ec2("capacity-reservation", "image", "placement-group", "security-group", "snapshot", "subnet");
  const naming = {
    ...ofPool("Resource"),
    "ForAllValues:StringEquals": { "aws:TagKeys": ["Name", "eks:eks-cluster-name", "karpenter.sh/nodeclaim"] },
  };
  // Never the masters' role, which reads the cluster's keys.
  const roles = [
    ...new Map(
      groups.map((name) => deployed(groupValue(name, "role"))).map((role) => [JSON.stringify(role), role]),
    ).values(),
  ];
  const toEc2 = stringEquals({ "iam:PassedToService": ["ec2.amazonaws.com", "ec2.amazonaws.com.cn"] });
  const keyActions = actions(
    "kms",
    "CreateGrant Decrypt DescribeKey GenerateDataKeyWithoutPlaintext ReEncryptFrom ReEncryptTo",
  );
  return [
    allow("LaunchRead", reads, ["*"], stringEquals({ "aws:RequestedRegion": region })),
    allow("LaunchReadGlobal", ["iam:ListInstanceProfiles", "pricing:GetProducts"], ["*"]),
    allow("LaunchReadProfiles", ["iam:GetInstanceProfile"], [`arn:${partition}:iam::*:instance-profile/*`]),
    allow("LaunchWith", launches, used),
    allow("LaunchFromTemplates", launches, ec2("launch-template"), ofPool("Resource")),
    allow("LaunchCreate", ec2Actions(creations.join(" ")), created, ofPool("Request")),
    allow("LaunchTagNew", ["ec2:CreateTags"], created, ofPool("Request", { "ec2:CreateAction": creations })),
    allow("LaunchName", ["ec2:CreateTags"], ec2("instance"), naming),
    allow(
      "LaunchDelete",
      ec2Actions("DeleteLaunchTemplate TerminateInstances"),
      ec2("instance", "launch-template"),
      ofPool("Resource"),
    ),
    allow("LaunchListen", actions("sqs", "DeleteMessage GetQueueUrl ReceiveMessage"), [
      arn("sqs", queueName(cluster, "karpenter")),
    ]),
    allow(
      "LaunchFirstSpot",
      ["iam:CreateServiceLinkedRole"],
      ["*"],
      stringEquals({ "iam:AWSServiceName": "spot.amazonaws.com" }),
    ),
    ...(roles.length > 0 ? [allow("LaunchAsNodes", ["iam:PassRole"], roles, toEc2)] : []),
    ...(keys.length > 0
      ? [allow("LaunchUnlock", keyActions, keys, stringEquals({ "kms:ViaService": `ec2.${region}.amazonaws.com` }))]
      : []),
  ];
}
