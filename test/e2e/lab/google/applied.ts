import type { Terraform } from "../../support/terraform.js";
import { type Group, made } from "../cloud.js";
import type { LoadBalancer } from "../load-balancer.js";
import { type Binding, predefinedRoles } from "./iam.js";

/** In one of the ranges from which Google checks the backends of a passthrough load balancer. */
const HEALTH_CHECKER = "35.191.0.1";

/** An instance group manager, with its template. */
export interface Manager {
  readonly name: string;
  /** The instance group of the manifest that it is a part of. */
  readonly group: string;
  readonly role: Group["role"];
  readonly size: number;
  readonly template: string;
  readonly canForward: boolean;
  readonly zone: string;
  readonly baseName: string;
  readonly account: string;
  readonly metadata: Readonly<Record<string, string>>;
  readonly subnet: string;
  /** The address that its template names. */
  readonly address: string | undefined;
  /** The existing disks that its template names. */
  readonly disks: readonly { readonly source: string; readonly deviceName: string; readonly autoDelete: boolean }[];
}

/** What an apply made, as the provider read it back from the stand-in. */
export interface Applied {
  readonly managers: readonly Manager[];
  readonly bucket: string;
  readonly bindings: readonly Binding[];
  readonly loadBalancer: LoadBalancer;
  readonly rules: readonly FirewallRule[];
}

export interface FirewallRule {
  name: string;
  direction: string;
  disabled: boolean;
  allow: { protocol: string; ports: string[] | null }[];
  deny: unknown[] | null;
  source_ranges: string[] | null;
  destination_ranges: string[] | null;
  source_service_accounts: string[] | null;
  target_service_accounts: string[] | null;
  source_tags: string[] | null;
  target_tags: string[] | null;
}

interface Grant {
  role: string;
  member: string;
  condition: { expression: string }[];
}

interface Resources {
  google_compute_firewall: FirewallRule;
  google_compute_instance_group_manager: {
    name: string;
    zone: string;
    base_instance_name: string;
    target_size: number;
    instance_group: string;
    version: [{ instance_template: string }];
  };
  google_compute_instance_template: {
    self_link: string;
    can_ip_forward: boolean;
    labels: Record<string, string>;
    metadata: Record<string, string>;
    service_account: [{ email: string }];
    network_interface: [{ subnetwork: string; network_ip: string }];
    disk: { source: string; device_name: string; auto_delete: boolean }[];
  };
  google_compute_subnetwork: { self_link: string; ip_cidr_range: string };
  google_compute_forwarding_rule: { ip_address: string; ports: [string] };
  google_compute_region_backend_service: { backend: { group: string }[] };
  google_compute_region_health_check: { https_health_check: [{ request_path: string }] };
  google_storage_bucket: { name: string };
  google_storage_bucket_iam_member: Grant & { bucket: string };
  google_project_iam_member: Grant & { project: string };
  google_project_iam_custom_role: { name: string; permissions: string[] };
}

export async function readApplied(terraform: Terraform): Promise<Applied> {
  const state = await terraform.resourcesByType();
  const all = <Type extends keyof Resources>(type: Type) => (state.get(type) ?? []) as unknown as Resources[Type][];
  const one = <Type extends keyof Resources>(type: Type, wanted = (_: Resources[Type]) => true) =>
    made(all(type).find(wanted), `such a ${type}`);

  const managerOf = (manager: Resources["google_compute_instance_group_manager"]): Manager => {
    const link = manager.version[0].instance_template;
    const template = one("google_compute_instance_template", ({ self_link }) => self_link === link);
    const [{ subnetwork, network_ip }] = template.network_interface;
    return {
      name: manager.name,
      template: link,
      canForward: template.can_ip_forward,
      group: made(template.metadata["keelson-group"], `a group's name in ${link}`),
      role: "k8s-io-role-node" in template.labels ? "node" : "master",
      size: manager.target_size,
      zone: manager.zone,
      baseName: manager.base_instance_name,
      account: template.service_account[0].email,
      metadata: template.metadata,
      subnet: one("google_compute_subnetwork", ({ self_link }) => self_link === subnetwork).ip_cidr_range,
      address: network_ip || undefined,
      disks: template.disk
        .filter(({ source }) => source)
        .map(({ source, device_name, auto_delete }) => ({ source, deviceName: device_name, autoDelete: auto_delete })),
    };
  };

  const bindingOf = (on: string, { role, member, condition }: Grant): Binding => {
    const custom = all("google_project_iam_custom_role").find(({ name }) => name === role);
    const permissions = custom?.permissions ?? predefinedRoles[role] ?? [];
    return { on, member, permissions, condition: condition[0]?.expression };
  };
  const bucket = one("google_storage_bucket").name;
  const bindings = [
    ...all("google_storage_bucket_iam_member").map((grant) =>
      bindingOf(`projects/_/buckets/${grant.bucket.replace(/^b\//, "")}`, grant),
    ),
    // A bucket lies in its project, though its name does not say so.
    ...all("google_project_iam_member").flatMap((grant) =>
      [`projects/${grant.project}`, `projects/_/buckets/${bucket}`].map((on) => bindingOf(on, grant)),
    ),
  ];

  // The load balancer changes no port.
  const rule = one("google_compute_forwarding_rule");
  const port = Number(rule.ports[0]);
  const targets = one("google_compute_region_backend_service").backend.map(({ group }) => {
    const manager = one("google_compute_instance_group_manager", ({ instance_group }) => instance_group === group);
    return { host: made(managerOf(manager).address, `a fixed address in ${group}`), port };
  });
  const healthPath = one("google_compute_region_health_check").https_health_check[0].request_path;

  const managers = all("google_compute_instance_group_manager").map(managerOf);
  const address = rule.ip_address;
  const loadBalancer = {
    name: address,
    address,
    port,
    source: HEALTH_CHECKER,
    isPassthrough: true,
    targets,
    healthPath,
  };
  return { managers, bucket, bindings, loadBalancer, rules: all("google_compute_firewall") };
}
