import type { ResourceSpec } from "../resource-spec.js";
import type { DigitaloceanResources } from "./resource-types.js";

export const DIGITALOCEAN_RESOURCES: Readonly<Record<keyof DigitaloceanResources, ResourceSpec>> = {
  digitalocean_droplet: { role: "none", plan: {} },
  digitalocean_firewall: { role: "none", plan: {} },
  digitalocean_loadbalancer: { role: "none", plan: {} },
  digitalocean_record: { role: "none", plan: {} },
  digitalocean_reserved_ip: { role: "none", plan: {} },
  digitalocean_spaces_bucket: { role: "store", plan: {} },
  digitalocean_spaces_bucket_object: { role: "none", plan: {} },
  digitalocean_spaces_key: { role: "none", plan: {} },
  digitalocean_ssh_key: { role: "none", plan: {} },
  digitalocean_tag: { role: "none", plan: {} },
  digitalocean_volume: { role: "etcd-volume", plan: {} },
  digitalocean_volume_attachment: { role: "none", plan: {} },
  digitalocean_vpc: { role: "network", plan: {} },
};
