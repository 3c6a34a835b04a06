import { blocksIn, literal, type Naming, type ProviderNames, unique } from "../unique-names.js";
import type { GoogleResources } from "./resource-types.js";

const BUCKET = "Cloud Storage bucket";

/** `location` is the argument that holds the region or zone, for a type that is not global. */
function inProject(what: string, location?: string): Naming {
  return (args) => unique(what, args.name, [literal(args.project), ...(location ? [literal(args[location])] : [])]);
}

/** Only one gateway may serve a subnetwork's ranges. */
const nat: Naming = ({ project, region, subnetwork }) =>
  blocksIn(subnetwork).flatMap(({ name }) =>
    unique("Cloud NAT for the subnetwork", literal(name)?.split("/").at(-1), [literal(project), literal(region)]),
  );

const record: Naming = ({ name, project, managedZone }, { referenced }) => {
  const zone = literal(referenced(managedZone)?.name ?? managedZone);
  return unique("DNS record", literal(name)?.replace(/\.$/, ""), [literal(project), zone]);
};

const resources: Readonly<Record<keyof GoogleResources, Naming | null>> = {
  google_compute_address: inProject("address", "region"),
  google_compute_disk: inProject("disk", "zone"),
  google_compute_firewall: inProject("firewall rule"),
  google_compute_forwarding_rule: inProject("forwarding rule", "region"),
  google_compute_instance_group_manager: inProject("managed instance group", "zone"),
  google_compute_instance_template: null,
  google_compute_network: inProject("network"),
  google_compute_region_backend_service: inProject("backend service", "region"),
  google_compute_region_health_check: inProject("health check", "region"),
  google_compute_router: inProject("Cloud Router", "region"),
  google_compute_router_nat: nat,
  google_compute_subnetwork: inProject("subnetwork", "region"),
  google_container_cluster: inProject("GKE cluster", "location"),
  google_container_node_pool: null,
  google_dns_managed_zone_iam_member: null,
  google_dns_record_set: record,
  // Its ID holds the deployment's.
  google_iam_workload_identity_pool: null,
  google_iam_workload_identity_pool_provider: null,
  google_project_iam_custom_role: ({ roleId, project }) => unique("custom role", roleId, [literal(project)]),
  google_project_iam_member: null,
  google_secret_manager_secret_iam_member: null,
  google_service_account: ({ accountId, project }) => unique("service account", accountId, [literal(project)]),
  google_service_account_iam_member: null,
  google_storage_bucket: ({ name }) => unique(BUCKET, name, []),
  google_storage_bucket_iam_binding: null,
  google_storage_bucket_iam_member: null,
  google_storage_bucket_object: null,
};

export const names: ProviderNames = {
  resources,
  bucket: (scheme, name) => (scheme === "gs" ? { what: BUCKET, name, within: [] } : null),
};
