import type { Handle } from "../../../graph/builder.js";
import { concat, type Text } from "../../../graph/value.js";
import type { Role, Traffic } from "../../../model/topology.js";
import { found } from "../../stack.js";
import type { OpenStackGroup } from "../facts.js";
import { securityGroupName, UUID } from "../names.js";
import { type IngressRule, ingressRules } from "../rules/ingress.js";
import { type ArgumentsOf, type OpenStackStack, UNIQUE } from "../stack.js";
import type { Slot } from "./slots.js";

/** Their IDs. */
export type SecurityGroups = ReadonlyMap<Role, Text>;

type RuleArguments = ArgumentsOf<"openstack_networking_secgroup_rule_v2">;

/** One for each role. The rules that a new group starts with are the site's choice, so they are deleted. */
export function addSecurityGroups(stack: OpenStackStack): SecurityGroups {
  const [{ name, groups }, { tags }, scope] = [stack.topology, stack, stack.component("Security")];
  const roles = (["master", "node", "bastion"] as const).filter((role) => groups.some((group) => group.role === role));
  return new Map(
    roles.map((role) => {
      const args = {
        name: securityGroupName(name, role),
        description: `The ${role}s of ${name}`,
        deleteDefaultRules: true,
        tags,
      };
      const id = scope.resource("openstack_networking_secgroup_v2", [`${role}s`], args, UNIQUE).ref("id");
      stack.output(`${role}_security_group_ids`, `The security groups of the ${role}s.`, [id]);
      return [role, id];
    }),
  );
}

export function securityGroupsOf(stack: OpenStackStack, own: SecurityGroups, group: OpenStackGroup): Text[] {
  const existing = group.cloudFacts.additionalSecurityGroups.map((name) =>
    UUID.test(name)
      ? name
      : stack.component("Security").lookup("openstack_networking_secgroup_v2", [name], { name }).ref("id"),
  );
  return [found(own, group.role), ...existing];
}

export function addRules(stack: OpenStackStack, groups: SecurityGroups, slots: readonly Slot[]): Handle[] {
  const addresses = new Map(slots.map(({ group, privateAddress }) => [group.name, privateAddress]));
  const remoteOf = ({ from }: IngressRule): Pick<RuleArguments, "remoteGroupId" | "remoteIpPrefix"> => {
    if ("role" in from) return { remoteGroupId: found(groups, from.role) };
    return { remoteIpPrefix: "cidr" in from ? from.cidr : concat(found(addresses, from.master), "/32") };
  };
  const add = (name: readonly string[], args: RuleArguments): Handle =>
    stack.component("Security").resource("openstack_networking_secgroup_rule_v2", name, args, UNIQUE);
  const outbound = [...groups].flatMap(([role, securityGroupId]) =>
    ["IPv4", "IPv6"].map((ethertype) =>
      add([`${role}s`, "egress", ethertype], { securityGroupId, direction: "egress", ethertype }),
    ),
  );
  const inbound = ingressRules(stack.topology).map((rule) => {
    const args = {
      securityGroupId: found(groups, rule.to),
      direction: "ingress",
      ethertype: "cidr" in rule.from && rule.from.cidr.includes(":") ? "IPv6" : "IPv4",
      ...remoteOf(rule),
      ...trafficOf(rule),
      description: rule.purpose,
    };
    return add(rule.name, args);
  });
  return [...outbound, ...inbound];
}

const IP_IN_IP = "4";

function trafficOf({ protocol, ports }: Traffic): Pick<RuleArguments, "protocol" | "portRangeMin" | "portRangeMax"> {
  if (protocol === "all") return {};
  // Neutron stores the whole range as none, which every plan would then want to replace.
  const isWhole = !ports || (ports[0] === 1 && ports[1] === 65535);
  return {
    protocol: protocol === "ipip" ? IP_IN_IP : protocol,
    ...(!isWhole && { portRangeMin: ports[0], portRangeMax: ports[1] }),
  };
}
