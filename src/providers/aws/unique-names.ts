import { type Block, Concat, type Value } from "../../graph/value.js";
import { blocksIn, literal, type Naming, type ProviderNames, type UniqueName, unique } from "../unique-names.js";
import type { AwsResources } from "./resource-types.js";

/** The account is known only if the manifest states it, or a role in it. Partitions have no account in common. */
function accountOf({ region, allowedAccountIds, assumeRole }: Block): (string | null)[] {
  const partition = /^(cn|us-gov)-/.exec(literal(region) ?? "")?.[1] ?? "aws";
  const stated = Array.isArray(allowedAccountIds) ? literal(allowedAccountIds[0]) : null;
  return [partition, stated ?? literal(blocksIn(assumeRole)[0]?.roleArn)?.split(":")[4] ?? null];
}

function inAccount(what: string): Naming {
  return ({ name }, { provider }) => unique(what, name, accountOf(provider));
}

function inRegion(what: string, argument = "name"): Naming {
  return (args, { provider }) => unique(what, args[argument], [...accountOf(provider), literal(provider.region)]);
}

const elasticIp = (id: Value | undefined): UniqueName[] => unique("Elastic IP", id, []);

const loadBalancer: Naming = (args, context) => [
  ...inRegion("load balancer")(args, context),
  ...blocksIn(args.subnetMapping).flatMap(({ allocationId }) => elasticIp(allocationId)),
];

/** Its hosted zone is given by ID, or looked up. Private zones of one name may differ by their VPC. */
const record: Naming = ({ name, zoneId }, { provider, referenced }) => {
  const zone = referenced(zoneId);
  const lookedUp = zone ? [literal(zone.name), String(zone.privateZone), literal(zone.vpcId)] : [null, null, null];
  return unique("DNS record", name, [...accountOf(provider), literal(zoneId), ...lookedUp]);
};

/** The name of a bucket that Keelson makes holds the account's ID, which may be known only at deploy time. */
const ANY_ACCOUNT = "ACCOUNT";

function bucket(name: string): UniqueName {
  const account = /-(\d{12})-[a-z]+(?:-[a-z]+)+-\d+$/.exec(name)?.[1] ?? null;
  return { what: "S3 bucket", name: account ? name.replace(account, ANY_ACCOUNT) : name, within: [account] };
}

const ownBucket: Naming = ({ bucket: name }) => {
  const parts = name instanceof Concat ? name.parts : [name];
  return [bucket(parts.map((part) => literal(part) ?? ANY_ACCOUNT).join(""))];
};

const resources: Readonly<Record<keyof AwsResources, Naming | null>> = {
  aws_autoscaling_group: inRegion("Auto Scaling group"),
  aws_autoscaling_lifecycle_hook: null,
  aws_cloudwatch_event_rule: inRegion("EventBridge rule"),
  aws_cloudwatch_event_target: null,
  aws_default_security_group: null,
  aws_ebs_volume: null,
  aws_eip: null,
  aws_eip_association: null,
  aws_iam_instance_profile: inAccount("instance profile"),
  aws_iam_openid_connect_provider: ({ url }, { provider }) => unique("OIDC provider", url, accountOf(provider)),
  aws_iam_policy: inAccount("IAM policy"),
  aws_iam_role: inAccount("IAM role"),
  aws_iam_role_policy: null,
  aws_iam_role_policy_attachment: null,
  aws_internet_gateway: null,
  aws_key_pair: inRegion("key pair", "keyName"),
  aws_launch_template: inRegion("launch template"),
  aws_lb: loadBalancer,
  aws_lb_listener: null,
  aws_lb_target_group: inRegion("target group"),
  aws_lb_target_group_attachment: null,
  aws_nat_gateway: ({ allocationId }) => elasticIp(allocationId),
  aws_network_interface: null,
  aws_route: null,
  aws_route53_record: record,
  aws_route53_zone_association: null,
  aws_route_table: null,
  aws_route_table_association: null,
  aws_s3_bucket: ownBucket,
  aws_s3_bucket_lifecycle_configuration: null,
  aws_s3_bucket_policy: null,
  aws_s3_bucket_public_access_block: null,
  aws_s3_bucket_server_side_encryption_configuration: null,
  aws_s3_bucket_versioning: null,
  aws_s3_object: null,
  // Its name is a word and the whole of the cluster's name, so it differs as the clusters' names do.
  aws_security_group: null,
  aws_sqs_queue: inRegion("SQS queue"),
  aws_sqs_queue_policy: null,
  aws_subnet: null,
  aws_vpc: null,
  aws_vpc_ipv4_cidr_block_association: null,
  aws_vpc_security_group_egress_rule: null,
  aws_vpc_security_group_ingress_rule: null,
};

export const names: ProviderNames = { resources, bucket: (scheme, name) => (scheme === "s3" ? bucket(name) : null) };
