import type { Naming, ProviderNames } from "../unique-names.js";
import type { OpenstackResources } from "./resource-types.js";

const resources: Readonly<Record<keyof OpenstackResources, Naming | null>> = {
  openstack_blockstorage_volume_v3: null,
  openstack_compute_instance_v2: null,
  openstack_compute_keypair_v2: null,
  openstack_compute_servergroup_v2: null,
  openstack_compute_volume_attach_v2: null,
  openstack_dns_recordset_v2: null,
  openstack_identity_application_credential_v3: null,
  openstack_lb_listener_v2: null,
  openstack_lb_loadbalancer_v2: null,
  openstack_lb_member_v2: null,
  openstack_lb_monitor_v2: null,
  openstack_lb_pool_v2: null,
  openstack_networking_floatingip_associate_v2: null,
  openstack_networking_floatingip_v2: null,
  openstack_networking_network_v2: null,
  openstack_networking_port_v2: null,
  openstack_networking_router_interface_v2: null,
  openstack_networking_router_v2: null,
  openstack_networking_secgroup_rule_v2: null,
  openstack_networking_secgroup_v2: null,
  openstack_networking_subnet_v2: null,
  openstack_objectstorage_container_v1: null,
  openstack_objectstorage_object_v1: null,
};

export const names: ProviderNames = { resources, bucket: () => null };
