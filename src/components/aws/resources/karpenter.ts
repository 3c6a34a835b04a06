import type { Handle } from "../../../graph/builder.js";
import { groupValue } from "../addons/karpenter/pools.js";
import type { AwsGroup } from "../facts.js";
import { lookUpImage } from "./launch-template.js";
import type { Foundation } from "./scaling-group.js";
import type { Stack } from "./stack.js";

/** Karpenter makes its own launch templates, so the group only gives it their values. Returns what its instances need. */
export function addKarpenterGroup(
  stack: Stack,
  { network, security, identity, boot }: Foundation,
  group: AwsGroup,
): Handle[] {
  const { userData, objects } = boot.ofGroup(stack.component("NodeGroup", group.name), group);
  const image = lookUpImage(stack.component("ControlPlane"), group.cloudFacts.image);
  const {
    groupIds: [securityGroup = ""],
    rules,
  } = security.ofGroup(group);
  const { profileName, policies } = identity.ofGroup(group);
  const values = [
    ["image", image.ref("id")],
    ["rootDevice", image.ref("rootDeviceName")],
    ["profile", profileName],
    ["role", identity.roleArnOf(group)],
    ["securityGroup", securityGroup],
    ["userData", userData ?? ""],
  ] as const;
  for (const [part, value] of values) stack.deployValues.set(groupValue(group.name, part), value);
  for (const subnet of group.subnets) stack.deployValues.set(`subnet.${subnet}`, network.subnetId(subnet));
  return [...objects, ...rules, ...policies, ...network.routesOf(group.subnets)];
}
