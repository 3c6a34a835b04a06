import type { Terraform } from "../../support/terraform.js";
import { type Group, made } from "../cloud.js";
import type { LoadBalancer } from "../load-balancer.js";
import type { Statement } from "./policy.js";

export type Tags = Readonly<Record<string, string>>;

export interface Role {
  readonly arn: string;
  readonly statements: readonly Statement[];
}

export interface AppliedRole extends Role {
  readonly name: string;
  readonly trust: readonly Statement[];
}

export interface ScalingGroup extends Group {
  /** Its name in Auto Scaling. */
  readonly cloudName: string;
  readonly size: number;
  readonly max: number;
  readonly instanceType: string;
  readonly template: { readonly id: string; readonly version: string };
  readonly userData: string;
  readonly identity: Role;
  readonly tags: Tags;
  readonly zone: string;
  readonly vpcId: string;
  readonly subnetId: string;
  readonly subnet: string;
  readonly securityGroups: readonly string[];
  /** Whether an instance starts with the source and destination check on. */
  readonly checksAddresses: boolean;
  readonly metadataHops: number;
  /** The names of its volumes beside the root. */
  readonly devices: readonly string[];
  /** The address of the network interface that its template names. */
  readonly address: string | undefined;
}

/** What an apply made, as the provider read it back from moto. */
export interface Applied {
  readonly groups: readonly ScalingGroup[];
  readonly volumes: readonly Resources["aws_ebs_volume"][];
  readonly roles: readonly AppliedRole[];
  readonly providers: readonly Resources["aws_iam_openid_connect_provider"][];
  /** The store. */
  readonly bucket: string;
  /** Of every bucket. */
  readonly bucketPolicy: readonly Statement[];
  readonly loadBalancer: LoadBalancer;
  readonly loadBalancerGroups: readonly string[];
  readonly ingress: readonly SecurityRule[];
  readonly egress: readonly SecurityRule[];
}

export interface SecurityRule {
  security_group_id: string;
  ip_protocol: string;
  from_port: number | null;
  to_port: number | null;
  cidr_ipv4: string | null;
  cidr_ipv6: string | null;
  prefix_list_id: string | null;
  referenced_security_group_id: string | null;
}

interface Resources {
  aws_autoscaling_group: {
    name: string;
    min_size: number;
    max_size: number;
    launch_template: [{ id: string; version: string }];
    vpc_zone_identifier: string[];
    tag: { key: string; value: string; propagate_at_launch: boolean }[];
  };
  aws_launch_template: {
    id: string;
    user_data: string;
    iam_instance_profile: [{ arn: string }];
    instance_type: string;
    block_device_mappings: { device_name: string }[];
    metadata_options: [{ http_put_response_hop_limit: number }];
    network_interfaces: [{ network_interface_id: string; security_groups: string[] }];
    tag_specifications: { resource_type: string; tags: Tags }[];
  };
  aws_network_interface: {
    id: string;
    private_ip: string;
    subnet_id: string;
    security_groups: string[];
    source_dest_check: boolean;
  };
  aws_vpc_security_group_ingress_rule: SecurityRule;
  aws_vpc_security_group_egress_rule: SecurityRule;
  aws_subnet: { id: string; vpc_id: string; availability_zone: string; cidr_block: string };
  aws_iam_instance_profile: { arn: string; role: string };
  aws_iam_role: { name: string; arn: string; assume_role_policy: string };
  aws_iam_openid_connect_provider: { arn: string; url: string; client_id_list: string[] };
  aws_iam_role_policy: { role: string; policy: string };
  aws_ebs_volume: { id: string; arn: string; availability_zone: string; tags: Tags };
  aws_s3_bucket_policy: { bucket: string; policy: string };
  aws_lb: { dns_name: string; security_groups: string[]; subnet_mapping: [{ subnet_id: string }] };
  aws_lb_listener: { port: number };
  aws_lb_target_group: { health_check: [{ path: string }] };
  aws_lb_target_group_attachment: { target_id: string; port: number };
}

export async function readApplied(terraform: Terraform): Promise<Applied> {
  const state = await terraform.resourcesByType();
  const all = <Type extends keyof Resources>(type: Type) => (state.get(type) ?? []) as unknown as Resources[Type][];
  const one = <Type extends keyof Resources>(type: Type, wanted = (_: Resources[Type]) => true) => {
    const found = all(type).find(wanted);
    if (!found) throw new Error(`The apply made no such ${type}`);
    return found;
  };

  const roles = all("aws_iam_role").map(({ name, arn, assume_role_policy }) => ({
    name,
    arn,
    trust: statementsOf({ policy: assume_role_policy }),
    statements: all("aws_iam_role_policy").flatMap((policy) => (policy.role === name ? statementsOf(policy) : [])),
  }));
  const groups = all("aws_autoscaling_group").map((group): ScalingGroup => {
    const template = one("aws_launch_template", ({ id }) => id === group.launch_template[0].id);
    const fixed = all("aws_network_interface").find(
      ({ id }) => id === template.network_interfaces[0].network_interface_id,
    );
    const subnet = one("aws_subnet", ({ id }) => id === (fixed?.subnet_id ?? group.vpc_zone_identifier[0]));
    const { role } = one("aws_iam_instance_profile", ({ arn }) => arn === template.iam_instance_profile[0].arn);
    const tags: Tags = {
      ...template.tag_specifications.find(({ resource_type }) => resource_type === "instance")?.tags,
      ...Object.fromEntries(group.tag.filter((tag) => tag.propagate_at_launch).map(({ key, value }) => [key, value])),
    };
    return {
      name: tags["kops.k8s.io/instancegroup"] ?? "",
      role: "k8s.io/role/master" in tags ? "master" : "node",
      size: group.min_size,
      cloudName: group.name,
      max: group.max_size,
      template: group.launch_template[0],
      userData: Buffer.from(template.user_data, "base64").toString(),
      identity: made(
        roles.find(({ name }) => name === role),
        `the role ${role}`,
      ),
      devices: template.block_device_mappings
        .map(({ device_name }) => device_name)
        .filter((name) => name !== "/dev/sda1"),
      tags,
      zone: subnet.availability_zone,
      instanceType: template.instance_type,
      vpcId: subnet.vpc_id,
      subnetId: subnet.id,
      subnet: subnet.cidr_block,
      securityGroups: (fixed ?? template.network_interfaces[0]).security_groups,
      checksAddresses: fixed?.source_dest_check ?? true,
      metadataHops: template.metadata_options[0].http_put_response_hop_limit,
      address: fixed?.private_ip,
    };
  });

  const balancer = one("aws_lb");
  const balancerSubnet = one("aws_subnet", ({ id }) => id === balancer.subnet_mapping[0].subnet_id);
  return {
    groups,
    ingress: all("aws_vpc_security_group_ingress_rule"),
    egress: all("aws_vpc_security_group_egress_rule"),
    loadBalancerGroups: balancer.security_groups,
    volumes: all("aws_ebs_volume"),
    roles,
    providers: all("aws_iam_openid_connect_provider").map((each) => ({
      ...each,
      url: each.url.replace("https://", ""),
    })),
    bucket: one("aws_s3_bucket_policy", ({ policy }) => policy.includes("/secrets/")).bucket,
    bucketPolicy: all("aws_s3_bucket_policy").flatMap(statementsOf),
    loadBalancer: {
      name: balancer.dns_name,
      address: "203.0.113.1",
      // AWS gives an instance none of a subnet's first four addresses.
      source: balancerSubnet.cidr_block.replace(/\d+\/\d+$/, "3"),
      isPassthrough: false,
      port: one("aws_lb_listener").port,
      healthPath: one("aws_lb_target_group").health_check[0].path,
      targets: all("aws_lb_target_group_attachment").map(({ target_id, port }) => ({ host: target_id, port })),
    },
  };
}

function statementsOf({ policy }: { policy: string }): Statement[] {
  return JSON.parse(policy).Statement;
}
