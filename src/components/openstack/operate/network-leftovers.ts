import { contains, parseRange } from "../../../base/cidr.js";
import { sortedSet } from "../../../base/order.js";
import { InputError, Place } from "../../../base/problems.js";
import { InUse, type Leftover } from "../../../operate/delete/leftover.js";
import type { OpenStackTopology } from "../facts.js";
import { clusterTag } from "../names.js";
import type { Call, OpenStack } from "./client.js";
import { FLOATING_IPS, type ItemOf, LOAD_BALANCERS, PORTS, ROUTERS, SECURITY_GROUPS } from "./collections.js";
import { messageOf } from "./exchange.js";

// What the cloud controller makes. A cluster's name has no underscore or space, so none of these patterns fits another's.

const SERVICE_PREFIX = "kube_service_";
const FLOATING_IP = /^Floating IP for Kubernetes external service (\S+) from cluster (\S+)$/;
const SECURITY_GROUP = /^Security Group for (\S+) Service LoadBalancer in cluster (\S+)$/;

export async function removeUnlessInUse(cloud: OpenStack, call: Omit<Call, "method">, inUse = 409): Promise<void> {
  const response = await cloud.call({ ...call, method: "DELETE" }, 404, inUse);
  if (response.status === inUse) throw new InUse(messageOf(response));
}

export async function loadBalancers(cloud: OpenStack, cluster: string): Promise<Leftover[]> {
  const prefix = `${SERVICE_PREFIX}${cluster}_`;
  return (await balancersOf(cloud, cluster)).map(({ id, name, tags, provisioning_status: status }) => {
    const sharer = tags.find((tag) => tag.startsWith(SERVICE_PREFIX) && !tag.startsWith(prefix));
    if (sharer) {
      const remedy = "Delete this cluster's Service, which leaves the load balancer to the other, and rename it.";
      throw InputError.at(Place.ofOption(name), `another cluster shares this load balancer, as ${sharer}`, remedy);
    }
    const rule = "os_load-balancer_api:loadbalancer:delete";
    const call = {
      service: "Octavia",
      path: `${LOAD_BALANCERS.path}/${id}`,
      query: { cascade: "true" },
      rule,
    } as const;
    return {
      kind: "load balancer",
      name: id,
      detail: name.slice(prefix.length).replace("_", "/"),
      remove: async () => status === "PENDING_DELETE" || removeUnlessInUse(cloud, call),
    };
  });
}

async function balancersOf(cloud: OpenStack, cluster: string): Promise<ItemOf<typeof LOAD_BALANCERS>[]> {
  const all = cloud.has("Octavia") ? await cloud.list(LOAD_BALANCERS) : [];
  return all.filter(
    (each) => each.name.startsWith(`${SERVICE_PREFIX}${cluster}_`) && each.provisioning_status !== "DELETED",
  );
}

/** One that now points at anything but this cluster's load balancers has been given to something else. */
export async function floatingIps(cloud: OpenStack, cluster: string): Promise<Leftover[]> {
  const ports = ["", ...(await balancersOf(cloud, cluster)).map(({ vip_port_id }) => vip_port_id)];
  return (await cloud.list(FLOATING_IPS)).flatMap(({ id, floating_ip_address: name, port_id, description }) => {
    const [, detail, owner] = FLOATING_IP.exec(description) ?? [];
    if (owner !== cluster || !ports.includes(port_id)) return [];
    const call = { service: "Neutron", path: `${FLOATING_IPS.path}/${id}`, rule: "delete_floatingip" } as const;
    return { kind: "floating IP", name, detail, remove: () => removeUnlessInUse(cloud, call) };
  });
}

/** The controller puts these on the nodes' ports, which stay until the destroy. */
export async function securityGroups(cloud: OpenStack, cluster: string): Promise<Leftover[]> {
  const own = (await cloud.list(SECURITY_GROUPS)).flatMap(({ id, description }) => {
    const [, detail, owner] = SECURITY_GROUP.exec(description) ?? [];
    return owner === cluster ? { id, detail } : [];
  });
  async function remove(id: string): Promise<void> {
    for (const port of (await portsOf(cloud, cluster)).filter(({ security_groups }) => security_groups.includes(id))) {
      // All of them are taken off, since several are removed at once and each update replaces the list.
      const body = {
        port: { security_groups: port.security_groups.filter((each) => !own.some(({ id }) => id === each)) },
      };
      await cloud.call(
        { service: "Neutron", method: "PUT", path: `/ports/${port.id}`, body, rule: "update_port" },
        404,
      );
    }
    const path = `${SECURITY_GROUPS.path}/${id}`;
    await removeUnlessInUse(cloud, { service: "Neutron", path, rule: "delete_security_group" });
  }
  return own.map(({ id, detail }) => ({ kind: "security group", name: id, detail, remove: () => remove(id) }));
}

/** Routes to pods have no marks. They lead into the pods' range, by one of the cluster's ports in the router's subnet. */
export async function routes(cloud: OpenStack, { name: cluster, podNetwork }: OpenStackTopology): Promise<Leftover[]> {
  const pods = parseRange(podNetwork.podCidr);
  const isToPods = (destination: string): boolean =>
    !destination.includes(":") && contains(pods, parseRange(destination));
  const addresses = (await portsOf(cloud, cluster)).flatMap(({ fixed_ips }) => fixed_ips);
  const found: Leftover[] = [];
  for (const { id, name, routes: all } of addresses.length > 0 ? await cloud.list(ROUTERS) : []) {
    if (!all.some(({ destination }) => isToPods(destination))) continue;
    const interfaces = await cloud.list(PORTS, { device_id: id });
    const subnets = sortedSet(interfaces.flatMap(({ fixed_ips }) => fixed_ips.map(({ subnet_id }) => subnet_id)));
    const hops = addresses.filter(({ subnet_id }) => subnets.includes(subnet_id)).map(({ ip_address }) => ip_address);
    const own = all.filter(({ destination, nexthop }) => isToPods(destination) && hops.includes(nexthop));
    if (own.length === 0) continue;
    const update = { service: "Neutron", method: "PUT", path: `${ROUTERS.path}/${id}` } as const;
    async function remove(): Promise<void> {
      const path = `${update.path}/remove_extraroutes`;
      const { status } = await cloud.call(
        { ...update, path, body: { router: { routes: own } }, rule: "remove_extraroutes" },
        404,
      );
      // A Neutron without that extension can only replace the whole list.
      const rest = all.filter((route) => !own.includes(route));
      if (status === 404)
        await cloud.call({ ...update, body: { router: { routes: rest } }, rule: "update_router" }, 404);
    }
    found.push({ kind: "pod routes of router", name: id, detail: `${own.length} on ${name}`, remove });
  }
  return found;
}

async function portsOf(cloud: OpenStack, cluster: string): Promise<ItemOf<typeof PORTS>[]> {
  const tag = clusterTag(cluster);
  return (await cloud.list(PORTS, { tags: tag })).filter(({ tags }) => tags.includes(tag));
}
