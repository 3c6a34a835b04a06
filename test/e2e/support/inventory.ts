import { elements, type Moto } from "./moto.js";

const notDeleted = "&Filter.1.Name=state&Filter.1.Value.1=pending&Filter.1.Value.2=available";

/** For each kind of resource: the service, the request that lists them, and the element that names one. */
const listings = {
  vpcs: ["ec2", "/?Action=DescribeVpcs", "vpcId"],
  subnets: ["ec2", "/?Action=DescribeSubnets", "subnetId"],
  internetGateways: ["ec2", "/?Action=DescribeInternetGateways", "internetGatewayId"],
  natGateways: ["ec2", `/?Action=DescribeNatGateways${notDeleted}`, "natGatewayId"],
  addresses: ["ec2", "/?Action=DescribeAddresses", "allocationId"],
  routeTables: ["ec2", "/?Action=DescribeRouteTables", "routeTableId"],
  securityGroups: ["ec2", "/?Action=DescribeSecurityGroups", "groupName"],
  interfaces: ["ec2", "/?Action=DescribeNetworkInterfaces", "networkInterfaceId"],
  volumes: ["ec2", "/?Action=DescribeVolumes", "volumeId"],
  snapshotsOf: ["ec2", "/?Action=DescribeSnapshots", "volumeId"],
  keyPairs: ["ec2", "/?Action=DescribeKeyPairs", "keyName"],
  launchTemplates: ["ec2", "/?Action=DescribeLaunchTemplates", "launchTemplateName"],
  groups: ["autoscaling", "/?Action=DescribeAutoScalingGroups", "AutoScalingGroupARN"],
  loadBalancers: ["elasticloadbalancing", "/?Action=DescribeLoadBalancers&Version=2015-12-01", "LoadBalancerName"],
  targetGroups: ["elasticloadbalancing", "/?Action=DescribeTargetGroups&Version=2015-12-01", "TargetGroupName"],
  roles: ["iam", "/?Action=ListRoles", "RoleName"],
  instanceProfiles: ["iam", "/?Action=ListInstanceProfiles", "InstanceProfileName"],
  providers: ["iam", "/?Action=ListOpenIDConnectProviders", "Arn"],
  policies: ["iam", "/?Action=ListPolicies&Scope=Local", "PolicyName"],
  buckets: ["s3", "/", "Name"],
} as const;

/** What the account holds, by kind, asked of moto itself and not of Terraform's state. */
export async function inventory(moto: Moto, hostedZone: string): Promise<Record<string, string[]>> {
  const all = { ...listings, records: ["route53", `/2013-04-01/hostedzone/${hostedZone}/rrset`, "Name"] } as const;
  const found: Record<string, string[]> = {};
  for (const [kind, [service, path, element]] of Object.entries(all)) {
    found[kind] = [...new Set(elements(await moto.request(service, path), element))].sort();
  }
  return found;
}
