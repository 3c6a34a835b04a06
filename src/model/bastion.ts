import { sortedSet } from "../base/order.js";
import type { Context } from "./cloud.js";
import { servedName } from "./dns.js";
import { exposureOf } from "./groups.js";
import { resolveLoadBalancerSubnets } from "./load-balancer-subnets.js";
import type { Bastion, DnsZone, Group, Network } from "./topology.js";

export const SSH_PORT = 22;
/** The shortest idle timeout that a network load balancer accepts. */
const SHORTEST_IDLE_SECONDS = 60;

export function resolveBastion(
  context: Context,
  network: Network,
  groups: readonly Group[],
  dns: DnsZone | null,
): Bastion | null {
  const { spec, manifest, cloud, problems } = context;
  const written = spec.topology?.bastion;
  const place = context.place.at("topology", "bastion");
  const targets = groups.filter(({ role }) => role === "bastion");
  if (targets.length === 0) {
    if (written && manifest.hasAllGroups) {
      problems.warn(
        place,
        "no group has the role Bastion, so none is built",
        "Add such a group, or remove this field.",
      );
    }
    return null;
  }

  const exposed = groups.find((group) => group.role !== "bastion" && exposureOf(group, network) === "public");
  if (cloud.profile.alwaysPublic) {
    const message = `Keelson builds no bastion on ${cloud.profile.title}, where every machine has a public address`;
    problems.error(place, message, "Leave the bastion out. The ranges in sshAccess reach each machine directly.");
  } else if (exposed) {
    const message = `a bastion needs a private topology, but ${exposed.name} is in a public subnet`;
    problems.error(place, message, "Make masters and nodes private (--topology private), or leave the bastion out.");
  }
  const idle = written?.idleTimeoutSeconds;
  const isDirect = cloud.profile.directBastion;
  if (idle !== undefined && isDirect) {
    problems.warn(
      place.at("idleTimeoutSeconds"),
      "the bastion has no load balancer, so nothing times out",
      "Remove it.",
    );
  } else if (idle !== undefined && idle < SHORTEST_IDLE_SECONDS) {
    const message = `the load balancer's idle timeout must be at least ${SHORTEST_IDLE_SECONDS} seconds, not ${idle}`;
    problems.warn(place.at("idleTimeoutSeconds"), message, `Write ${SHORTEST_IDLE_SECONDS} or more.`);
  }

  const name = written?.bastionPublicName;
  if (name !== undefined && dns === null) {
    problems.warn(
      place.at("bastionPublicName"),
      `the cluster has no DNS records, so ${name} is not created`,
      "Remove it.",
    );
  }
  const internal = written?.loadBalancer?.type === "Internal";
  const idleTimeoutSeconds = idle === undefined ? null : Math.max(idle, SHORTEST_IDLE_SECONDS);
  return {
    publicName: name === undefined ? null : servedName(context, dns, name, place.at("bastionPublicName")),
    balancer: {
      internal,
      subnets: isDirect
        ? []
        : resolveLoadBalancerSubnets(context, {
            network,
            internal,
            targets,
            written: [],
            place: place.at("loadBalancer"),
          }),
      listeners: [{ port: SSH_PORT, tls: null, idleTimeoutSeconds }],
      crossZone: true,
      securityGroupOverride: null,
      additionalSecurityGroups: sortedSet(written?.loadBalancer?.additionalSecurityGroups ?? []),
      accessLog: null,
    },
    ...(isDirect && { isDirect }),
  };
}
