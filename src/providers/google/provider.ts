import type { ProviderPack } from "../provider.js";
import { review } from "./review.js";
import { schema } from "./schema.js";
import { names } from "./unique-names.js";

export const google: ProviderPack = {
  name: "google",
  source: "hashicorp/google",
  // From the release that the CDKTF package was built from, to the end of the major version that the tests run.
  version: ">= 6.50.0, < 8.0.0",
  schema,
  schemaSource: "binary",
  cdktfPackage: "@cdktf/provider-google",
  pulumiPackage: "@pulumi/gcp",
  pulumiModules: { google_service_account: "serviceaccount/account" },
  listAttributes: {},
  lookups: ["google_compute_default_service_account", "google_container_cluster", "google_dns_managed_zone"],
  idArguments: /Ids?$|^(network|subnetwork)$/,
  jsonArguments: [],
  // Every resource names its own project and location, so the caller's provider cannot misplace one.
  location: {},
  review,
  names,
};
