import { cloudControllerFor } from "../../../addons/cloud-controller.js";
import { minorOf } from "../../../catalog/kubernetes.js";
import type { AddonInput } from "../../../model/addons/definition.js";
import { allow, type Statement } from "../policy.js";
import { regionalCredentialsOf } from "./credentials.js";
import { type AwsAddon, ec2Actions, elbActions, type PolicyScope, stringEquals } from "./permissions.js";

const WORKLOAD = "aws-cloud-controller-manager";

export const cloudController: AwsAddon = cloudControllerFor({
  name: "aws-cloud-controller",
  description: "Initialises nodes, and creates routes and Services' load balancers.",
  releases: {
    source: "https://github.com/kubernetes/cloud-provider-aws",
    versions: [
      { since: 36, version: "1.36.1" },
      { since: 35, version: "1.35.2" },
      { since: 34, version: "1.34.3" },
      { since: 33, version: "1.33.4" },
      { since: 32, version: "1.32.8" },
      { since: 31, version: "1.31.9" },
    ],
  },
  permissions: { serviceAccount: WORKLOAD, roles: ["master"], statements },
  credentials: (input) => regionalCredentialsOf(input, WORKLOAD),
  builtFor: minorOf,
  workload: WORKLOAD,
  image: "registry.k8s.io/provider-aws/cloud-controller-manager",
  provider: "aws",
  clusterName: (cluster) => cluster,
  check: checkRouteTable,
});

/** cloud-provider-aws' docs/prerequisites.md and the calls in its source, which has no volume code. */
function statements({ tag, hasRoutes, ec2 }: PolicyScope): Statement[] {
  const reads = [
    ...ec2Actions(`DescribeAccountAttributes DescribeAvailabilityZones DescribeInstanceTopology DescribeInstances
      DescribeInternetGateways DescribeNetworkInterfaces DescribeRegions DescribeRouteTables DescribeSecurityGroups
      DescribeSubnets DescribeVpcs`),
    ...elbActions("Describe*"),
  ];
  const creations = "CreateListener CreateLoadBalancer CreateTargetGroup";
  const changes = [
    ...ec2Actions("AuthorizeSecurityGroupIngress DeleteSecurityGroup RevokeSecurityGroupIngress"),
    ...(hasRoutes ? ec2Actions("CreateRoute DeleteRoute ModifyInstanceAttribute") : []),
    ...elbActions(`AddTags ApplySecurityGroupsToLoadBalancer AttachLoadBalancerToSubnets ConfigureHealthCheck
      CreateListener CreateLoadBalancerListeners CreateLoadBalancerPolicy DeleteListener DeleteLoadBalancer
      DeleteLoadBalancerListeners DeleteTargetGroup DeregisterInstancesFromLoadBalancer DeregisterTargets
      DetachLoadBalancerFromSubnets ModifyListener ModifyLoadBalancerAttributes ModifyTargetGroup
      ModifyTargetGroupAttributes RegisterInstancesWithLoadBalancer RegisterTargets
      SetLoadBalancerPoliciesForBackendServer SetLoadBalancerPoliciesOfListener SetSecurityGroups`),
  ];
  const isTagged = stringEquals({ [`aws:ResourceTag/${tag}`]: ["owned", "shared"] });
  const willBeOwned = stringEquals({ [`aws:RequestTag/${tag}`]: "owned" });
  const onCreateGroup = stringEquals({ "ec2:CreateAction": "CreateSecurityGroup" });
  const onCreateLoadBalancer = stringEquals({ "elasticloadbalancing:CreateAction": creations.split(" ") });
  const forLoadBalancing = stringEquals({ "iam:AWSServiceName": "elasticloadbalancing.amazonaws.com" });
  return [
    allow("CloudRead", reads, ["*"]),
    allow("CloudCreate", ["ec2:CreateSecurityGroup", ...elbActions(creations)], ["*"], willBeOwned),
    allow("CloudCreateInVpc", ["ec2:CreateSecurityGroup"], ec2("vpc")),
    allow("CloudTagNewGroups", ["ec2:CreateTags"], ec2("security-group"), onCreateGroup),
    allow("CloudTagGroups", ["ec2:CreateTags"], ec2("security-group"), isTagged),
    allow("CloudTagNewBalancers", elbActions("AddTags"), ["*"], onCreateLoadBalancer),
    allow("CloudChange", changes, ["*"], isTagged),
    allow("CloudFirstBalancer", ["iam:CreateServiceLinkedRole"], ["*"], forLoadBalancing),
  ];
}

function checkRouteTable({ context: { place, problems }, cluster }: AddonInput): void {
  if (cluster.podNetwork.routing !== "cloud-routes") return;
  const used = new Set(cluster.groups.flatMap(({ role, subnets }) => (role === "bastion" ? [] : subnets)));
  const foreign = cluster.network.subnets.filter(({ name, egress }) => used.has(name) && egress.via === "unmanaged");
  if (foreign.length === 0) return;
  problems.warn(
    place.at("networking"),
    `kubenet keeps pods' routes in one table, and Keelson does not route ${foreign.map(({ name }) => name).join(", ")}`,
    `Have all the machines' subnets share one table tagged kubernetes.io/cluster/${cluster.name}=shared, or use cilium.`,
  );
}
