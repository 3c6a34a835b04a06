import { sortedSet } from "../../../base/order.js";
import type { Handle } from "../../../graph/builder.js";
import type { Text } from "../../../graph/value.js";
import type { Role } from "../../../model/topology.js";
import { type DigitalOceanStack, UNIQUE } from "../facts.js";
import { ownerTag, resourceName, roleTag } from "../names.js";
import { ALL_TRAFFIC, type InboundRule, inboundRules } from "../rules/firewall.js";

/** A cluster here has no bastion, which needs private subnets. */
const ROLES = ["master", "node"] as const satisfies Role[];
type ByRole<Value> = Readonly<Record<(typeof ROLES)[number], Value>>;

export type Tags = ByRole<Text> & { readonly owner: Handle };
export type Firewalls = ByRole<Handle<"id">>;

/** A firewall or load balancer can name only a tag that exists. Droplets and volumes make their other tags themselves. */
export function addTags(stack: DigitalOceanStack): Tags {
  const { name } = stack.topology;
  const add = (label: string, tag: string): Handle<"name"> =>
    stack.component("Security").resource("digitalocean_tag", [label], { name: tag }, UNIQUE);
  return {
    owner: add("cluster", ownerTag(name)),
    master: add("masters", roleTag(name, "master")).ref("name"),
    node: add("nodes", roleTag(name, "node")).ref("name"),
  };
}

/** Each applies to a tag, and so to a droplet from the moment that it is created. */
export function addFirewalls(stack: DigitalOceanStack, tags: Tags, loadBalancerId: Text | undefined): Firewalls {
  const { topology } = stack;
  const inbound = ({ sources, ...traffic }: InboundRule) => {
    const parties = sources.flatMap((source) => ("party" in source ? source.party : []));
    const ranges = sortedSet(sources.flatMap((source) => ("cidr" in source ? source.cidr : [])));
    return {
      ...traffic,
      sourceAddresses: unlessEmpty(ranges),
      sourceTags: unlessEmpty(ROLES.filter((role) => parties.includes(role)).map((role) => tags[role])),
      sourceLoadBalancerUids: loadBalancerId && parties.includes("api-balancer") ? [loadBalancerId] : undefined,
    };
  };
  const add = (role: keyof Firewalls, protect: boolean): Handle<"id"> => {
    const args = {
      name: resourceName(topology.name, `${role}s`),
      tags: [tags[role]],
      inboundRule: inboundRules(topology, role).map(inbound),
      // Without these, nothing may leave.
      outboundRule: ALL_TRAFFIC.map((traffic) => ({ ...traffic, destinationAddresses: ["0.0.0.0/0", "::/0"] })),
    };
    return stack.component("Security").resource("digitalocean_firewall", [`${role}s`], args, { ...UNIQUE, protect });
  };
  // The ID of the masters' is also the deployment's.
  return { master: add("master", topology.deletionProtection), node: add("node", false) };
}

function unlessEmpty<Item>(list: readonly Item[]): readonly Item[] | undefined {
  return list.length > 0 ? list : undefined;
}
