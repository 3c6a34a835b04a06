import type { Handle } from "../../../graph/builder.js";
import { jsonText } from "../../../graph/json.js";
import { eventRuleName, queueName } from "../names.js";
import { policyDocument, type Statement } from "../policy.js";
import type { AwsHandle, Stack } from "./stack.js";

/** The events by which AWS says that an instance is about to go, under kOps' names for their rules. */
const EVENTS = {
  ASGLifecycle: { source: ["aws.autoscaling"], "detail-type": ["EC2 Instance-terminate Lifecycle Action"] },
  SpotInterruption: { source: ["aws.ec2"], "detail-type": ["EC2 Spot Instance Interruption Warning"] },
  InstanceStateChange: { source: ["aws.ec2"], "detail-type": ["EC2 Instance State-change Notification"] },
  RebalanceRecommendation: { source: ["aws.ec2"], "detail-type": ["EC2 Instance Rebalance Recommendation"] },
  InstanceScheduledChange: {
    source: ["aws.health"],
    "detail-type": ["AWS Health Event"],
    detail: { service: ["EC2"], eventTypeCategory: ["scheduledChange"] },
  },
};

export type Interruption = keyof typeof EVENTS;

/** A warning is of no use once its instance has gone. */
export const RETENTION_SECONDS = 300;

/** Each reader has a queue of its own, since reading a message takes it away. `rulePrefix` tells their rules apart. */
export function addInterruptionQueue(
  stack: Stack,
  reader: string,
  rulePrefix: string,
  events: readonly Interruption[],
): { queue: AwsHandle<"aws_sqs_queue">; parts: Handle[] } {
  const { name: cluster } = stack.topology;
  const scope = stack.component("Addons");
  const name = queueName(cluster, reader);
  const queue = scope.resource("aws_sqs_queue", [reader], {
    name,
    messageRetentionSeconds: RETENTION_SECONDS,
    sqsManagedSseEnabled: true,
    tags: stack.tags.portable(name),
  });
  const rules = events.map((event) => {
    const name = eventRuleName(cluster, rulePrefix + event);
    const args = { name, eventPattern: jsonText(EVENTS[event]), tags: stack.tags.portable(name) };
    const rule = scope.resource("aws_cloudwatch_event_rule", [reader, event], args);
    const target = { rule: rule.ref("name"), targetId: reader, arn: queue.ref("arn") };
    scope.resource("aws_cloudwatch_event_target", [reader, event], target, { deleteBeforeReplace: true });
    return rule;
  });
  const fromRules: Statement = {
    Sid: "ReceiveEvents",
    Effect: "Allow",
    Principal: { Service: "events.amazonaws.com" },
    Action: ["sqs:SendMessage"],
    Resource: [queue.ref("arn")],
    Condition: { ArnEquals: { "aws:SourceArn": rules.map((rule) => rule.ref("arn")) } },
  };
  const policy = scope.resource("aws_sqs_queue_policy", [reader], {
    queueUrl: queue.ref("url"),
    policy: policyDocument([fromRules]),
  });
  return { queue, parts: [policy] };
}
