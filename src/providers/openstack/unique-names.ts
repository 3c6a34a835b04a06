import { literal, type Naming, type ProviderNames, unique } from "../unique-names.js";
import type { OpenstackResources } from "./resource-types.js";

const CONTAINER = "Swift container";

/** The credentials decide the project, so it may be any. */
function inRegion(what: string): Naming {
  return ({ name, region }) => unique(what, name, [null, literal(region)]);
}

/** Most of OpenStack's names need not be unique. Servers' must be for Keelson, which finds them and their ports so. */
const resources: Readonly<Record<keyof OpenstackResources, Naming | null>> = {
  openstack_blockstorage_volume_v3: null,
  openstack_compute_instance_v2: inRegion("server"),
  openstack_compute_keypair_v2: inRegion("key pair"),
  openstack_compute_servergroup_v2: null,
  openstack_compute_volume_attach_v2: null,
  openstack_dns_recordset_v2: ({ name, region }) =>
    unique("Designate record", literal(name)?.replace(/\.$/, ""), [null, literal(region)]),
  openstack_identity_application_credential_v3: ({ name }) => unique("application credential", name, [null]),
  openstack_lb_listener_v2: null,
  openstack_lb_loadbalancer_v2: null,
  openstack_lb_member_v2: null,
  openstack_lb_monitor_v2: null,
  openstack_lb_pool_v2: null,
  openstack_networking_floatingip_v2: null,
  openstack_networking_network_v2: null,
  openstack_networking_port_v2: null,
  openstack_networking_router_interface_v2: null,
  openstack_networking_router_v2: null,
  openstack_networking_secgroup_rule_v2: null,
  openstack_networking_secgroup_v2: null,
  openstack_networking_subnet_v2: null,
  openstack_objectstorage_container_v1: inRegion(CONTAINER),
  openstack_objectstorage_object_v1: null,
};

export const names: ProviderNames = {
  resources,
  bucket: (scheme, name) => (scheme === "swift" ? { what: CONTAINER, name, within: [null, null] } : null),
};
