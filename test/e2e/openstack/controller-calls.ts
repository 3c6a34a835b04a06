// The cloud controller does not run in these tests, so they make the calls that its source does. A refusal throws.
import { expect } from "vitest";
import type { Json } from "../google/api.js";
import { offer } from "./services.js";
import type { Session } from "./session.js";

const NODE_PORT = 30080;
const LBAAS = "/v2.0/lbaas";

async function portOf(caller: Session, id: string): Promise<Json> {
  return (await caller.send<Json>("network", "GET", `/v2.0/ports/${id}`)).port;
}

/** Gives a Service a load balancer in front of that port, with a floating IP and a security group, and deletes them. */
export async function serveAndRemove(caller: Session, portId: string): Promise<void> {
  const port = await portOf(caller, portId);
  const [{ subnet_id, ip_address }] = port.fixed_ips;
  const id = await caller.create("load-balancer", `${LBAAS}/loadbalancers`, "loadbalancer", {
    vip_subnet_id: subnet_id,
  });
  const path = `${LBAAS}/loadbalancers/${id}`;
  const balancer = async () => (await caller.send<Json>("load-balancer", "GET", path)).loadbalancer;
  const settled = () =>
    expect.poll(balancer, { timeout: 120_000, interval: 500 }).toMatchObject({ provisioning_status: "ACTIVE" });
  const add = async (kind: string, fields: object) => {
    await settled();
    return caller.create("load-balancer", `${LBAAS}/${kind}s`, kind, { protocol: "TCP", ...fields });
  };
  const listener_id = await add("listener", { loadbalancer_id: id, protocol_port: 80 });
  const pool = await add("pool", { listener_id, lb_algorithm: "ROUND_ROBIN" });
  await settled();
  const members = [{ address: ip_address, subnet_id, protocol_port: NODE_PORT }];
  await caller.send("load-balancer", "PUT", `${LBAAS}/pools/${pool}/members`, { members });
  await settled();

  const [external] = await caller.list("network", `/v2.0/networks?name=${offer.externalNetwork}`);
  const floating = await caller.create("network", "/v2.0/floatingips", "floatingip", {
    floating_network_id: external?.id,
  });
  const floatingip = { port_id: (await balancer()).vip_port_id };
  await caller.send("network", "PUT", `/v2.0/floatingips/${floating}`, { floatingip });

  const group = await caller.create("network", "/v2.0/security-groups", "security_group", { name: "lb-sg" });
  const opening = {
    security_group_id: group,
    direction: "ingress",
    protocol: "tcp",
    port_range_min: NODE_PORT,
    port_range_max: NODE_PORT,
  };
  const rule = await caller.create("network", "/v2.0/security-group-rules", "security_group_rule", opening);
  for (const security_groups of [[...port.security_groups, group], port.security_groups]) {
    await caller.send("network", "PUT", `/v2.0/ports/${portId}`, { port: { security_groups } });
  }

  for (const made of [`security-group-rules/${rule}`, `security-groups/${group}`, `floatingips/${floating}`]) {
    await caller.send("network", "DELETE", `/v2.0/${made}`);
  }
  await caller.send("load-balancer", "DELETE", `${path}?cascade=true`);
}

/** Routes a range of pods to that port, and takes the route away. */
export async function routePods(caller: Session, routerId: string, portId: string): Promise<void> {
  const port = await portOf(caller, portId);
  const router = { routes: [{ destination: "100.96.1.0/24", nexthop: port.fixed_ips[0].ip_address }] };
  expect(await caller.list("network", "/v2.0/extensions")).not.toEqual([]);
  await caller.send("network", "PUT", `/v2.0/routers/${routerId}/add_extraroutes`, { router });
  await caller.send("network", "PUT", `/v2.0/routers/${routerId}/remove_extraroutes`, { router });
}
