import { clusterAutoscalerFor } from "../../../addons/cluster-autoscaler/addon.js";
import { groupName } from "../names.js";
import { allow, type Statement } from "../policy.js";
import { AUTOSCALED_TAG, NODE_TAG, ownershipKey } from "../tags.js";
import { credentialsOf, withRegion } from "./credentials.js";
import { type AwsAddon, actions, ec2Actions, type PolicyScope, stringEquals } from "./permissions.js";

/** It finds the Auto Scaling groups by their tags, and reads their limits from AWS. */
export const clusterAutoscaler: AwsAddon = clusterAutoscalerFor({
  provider: "aws",
  permissions: { serviceAccount: "cluster-autoscaler", roles: ["master"], statements },
  hasPricing: false,
  args: ({ cluster }) => [
    `--node-group-auto-discovery=asg:tag=${AUTOSCALED_TAG},${NODE_TAG},${ownershipKey(cluster.name)}`,
  ],
  credentials: (input) => withRegion(credentialsOf(input, "cluster-autoscaler"), input),
  nodeGroupIds: (group, { cluster }) => [groupName(cluster.name, group)],
});

/** The full policy of the autoscaler's README for AWS, without what only EKS needs. */
function statements({ tag, hasRequirements }: PolicyScope): Statement[] {
  const reads = [
    ...actions("autoscaling", "DescribeAutoScalingGroups DescribeAutoScalingInstances DescribeScalingActivities"),
    ...ec2Actions("DescribeInstanceTypes DescribeLaunchTemplateVersions"),
    ...(hasRequirements ? ec2Actions("DescribeImages GetInstanceTypesFromInstanceRequirements") : []),
  ];
  const changes = actions("autoscaling", "SetDesiredCapacity TerminateInstanceInAutoScalingGroup");
  const isScaled = {
    ...stringEquals({ [`aws:ResourceTag/${tag}`]: "owned", [`aws:ResourceTag/${NODE_TAG}`]: "1" }),
    Null: { [`aws:ResourceTag/${AUTOSCALED_TAG}`]: "false" },
  };
  return [allow("ScalingRead", reads, ["*"]), allow("ScalingChange", changes, ["*"], isScaled)];
}
