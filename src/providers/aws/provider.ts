import type { ProviderPack } from "../provider.js";
import { review } from "./review.js";
import { schema } from "./schema.js";
import { names } from "./unique-names.js";

export const aws: ProviderPack = {
  name: "aws",
  source: "hashicorp/aws",
  // From the release that the CDKTF package was built from. The generated types have no newer argument.
  version: ">= 6.25.0, < 7.0.0",
  schema,
  schemaSource: "binary",
  cdktfPackage: "@cdktf/provider-aws",
  pulumiPackage: "@pulumi/aws",
  // The SDK's BucketObject is the deprecated aws_s3_bucket_object.
  pulumiModules: { aws_lb: "lb/loadBalancer", aws_s3_object: "s3/bucketObjectv2" },
  listAttributes: {},
  lookups: [
    "aws_ami",
    "aws_caller_identity",
    "aws_iam_instance_profile",
    "aws_instance",
    "aws_internet_gateway",
    "aws_route53_zone",
    "aws_ssm_parameter",
  ],
  // `values` are those of a look-up's filter.
  idArguments: /(Ids?|Arns?)$|^(securityGroups|subnets|vpcZoneIdentifier|values)$/,
  jsonArguments: [
    "aws_cloudwatch_event_rule.event_pattern",
    "aws_iam_policy.policy",
    "aws_iam_role.assume_role_policy",
    "aws_iam_role_policy.policy",
    "aws_s3_bucket_policy.policy",
    "aws_sqs_queue_policy.policy",
  ],
  location: {
    account: { argument: "allowed_account_ids", lookup: "aws_caller_identity", attribute: "account_id" },
    region: { argument: "region", lookup: "aws_region", attribute: "region" },
  },
  review,
  names,
};
