import {
  DeleteSecurityGroupCommand,
  type EC2Client,
  paginateDescribeSecurityGroupRules,
  paginateDescribeSecurityGroups,
  RevokeSecurityGroupEgressCommand,
  RevokeSecurityGroupIngressCommand,
  type SecurityGroupRule,
} from "@aws-sdk/client-ec2";
import { groupBy } from "../../../../base/order.js";
import type { Leftover } from "../../../../operate/delete/leftover.js";
import { CONTROLLER_TAG, ownershipKey } from "../../tags.js";
import { listing, tagged, unlessGone } from "./calls.js";

/** The description of the rules that the cloud controller adds for an NLB that has no security group. */
const NLB_RULE = /^kubernetes\.io\/rule\/nlb\/(?<purpose>client|health)=(?<loadBalancer>.+)$/;
const MTU_RULE = "kubernetes.io/rule/nlb/mtu";

/** The security groups that controllers created. Keelson's own have names that end in the cluster's. */
export async function securityGroups(client: EC2Client, cluster: string): Promise<Leftover[]> {
  const found = new Map<string, string>();
  for (const filter of [tagged(ownershipKey(cluster), "owned"), tagged(CONTROLLER_TAG, cluster)]) {
    const pages = paginateDescribeSecurityGroups({ client, pageSize: 1000 }, filter);
    const groups = await listing("ec2:DescribeSecurityGroups", pages, (page) => page.SecurityGroups);
    for (const { GroupId = "", GroupName = "" } of groups) {
      if (GroupName !== "default" && !GroupName.endsWith(`.${cluster}`)) found.set(GroupId, GroupName);
    }
  }
  return [...found].map(([GroupId, detail]) => ({
    kind: "security group",
    name: GroupId,
    detail,
    remove: () => unlessGone("ec2:DeleteSecurityGroup", client.send(new DeleteSecurityGroupCommand({ GroupId }))),
  }));
}

/** The rules, in any security group, that refer to these groups or were created for these load balancers. */
export async function rulesFor(
  client: EC2Client,
  groups: readonly Leftover[],
  loadBalancers: readonly Leftover[],
): Promise<Leftover[]> {
  if (groups.length + loadBalancers.length === 0) return [];
  const groupIds = new Set(groups.map(({ name }) => name));
  const loadBalancerNames = new Set(loadBalancers.map(({ name }) => name));
  return (await allRules(client)).flatMap((rule) => {
    const [group = "", loadBalancer = ""] = [rule.ReferencedGroupInfo?.GroupId, nlbRuleOf(rule).loadBalancer];
    const isLeftOver = groupIds.has(group) || loadBalancerNames.has(loadBalancer);
    return isLeftOver ? leftoverRule(client, rule, group || loadBalancer) : [];
  });
}

/**
 * The controller's rules for path MTU discovery name no load balancer: a group has one for each range that any NLB's
 * clients come from. So they are found through these load balancers' other rules, and stay if another's still need them.
 */
export async function mtuRules(client: EC2Client, loadBalancers: readonly Leftover[]): Promise<Leftover[]> {
  if (loadBalancers.length === 0) return [];
  const names = new Set(loadBalancers.map(({ name }) => name));
  const isOurs = (rule: SecurityGroupRule): boolean => names.has(nlbRuleOf(rule).loadBalancer ?? "");
  const byGroup = groupBy(await allRules(client), ({ GroupId = "" }) => GroupId);
  return [...byGroup.values()]
    .filter((rules) => rules.some(isOurs))
    .flatMap((rules) => {
      const ofOthers = rules.filter((rule) => nlbRuleOf(rule).purpose === "client" && !isOurs(rule));
      return rules
        .filter((rule) => rule.Description === MTU_RULE && !ofOthers.some(({ CidrIpv4 }) => CidrIpv4 === rule.CidrIpv4))
        .map((rule) => leftoverRule(client, rule, "path MTU discovery"));
    });
}

function allRules(client: EC2Client): Promise<SecurityGroupRule[]> {
  const pages = paginateDescribeSecurityGroupRules({ client, pageSize: 1000 }, {});
  return listing("ec2:DescribeSecurityGroupRules", pages, (page) => page.SecurityGroupRules);
}

function nlbRuleOf({ Description = "" }: SecurityGroupRule): { purpose?: string; loadBalancer?: string } {
  return NLB_RULE.exec(Description)?.groups ?? {};
}

function leftoverRule(client: EC2Client, rule: SecurityGroupRule, purpose: string): Leftover {
  const { SecurityGroupRuleId = "", GroupId, IsEgress } = rule;
  const input = { GroupId, SecurityGroupRuleIds: [SecurityGroupRuleId] };
  return {
    kind: "security group rule",
    name: SecurityGroupRuleId,
    detail: `in ${GroupId}, for ${purpose}`,
    remove: () =>
      IsEgress
        ? unlessGone("ec2:RevokeSecurityGroupEgress", client.send(new RevokeSecurityGroupEgressCommand(input)))
        : unlessGone("ec2:RevokeSecurityGroupIngress", client.send(new RevokeSecurityGroupIngressCommand(input))),
  };
}
