import * as z from "zod";
import type { DigitalOceanTopology } from "../facts.js";
import { ownerTag } from "../names.js";
import type { Api, Collection } from "./api.js";

// As much of each resource as the commands read. A list that the API's specification lets be null or absent is empty.

const listOf = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);

const region = z.object({ slug: z.string() });

const droplet = z.object({
  id: z.number(),
  name: z.string(),
  /** One of new, active, off and archive. */
  status: z.string(),
  created_at: z.coerce.date(),
  region,
  tags: listOf(z.string()),
  networks: z.object({ v4: listOf(z.object({ ip_address: z.string(), type: z.string() })) }),
});
const volume = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string().optional(),
  size_gigabytes: z.number(),
  droplet_ids: listOf(z.number()),
  tags: listOf(z.string()),
});
const snapshot = z.object({
  id: z.string(),
  name: z.string(),
  regions: z.array(z.string()),
  tags: listOf(z.string()),
});
const loadBalancer = z.object({
  id: z.string(),
  name: z.string(),
  /** Empty while it is being created. */
  ip: z.string().optional(),
  ipv6: z.string().optional(),
  /** A global load balancer has none. */
  region: region.partial().nullish(),
  droplet_ids: listOf(z.number()),
  /** Chooses its droplets, in place of their IDs. */
  tag: z.string().optional(),
  /** DigitalOcean's Go client knows this field, but its specification does not. */
  tags: listOf(z.string()),
  health_check: z.object({ path: z.string().optional() }).nullish(),
});

export type Droplet = z.infer<typeof droplet>;
export type Volume = z.infer<typeof volume>;
export type LoadBalancer = z.infer<typeof loadBalancer>;

export const droplets: Collection<Droplet> = {
  name: "droplets",
  item: droplet,
  scopes: { list: "droplet:read and tag:read", remove: "droplet:delete" },
};
export const volumes: Collection<Volume> = {
  name: "volumes",
  item: volume,
  scopes: { list: "block_storage:read and tag:read", remove: "block_storage:delete" },
};
export const snapshots: Collection<z.infer<typeof snapshot>> = {
  name: "snapshots",
  item: snapshot,
  scopes: { list: "snapshot:read and tag:read", remove: "snapshot:delete and image:delete" },
};
export const loadBalancers: Collection<LoadBalancer> = {
  name: "load_balancers",
  item: loadBalancer,
  scopes: { list: "load_balancer:read", remove: "load_balancer:delete" },
};

type Cluster = Pick<DigitalOceanTopology, "name" | "region">;

/** Tags belong to the whole account, where another region may have a cluster of the same name. */
export async function dropletsOf(api: Api, { name, region }: Cluster): Promise<Droplet[]> {
  const tag = ownerTag(name);
  // GPU droplets are listed only when they are asked for, and then not by tag.
  const listings = await Promise.all([api.list(droplets, { tag_name: tag }), api.list(droplets, { type: "gpus" })]);
  const own = listings.flat().filter((each) => each.tags.includes(tag) && each.region.slug === region);
  return [...new Map(own.map((each) => [each.id, each])).values()];
}

export async function loadBalancersIn(api: Api, region: string): Promise<LoadBalancer[]> {
  return (await api.list(loadBalancers)).filter((each) => each.region?.slug === region);
}
