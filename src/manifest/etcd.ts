import * as z from "zod";
import { durationOfAtLeast, matching, size } from "./scalars.js";
import { inLowerCase } from "./spelling.js";

/** The volume in which a container finds `snapshot.db`. */
export const BACKUP_VOLUME = "etcd-backup";

const image = matching(
  /^[A-Za-z0-9][\w.:/@-]*$/,
  "an image's name",
  "Write it like registry.example.com/team/name:1.0.",
);

const container = z.looseObject({
  name: matching(
    /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/,
    "a container's name",
    "Use at most 63 lower-case letters, digits and hyphens.",
  ),
  image,
  env: z.array(z.looseObject({ name: z.string() })).optional(),
  volumeMounts: z.array(z.looseObject({ name: z.string(), mountPath: z.string() })).optional(),
});

export type BackupContainer = z.infer<typeof container>;

function mounting(isRequired: boolean): typeof container {
  return container.superRefine(({ volumeMounts = [] }, context) => {
    const report = (path: (string | number)[], message: string, remedy: string): void =>
      context.addIssue({ code: "custom", path, message, params: { remedy } });
    for (const [index, { name }] of volumeMounts.entries()) {
      if (name === BACKUP_VOLUME) continue;
      const remedy = `Mount only ${BACKUP_VOLUME}. Take credentials from a Secret in kube-system with env or envFrom.`;
      report(["volumeMounts", index, "name"], `the pod has no volume named ${JSON.stringify(name)}`, remedy);
    }
    if (isRequired && !volumeMounts.some(({ name }) => name === BACKUP_VOLUME)) {
      const remedy = `Add volumeMounts: [{name: ${BACKUP_VOLUME}, mountPath: /backup}].`;
      report([], `this container does not mount the volume ${BACKUP_VOLUME}, which holds the snapshot`, remedy);
    }
  });
}

const backupContainer = mounting(true);
const cleanupContainer = mounting(false);

const copyTo = z
  .object({
    url: z.string().describe("An existing bucket, and any folder in it, such as s3://offsite/etcd."),
    folder: matching(/^\w[\w.-]*$/, "a folder's name", "Use letters, digits, dots, hyphens and underscores.")
      .optional()
      .describe(
        "The cluster's folder there. To recover under a new name, give the lost cluster's. Default: the cluster's name.",
      ),
    region: inLowerCase(z.string()).optional().describe("The region of an S3 bucket. Default: the cluster's."),
    kmsKey: z
      .string()
      .optional()
      .describe("The ARN of the KMS key that an S3 bucket encrypts with by default, which masters may then use."),
  })
  .describe("A second bucket, which gets each snapshot and the keys for its Secrets. No destroy touches it.");

export type CopyTo = z.infer<typeof copyTo>;

const backup = z.object({
  enabled: z.boolean().optional().describe("Stores snapshots of etcd main in the cluster's store. Default: true."),
  interval: durationOfAtLeast("1m").optional().describe("The time between snapshots. Default: 20m."),
  retention: durationOfAtLeast("1m")
    .optional()
    .describe("How long snapshots are kept. Older ones are thinned out, but never the newest three. Default: 168h."),
  copyTo: copyTo.optional(),
  initImage: image
    .optional()
    .describe(
      "An image whose etcdctl takes the snapshot. Its tag defaults to etcd's version. Default: etcd's own image.",
    ),
  container: backupContainer.optional().describe("A container that is run on each snapshot, to ship it elsewhere."),
  cleanupContainer: cleanupContainer.optional().describe("A container that you run before deleting the cluster."),
});

/** `spec.keelson.etcd` of a cluster, and `spec.etcd` of a platform. */
export const etcdSettings = z.object({
  diskSize: size
    .optional()
    .describe("The volume size of each member without a volumeSize, rounded up to GiB. Default: 20Gi."),
  corruptionChecks: z
    .boolean()
    .optional()
    .describe("Members compare their data when they start and every ten minutes. Default: false."),
  backup: backup.optional(),
});
