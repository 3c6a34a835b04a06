import * as z from "zod";
import { enabled, flag, givenValues } from "../../../addons/fields.js";
import type { Handle } from "../../../graph/builder.js";
import type { Text } from "../../../graph/value.js";
import { fields, ROUTINE } from "../../../manifest/effects.js";
import { resourceFields } from "../../../manifest/resource-fields.js";
import { matching } from "../../../manifest/scalars.js";
import type { AddonInput, ChartValues } from "../../../model/addons/definition.js";
import { deployValue } from "../../../model/addons/deploy-values.js";
import {
  type ChartPatch,
  controllerReplicas,
  ON_MASTERS,
  objectList,
  onHostNetwork,
  proxyVariables,
  SYSTEM_NAMESPACE,
} from "../../../model/addons/objects.js";
import { checkResources, resourcesOf } from "../../../model/addons/resources.js";
import { harmless } from "../../../model/meanings.js";
import { queueName } from "../names.js";
import { allow, type Statement } from "../policy.js";
import { addInterruptionQueue, type Interruption, RETENTION_SECONDS } from "../resources/interruptions.js";
import type { Stack } from "../resources/stack.js";
import { ownershipKey } from "../tags.js";
import { credentialsOf } from "./credentials.js";
import { type AwsAddon, actions, type PolicyScope, stringEquals } from "./permissions.js";

export const TERMINATION_HANDLER = "aws-node-termination-handler";
export const TERMINATION_HANDLER_SWITCH = "nodeTerminationHandler.enabled";
const IMAGE = `public.ecr.aws/aws-ec2/${TERMINATION_HANDLER}`;
/** By the chart's version. */
const TAGS: Readonly<Record<string, string>> = { "0.27.6": "v1.25.6" };
const QUEUE = "nth";
const QUEUE_URL = "queue.nth";
/** Not the chart's 8080, which other pods on a master's network take. */
const HEALTH_PORT = 9441;
const RESOURCES = { cpuRequest: "50m", memoryRequest: "64Mi", memoryLimit: undefined };
const METADATA_ONLY = "Only without the queue can this be turned off. Default: true.";

const schema = z.object({
  enabled,
  enableSQSTerminationDraining: flag(
    "Reads events from a queue, which also covers scale-in. False has each node watch its own metadata. Default: true.",
  ),
  enableSpotInterruptionDraining: flag(METADATA_ONLY),
  enableScheduledEventDraining: flag(METADATA_ONLY),
  enableRebalanceMonitoring: flag(
    "Without the queue, cordons a node that is at high risk of interruption. Default: false.",
  ),
  enableRebalanceDraining: flag("Drains such a node. Default: false."),
  enableOutOfServiceTaint: flag("Frees the volumes of a node that did not drain in time. Default: false."),
  excludeFromLoadBalancers: flag("Takes a node out of load balancers first. Default: true."),
  taintNode: flag("Taints a node as well as cordoning it. Default: false."),
  deleteSQSMsgIfNodeNotFound: flag("Drops an event whose instance has no Node. Default: false."),
  prometheusEnable: flag("Serves metrics on port 9092. Default: false."),
  podTerminationGracePeriod: z.int().optional().describe("The seconds that each pod gets to stop. Default: its own."),
  managedASGTag: matching(/^[\w.:/=+@-]{1,128}$/, "a tag's key", "Write it like example.com/drained.")
    .optional()
    .describe("It drains only instances with this tag, which new nodes get. Default: every instance of the cluster."),
  ...resourceFields(RESOURCES),
});

type Settings = z.infer<typeof schema>;

const hasQueue = (settings: Settings): boolean => settings.enableSQSTerminationDraining ?? true;

export const nodeTerminationHandler: AwsAddon<Settings> = {
  name: TERMINATION_HANDLER,
  description: "Drains a node before AWS takes its instance away. Off by default.",
  releases: { source: `https://github.com/aws/${TERMINATION_HANDLER}`, versions: [{ since: 31, version: "0.27.6" }] },
  field: {
    parent: "spec",
    key: "nodeTerminationHandler",
    schema: schema.describe(`The add-on ${TERMINATION_HANDLER}. As in kOps, any setting here switches it on.`),
    effects: fields(ROUTINE, Object.keys(schema.shape).join(" ")),
  },
  install: { when: "requested", switch: TERMINATION_HANDLER_SWITCH },
  switchedBy: (settings) => Object.keys(settings).length > 0 || undefined,
  permissions: { serviceAccount: TERMINATION_HANDLER, roles: ["master"], statements },
  check(input) {
    const { context, settings, place } = input;
    checkResources(input);
    for (const field of ["enableSpotInterruptionDraining", "enableScheduledEventDraining"] as const) {
      if (settings[field] !== false || !hasQueue(settings)) continue;
      const remedy = "Remove this, or set enableSQSTerminationDraining to false.";
      context.problems.warn(place.at(field), "with the queue, these events always drain a node", remedy);
    }
  },
  removal: {
    severity: "warning",
    rule: "protection-removed",
    consequence: "Pods on an instance that AWS takes away stop without notice.",
  },
  objects: () => objectList(),
  chart: {
    repository: "oci://public.ecr.aws/aws-ec2/helm",
    name: TERMINATION_HANDLER,
    versionPrefix: "",
    namespace: SYSTEM_NAMESPACE,
    values,
    meanings: [harmless("emitKubernetesEvents jsonLogging nodeTerminationGracePeriod")],
    images: (version) => ({ [IMAGE]: TAGS[version] }),
    patches: (input) => (hasQueue(input.settings) ? [credentialsPatch(input)] : []),
  },
  resources,
  nodeTags: ({ managedASGTag = `${TERMINATION_HANDLER}/managed` }) => ({ [managedASGTag]: "" }),
};

function values(input: AddonInput<Settings>): ChartValues {
  const { cluster, settings, image } = input;
  const { env } = credentialsOf(input, TERMINATION_HANDLER);
  const ofQueue = {
    enableSqsTerminationDraining: true,
    queueURL: deployValue(QUEUE_URL),
    awsRegion: cluster.region,
    // Running instances have the cluster's tag already, and other clusters' lack it.
    managedTag: settings.managedASGTag ?? ownershipKey(cluster.name),
    // A Node is named after its instance's ID, not its DNS name.
    useProviderId: true,
    deleteSqsMsgIfNodeNotFound: settings.deleteSQSMsgIfNodeNotFound,
    replicas: controllerReplicas(cluster),
    strategy: { type: "RollingUpdate", rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } },
    probes: { httpGet: { port: HEALTH_PORT } },
    ...ON_MASTERS,
    extraEnv: [...env, ...proxyVariables(cluster)],
  };
  const ofMetadata = {
    enableSpotInterruptionDraining: settings.enableSpotInterruptionDraining,
    enableScheduledEventDraining: settings.enableScheduledEventDraining,
    enableRebalanceMonitoring: settings.enableRebalanceMonitoring,
    enableRebalanceDraining: settings.enableRebalanceDraining,
    daemonsetNodeSelector: { "node-role.kubernetes.io/node": "" },
  };
  return givenValues({
    image: { repository: image(IMAGE) },
    rbac: { pspEnabled: false },
    excludeFromLoadBalancers: settings.excludeFromLoadBalancers ?? true,
    taintNode: settings.taintNode,
    enableOutOfServiceTaint: settings.enableOutOfServiceTaint,
    enablePrometheusServer: settings.prometheusEnable,
    podTerminationGracePeriod: settings.podTerminationGracePeriod,
    resources: resourcesOf(settings, RESOURCES),
    ...(hasQueue(settings) ? ofQueue : ofMetadata),
  });
}

/** The chart has a value neither for the host's network nor for volumes. */
function credentialsPatch(input: AddonInput): ChartPatch {
  const { isOwn, volumes, volumeMounts } = credentialsOf(input, TERMINATION_HANDLER);
  if (!isOwn) return onHostNetwork(TERMINATION_HANDLER, true);
  const spec = { hostNetwork: false, volumes, containers: [{ name: TERMINATION_HANDLER, volumeMounts }] };
  return { resource: `deployment/${TERMINATION_HANDLER}`, patch: { spec: { template: { spec } } } };
}

/** The policy of the handler's README, on its own queue and the cluster's groups. */
function statements({ cluster, tag, arn }: PolicyScope, settings: Settings): Statement[] {
  if (!hasQueue(settings)) return [];
  const reads = [...actions("autoscaling", "DescribeAutoScalingInstances DescribeTags"), "ec2:DescribeInstances"];
  return [
    allow("DrainRead", reads, ["*"]),
    allow("DrainListen", actions("sqs", "DeleteMessage ReceiveMessage"), [arn("sqs", queueName(cluster, QUEUE))]),
    allow(
      "DrainFinish",
      ["autoscaling:CompleteLifecycleAction"],
      ["*"],
      stringEquals({ [`aws:ResourceTag/${tag}`]: "owned" }),
    ),
  ];
}

/** Masters get no hook, since a replacement cannot start until the old instance has let go of its interface. */
function resources(stack: Stack, settings: Settings, scalingGroups: ReadonlyMap<string, Text>): Handle[] {
  if (!hasQueue(settings)) return [];
  const events: Interruption[] = ["ASGLifecycle", "InstanceScheduledChange", "InstanceStateChange", "SpotInterruption"];
  const { queue, parts } = addInterruptionQueue(
    stack,
    QUEUE,
    "",
    settings.enableRebalanceDraining ? [...events, "RebalanceRecommendation"] : events,
  );
  stack.deployValues.set(QUEUE_URL, queue.ref("url"));
  for (const [group, autoscalingGroupName] of scalingGroups) {
    stack.component("NodeGroup", group).resource("aws_autoscaling_lifecycle_hook", [group, "drain"], {
      name: `${group.replaceAll(".", "-")}-NTHLifecycleHook`,
      autoscalingGroupName,
      lifecycleTransition: "autoscaling:EC2_INSTANCE_TERMINATING",
      heartbeatTimeout: RETENTION_SECONDS,
      defaultResult: "CONTINUE",
    });
  }
  return parts;
}
