import type { ResourceSpec } from "../resource-spec.js";
import type { OpenstackResources } from "./resource-types.js";

export const OPENSTACK_RESOURCES: Readonly<Record<keyof OpenstackResources, ResourceSpec>> = {
  openstack_blockstorage_volume_v3: { role: "etcd-volume", plan: {} },
  openstack_compute_instance_v2: { role: "none", plan: {} },
  openstack_compute_keypair_v2: { role: "none", plan: {} },
  openstack_compute_servergroup_v2: { role: "none", plan: {} },
  openstack_compute_volume_attach_v2: { role: "none", plan: {} },
  openstack_dns_recordset_v2: { role: "none", plan: {} },
  openstack_identity_application_credential_v3: { role: "none", plan: {} },
  openstack_lb_listener_v2: { role: "none", plan: {} },
  openstack_lb_loadbalancer_v2: { role: "none", plan: {} },
  openstack_lb_member_v2: { role: "none", plan: {} },
  openstack_lb_monitor_v2: { role: "none", plan: {} },
  openstack_lb_pool_v2: { role: "none", plan: {} },
  openstack_networking_floatingip_associate_v2: { role: "none", plan: {} },
  openstack_networking_floatingip_v2: { role: "none", plan: {} },
  openstack_networking_network_v2: { role: "network", plan: {} },
  openstack_networking_port_v2: { role: "none", plan: {} },
  openstack_networking_router_interface_v2: { role: "none", plan: {} },
  openstack_networking_router_v2: { role: "none", plan: {} },
  openstack_networking_secgroup_rule_v2: { role: "none", plan: {} },
  openstack_networking_secgroup_v2: { role: "none", plan: {} },
  openstack_networking_subnet_v2: { role: "subnet", plan: {} },
  openstack_objectstorage_container_v1: { role: "store", plan: {} },
  openstack_objectstorage_object_v1: { role: "none", plan: {} },
};
