// Plans in the form of `terraform show -json`, for a master with a volume, and a node.

const to = (address, attribute = "id") => ({ references: [`${address}.${attribute}`, address] });

export const [MASTER, NODE] = ["digitalocean_droplet.master_1_c", "digitalocean_droplet.nodes_1_c"];
export const VOLUME = "digitalocean_volume.main_1_c";
export const ATTACHMENT = "digitalocean_volume_attachment.main_1_c";
export const RECORD = "digitalocean_record.api_c";
export const DEPLOYMENT = "digitalocean_spaces_bucket_object.deployment_c";
export const FIREWALL = "digitalocean_firewall.nodes_c";
export const [PORT, FLOATING_IP] = ["port", "floatingip"].map((type) => `openstack_networking_${type}_v2.nodes_1_c`);

const EXPRESSIONS = {
  [MASTER]: { name: { constant_value: "master-1" } },
  [NODE]: { name: { constant_value: "nodes-1" }, network: [{ port: to(PORT) }], firewall: to(FIREWALL) },
  [VOLUME]: {},
  [ATTACHMENT]: { droplet_id: to(MASTER), volume_id: to(VOLUME) },
  [RECORD]: { value: to(MASTER, "ipv4_address"), ttl: { constant_value: 60 } },
  [DEPLOYMENT]: { content: { references: ["local.deployment_content"] } },
  [FIREWALL]: { description: { constant_value: { references: [MASTER] } } },
  [PORT]: {},
  [FLOATING_IP]: { port_id: to(PORT) },
};

export function change(address, actions, before, after, more = {}) {
  const [type, name] = address.split(".");
  return { address, mode: "managed", type, name, change: { actions: actions.split(" "), before, after, ...more } };
}

export function planOf(...changes) {
  const resources = Object.entries(EXPRESSIONS).map(([address, expressions]) => ({ address, expressions }));
  return { format_version: "1.2", resource_changes: changes, configuration: { root_module: { resources } } };
}

export const newMaster = change(MASTER, "create", null, { name: "master-1" });

/** All that a deleted master brings about. */
export const masterMade = [
  newMaster,
  change(ATTACHMENT, "create", null, { volume_id: "v" }),
  change(RECORD, "update", { value: "192.0.2.1", ttl: 60 }, { ttl: 60 }, { after_unknown: { value: true } }),
  change(DEPLOYMENT, "update", { content: "10.0.0.1", tags: [] }, { tags: null }, { after_unknown: { content: true } }),
];
