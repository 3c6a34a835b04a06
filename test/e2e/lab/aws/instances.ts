import type { Instance } from "./instance.js";
import { element, fields, listOf } from "./query.js";
import { Refusal } from "./signature.js";

/** EC2's calls about instances. */
export async function answerForInstances(query: URLSearchParams, instances: readonly Instance[]): Promise<string> {
  const named = (wanted: string | null): Instance => instanceNamed(instances, wanted);
  switch (query.get("Action")) {
    case "DescribeInstances": {
      const ids = listOf(query, "InstanceId");
      const found = (ids.length > 0 ? ids.map(named) : instances).filter((instance) => passes(instance, query));
      return element("reservationSet", ...found.map(reservation));
    }
    case "CreateTags":
      for (const { tags } of listOf(query, "ResourceId").map(named)) {
        for (const [key, name] of query) {
          if (/^Tag\.\d+\.Key$/.test(key)) tags[name] = query.get(key.replace("Key", "Value")) ?? "";
        }
      }
      return "";
    case "TerminateInstances":
      for (const instance of listOf(query, "InstanceId").map(named)) {
        if (instance.state === "running") instance.state = "shutting-down";
      }
      return "";
    case "GetConsoleOutput":
      return element(
        "output",
        Buffer.from((await named(query.get("InstanceId")).machine?.console()) ?? "").toString("base64"),
      );
    // Only the instance types for machine learning have one.
    case "DescribeInstanceTopology":
      return element("instanceSet");
    default:
      throw new Refusal(400, "InvalidAction");
  }
}

export function instanceNamed(instances: readonly Instance[], wanted: string | null): Instance {
  const instance = instances.find(({ id }) => id === wanted);
  if (!instance) throw new Refusal(400, "InvalidInstanceID.NotFound");
  return instance;
}

function passes({ id, state, tags }: Instance, query: URLSearchParams): boolean {
  const filters = [...query].filter(([key]) => /^Filter\.\d+\.Name$/.test(key));
  return filters.every(([key, name]) => {
    const wanted = listOf(query, key.replace("Name", "Value"));
    if (name.startsWith("tag:")) return wanted.some((value) => value === tags[name.slice("tag:".length)]);
    const actual = { "instance-id": id, "instance-state-name": state }[name];
    if (actual === undefined) throw new Refusal(400, "InvalidParameterValue");
    return wanted.includes(actual);
  });
}

function reservation({ id, state, address, launched, group, tags }: Instance): string {
  const facts = fields({
    instanceId: id,
    instanceState: element("name", state),
    instanceType: group.instanceType,
    vpcId: group.vpcId,
    subnetId: group.subnetId,
    privateIpAddress: address,
    privateDnsName: `ip-${address.replaceAll(".", "-")}.ec2.internal`,
    groupSet: group.securityGroups.map((groupId) => element("item", fields({ groupId }))).join(""),
    networkInterfaceSet: element(
      "item",
      fields({ status: "in-use", privateIpAddressesSet: element("item", element("privateIpAddress", address)) }),
    ),
    launchTime: launched.toISOString(),
    placement: element("availabilityZone", group.zone),
    tagSet: Object.entries(tags)
      .map(([key, value]) => element("item", fields({ key, value })))
      .join(""),
  });
  return element("item", element("instancesSet", element("item", facts)));
}
