import * as z from "zod";
import type { Collection } from "./client.js";

// What the operating commands list, with only the fields that they read.

export type ItemOf<C> = C extends Collection<infer T> ? T : never;

const text = z
  .string()
  .nullish()
  .transform((value) => value ?? "");
const texts = z.array(z.string()).default([]);
const metadata = z
  .record(z.string(), z.string())
  .nullish()
  .transform((value) => value ?? {});
const stored = z.object({ id: z.string(), name: text, status: z.string(), metadata });

const address = z.object({ addr: z.string(), version: z.int(), "OS-EXT-IPS:type": z.string().optional() });
const server = z.object({
  id: z.string(),
  name: z.string(),
  status: z.string(),
  "OS-EXT-STS:task_state": text,
  created: z.coerce.date(),
  metadata,
  addresses: z.record(z.string(), z.array(address)).default({}),
  fault: z.object({ message: z.string() }).optional(),
});

const port = z.object({
  id: z.string(),
  name: text,
  network_id: z.string(),
  device_id: text,
  device_owner: text,
  fixed_ips: z.array(z.object({ subnet_id: z.string(), ip_address: z.string() })),
  security_groups: texts,
  tags: texts,
});

const router = z.object({
  id: z.string(),
  name: text,
  routes: z.array(z.object({ destination: z.string(), nexthop: z.string() })).default([]),
});

const loadBalancer = z.object({
  id: z.string(),
  name: text,
  provisioning_status: z.string(),
  vip_address: text,
  vip_port_id: text,
  tags: texts,
});

export const SERVERS = {
  service: "Nova",
  path: "/servers/detail",
  key: "servers",
  rule: "os_compute_api:servers:detail",
  item: server,
} as const;

export const PORTS = { service: "Neutron", path: "/ports", key: "ports", rule: "get_port", item: port } as const;

export const NETWORKS = {
  service: "Neutron",
  path: "/networks",
  key: "networks",
  rule: "get_network",
  item: z.object({ id: z.string() }),
  includesShared: true,
} as const;

export const SUBNETS = {
  service: "Neutron",
  path: "/subnets",
  key: "subnets",
  rule: "get_subnet",
  item: z.object({ id: z.string(), network_id: z.string(), ip_version: z.int(), cidr: z.string() }),
  includesShared: true,
} as const;

export const ROUTERS = {
  service: "Neutron",
  path: "/routers",
  key: "routers",
  rule: "get_router",
  item: router,
} as const;

export const FLOATING_IPS = {
  service: "Neutron",
  path: "/floatingips",
  key: "floatingips",
  rule: "get_floatingip",
  item: z.object({ id: z.string(), floating_ip_address: z.string(), port_id: text, description: text }),
} as const;

export const SECURITY_GROUPS = {
  service: "Neutron",
  path: "/security-groups",
  key: "security_groups",
  rule: "get_security_group",
  item: z.object({ id: z.string(), name: text, description: text }),
} as const;

export const LOAD_BALANCERS = {
  service: "Octavia",
  path: "/lbaas/loadbalancers",
  key: "loadbalancers",
  rule: "os_load-balancer_api:loadbalancer:get_all",
  item: loadBalancer,
} as const;

export const VOLUMES = {
  service: "Cinder",
  path: "/volumes/detail",
  key: "volumes",
  rule: "volume:get_all",
  item: stored,
} as const;

export const SNAPSHOTS = {
  service: "Cinder",
  path: "/snapshots/detail",
  key: "snapshots",
  rule: "volume:get_all_snapshots",
  item: stored,
} as const;
