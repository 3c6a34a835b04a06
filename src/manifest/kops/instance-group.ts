import * as z from "zod";
import { groupAutoscaling } from "../../addons/index.js";
import { durationOfAtLeast, labels, matching, memberName, quantity } from "../scalars.js";
import { asOneOf, inLowerCase, spelt } from "../spelling.js";
import { arn, securityGroupId } from "./aws-ids.js";
import { groupClouds } from "./clouds.js";
import { groupComponents } from "./components.js";
import { groupHost } from "./host.js";
import { apiVersion, objectMeta } from "./metadata.js";
import { rollingUpdate } from "./rolling-update.js";
import { warmPool } from "./warm-pool.js";

const count = z.int().nonnegative();

const effect = asOneOf(["NoSchedule", "PreferNoSchedule", "NoExecute"]);
const taint = spelt(z.string(), (text) => text.replace(/(?<=:)\w+$/, effect));

const volume = z.object({
  device: matching(/^\/dev\/[a-z0-9]+$/, "a device", "Write it like /dev/xvdd.").describe("The device's name."),
  size: z.int().positive().describe("The volume's size in GiB."),
  type: z.string().optional().describe("The volume type. Default on AWS: gp3."),
  iops: count.optional().describe("The volume's provisioned IOPS."),
  throughput: count.optional().describe("The volume's provisioned throughput in MiB/s."),
  encrypted: z.boolean().optional().describe("Encrypts the volume. Default: true."),
  key: z.string().optional().describe("The KMS key's ARN."),
  deleteOnTermination: z
    .boolean()
    .optional()
    .describe("Deletes the volume when its instance is terminated. Default: true."),
});

const bounds = (what: string) =>
  z
    .object({
      min: quantity.optional().describe(`The least ${what}.`),
      max: quantity.optional().describe(`The most ${what}.`),
    })
    .optional();

const mixedInstancesPolicy = z.object({
  instances: z.array(z.string()).optional().describe("Instance types, in order of preference."),
  instanceRequirements: z
    .object({
      cpu: bounds("vCPUs, such as 4"),
      memory: bounds("memory, such as 16Gi"),
      excludedInstanceTypes: z
        .array(
          inLowerCase(matching(/^[\w.*-]{1,30}$/, "a pattern of instance types", "Write it like m5.* or t2.micro.")),
        )
        .optional()
        .describe("Instance types to leave out. * matches any text."),
    })
    .optional()
    .describe("Takes any instance type that fits, in place of a list. machineType then only chooses the architecture."),
  onDemandAllocationStrategy: z
    .enum(["prioritized", "lowest-price"])
    .optional()
    .describe("How instance types are chosen for On-Demand capacity."),
  onDemandBase: count.optional().describe("The number of instances that are always On-Demand."),
  onDemandAboveBase: count
    .max(100)
    .optional()
    .describe("The percentage of On-Demand instances above onDemandBase. The rest are Spot."),
  spotAllocationStrategy: z
    .enum(["lowest-price", "capacity-optimized", "capacity-optimized-prioritized", "price-capacity-optimized"])
    .optional()
    .describe("How Spot capacity pools are chosen."),
  spotInstancePools: z
    .int()
    .min(1)
    .max(20)
    .optional()
    .describe("The number of Spot pools that lowest-price spreads instances over."),
});

const scalingProcess = z.enum([
  "Launch",
  "Terminate",
  "AddToLoadBalancer",
  "AlarmNotification",
  "AZRebalance",
  "HealthCheck",
  "InstanceRefresh",
  "ReplaceUnhealthy",
  "ScheduledActions",
]);

const spec = z.object({
  role: z
    .enum(["Master", "ControlPlane", "Node", "Bastion"])
    .describe("The role of the group's instances. ControlPlane is another name for Master."),
  manager: z
    .enum(["CloudGroup", "Karpenter"])
    .optional()
    .describe("What launches the instances. With Karpenter, pending pods decide how many, unless minSize fixes that."),
  image: z
    .string()
    .min(1)
    .optional()
    .describe("The machine image. On Compute Engine, PROJECT/NAME. On AWS, an AMI ID, OWNER/NAME, or ssm:PARAMETER."),
  machineType: z
    .string()
    .min(1)
    .optional()
    .describe(
      "The instance type (machine type on Google Cloud). Default on AWS: t3.medium, or t3.micro for a bastion.",
    ),
  minSize: count
    .optional()
    .describe("The minimum number of instances. Default: 2 for nodes, else 1. A master group always has 1."),
  maxSize: count.optional().describe("The maximum number of instances. Default: minSize."),
  subnets: z
    .array(z.string())
    .optional()
    .describe("The names of the group's subnets. A master has one. Default: all that suit the role."),
  associatePublicIp: z
    .boolean()
    .optional()
    .describe("Gives instances a public IP. Default: true, but never in a private subnet."),
  nodeLabels: labels.optional().describe("Labels for the group's Kubernetes nodes."),
  taints: z.array(taint).optional().describe("Taints for its nodes, each KEY[=VALUE]:EFFECT."),
  cloudLabels: labels
    .optional()
    .describe("Tags (labels on Google Cloud) for the group's resources. They override the cluster's."),

  rootVolumeSize: z
    .int()
    .positive()
    .optional()
    .describe("The root volume's size in GiB. Default: 64 for masters, 128 for nodes, 32 for bastions."),
  rootVolumeType: z.string().optional().describe("The root volume's type. Default on AWS: gp3."),
  rootVolumeIops: count.optional().describe("The root volume's provisioned IOPS."),
  rootVolumeThroughput: count.optional().describe("The root volume's provisioned throughput in MiB/s."),
  rootVolumeEncryption: z.boolean().optional().describe("Encrypts the root volume. Default: true."),
  rootVolumeEncryptionKey: z.string().optional().describe("The ARN of the root volume's KMS key."),
  rootVolumeOptimization: z.boolean().optional().describe("Launches EBS-optimized instances."),
  volumes: z
    .array(volume)
    .optional()
    .describe("Extra volumes, which are attached. volumeMounts formats and mounts them."),

  additionalSecurityGroups: z
    .array(z.string().min(1))
    .optional()
    .describe("Existing security groups to attach as well: IDs, or on OpenStack names too."),
  securityGroupOverride: securityGroupId
    .optional()
    .describe("An existing security group to use instead of the role's. Keelson adds its rules to it."),
  iam: z
    .object({
      profile: arn("an instance profile", "iam", "instance-profile/")
        .optional()
        .describe("The ARN of an existing IAM instance profile to use instead of the role's."),
    })
    .optional(),
  externalLoadBalancers: z
    .array(
      z.object({
        loadBalancerName: z
          .string()
          .optional()
          .describe("An existing Classic Load Balancer to register the instances with."),
        targetGroupArn: arn("a target group", "elasticloadbalancing", "targetgroup/")
          .optional()
          .describe("The ARN of an existing ALB or NLB target group to register the instances with."),
      }),
    )
    .optional(),

  mixedInstancesPolicy: mixedInstancesPolicy
    .optional()
    .describe("Mixes instance types, and Spot with On-Demand. Not for masters."),
  maxPrice: matching(/^(\d*\.?\d+)?$/, "a price", "Give dollars an hour, such as 0.05.")
    .optional()
    .describe("Uses Spot Instances at up to this many US dollars an hour. An empty string means the On-Demand price."),
  capacityRebalance: z.boolean().optional().describe("Replaces Spot Instances that are at high risk of interruption."),
  tenancy: z
    .enum(["default", "dedicated", "host"])
    .optional()
    .describe("EC2 tenancy: shared hardware, Dedicated Instances or Dedicated Hosts."),
  instanceMetadata: z
    .object({
      httpTokens: z
        .enum(["required", "optional"])
        .optional()
        .describe("Whether IMDSv2 is required. Default: required."),
      httpPutResponseHopLimit: z
        .int()
        .min(1)
        .max(64)
        .optional()
        .describe("The IMDS hop limit. Default: 1, which keeps pods from reaching instance metadata."),
    })
    .optional(),
  detailedInstanceMonitoring: z
    .boolean()
    .optional()
    .describe("Enables detailed monitoring, which sends CloudWatch metrics every minute."),
  cpuCredits: z
    .enum(["standard", "unlimited"])
    .optional()
    .describe("The CPU credit option of burstable instance types."),
  suspendProcesses: z.array(scalingProcess).optional().describe("Auto Scaling processes to suspend."),
  instanceProtection: z.boolean().optional().describe("Protects new instances from scale-in."),
  maxInstanceLifetime: durationOfAtLeast("0")
    .optional()
    .describe("Replaces each instance at this age, such as 168h. Default: never."),
  warmPool,
  rollingUpdate,
  ...groupAutoscaling,
  ...groupClouds,
  ...groupComponents,
  ...groupHost,
});

export const instanceGroupSchema = z.object({
  apiVersion,
  kind: z.literal("InstanceGroup"),
  metadata: z.object({ name: memberName.describe("The group's name, which is unique in its cluster."), ...objectMeta }),
  spec,
});

export type InstanceGroup = z.infer<typeof instanceGroupSchema>;
export type InstanceGroupSpec = InstanceGroup["spec"];
