import type { Session } from "../../openstack/session.js";

export interface Server {
  readonly id: string;
  readonly name: string;
  readonly status: string;
  readonly metadata: Readonly<Record<string, string>>;
  readonly "OS-EXT-STS:task_state": string | null;
}

export interface Port {
  readonly id: string;
  readonly device_id: string;
  readonly security_groups: readonly string[];
  readonly fixed_ips: readonly { readonly ip_address: string }[];
  readonly allowed_address_pairs: readonly { readonly ip_address: string }[];
}

export interface Rule {
  readonly security_group_id: string;
  readonly direction: "ingress" | "egress";
  readonly ethertype: "IPv4" | "IPv6";
  readonly protocol: string | null;
  readonly port_range_min: number | null;
  readonly port_range_max: number | null;
  readonly remote_ip_prefix: string | null;
  readonly remote_group_id: string | null;
}

export interface Volume {
  readonly id: string;
  readonly status: string;
  readonly metadata: Readonly<Record<string, string>>;
  readonly attachments: readonly { readonly server_id: string }[];
}

/** The API's load balancer. */
export interface Octavia {
  readonly floatingAddress: string;
  /** The range of the subnet that its amphorae are in. */
  readonly subnet: string;
  readonly port: number;
  readonly allowedRanges: readonly string[];
  readonly members: readonly { readonly address: string; readonly protocol_port: number }[];
  readonly healthPath: string;
}

/** What the services themselves hold for a project, whatever Terraform's state says. */
export interface Applied {
  readonly servers: readonly Server[];
  readonly ports: readonly Port[];
  readonly rules: readonly Rule[];
  readonly volumes: readonly Volume[];
}

export async function readApplied(member: Session): Promise<Applied> {
  // In this order, a server's port and volumes are never older than it.
  return {
    servers: await member.list("compute", "/servers/detail"),
    ports: await member.list("network", "/v2.0/ports"),
    rules: await member.list("network", "/v2.0/security-group-rules"),
    volumes: await member.list("block-storage", "/volumes/detail"),
  };
}

/** Nova and Cinder go on working after they have answered. */
export function isInProgress({ servers, volumes }: Applied): boolean {
  return (
    servers.some((server) => server.status === "BUILD" || server["OS-EXT-STS:task_state"] !== null) ||
    volumes.some(({ status }) => status !== "available" && status !== "in-use")
  );
}

export async function readOctavia(member: Session): Promise<Octavia> {
  const only = async <Thing>(type: "network" | "load-balancer", path: string): Promise<Thing> => {
    const [thing, ...more] = await member.list<Thing>(type, path);
    if (!thing || more.length > 0) throw new Error(`The lab needs exactly one of ${path}`);
    return thing;
  };
  const lbaas = <Thing>(kind: string) => only<Thing>("load-balancer", `/v2/lbaas/${kind}`);
  const vip = await lbaas<{ vip_port_id: string; vip_subnet_id: string }>("loadbalancers");
  const listener = await lbaas<{ protocol_port: number; allowed_cidrs: string[] | null; default_pool_id: string }>(
    "listeners",
  );
  const floating = await only<{ floating_ip_address: string }>(
    "network",
    `/v2.0/floatingips?port_id=${vip.vip_port_id}`,
  );
  return {
    floatingAddress: floating.floating_ip_address,
    subnet: (await only<{ cidr: string }>("network", `/v2.0/subnets?id=${vip.vip_subnet_id}`)).cidr,
    port: listener.protocol_port,
    allowedRanges: listener.allowed_cidrs ?? ["0.0.0.0/0"],
    members: await member.list("load-balancer", `/v2/lbaas/pools/${listener.default_pool_id}/members`),
    healthPath: (await lbaas<{ url_path: string }>("healthmonitors")).url_path,
  };
}

export const addressesOf = ({ fixed_ips }: Port): string[] => fixed_ips.map(({ ip_address }) => ip_address);
