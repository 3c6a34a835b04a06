// Samples for roles, optional add-ons, the plug-ins' settings, hooks and mounts.
import { arn, lists, maps, type Sample, two } from "./sample.js";

const ISSUER = {
  "Cluster:spec.serviceAccountIssuerDiscovery": { discoveryStore: "s3://discovery/demo", enableAWSOIDCProvider: true },
};
const OWN_ROLES = { ...ISSUER, "Cluster:spec.iam.useServiceAccountExternalPermissions": true };
const KARPENTER = { ...OWN_ROLES, "Cluster:spec.karpenter.enabled": true };
const ACCOUNT_NAME = { namespace: "shop", name: "web" };
const REQUESTED = `aws-iam-authenticator aws-load-balancer-controller aws-node-termination-handler cert-manager
  external-dns karpenter node-problem-detector pod-identity-webhook snapshot-controller`.split(/\s+/);
const SWITCHED = `awsLoadBalancerController certManager nodeProblemDetector nodeTerminationHandler podIdentityWebhook
  snapshotController`.split(/\s+/);

export const PRODUCTION_SAMPLES: readonly (readonly [RegExp, Sample])[] = [
  // Service accounts
  [/discoveryStore/, { values: two("s3://discovery/demo#") }],
  [/policyARNs/, { values: lists(arn("iam", "policy/extra#")) }],
  [/inlinePolicy/, { values: two('[{"Effect":"Allow","Action":"s3:GetObject","Resource":"arn:aws:s3:::shop#/*"}]') }],
  [/serviceAccountExternalPermissions\[/, { given: { "spec.iam.serviceAccountExternalPermissions": [ACCOUNT_NAME] } }],
  [/serviceAccountPermissions\[\]\.roles/, { values: lists(["roles/pubsub.viewer", "roles/pubsub.editor"]) }],
  [
    /serviceAccountPermissions\[/,
    {
      given: {
        "spec.serviceAccountIssuerDiscovery.discoveryStore": "gs://discovery/demo",
        "spec.keelson.google.serviceAccountPermissions": [{ ...ACCOUNT_NAME, roles: ["roles/storage.objectViewer"] }],
      },
    },
  ],
  [/discoveryBucket\.region/, { values: ["eu-west-1", "us-east-2"] }],
  [/IssuerDiscovery\.(enable|additional)|ExternalPermissions|discoveryBucket|podIdentityWebhook/, { given: ISSUER }],
  [/additionalServiceAccountIssuers/, { values: lists(two("https://old#.example.com")) }],
  [/gceServiceAccount|gcpPDCSIDriver/, { on: "gce" }],

  // Add-ons
  [/karpenter\.featureGates/, { values: ["NodeRepair=true", "NodeRepair=false"] }],
  [/spec\.karpenter|^InstanceGroup:spec\.manager/, { given: KARPENTER }],
  [/addons\.karpenter|hostedZoneIDs/, { given: OWN_ROLES }],
  ...REQUESTED.map(
    (name) => [new RegExp(`addons\\.${name}`), { given: { [`spec.keelson.addons.${name}.enabled`]: true } }] as const,
  ),
  ...SWITCHED.map((name) => [new RegExp(`spec\\.${name}\\.`), { given: { [`spec.${name}.enabled`]: true } }] as const),
  [/externalDns(Zones|\.[wd]|\.pri)/, { given: { "spec.externalDns.provider": "external-dns" } }],
  [/hostedZoneIDs|externalDnsZones/, { values: lists(two("Z0123456789#")) }],
  [/[nN]ameservers/, { values: lists(two("192.0.2.#")) }],
  [/stubDomains/, { values: maps("corp.example.com", ...lists(two("192.0.2.#"))) }],
  [/kubeDNS\.tolerations/, { values: lists(two("key#").map((key) => ({ key, operator: "Exists" }))) }],
  [/kubeDNS\.serverIP/, { values: ["100.64.0.10"] }],
  [/kubeDNS\.domain/, { values: ["cluster.local"] }],
  [/(memoryRequest|memoryLimit)$/, { values: ["100Mi", "120Mi", "600Mi", "700Mi"] }],
  [/gcpPDCSIDriver\.version/, { values: two("1.22.#") }],
  [
    /aws-iam-authenticator\.version/,
    { values: two("0.7.#"), given: { "spec.authentication.aws.image": "example.com/iam:1" } },
  ],
  [/backendMode/, { values: ["CRD", "MountedFile,CRD"] }],
  [/identityMappings\[\]\.arn/, { values: arn("iam", "role/ops#") }],
  [
    /authentication\.aws\./,
    { given: { "spec.authentication.aws.identityMappings": [{ arn: arn("iam", "role/ops")[0], username: "ops" }] } },
  ],
  [/chart\.repository/, { values: two("https://charts#.example.com") }],
  [/chart\.version/, { values: two("1.0.#") }],
  [
    /customAddons\[\]\.chart/,
    {
      given: {
        "spec.keelson.customAddons": [
          { name: "shop", chart: { repository: "oci://example.com/charts", version: "1.0.0" } },
        ],
      },
    },
  ],

  // The network plug-ins
  [/networking\.calico\.version/, { values: two("3.31.#") }],
  [/networking\.cilium\.version/, { values: two("1.19.#") }],
  [/calico\.mtu/, { values: [1400, 8900] }],
  [/amazonvpc\.env/, { given: { "spec.networking.amazonvpc.env": [{ name: "WARM_IP_TARGET" }] } }],

  // Keys and backups
  [/storeKmsKey|copyTo\.kmsKey/, { values: two("arn:aws:kms:eu-west-1:123456789012:key/1234abc#") }],
  [/copyTo\.url/, { values: two("s3://offsite#") }],
  [/copyTo\.region/, { values: ["eu-central-1", "us-east-2"] }],
  [/^Cluster:.*copyTo/, { given: { "spec.keelson.etcd.backup.copyTo.url": "s3://offsite" } }],
  [/^Platform:.*copyTo/, { given: { "spec.etcd.backup.copyTo.url": "s3://offsite" } }],
  [/narrowPermissions|additionalDisks/, { on: "gce" }],

  // Machines
  [/manager\.env\[\]\.name/, { values: ["ETCD_SNAPSHOT_COUNT", "ETCD_MAX_SNAPSHOTS"] }],
  [
    /manager\.env/,
    { values: ["2", "4"], given: { "spec.etcdClusters[].manager.env": [{ name: "ETCD_MAX_SNAPSHOTS", value: "5" }] } },
  ],
  [/listenMetricsURLs/, { values: lists(two("http://0.0.0.0:808#")) }],
  [/hooks\[\]\.(requires|before)/, { values: lists(two("unit#.service")) }],
  [/hooks\[\]\.execContainer/, { given: { "spec.hooks": [{ execContainer: { image: "example.com/tune:1" } }] } }],
  [/hooks\[/, { given: { "spec.hooks": [{ name: "tune", manifest: "ExecStart=/bin/true" }] } }],
  [/^InstanceGroup:spec\.volumeMounts\[\]\.device/, { values: ["/dev/xvdd", "/dev/xvde"] }],
  [/^InstanceGroup:spec\.volumeMounts/, { given: { "spec.volumeMounts": [{ device: "/dev/xvdd", path: "/data" }] } }],
];
