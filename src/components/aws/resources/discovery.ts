import type { Handle } from "../../../graph/builder.js";
import type { WorkloadIdentity } from "../../../model/topology.js";
import { DISCOVERY_DOCUMENTS } from "../../../model/workload-identity.js";
import type { Partition } from "../facts.js";
import { policyDocument, type Statement } from "../policy.js";
import type { Stack } from "./stack.js";

export function discoveryArns({ discovery: { bucket, prefix } }: WorkloadIdentity, partition: Partition): string[] {
  return DISCOVERY_DOCUMENTS.map((key) => `arn:${partition.name}:s3:::${bucket}/${prefix}${key}`);
}

/** Makes the bucket in which masters publish the token keys, or says what an existing one needs. */
export function addDiscoveryBucket(stack: Stack, identity: WorkloadIdentity): Handle[] {
  const { name, cloudFacts } = stack.topology;
  const readable: Statement = {
    Sid: "PublishTokenKeys",
    Effect: "Allow",
    Principal: "*",
    Action: ["s3:GetObject"],
    Resource: discoveryArns(identity, cloudFacts.partition),
  };
  const policy = policyDocument([readable]);
  if (!identity.discovery.isCreated) {
    stack.output(
      "discovery_bucket_required_policy",
      "The policy that the existing discovery bucket needs, unless it allows ACLs.",
      policy,
    );
    return [];
  }
  const scope = stack.component("Identity");
  // It holds only what masters write again.
  const args = {
    bucket: identity.discovery.bucket,
    forceDestroy: true,
    tags: stack.tags.portable(`discovery.${name}`),
  };
  const bucket = scope.resource("aws_s3_bucket", ["discovery"], args).ref("id");
  const opening = scope.resource("aws_s3_bucket_public_access_block", ["discovery"], {
    bucket,
    blockPublicAcls: true,
    ignorePublicAcls: true,
    blockPublicPolicy: false,
    restrictPublicBuckets: false,
  });
  return [scope.resource("aws_s3_bucket_policy", ["discovery"], { bucket, policy }, { dependsOn: [opening] })];
}
