import * as z from "zod";
import { CERT_MANAGER } from "../../../addons/cert-manager.js";
import { enabled, flag } from "../../../addons/fields.js";
import { fields, ROUTINE } from "../../../manifest/effects.js";
import { resourceFields } from "../../../manifest/resource-fields.js";
import type { AddonInput, ChartValues } from "../../../model/addons/definition.js";
import { deployValue } from "../../../model/addons/deploy-values.js";
import {
  controllerReplicas,
  ON_MASTERS,
  objectList,
  proxyVariables,
  SYSTEM_NAMESPACE,
} from "../../../model/addons/objects.js";
import { checkResources, resourcesOf } from "../../../model/addons/resources.js";
import { changes, dangerIf, harmless, setting, turnsOn, warningIf } from "../../../model/meanings.js";
import { tcp } from "../../../model/traffic.js";
import { allow, type Statement } from "../policy.js";
import { CONTROLLER_TAG, isPortableTag } from "../tags.js";
import { credentialsOf } from "./credentials.js";
import { type AwsAddon, actions, ec2Actions, elbActions, type PolicyScope, stringEquals } from "./permissions.js";

const NAME = "aws-load-balancer-controller";
const IMAGE = `public.ecr.aws/eks/${NAME}`;
const WEBHOOK_PORT = 9443;
/** Not the chart's 8080, which other pods on a master's network take. */
const METRICS_PORT = 9442;
const RESOURCES = { cpuRequest: "100m", cpuLimit: undefined, memoryRequest: "200Mi", memoryLimit: "500Mi" };

const schema = z.object({
  enabled,
  enableWAF: flag("Lets it attach WAF Classic web ACLs. Default: false."),
  enableWAFv2: flag("Lets it attach WAF web ACLs. Default: false."),
  enableShield: flag("Lets it turn on Shield Advanced. Default: false."),
  ...resourceFields(RESOURCES),
});

type Settings = z.infer<typeof schema>;

export const loadBalancerController: AwsAddon<Settings> = {
  name: NAME,
  description:
    "Creates Application Load Balancers for Ingresses, and Network ones for Services that ask. Off by default.",
  releases: { source: `https://github.com/kubernetes-sigs/${NAME}`, versions: [{ since: 31, version: "3.5.0" }] },
  field: {
    parent: "spec",
    key: "awsLoadBalancerController",
    schema: schema.describe(`The add-on ${NAME}.`),
    effects: fields(
      ROUTINE,
      "enabled enableWAF enableWAFv2 enableShield cpuRequest cpuLimit memoryRequest memoryLimit",
    ),
  },
  install: { when: "requested", switch: "awsLoadBalancerController.enabled" },
  permissions: { serviceAccount: NAME, roles: ["master"], isLarge: true, statements },
  check: checkResources,
  ports: (input) => (credentialsOf(input, NAME).isOwn ? [] : [{ ...tcp(WEBHOOK_PORT), from: "masters" }]),
  removal: {
    severity: "warning",
    rule: "capacity-removed",
    consequence:
      "Its load balancers stay and are billed, but no longer follow pods and nodes. Delete their Ingresses and Services first.",
  },
  objects: () => objectList(),
  chart: {
    repository: "https://aws.github.io/eks-charts",
    name: NAME,
    versionPrefix: "",
    namespace: SYSTEM_NAMESPACE,
    crdChart: () => NAME,
    values,
    meanings: [
      setting(
        "defaultLoadBalancerScheme",
        "internal",
        dangerIf(
          (_, now) => now !== "internal",
          "access-widened",
          "Load balancers that name no scheme face the internet.",
        ),
      ),
      setting(
        "clusterSecretsPermissions.allowAllSecrets",
        "false",
        dangerIf(turnsOn, "access-widened", "The controller can read every Secret."),
      ),
      setting(
        "defaultTargetType",
        "instance",
        warningIf(changes, "endpoint-changed", "Its target groups are replaced."),
      ),
      harmless("defaultTags.* enableServiceMutatorWebhook"),
    ],
    images: (version) => ({ [IMAGE]: `v${version}` }),
  },
};

function values(input: AddonInput<Settings>): ChartValues {
  const { cluster, settings, image, has } = input;
  const { isOwn, env, volumes, volumeMounts } = credentialsOf(input, NAME);
  const variables = [...env, ...proxyVariables(cluster)];
  return {
    image: { repository: image(IMAGE) },
    clusterName: cluster.name,
    cluster: { dnsDomain: cluster.podNetwork.domain },
    region: cluster.region,
    vpcId: deployValue("network.id"),
    defaultTags: Object.fromEntries(Object.entries(cluster.labels).filter(([key, value]) => isTagArgument(key, value))),
    enableWaf: settings.enableWAF ?? false,
    enableWafv2: settings.enableWAFv2 ?? false,
    enableShield: settings.enableShield ?? false,
    // A Service that names no class stays the cloud controller's. Otherwise it would get an internal load balancer.
    enableServiceMutatorWebhook: false,
    ...(has(CERT_MANAGER) ? { enableCertManager: true } : { keepTLSSecret: true }),
    replicaCount: controllerReplicas(cluster),
    // A surge would wait for ever for a master with the port free.
    updateStrategy: { type: "RollingUpdate", rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } },
    ...ON_MASTERS,
    hostNetwork: !isOwn,
    metricsBindAddr: `:${METRICS_PORT}`,
    resources: resourcesOf(settings, RESOURCES),
    env: Object.fromEntries(variables.map(({ name, value }) => [name, value])),
    extraVolumes: volumes,
    extraVolumeMounts: volumeMounts,
  };
}

/** The chart joins its tags into one unquoted flag, in which these would end a key or the YAML value. */
function isTagArgument(key: string, value: string): boolean {
  return isPortableTag(key, value) && !key.includes("=") && !/:( |$)|\s$/.test(`${key}=${value}`);
}

/** The controller's published policy, with each change held to what has this cluster's name in its tag. */
function statements({ cluster, tag, ec2 }: PolicyScope, settings: Partial<Settings>): Statement[] {
  const tagged = (when: "Request" | "Resource"): Statement["Condition"] =>
    stringEquals({ [`aws:${when}Tag/${CONTROLLER_TAG}`]: cluster });
  const reads = [
    ...ec2Actions(`DescribeAccountAttributes DescribeAddresses DescribeAvailabilityZones DescribeCoipPools DescribeInstances
      DescribeInternetGateways DescribeIpamPools DescribeNetworkInterfaces DescribeRouteTables DescribeSecurityGroups
      DescribeSubnets DescribeTags DescribeVpcPeeringConnections DescribeVpcs GetCoipPoolUsage GetSecurityGroupsForVpc`),
    ...elbActions("Describe*"),
    ...actions("acm", "DescribeCertificate ListCertificates"),
    ...actions("iam", "GetServerCertificate ListServerCertificates"),
    "cognito-idp:DescribeUserPoolClient",
  ];
  const creations = "CreateListener CreateLoadBalancer CreateRule CreateTargetGroup";
  const rules = ec2Actions("AuthorizeSecurityGroupIngress RevokeSecurityGroupIngress");
  const changes = [
    ...rules,
    ...ec2Actions("CreateTags DeleteSecurityGroup DeleteTags"),
    ...elbActions(`AddListenerCertificates AddTags CreateListener CreateRule DeleteListener DeleteLoadBalancer DeleteRule
      DeleteTargetGroup DeregisterTargets ModifyCapacityReservation ModifyIpPools ModifyListener ModifyListenerAttributes
      ModifyLoadBalancerAttributes ModifyRule ModifyTargetGroup ModifyTargetGroupAttributes RegisterTargets
      RemoveListenerCertificates RemoveTags SetIpAddressType SetRulePriorities SetSecurityGroups SetSubnets`),
  ];
  const acls = "AssociateWebACL DisassociateWebACL GetWebACL GetWebACLForResource";
  const protections = [
    ...(settings.enableWAF ? actions("waf-regional", acls) : []),
    ...(settings.enableWAFv2 ? actions("wafv2", acls) : []),
    ...(settings.enableWAF || settings.enableWAFv2 ? elbActions("SetWebAcl") : []),
    ...(settings.enableShield
      ? actions("shield", "CreateProtection DeleteProtection DescribeProtection GetSubscriptionState")
      : []),
  ];
  const groups = ec2("security-group");
  return [
    allow("IngressRead", reads, ["*"]),
    allow(
      "IngressCreate",
      ["ec2:CreateSecurityGroup", ...elbActions("CreateLoadBalancer CreateTargetGroup")],
      ["*"],
      tagged("Request"),
    ),
    allow("IngressCreateInVpc", ["ec2:CreateSecurityGroup"], ec2("vpc")),
    allow(
      "IngressTagNewGroups",
      ["ec2:CreateTags"],
      groups,
      stringEquals({ "ec2:CreateAction": "CreateSecurityGroup" }),
    ),
    allow(
      "IngressTagNew",
      elbActions("AddTags"),
      ["*"],
      stringEquals({ "elasticloadbalancing:CreateAction": creations.split(" ") }),
    ),
    allow("IngressChange", changes, ["*"], tagged("Resource")),
    allow("IngressReachTargets", rules, groups, stringEquals({ [`aws:ResourceTag/${tag}`]: ["owned", "shared"] })),
    allow(
      "IngressFirstBalancer",
      ["iam:CreateServiceLinkedRole"],
      ["*"],
      stringEquals({ "iam:AWSServiceName": "elasticloadbalancing.amazonaws.com" }),
    ),
    ...(protections.length > 0 ? [allow("IngressProtect", protections, ["*"])] : []),
  ];
}
