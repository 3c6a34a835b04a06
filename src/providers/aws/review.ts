import type { ProviderReview, Target } from "../resource-spec.js";
import { block, type JsonObject, texts } from "../values.js";
import { escalates, opensShell } from "./policies.js";
import { AWS_RESOURCES } from "./resources.js";

export const review: ProviderReview = {
  resources: AWS_RESOURCES,
  escalates,
  opensShell,
  target,
  ruleNotes: {
    "access-widened":
      "On AWS, a role can escalate with `AdministratorAccess`, `IAMFullAccess`, or an unconditional statement that covers `iam:PutRolePolicy` or `iam:AttachRolePolicy` on `*`. A trust or bucket policy is public if it allows the principal `*` or has a `NotPrincipal`, unless a condition ties the caller to fixed accounts, organizations, ARNs, user IDs, VPCs or VPC endpoints, or to ranges that are private or no wider than /8 (IPv6: /32). Other conditions, such as `aws:SecureTransport`, and operators with `IfExists` or `ForAllValues`, do not count. Nor is it public to let everyone read the two documents of a `discoveryStore`. The store's protection is its S3 public access block.",
    "locked-out":
      "On AWS, Session Manager counts as SSH, whether by `spec.keelson.aws.sessionManager` or by `AmazonSSMManagedInstanceCore` on the masters' role.",
    "quorum-at-risk":
      "On AWS, a master may not be relaunched if its group suspends `Launch`, `Terminate`, `HealthCheck` or `ReplaceUnhealthy`, or if it gets Spot capacity, `host` tenancy, a `maxInstanceLifetime` or an existing instance profile.",
    "target-changed":
      "On AWS, the account is `spec.keelson.aws.accountId`, or else that of the assumed role. With neither, it is unknown, so set `accountId` one change before you add or remove `assumeRole`.",
    "edit-ignored":
      "On AWS, the provider keeps the throughput of a group's volumes, an etcd volume's KMS key, and the TLS policy that goes with `sslCertificate`.",
    "apply-may-fail":
      "AWS does not swap a Network Load Balancer's subnet within a zone in one step, and does not delete a subnet that is in use.",
    "subnet-too-small":
      "AWS reserves 5 addresses in each subnet. The plug-in that gives pods addresses from the subnet is `amazonvpc`.",
    "too-many-routes":
      "On AWS, the limit is 498 machines: 500 routes in a table, less the local and the default route. The default quota was 50 until June 2025, so check your account's.",
  },
};

function target({ allowed_account_ids, assume_role }: JsonObject): Target {
  const [role] = texts(block(assume_role).role_arn);
  return { account: texts(allowed_account_ids)[0] ?? role?.split(":")[4], identity: role };
}
