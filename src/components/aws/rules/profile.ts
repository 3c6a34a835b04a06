import { type Release, releaseAt } from "../../../catalog/programs.js";
import { AWS_SECRET, AWS_SECRET_REMEDY } from "../../../manifest/kops/registry.js";
import type { CloudProfile } from "../../../model/cloud.js";
import { CLOUD_SERVICE_FIELDS } from "../../../model/foreign-fields.js";
import { prefixed } from "../../../model/ids.js";
import type { Architecture } from "../../../model/topology.js";
import { addons } from "../addons/index.js";
import { awsGpus } from "../catalog/gpus.js";
import { awsMachine } from "../catalog/instance-types.js";
import { partitionOf } from "../partitions.js";

const REGION = "[a-z]{2,4}(?:-[a-z]+){1,2}-\\d+";
/** us-east-1a, a Local Zone such as us-west-2-lax-1a, or a Wavelength Zone such as us-east-1-wl1-bos-wlz-1. */
const ZONE = new RegExp(
  `^(${REGION})(?:[a-z]|(?<local>-[a-z]+-\\d+[a-z])|(?<wavelength>(?:-wl\\d+)?-[a-z]+-wlz-\\d+[a-z]?))$`,
);

export const WAVELENGTH_ZONE = "Wavelength Zone";

const PREFIX_LENGTHS = { shortest: 16, longest: 28 };

/** Canonical's account, and the folder of its images' names. */
const UBUNTU = "099720109477/ubuntu/images/hvm-ssd-gp3";

const ECR_LOGIN = "ecr-credential-provider";

const paths = (text: string): string[] => text.trim().split(/\s+/);

export const profile: CloudProfile = {
  name: "aws",
  title: "AWS",
  regionOf: (zone) => ZONE.exec(zone)?.[1],
  isRegion: (text) => new RegExp(`^${REGION}$`).test(text),
  edgeZoneKind,
  exampleZone: "us-east-1a",
  subnetSpan: "zone",
  addressing: { defaultCidr: "172.20.0.0/16", prefixLengths: PREFIX_LENGTHS },
  prefixLengths: PREFIX_LENGTHS,
  ids: {
    network: prefixed("a VPC ID", "vpc"),
    subnet: prefixed("a subnet ID", "subnet"),
    securityGroup: prefixed("a security group ID", "sg"),
    prefixList: prefixed("a prefix list", "pl"),
  },
  hostedZoneId: /^(?:\/hostedzone\/)?(Z[A-Z0-9]+)$/,
  fields: {
    cluster: paths(`
      additionalPolicies externalPolicies iam iam.permissionsBoundary keelson.administrators keelson.aws
      keelson.emptyDefaultSecurityGroup authentication.aws awsLoadBalancerController certManager.hostedZoneIDs
      cloudConfig.awsEBSCSIDriver iam.serviceAccountExternalPermissions karpenter nodeTerminationHandler podIdentityWebhook
      keelson.discoveryBucket.region serviceAccountIssuerDiscovery.additionalAudiences
      serviceAccountIssuerDiscovery.enableAWSOIDCProvider warmPool ${CLOUD_SERVICE_FIELDS}
      subnets[].additionalRoutes subnets[].egress topology.bastion.loadBalancer.additionalSecurityGroups
      api.loadBalancer.accessLog api.loadBalancer.additionalSecurityGroups api.loadBalancer.class
      api.loadBalancer.crossZoneLoadBalancing api.loadBalancer.securityGroupOverride api.loadBalancer.sslCertificate
      api.loadBalancer.sslPolicy api.loadBalancer.subnets[].allocationId etcdClusters[].etcdMembers[].kmsKeyId
      etcdClusters[].etcdMembers[].volumeIops etcdClusters[].etcdMembers[].volumeThroughput`),
    group: paths(`
      additionalSecurityGroups capacityRebalance cpuCredits detailedInstanceMonitoring externalLoadBalancers iam
      instanceMetadata instanceProtection maxPrice mixedInstancesPolicy rootVolumeEncryptionKey rootVolumeIops
      rootVolumeOptimization rootVolumeThroughput securityGroupOverride suspendProcesses tenancy
      maxInstanceLifetime volumeMounts warmPool volumes[].iops volumes[].key volumes[].throughput`),
  },
  providerFields: [["keelson", "aws", "assumeRole"]],
  newCluster: {
    spec: { iam: { legacy: false, allowContainerRegistry: true } },
    discovery: { enableAWSOIDCProvider: true },
    newNetwork: { emptyDefaultSecurityGroup: true },
    // What kOps records for Weave Net over jumbo frames.
    weaveMtu: 8912,
  },
  machineTypes: { master: "t3.medium", node: "t3.medium", bastion: "t3.micro" },
  unsupportedImages: /(?<![a-z])(amzn2?|al2023|amazon-?linux|bottlerocket)(?![a-z])/i,
  images: {
    amd64: `${UBUNTU}/ubuntu-noble-24.04-amd64-server-20260714`,
    arm64: `${UBUNTU}/ubuntu-noble-24.04-arm64-server-20260714`,
  },
  architectureOf,
  machineSize: awsMachine,
  gpus: { of: awsGpus, autoscalerLabel: "k8s.amazonaws.com/accelerator" },
  reservedAddresses: 5,
  // A table holds 500, of which the local and the default route are two.
  podRoutes: 498,
  podCapacity,
  volumeTypeFor: () => "gp3",
  loadBalancersKeepPort: false,
  storeScheme: "s3",
  kmsKeys: {
    pattern: /^arn:aws[a-z-]*:kms:[a-z0-9-]+:\d{12}:key\/[\w-]+$/,
    what: "the ARN of a KMS key",
    remedy: "Write arn:aws:kms:REGION:ACCOUNT:key/ID. A policy cannot grant a key by its alias.",
  },
  hasS3Regions: true,
  metadataAddresses: ["169.254.169.254"],
  secrets: {
    pattern: AWS_SECRET,
    what: "the ARN of a secret in Secrets Manager",
    remedy: AWS_SECRET_REMEDY,
    prefix: "arn:",
    createCommand: (file, quoted) =>
      `aws secretsmanager create-secret --name keelson/registry --secret-string ${quoted(`file://${file}`)}`,
  },
  registryLogin: {
    program: ECR_LOGIN,
    release: ecrLoginRelease,
    // A star stands for one label of a name.
    hosts: [
      "*.dkr.ecr.*.amazonaws.com",
      "*.dkr.ecr-fips.*.amazonaws.com",
      "*.dkr-ecr.*.on.aws",
      "*.dkr-ecr-fips.*.on.aws",
      "*.dkr.ecr.*.amazonaws.com.cn",
      "*.dkr-ecr.*.on.amazonwebservices.com.cn",
      "*.dkr.ecr.*.amazonaws.eu",
      "*.dkr.ecr.*.c2s.ic.gov",
      "*.dkr.ecr.*.sc2s.sgov.gov",
      "*.dkr.ecr.*.cloud.adc-e.uk",
      "*.dkr.ecr.*.csp.hci.ic.gov",
    ],
  },
  timeServer: "169.254.169.123",
  workloadIdentity: {
    // S3's certificate covers only bucket names without dots.
    bucketUrl(bucket, region) {
      const host = `s3.${region}.${partitionOf(region).domain}`;
      return bucket.includes(".") ? `https://${host}/${bucket}` : `https://${bucket}.${host}`;
    },
    accounts: ({ spec, place }) =>
      (spec.iam?.serviceAccountExternalPermissions ?? []).map((value, index) => ({
        value,
        place: place.at("iam", "serviceAccountExternalPermissions", index),
      })),
    values: [],
  },
  addons,
};

function edgeZoneKind(zone: string): string | undefined {
  const { local, wavelength } = ZONE.exec(zone)?.groups ?? {};
  return wavelength ? WAVELENGTH_ZONE : local && "Local Zone";
}

/** It speaks the kubelet's stable v1 protocol, so one version serves every Kubernetes. */
function ecrLoginRelease(architecture: Architecture): Release {
  const version = "1.36.2";
  const folder = `https://artifacts.k8s.io/binaries/cloud-provider-aws/v${version}/linux/${architecture}`;
  return releaseAt(ECR_LOGIN, version, architecture, `${folder}/${ECR_LOGIN}-linux-${architecture}`);
}

/** A type that is newer than the catalogue is Graviton if a `g` follows its generation, as in m7g. */
function architectureOf(machineType: string): Architecture {
  return awsMachine(machineType)?.architectures[0] ?? (/^[a-z]+\d+g/.test(machineType) ? "arm64" : "amd64");
}

/** Each interface keeps one address for itself, and the plug-in and kube-proxy need none. */
function podCapacity(machineType: string): number | undefined {
  const machine = awsMachine(machineType);
  return machine && machine.networkInterfaces * (machine.addressesPerInterface - 1) + 2;
}
