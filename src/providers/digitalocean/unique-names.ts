import { literal, type Naming, type ProviderNames, unique } from "../unique-names.js";
import type { DigitaloceanResources } from "./resource-types.js";

const BUCKET = "Spaces bucket";

/** A manifest does not say which team a cluster is in, so any two may be in the same. */
const inTeam =
  (what: string): Naming =>
  ({ name }) =>
    unique(what, name, []);

const resources: Readonly<Record<keyof DigitaloceanResources, Naming | null>> = {
  digitalocean_droplet: null,
  digitalocean_firewall: inTeam("firewall"),
  digitalocean_loadbalancer: inTeam("load balancer"),
  // A name may have several records, and every cluster claims its API's name as such.
  digitalocean_record: null,
  digitalocean_spaces_bucket: ({ name }) => unique(BUCKET, name, []),
  digitalocean_spaces_bucket_object: null,
  digitalocean_spaces_key: null,
  // A team cannot hold one key twice, but two teams often have the same, and nothing could then lift the error.
  digitalocean_ssh_key: null,
  digitalocean_tag: inTeam("tag"),
  digitalocean_volume: ({ name, region }) => unique("volume", name, [literal(region)]),
  digitalocean_volume_attachment: null,
  digitalocean_vpc: inTeam("VPC"),
};

export const names: ProviderNames = {
  resources,
  bucket: (scheme, name) => (scheme === "do" ? { what: BUCKET, name, within: [] } : null),
};
