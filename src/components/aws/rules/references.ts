import type { Place } from "../../../base/problems.js";
import type { Context } from "../../../model/cloud.js";
import { partitionOf } from "../partitions.js";

type Reference = readonly [text: string | undefined, place: Place];

const KEY_ARN = /^arn:aws[a-z-]*:kms:[a-z0-9-]+:\d+:key\/[\w-]+$/;
const KEY_OR_ALIAS_ARN = /^arn:aws[a-z-]*:kms:[a-z0-9-]+:\d+:(key|alias)\/[\w/-]+$/;

/** Checks the ARNs of existing resources, which AWS would otherwise reject only halfway through a deployment. */
export function checkReferences(region: string, context: Context): void {
  const { problems } = context;
  const [ofEtcd, ofInstances] = [etcdKeys(context), instanceKeys(context)];
  const remedy = "Give the Arn that `aws kms describe-key` prints.";
  // AWS reports a volume's key by its ARN, so with an alias or an ID every plan would replace the volume.
  for (const [key, place] of ofEtcd) {
    if (key && !KEY_ARN.test(key)) problems.error(place, `${key} is not the ARN of a key itself`, remedy);
  }
  for (const [key, place] of ofInstances) {
    if (key && !KEY_OR_ALIAS_ARN.test(key)) problems.error(place, `${key} is not the ARN of a KMS key`, remedy);
  }

  const partition = partitionOf(region).name;
  for (const [arn, place] of [...ofEtcd, ...ofInstances, ...otherArns(context)]) {
    const [, itsPartition, itsRegion, account] = /^arn:([^:]+):[^:]+:([^:]*):([^:]*):/.exec(arn ?? "") ?? [];
    if (itsPartition && itsPartition !== partition) {
      const message = `this is in the partition ${itsPartition}, and ${region} is in ${partition}`;
      problems.error(place, message, `Give an ARN that starts with arn:${partition}:.`);
    } else if (itsRegion && itsRegion !== region) {
      problems.error(place, `this is in ${itsRegion}, and the cluster is in ${region}`, `Give one in ${region}.`);
    } else if (account !== undefined && !/^(\d{12}|aws)$/.test(account)) {
      problems.warn(
        place,
        `${JSON.stringify(account)} is not an account's ID, which has 12 digits`,
        "Copy the ARN again.",
      );
    }
  }
}

function etcdKeys({ spec, place }: Context): Reference[] {
  return spec.etcdClusters.flatMap(({ etcdMembers }, cluster) =>
    etcdMembers.map(
      ({ kmsKeyId }, member): Reference => [
        kmsKeyId,
        place.at("etcdClusters", cluster, "etcdMembers", member, "kmsKeyId"),
      ],
    ),
  );
}

/** A key for a volume that is not encrypted is an error already. */
function instanceKeys({ manifest }: Context): Reference[] {
  return manifest.groups.flatMap(({ value: { spec }, place }): Reference[] => [
    [
      spec.rootVolumeEncryption === false ? undefined : spec.rootVolumeEncryptionKey,
      place.at("spec", "rootVolumeEncryptionKey"),
    ],
    ...(spec.volumes ?? []).map(
      ({ key, encrypted }, index): Reference => [
        encrypted === false ? undefined : key,
        place.at("spec", "volumes", index, "key"),
      ],
    ),
  ]);
}

function otherArns({ spec, place, manifest }: Context): Reference[] {
  return [
    [spec.api?.loadBalancer?.sslCertificate, place.at("api", "loadBalancer", "sslCertificate")],
    // A bucket's key must be in the bucket's region.
    [spec.keelson?.storeRegion ? undefined : spec.keelson?.storeKmsKey, place.at("keelson", "storeKmsKey")],
    [spec.iam?.permissionsBoundary, place.at("iam", "permissionsBoundary")],
    ...Object.entries(spec.externalPolicies ?? {}).flatMap(([role, arns = []]) =>
      arns.map((arn, index): Reference => [arn, place.at("externalPolicies", role, index)]),
    ),
    ...manifest.groups.flatMap(({ value: { spec }, place }): Reference[] => [
      [spec.iam?.profile, place.at("spec", "iam", "profile")],
      ...(spec.externalLoadBalancers ?? []).map(
        ({ targetGroupArn }, index): Reference => [
          targetGroupArn,
          place.at("spec", "externalLoadBalancers", index, "targetGroupArn"),
        ],
      ),
    ]),
  ];
}
