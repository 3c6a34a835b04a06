import type { Handle } from "../../../graph/builder.js";
import { concat, type Text } from "../../../graph/value.js";
import { DELETED_SNAPSHOT_DAYS, OLD_VERSION_DAYS, SNAPSHOTS_FOLDER, storeAreas } from "../../../model/store.js";
import { bucketName } from "../names.js";
import { policyDocument, type Statement } from "../policy.js";
import type { Stack } from "./stack.js";

export interface Store {
  readonly bucket: Text;
  readonly arn: Text;
  /** The bucket settings that must be applied before any object is written. */
  readonly safeguards: readonly Handle[];
}

export function addStore(stack: Stack): Store {
  const { store, cloudFacts } = stack.topology;
  const made =
    store.bucket === null
      ? addBucket(stack)
      : { bucket: store.bucket, arn: `arn:${cloudFacts.partition.name}:s3:::${store.bucket}`, safeguards: [] };
  const url = concat("s3://", made.bucket, `/${store.prefix}`.slice(0, -1));
  stack.output("config_base", "Where machines find their configuration and keys.", url);
  return made;
}

function addBucket(stack: Stack): Store {
  const { name, region, store, deletionProtection } = stack.topology;
  const scope = stack.component("Store");
  const created = scope.resource(
    "aws_s3_bucket",
    [],
    {
      bucket: bucketName(name, stack.account, region),
      forceDestroy: !deletionProtection,
      tags: stack.tags.portable(name),
    },
    { protect: deletionProtection },
  );
  const bucket = created.ref("id");

  const privacy = scope.resource("aws_s3_bucket_public_access_block", [], {
    bucket,
    blockPublicAcls: true,
    blockPublicPolicy: true,
    ignorePublicAcls: true,
    restrictPublicBuckets: true,
  });
  const encryption = scope.resource("aws_s3_bucket_server_side_encryption_configuration", [], {
    bucket,
    rule: [
      store.kmsKey === undefined
        ? { applyServerSideEncryptionByDefault: { sseAlgorithm: "AES256" } }
        : // Machines read the store all day. A bucket key spares KMS a call for each read.
          {
            applyServerSideEncryptionByDefault: { sseAlgorithm: "aws:kms", kmsMasterKeyId: store.kmsKey },
            bucketKeyEnabled: true,
          },
    ],
  });
  const versioning = scope.resource("aws_s3_bucket_versioning", [], {
    bucket,
    versioningConfiguration: { status: "Enabled" },
  });
  const expiry = {
    id: "expire-old-versions",
    status: "Enabled",
    filter: [{ prefix: "" }],
    noncurrentVersionExpiration: [{ noncurrentDays: OLD_VERSION_DAYS }],
    expiration: [{ expiredObjectDeleteMarker: true }],
  };
  const snapshots = {
    id: "expire-deleted-snapshots",
    status: "Enabled",
    filter: [{ prefix: SNAPSHOTS_FOLDER }],
    noncurrentVersionExpiration: [{ noncurrentDays: DELETED_SNAPSHOT_DAYS }],
  };
  const rule = [expiry, snapshots];
  scope.resource("aws_s3_bucket_lifecycle_configuration", [], { bucket, rule }, { dependsOn: [versioning] });
  return { bucket, arn: created.ref("arn"), safeguards: [privacy, encryption, versioning] };
}

/**
 * Adds a bucket policy that denies the cluster's keys to all but masters and administrators, even to a role that can
 * read all of S3.
 */
export function addBucketPolicy(stack: Stack, store: Store, masterRoleArns: () => Text[]): Store {
  const { bucket, administrators } = stack.topology.store;
  if (bucket !== null) return store;
  const statements: Statement[] = [
    {
      Sid: "RequireTls",
      Effect: "Deny",
      Principal: "*",
      Action: ["s3:*"],
      Resource: [store.arn, concat(store.arn, "/*")],
      Condition: { Bool: { "aws:SecureTransport": "false" } },
    },
    {
      Sid: "KeepKeysSecret",
      Effect: "Deny",
      Principal: "*",
      Action: ["s3:GetObject", "s3:GetObjectVersion", "s3:GetObjectVersionForReplication", "s3:PutObject"],
      Resource: [concat(store.arn, `/${storeAreas.secrets.folder}*`)],
      Condition: { ArnNotLike: { "aws:PrincipalArn": [...masterRoleArns(), ...administrators] } },
    },
  ];
  const args = { bucket: store.bucket, policy: policyDocument(statements) };
  const policy = stack.component("Store").resource("aws_s3_bucket_policy", [], args, { dependsOn: store.safeguards });
  return { ...store, safeguards: [...store.safeguards, policy] };
}
