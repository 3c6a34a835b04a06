import { ask } from "../../support/controllers.js";
import { elements, type Moto } from "../../support/moto.js";
import type { Tags } from "./applied.js";
import type { Authorize } from "./policy.js";
import type { Answer } from "./s3.js";

const account = "us-east-1:123456789012";
export const ec2Arn = (type: string, id: string): string => `arn:aws:ec2:${account}:${type}/${id}`;

/** By the parameter that names the resource on which IAM judges a call. */
const EC2_TYPES = { GroupId: "security-group", RouteTableId: "route-table", "ResourceId.1": "security-group" };
const LOAD_BALANCING = ["ListenerArn", "TargetGroupArn", "LoadBalancerArn", "ResourceArns.member.1"];

/** Has moto answer the call, if IAM allows it. */
export async function forward(
  moto: Moto,
  service: string,
  query: URLSearchParams,
  authorize: Authorize,
): Promise<Answer> {
  await authorizeCall(moto, service, query, authorize);
  const answer = await moto.call(service, "/", { method: "POST", body: query });
  const classic = query.get("Action") === "CreateLoadBalancer" && query.get("LoadBalancerName");
  // AWS gives a new classic load balancer a health check, and the cloud controller crashes on one without.
  if (classic && answer.ok) {
    const Target = `TCP:${query.get("Listeners.member.1.InstancePort")}`;
    const check = { Target, Interval: "30", Timeout: "5", HealthyThreshold: "10", UnhealthyThreshold: "2" };
    const settings = Object.entries(check).map(([name, value]) => [`HealthCheck.${name}`, value]);
    await ask(moto, "classic", "ConfigureHealthCheck", { LoadBalancerName: classic, ...Object.fromEntries(settings) });
  }
  return { status: answer.status, body: await answer.text() };
}

/** Asks IAM about a call that concerns moto's resources, as the Service Authorization Reference says that AWS does. */
export async function authorizeCall(moto: Moto, service: string, query: URLSearchParams, authorize: Authorize) {
  const action = query.get("Action") ?? "";
  if (/^(Describe|Get)/.test(action)) authorize(`${service}:${action}`, "*");
  else if (service === "ec2") await authorizeEc2(moto, action, query, authorize);
  else if (service === "elasticloadbalancing") await authorizeLoadBalancing(moto, action, query, authorize);
  else throw new Error(`The lab cannot judge ${service}:${action}`);
}

async function authorizeEc2(moto: Moto, action: string, query: URLSearchParams, authorize: Authorize) {
  const requested = requestTags(query);
  if (action === "CreateSecurityGroup") {
    const group = ec2Arn("security-group", "*");
    authorize("ec2:CreateSecurityGroup", ec2Arn("vpc", query.get("VpcId") ?? ""));
    authorize("ec2:CreateSecurityGroup", group, {}, requested);
    if (query.has("TagSpecification.1.ResourceType")) {
      authorize("ec2:CreateTags", group, {}, { ...requested, "ec2:CreateAction": action });
    }
    return;
  }
  const [parameter = "", type] = Object.entries(EC2_TYPES).find(([name]) => query.has(name)) ?? [];
  const id = query.get(parameter);
  if (!type || !id) throw new Error(`The lab cannot judge ec2:${action}`);
  const answer = await ask(moto, "ec2", "DescribeTags", { "Filter.1.Name": "resource-id", "Filter.1.Value.1": id });
  authorize(`ec2:${action}`, ec2Arn(type, id), tagsIn(answer, "key", "value"), requested);
}

async function authorizeLoadBalancing(moto: Moto, action: string, query: URLSearchParams, authorize: Authorize) {
  const requested = requestTags(query);
  const classic = query.get("LoadBalancerName") ?? query.get("LoadBalancerNames.member.1");
  const named = LOAD_BALANCING.map((name) => query.get(name)).find(Boolean);
  const type = action === "CreateTargetGroup" ? "targetgroup" : "loadbalancer";
  const arn = named ?? `arn:aws:elasticloadbalancing:${account}:${type}/${classic ?? query.get("Name")}`;

  let tags: Tags = {};
  if (named) tags = tagsIn(await ask(moto, "v2", "DescribeTags", { "ResourceArns.member.1": named }), "Key", "Value");
  else if (classic && action !== "CreateLoadBalancer") {
    const answer = await ask(moto, "classic", "DescribeTags", { "LoadBalancerNames.member.1": classic });
    tags = tagsIn(answer, "Key", "Value");
  }
  authorize(`elasticloadbalancing:${action}`, arn, tags, requested);
  if (action.startsWith("Create") && query.has("Tags.member.1.Key")) {
    authorize("elasticloadbalancing:AddTags", arn, {}, { ...requested, "elasticloadbalancing:CreateAction": action });
  }
}

function requestTags(query: URLSearchParams): Tags {
  const keys = [...query].filter(([name]) => /Tags?(\.member)?\.\d+\.Key$/.test(name));
  return Object.fromEntries(
    keys.map(([name, key]) => [`aws:RequestTag/${key}`, query.get(name.replace(/Key$/, "Value")) ?? ""]),
  );
}

function tagsIn(answer: string, key: string, value: string): Tags {
  const items = answer.split(/<(?:item|member)>/);
  return Object.fromEntries(
    items.flatMap((item) => elements(item, key).map((name) => [name, elements(item, value)[0] ?? ""])),
  );
}
