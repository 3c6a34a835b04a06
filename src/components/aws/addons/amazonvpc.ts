import * as z from "zod";
import { imageOverride } from "../../../addons/fields.js";
import { parseBool } from "../../../base/go-values.js";
import { effectsOf, fields, opaque } from "../../../manifest/effects.js";
import { matching } from "../../../manifest/scalars.js";
import type { ChartValues } from "../../../model/addons/definition.js";
import { objectList, proxyVariables, SYSTEM_NAMESPACE } from "../../../model/addons/objects.js";
import { harmless, POD_NETWORK, setting } from "../../../model/meanings.js";
import { allow, type Statement } from "../policy.js";
import { regionalCredentialsOf } from "./credentials.js";
import { type AwsAddon, ec2Actions, type PolicyScope, stringEquals } from "./permissions.js";

/** The chart's own registry needs credentials, and differs by region. */
const REGISTRY = "public.ecr.aws/eks";

const CLUSTER_TAG = "cluster.k8s.amazonaws.com/name";

/** The keys of the tags that the plug-in puts on each interface of its machine, the first one too. */
export const INTERFACE_TAGS = [CLUSTER_TAG, "eks:eni:owner", "node.k8s.amazonaws.com/instance_id"];

const SERVICE_ACCOUNT = "aws-node";

const schema = z.object({
  imageName: imageOverride,
  initImageName: imageOverride,
  env: z
    .array(
      z.object({
        name: matching(/^\w+$/, "a variable's name", "Write it like WARM_IP_TARGET.").describe("The variable's name."),
        value: z.string().optional().describe("The variable's value."),
      }),
    )
    .optional()
    .describe("The plug-in's settings. With ENABLE_PREFIX_DELEGATION, every node takes 110 pods."),
});

type Settings = z.infer<typeof schema>;

function variablesOf({ env = [] }: Settings): Record<string, string> {
  return Object.fromEntries(env.map(({ name, value = "" }) => [name, value]));
}

export const amazonVpc: AwsAddon<Settings> = {
  name: "amazonvpc",
  description: "The plug-in for networking.amazonvpc.",
  releases: {
    source: "https://github.com/aws/amazon-vpc-cni-k8s",
    versions: [{ since: 31, version: "1.23.2" }],
  },
  field: {
    parent: "spec.networking",
    key: "amazonvpc",
    schema: schema.describe("Pods take addresses from the VPC."),
    effects: effectsOf(fields(opaque(), "imageName initImageName"), fields(opaque("network-replaced"), "env")),
  },
  install: {
    when: "networking",
    routing: () => "cloud-addresses",
    ports: () => [],
    assignsPrefixes: (settings) => parseBool(variablesOf(settings).ENABLE_PREFIX_DELEGATION ?? "") === true,
  },
  permissions: { serviceAccount: SERVICE_ACCOUNT, roles: ["master", "node"], statements },
  objects: () => objectList(),
  chart: {
    repository: "https://aws.github.io/eks-charts",
    name: "aws-vpc-cni",
    versionPrefix: "",
    namespace: SYSTEM_NAMESPACE,
    values(input) {
      const { cluster, settings, image } = input;
      const { isOwn, env, volumes, volumeMounts } = regionalCredentialsOf(input, SERVICE_ACCOUNT);
      const from = (name: string, own: string | undefined): ChartValues =>
        own ? { override: image(own) } : { overrideRepository: image(`${REGISTRY}/${name}`) };
      return {
        image: from("amazon-k8s-cni", settings.imageName),
        init: { image: from("amazon-k8s-cni-init", settings.initImageName) },
        // It enforces network policies only with a controller that EKS alone runs.
        nodeAgent: { enabled: false },
        // It tags network interfaces with the name, and its IAM permissions depend on that tag.
        env: { ...variablesOf(settings), CLUSTER_NAME: cluster.name },
        extraEnv: [...env, ...proxyVariables(cluster)],
        ...(isOwn && { extraVolumes: volumes, extraVolumeMounts: volumeMounts }),
      };
    },
    meanings: [
      setting("env.AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG env.ENABLE_IPv6", "false", POD_NETWORK),
      setting("env.ENABLE_IPv4", "true", POD_NETWORK),
      setting("env.CLUSTER_NAME", "", POD_NETWORK),
      harmless("env.WARM_* env.MINIMUM_IP_TARGET env.*_LOG_LEVEL"),
    ],
    images: (version) => ({
      [`${REGISTRY}/amazon-k8s-cni`]: `v${version}`,
      [`${REGISTRY}/amazon-k8s-cni-init`]: `v${version}`,
    }),
  },
};

/** The scoped-down policy of the plug-in's docs/iam-policy.md. */
function statements({ cluster, tag, ec2 }: PolicyScope): Statement[] {
  const tagged = (when: "Request" | "Resource"): Statement["Condition"] =>
    stringEquals({ [`aws:${when}Tag/${CLUSTER_TAG}`]: cluster });
  const reads = ec2Actions(`DescribeInstanceTypes DescribeInstances DescribeNetworkInterfaces DescribeSecurityGroups
    DescribeSubnets DescribeTags`);
  const attaching = ec2Actions("AttachNetworkInterface DetachNetworkInterface ModifyNetworkInterfaceAttribute");
  const changes = ec2Actions("AssignPrivateIpAddresses DeleteNetworkInterface UnassignPrivateIpAddresses");
  const placing = ec2Actions("CreateNetworkInterface ModifyNetworkInterfaceAttribute");
  const interfaces = ec2("network-interface");
  return [
    allow("PodsRead", reads, ["*"]),
    allow("PodsTag", ["ec2:CreateTags"], interfaces),
    allow("PodsCreate", ["ec2:CreateNetworkInterface"], interfaces, tagged("Request")),
    allow("PodsPlace", placing, ec2("subnet", "security-group")),
    allow("PodsChange", [...attaching, ...changes], interfaces, tagged("Resource")),
    allow("PodsAttach", attaching, ec2("instance"), stringEquals({ [`aws:ResourceTag/${tag}`]: "owned" })),
  ];
}
