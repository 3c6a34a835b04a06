import { allow } from "../grants.js";
import type { Grant, GrantContext, ResourceSpec, Rules } from "../resource-spec.js";
import { items, type JsonObject, members, texts } from "../values.js";
import type { OpenstackResources } from "./resource-types.js";

/** The key of a server's metadata that holds the hash of what it was launched with. */
export const TEMPLATE_KEY = "keelson-template";

/** How an access rule's path begins for Swift. The `*` matches no slash, so the rest cannot be in another container. */
export const SWIFT_ACCOUNT_PATH = "/v1/*/";

const ANYWHERE = "0.0.0.0/0";
const words = (text: string): string[] => text.match(/\S+/g) ?? [];

/** Every type's region is the provider's, or else that of the caller's credentials. */
function plan(inPlace: string, keptIfOmitted = "", caveats: Rules["caveats"] = {}): Rules {
  return {
    inPlace: words(inPlace),
    keptIfOmitted: ["region", ...words(keptIfOmitted)],
    superseded: ["region"],
    caveats,
  };
}

/** The plan rules follow the provider's `ForceNew` and `Computed`. */
export const OPENSTACK_RESOURCES: Readonly<Record<keyof OpenstackResources, ResourceSpec>> = {
  // A smaller size is planned as an update, which Cinder refuses. The review of etcd's volumes says so.
  openstack_blockstorage_volume_v3: {
    role: "etcd-volume",
    plan: plan("enable_online_resize metadata name size volume_type", "availability_zone volume_type", {
      volume_type: {
        rule: "edit-ignored",
        subject: "etcd",
        message:
          "A volume keeps its type if the new one is on another of Cinder's back ends, or is encrypted differently. The apply still succeeds, but every later plan has the change again, which stops `keelson rolling-update`. Check the volumes afterwards.",
      },
    }),
  },
  // The provider also rebuilds and resizes in place, but that stops the server, so it is judged as a replacement.
  openstack_compute_instance_v2: {
    role: "machine",
    template: ({ metadata }) => texts(members(metadata)[TEMPLATE_KEY])[0],
    plan: plan("metadata name"),
  },
  openstack_compute_keypair_v2: { role: "none", plan: plan("") },
  openstack_compute_servergroup_v2: { role: "none", plan: plan("") },
  openstack_compute_volume_attach_v2: { role: "none", plan: plan("") },
  openstack_dns_recordset_v2: { role: "none", plan: plan("records ttl") },
  openstack_identity_application_credential_v3: {
    role: "grant",
    grants: accessRuleGrants,
    isMachineCredential: true,
    plan: plan(""),
  },
  openstack_lb_listener_v2: {
    role: "firewall",
    openings: listenerClients,
    plan: plan(
      "allowed_cidrs name tags timeout_client_data timeout_member_data",
      "timeout_client_data timeout_member_data",
    ),
  },
  openstack_lb_loadbalancer_v2: {
    role: "api-address",
    plan: plan("name tags", "flavor_id loadbalancer_provider vip_address"),
  },
  openstack_lb_member_v2: { role: "none", plan: plan("name tags") },
  openstack_lb_monitor_v2: {
    role: "none",
    plan: plan("delay expected_codes http_method max_retries max_retries_down name timeout url_path"),
  },
  openstack_lb_pool_v2: { role: "none", plan: plan("lb_method name tags") },
  openstack_networking_floatingip_v2: {
    role: "machine-address",
    // A machine's is named after its group and its ordinal.
    roleByName: (name) => (name.length === 1 ? { role: "api-address" } : undefined),
    plan: plan("description port_id subnet_id tags", "subnet_id", {
      subnet_id: {
        rule: "edit-ignored",
        subject: "floating-ips",
        message:
          "Only new floating IPs come from the other external subnet. The update that is planned leaves each existing one as it is.",
      },
    }),
  },
  openstack_networking_network_v2: {
    role: "network",
    plan: plan("admin_state_up name tags", "availability_zone_hints"),
  },
  openstack_networking_port_v2: {
    role: "none",
    roleByName: (name) => (name.length === 1 ? { role: "master-address" } : undefined),
    existingFirewalls: ({ security_group_ids }) => texts(security_group_ids).flatMap(existingGroup),
    plan: plan("admin_state_up allowed_address_pairs description fixed_ip name security_group_ids tags"),
  },
  openstack_networking_router_interface_v2: { role: "none", plan: plan("force_destroy") },
  openstack_networking_router_v2: {
    role: "nat-gateway",
    plan: plan("admin_state_up external_network_id name tags", "availability_zone_hints external_network_id", {
      availability_zone_hints: {
        rule: "apply-may-fail",
        subject: "router",
        message:
          "The router is replaced, which Neutron refuses while any floating IP depends on it. Machines lose their way out meanwhile, and then have another outbound address. Keep its availabilityZoneHints.",
      },
      external_network_id: {
        rule: "apply-may-fail",
        subject: "router",
        message:
          "The router moves to another external network, which Neutron refuses while a Service's load balancer has a floating IP on the old one. Delete those Services first. Outbound traffic gets another address, so update every allowlist that has it.",
      },
    }),
  },
  openstack_networking_secgroup_rule_v2: {
    role: "firewall",
    openings: ({ direction, remote_group_id, remote_ip_prefix }) =>
      direction === "ingress" && remote_group_id === undefined ? texts(remote_ip_prefix ?? ANYWHERE) : [],
    plan: plan(""),
  },
  openstack_networking_secgroup_v2: {
    role: "none",
    roleByName: (name) => (name.join() === "masters" ? { role: "deployment-id" } : undefined),
    plan: plan("description name tags"),
  },
  openstack_networking_subnet_v2: { role: "subnet", plan: plan("dns_nameservers name tags") },
  openstack_objectstorage_container_v1: {
    role: "store",
    guards: ({ container_read, container_write }) => (container_read || container_write ? [] : ["its empty ACLs"]),
    // The provider plans a new name as an update, which cannot rename a container. So that counts as its loss.
    plan: plan("container_read container_write force_destroy"),
  },
  openstack_objectstorage_object_v1: { role: "none", plan: plan("content content_type") },
};

/** The OVN provider has no such list, and leaves that to the members' security groups. Only a proxy has timeouts. */
function listenerClients({ allowed_cidrs, timeout_client_data }: JsonObject): string[] {
  const allowed = texts(allowed_cidrs);
  return allowed.length === 0 && timeout_client_data !== undefined ? [ANYWHERE] : allowed;
}

/** An ID as it is, and a look-up by the name that it asks for. */
function existingGroup(id: string): string[] {
  if (id.startsWith("${openstack_networking_secgroup_v2.")) return [];
  return [/^\$\{data\.\w+\.([^_]+)_/.exec(id)?.[1] ?? id];
}

/** A credential without access rules may do all that its user may. */
function accessRuleGrants({ access_rules }: JsonObject, { name: [holder = ""], describe }: GrantContext): Grant[] {
  const grants = items(access_rules).map((rule) => {
    const { service, method, path } = members(rule);
    return allow(
      holder,
      [`${service}:${method}`],
      [describe(path).replace(SWIFT_ACCOUNT_PATH, "").replaceAll("**", "*")],
    );
  });
  return grants.length > 0 ? grants : [allow(holder, ["*"])];
}
