import type { ProviderPack } from "../provider.js";
import { review } from "./review.js";
import { schema } from "./schema.js";
import { names } from "./unique-names.js";

export const openstack: ProviderPack = {
  name: "openstack",
  source: "terraform-provider-openstack/openstack",
  // From the release that the types were generated from.
  version: ">= 3.4.0, < 4.0.0",
  schema,
  schemaSource: "binary",
  cdktfPackage: null,
  // @pulumi/openstack is years behind the plug-in, so the schema is fitted to the SDK for Python.
  pulumiPackage: null,
  pulumiPluginVersion: "5.5.3",
  pulumiModules: {
    "data.openstack_dns_zone_v2": "dns/get_dns_zone",
    openstack_lb_listener_v2: "loadbalancer/listener",
    openstack_lb_loadbalancer_v2: "loadbalancer/load_balancer",
    openstack_lb_member_v2: "loadbalancer/member",
    openstack_lb_monitor_v2: "loadbalancer/monitor",
    openstack_lb_pool_v2: "loadbalancer/pool",
    openstack_objectstorage_object_v1: "objectstorage/container_object",
  },
  lookups: [
    "openstack_dns_zone_v2",
    "openstack_identity_auth_scope_v3",
    "openstack_images_image_v2",
    "openstack_networking_network_v2",
    "openstack_networking_secgroup_v2",
    "openstack_networking_subnet_v2",
  ],
  listAttributes: {
    "data.openstack_identity_auth_scope_v3": ["service_catalog"],
    openstack_networking_port_v2: ["all_fixed_ips"],
  },
  idArguments: /Ids?$/,
  jsonArguments: [],
  location: {},
  review,
  names,
};
