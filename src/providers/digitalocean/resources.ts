import { allow } from "../grants.js";
import type { Grant, GrantContext, ResourceSpec } from "../resource-spec.js";
import { block, items, type JsonObject, members, texts } from "../values.js";
import type { DigitaloceanResources } from "./resource-types.js";

/** Followed by the hash of what a droplet was created from. */
export const TEMPLATE_TAG_PREFIX = "keelson-template:";

/** The plan rules follow the provider's `ForceNew` and `CustomizeDiff`. */
export const DIGITALOCEAN_RESOURCES: Readonly<Record<keyof DigitaloceanResources, ResourceSpec>> = {
  digitalocean_droplet: {
    role: "machine",
    template: ({ tags }) =>
      texts(tags)
        .find((tag) => tag.startsWith(TEMPLATE_TAG_PREFIX))
        ?.slice(TEMPLATE_TAG_PREFIX.length),
    // The provider also resizes in place, but that restarts the droplet, so it is judged as a replacement.
    plan: { inPlace: ["name", "tags"] },
  },
  digitalocean_firewall: {
    role: "firewall",
    roleByName: (name) => (name.join() === "masters" ? { role: "deployment-id" } : undefined),
    openings: ({ inbound_rule }) => items(inbound_rule).flatMap((rule) => texts(members(rule).source_addresses)),
    plan: { inPlace: ["inbound_rule", "name", "outbound_rule", "tags"] },
  },
  digitalocean_loadbalancer: {
    role: "api-address",
    openings: loadBalancerClients,
    plan: {
      inPlace: ["droplet_tag", "firewall", "forwarding_rule", "healthcheck", "name", "size_unit"],
      keptIfOmitted: ["firewall", "healthcheck"],
    },
  },
  digitalocean_record: { role: "none", plan: { inPlace: ["name", "ttl", "value"] } },
  digitalocean_spaces_bucket: {
    role: "store",
    // An apply and the masters write all of the nodes' bucket again.
    roleByName: ([holder]) => (holder === "nodes" ? { role: "none" } : undefined),
    principal: ([holder]) => `the ${holder}' bucket`,
    guards: ({ acl = "private" }, { name }) => (acl === "private" ? [`the private ACL of the ${name[0]}' bucket`] : []),
    // The provider plans a new name as an update, which cannot rename a bucket. So that counts as its loss.
    plan: { inPlace: ["acl", "force_destroy", "lifecycle_rule", "versioning"] },
  },
  digitalocean_spaces_bucket_object: { role: "none", plan: { inPlace: ["content", "content_type"] } },
  digitalocean_spaces_key: {
    role: "grant",
    grants: keyGrants,
    isMachineCredential: true,
    // Masters lose no more than their second copy of a backup with one of these.
    roleByName: ([holder]) => (holder === "copies" ? { role: "none", isMachineCredential: false } : undefined),
    plan: { inPlace: ["grant", "name"] },
  },
  digitalocean_ssh_key: {
    role: "none",
    plan: { inPlace: ["name"], spelling: { public_key: (text) => text.trim() } },
  },
  digitalocean_tag: { role: "none", plan: {} },
  // A smaller size fails the plan, which the review of etcd's volumes says.
  digitalocean_volume: { role: "etcd-volume", plan: { inPlace: ["size", "tags"] } },
  digitalocean_volume_attachment: { role: "none", plan: {} },
  digitalocean_vpc: { role: "network", plan: { inPlace: ["name"] } },
};

/** With no rule that allows anyone, it admits all but those that it denies. */
function loadBalancerClients({ firewall }: JsonObject): string[] {
  const rangesOf = (list: "allow" | "deny"): string[] =>
    texts(block(firewall)[list]).map((rule) => rule.replace(/^cidr:/, "").replace(/^ip:(.*)/, "$1/32"));
  const allowed = rangesOf("allow");
  return allowed.length > 0 || rangesOf("deny").includes("0.0.0.0/0") ? allowed : ["0.0.0.0/0"];
}

const ACTIONS: Readonly<Record<string, readonly string[]>> = { read: ["read"], readwrite: ["read", "write"] };

/** A grant covers a whole bucket, and full access covers every bucket. */
function keyGrants({ grant }: JsonObject, { name: [holder = ""], describe }: GrantContext): Grant[] {
  return items(grant).map((each) => {
    const { bucket, permission } = members(each);
    const actions = ACTIONS[String(permission)];
    const principal = holder === "copies" ? "masters" : holder;
    return actions ? allow(principal, actions, [`${describe(bucket)}/*`]) : allow(principal, ["*"]);
  });
}
