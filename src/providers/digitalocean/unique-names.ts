import type { Naming, ProviderNames } from "../unique-names.js";
import type { DigitaloceanResources } from "./resource-types.js";

const resources: Readonly<Record<keyof DigitaloceanResources, Naming | null>> = {
  digitalocean_droplet: null,
  digitalocean_firewall: null,
  digitalocean_loadbalancer: null,
  digitalocean_record: null,
  digitalocean_reserved_ip: null,
  digitalocean_spaces_bucket: null,
  digitalocean_spaces_bucket_object: null,
  digitalocean_spaces_key: null,
  digitalocean_ssh_key: null,
  digitalocean_tag: null,
  digitalocean_volume: null,
  digitalocean_volume_attachment: null,
  digitalocean_vpc: null,
};

export const names: ProviderNames = { resources, bucket: () => null };
