import * as z from "zod";
import { type Effects, effectsOf, fields, opaque, ROUTINE, risks } from "../../manifest/effects.js";
import { durationOfAtLeast, labels, matching, size } from "../../manifest/scalars.js";

const flag = z.boolean().optional();
const wait = durationOfAtLeast("0").optional();

export const autoscalerSchema = z.object({
  enabled: flag.describe("Default: false."),
  expander: z
    .enum(["least-waste", "most-pods", "random", "price", "priority"])
    .optional()
    .describe("Picks the group to grow. Only Compute Engine has price. Default: least-waste."),
  balanceSimilarNodeGroups: flag.describe("Keeps similar groups at the same size. Default: false."),
  emitPerNodegroupMetrics: flag.describe("Publishes each group's limits as metrics. Default: false."),
  awsUseStaticInstanceList: flag.describe("Uses its own list of instance types, not EC2's. Default: false."),
  ignoreDaemonSetsUtilization: flag.describe("Leaves DaemonSets out of a node's use. Default: false."),
  scaleDownUtilizationThreshold: matching(/^(0|0?\.\d+|1(\.0+)?)$/, "a fraction from 0 to 1", "Write it like 0.5.")
    .optional()
    .describe("A node whose requests are below this share may go. Default: 0.5."),
  skipNodesWithCustomControllerPods: flag.describe("Keeps nodes with pods of custom controllers. Default: true."),
  skipNodesWithSystemPods: flag.describe("Keeps nodes with pods of kube-system, DaemonSets aside. Default: true."),
  skipNodesWithLocalStorage: flag.describe("Keeps nodes with pods that have local storage. Default: true."),
  newPodScaleUpDelay: wait.describe("Ignores pending pods that are younger than this. Default: 0s."),
  scaleDownDelayAfterAdd: wait.describe("How long nothing shrinks after a group grew. Default: 10m."),
  scaleDownUnneededTime: wait.describe("How long a node is unneeded before it goes. Default: 10m."),
  scaleDownUnreadyTime: wait.describe("The same for a node that is not Ready. Default: 20m."),
  maxNodeProvisionTime: wait.describe("How long a new machine has to join. Default: 15m."),
  cordonNodeBeforeTerminating: flag.describe("Default: true."),
  image: matching(/^[\w][\w.:/@-]*$/, "an image", "Write it like registry.example.com/autoscaler:v1.34.4.")
    .optional()
    .describe("Default: upstream's, for Kubernetes' minor."),
  memoryRequest: size.optional().describe("Default: 300Mi."),
  cpuRequest: matching(/^(\d+m|\d*\.?\d+)$/, "an amount of CPU", "Write it like 100m or 0.5.")
    .optional()
    .describe("Default: 100m."),
  podAnnotations: labels.optional().describe("Annotations for its pods."),
  createPriorityExpanderConfig: flag.describe("False leaves the priority expander's ConfigMap to you. Default: true."),
  customPriorityExpanderConfig: z
    .record(z.string(), z.array(z.string()))
    .optional()
    .describe("For each priority, regular expressions of groups' names in the cloud. Replaces autoscalePriority."),
});

export const groupAutoscaling = {
  autoscale: flag.describe("False hides a node group from the cluster autoscaler. Default: true."),
  autoscalePriority: z.int().optional().describe("The priority expander grows the highest first. Default: 0."),
};

export type AutoscalerSettings = z.infer<typeof autoscalerSchema>;

export const autoscalerEffects: Effects = effectsOf(
  fields(risks("capacity-removed"), "enabled"),
  fields(opaque(), "image"),
  fields(
    ROUTINE,
    `expander balanceSimilarNodeGroups emitPerNodegroupMetrics awsUseStaticInstanceList ignoreDaemonSetsUtilization
    scaleDownUtilizationThreshold skipNodesWithCustomControllerPods skipNodesWithSystemPods skipNodesWithLocalStorage
    newPodScaleUpDelay scaleDownDelayAfterAdd scaleDownUnneededTime scaleDownUnreadyTime maxNodeProvisionTime
    cordonNodeBeforeTerminating memoryRequest cpuRequest podAnnotations createPriorityExpanderConfig
    customPriorityExpanderConfig`,
  ),
);
