import type { ProviderPack } from "../provider.js";
import { review } from "./review.js";
import { schema } from "./schema.js";
import { names } from "./unique-names.js";

export const digitalocean: ProviderPack = {
  name: "digitalocean",
  source: "digitalocean/digitalocean",
  // From the release that the CDKTF package was built from. The generated types have no newer argument.
  version: ">= 2.71.0, < 3.0.0",
  schema,
  schemaSource: "cdktf",
  cdktfPackage: "@cdktf/provider-digitalocean",
  pulumiPackage: "@pulumi/digitalocean",
  pulumiModules: { digitalocean_loadbalancer: "loadBalancer", digitalocean_record: "dnsRecord" },
  listAttributes: {},
  lookups: ["digitalocean_domain", "digitalocean_ssh_key"],
  idArguments: /^vpcUuid$/,
  jsonArguments: [],
  // Every resource names its own region, and the token decides the team.
  location: {},
  review,
  names,
};
