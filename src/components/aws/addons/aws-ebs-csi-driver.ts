import type { IToleration } from "kubernetes-models/v1";
import * as z from "zod";
import { flag } from "../../../addons/fields.js";
import { SNAPSHOT_CONTROLLER } from "../../../addons/snapshot-controller.js";
import { effectsOf, fields, ROUTINE, risks } from "../../../manifest/effects.js";
import { labels } from "../../../manifest/scalars.js";
import type { AddonInput, ChartValues, ImageTags } from "../../../model/addons/definition.js";
import {
  controllerReplicas,
  MASTER_LABEL,
  objectList,
  onHostNetwork,
  SYSTEM_NAMESPACE,
} from "../../../model/addons/objects.js";
import { dangerIf, harmless, setting, turnsOff } from "../../../model/meanings.js";
import { allow, type Statement } from "../policy.js";
import { reservedAttachments } from "./attachments.js";
import { credentialsOf } from "./credentials.js";
import { type AwsAddon, actions, ec2Actions, type PolicyScope, stringEquals } from "./permissions.js";

const DRIVER = "public.ecr.aws/ebs-csi-driver";
const COMPONENTS = "public.ecr.aws/csi-components";

/** Images by their keys in the chart's values. The snapshotter starts only once the cluster has the snapshot API. */
const SIDECARS = {
  provisioner: "csi-provisioner",
  attacher: "csi-attacher",
  snapshotter: "csi-snapshotter",
  resizer: "csi-resizer",
  livenessProbe: "livenessprobe",
  nodeDriverRegistrar: "csi-node-driver-registrar",
};

/** By the chart's version. */
const TAGS: Readonly<Record<string, ImageTags>> = {
  "2.63.1": {
    "aws-ebs-csi-driver": "v1.63.1",
    "csi-attacher": "v4.12.0-eksbuild.4",
    "csi-node-driver-registrar": "v2.17.0-eksbuild.4",
    "csi-provisioner": "v6.3.0-eksbuild.3",
    "csi-resizer": "v2.2.1-eksbuild.2",
    "csi-snapshotter": "v8.6.0-eksbuild.4",
    livenessprobe: "v2.19.0-eksbuild.4",
  },
};

const SERVICE_ACCOUNT = "ebs-csi-controller-sa";

const schema = z.object({
  enabled: flag("False leaves the driver to you. Default: true."),
  managed: flag("False does the same."),
  volumeAttachLimit: z.int().positive().optional().describe("The most volumes on a node. Default: by instance type."),
  podAnnotations: labels.optional().describe("Annotations of its pods."),
});

type Settings = z.infer<typeof schema>;

export const ebsCsiDriver: AwsAddon<Settings> = {
  name: "aws-ebs-csi-driver",
  description: "Creates and attaches volumes, with a default storage class.",
  releases: {
    source: "https://github.com/kubernetes-sigs/aws-ebs-csi-driver",
    versions: [{ since: 31, version: "2.63.1" }],
  },
  field: {
    parent: "spec.cloudConfig",
    key: "awsEBSCSIDriver",
    schema: schema.describe("The add-on aws-ebs-csi-driver."),
    effects: effectsOf(
      fields(risks("capacity-removed"), "enabled managed"),
      fields(ROUTINE, "volumeAttachLimit podAnnotations"),
    ),
  },
  switchedBy: ({ enabled, managed }) => (enabled === false || managed === false ? "user" : undefined),
  install: { when: "always", without: null },
  permissions: { serviceAccount: SERVICE_ACCOUNT, roles: ["master"], statements },
  objects: () => objectList(),
  chart: {
    repository: "https://kubernetes-sigs.github.io/aws-ebs-csi-driver",
    name: "aws-ebs-csi-driver",
    versionPrefix: "",
    namespace: SYSTEM_NAMESPACE,
    values,
    meanings: [
      setting(
        "storageClasses.*.parameters.encrypted",
        "false",
        dangerIf(turnsOff, "protection-removed", "New volumes of that class are not encrypted."),
      ),
      harmless("controller.extraVolumeTags.*"),
    ],
    images: (version) => ({
      [`${DRIVER}/aws-ebs-csi-driver`]: TAGS[version]?.["aws-ebs-csi-driver"],
      ...Object.fromEntries(
        Object.values(SIDECARS)
          .sort()
          .map((name) => [`${COMPONENTS}/${name}`, TAGS[version]?.[name]]),
      ),
    }),
    // The controller gets the masters' credentials only on the host's network, for which the chart has no value.
    patches: (input) => [onHostNetwork("ebs-csi-controller", !credentialsOf(input, SERVICE_ACCOUNT).isOwn)],
  },
};

function values(input: AddonInput<Settings>): ChartValues {
  const { context, cluster, settings, image, has } = input;
  const { volumeAttachLimit, podAnnotations } = settings;
  const { isOwn, env, volumes, volumeMounts } = credentialsOf(input, SERVICE_ACCOUNT);
  const from = (repository: string): ChartValues => ({ image: { repository: image(repository) } });
  const { proxy } = cluster;
  const defaultClass = {
    name: "gp3",
    annotations: { "storageclass.kubernetes.io/is-default-class": "true" },
    volumeBindingMode: "WaitForFirstConsumer",
    allowVolumeExpansion: true,
    parameters: { type: "gp3", encrypted: "true" },
  };
  return {
    ...from(`${DRIVER}/aws-ebs-csi-driver`),
    sidecars: {
      ...Object.fromEntries(Object.entries(SIDECARS).map(([key, name]) => [key, from(`${COMPONENTS}/${name}`)])),
      // The chart would go by the kinds that the cluster has, and the snapshot controller comes later.
      ...(has(SNAPSHOT_CONTROLLER) && {
        snapshotter: { ...from(`${COMPONENTS}/${SIDECARS.snapshotter}`), forceEnable: true },
      }),
      volumemodifier: from(`${DRIVER}/volume-modifier-for-k8s`),
    },
    controller: {
      region: cluster.region,
      k8sTagClusterId: cluster.name,
      replicaCount: controllerReplicas(cluster),
      nodeSelector: { [MASTER_LABEL]: "" },
      tolerations: [{ operator: "Exists", effect: "NoSchedule" }] satisfies IToleration[],
      ...(isOwn && { env, volumes, volumeMounts }),
      ...(podAnnotations && { podAnnotations }),
    },
    node: {
      // Pods cannot reach the metadata service, so the driver cannot count what is attached already.
      metadataSources: "kubernetes",
      ...(volumeAttachLimit
        ? { volumeAttachLimit }
        : { reservedVolumeAttachments: reservedAttachments(context, cluster) }),
      enableWindows: false,
      ...(podAnnotations && { podAnnotations }),
    },
    storageClasses: context.spec.cloudConfig?.manageStorageClasses === false ? [] : [defaultClass],
    ...(proxy && { proxy: { http_proxy: proxy.url, no_proxy: proxy.excludes.join(",") } }),
  };
}

/** The driver's cluster-scoped policy. It also asks for the driver's own tag, which etcd's volumes lack. */
function statements({ tag, region, ec2, kmsKeys }: PolicyScope): Statement[] {
  const tagged = (when: "Request" | "Resource"): Statement["Condition"] =>
    stringEquals({ [`aws:${when}Tag/${tag}`]: "owned", [`aws:${when}Tag/ebs.csi.aws.com/cluster`]: "true" });
  const reads = ec2Actions(`DescribeAvailabilityZones DescribeInstanceTypes DescribeInstances DescribeSnapshots
    DescribeVolumeStatus DescribeVolumes DescribeVolumesModifications`);
  const creations = "CopyVolumes CreateSnapshot CreateVolume";
  const changes = ec2Actions(`${creations} AttachVolume CreateTags DeleteSnapshot DeleteTags DeleteVolume DetachVolume
    EnableFastSnapshotRestores LockSnapshot ModifyVolume`);
  const disks = ec2("volume", "snapshot");
  const isOwned = stringEquals({ [`aws:ResourceTag/${tag}`]: "owned" });
  // The driver learns a type's most IOPS from a dry run with only this tag. Refused, it caps gp3 at 16,000.
  const isDryRun = stringEquals({ "aws:RequestTag/CSIVolumeName": "IopsLimitDryRun" });
  const throughEc2 = stringEquals({ "kms:ViaService": `ec2.${region}.amazonaws.com` });
  return [
    allow("DisksRead", reads, ["*"]),
    allow("DisksCreate", ec2Actions("CopyVolumes CreateVolume"), ec2("volume"), tagged("Request")),
    allow("DisksFindLimits", ["ec2:CreateVolume"], ec2("volume"), isDryRun),
    allow("DisksSnapshot", ["ec2:CreateSnapshot"], ec2("snapshot"), tagged("Request")),
    allow("DisksTagNew", ["ec2:CreateTags"], disks, stringEquals({ "ec2:CreateAction": creations.split(" ") })),
    allow("DisksChange", changes, disks, tagged("Resource")),
    allow("DisksAttach", ec2Actions("AttachVolume DetachVolume"), ec2("instance"), isOwned),
    allow("DisksUnlock", actions("kms", "CreateGrant Decrypt GenerateDataKeyWithoutPlaintext"), [kmsKeys], throughEc2),
  ];
}
