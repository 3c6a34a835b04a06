import { Session } from "../../openstack/session.js";
import { made } from "../cloud.js";
import type { Machine } from "../machine.js";
import type { Port } from "./applied.js";

interface Route {
  readonly destination: string;
  readonly nexthop: string;
}

/**
 * Routes a node's pods as OpenStack's cloud controller does, with a route on the router and an allowed address pair on
 * the node's port. It has only what the real one has: a master's cloud.conf. Returns the routes that it replaced.
 */
export async function routeAsController(machines: readonly Machine[], route: Route): Promise<Route[]> {
  const read = "grep -q application-credential-id /etc/kubernetes/cloud.conf; cat /etc/kubernetes/cloud.conf";
  const config = await Promise.any(machines.map((machine) => machine.run(read)));
  const option = (name: string) => made(new RegExp(`^${name} = "?([^"\n]+)`, "m").exec(config)?.[1], name);
  const controller = await Session.ofCredential(
    option("application-credential-id"),
    option("application-credential-secret"),
  );
  const router = `/v2.0/routers/${option("router-id")}`;
  const { routes } = (await controller.send<{ router: { routes: Route[] } }>("network", "GET", router)).router;

  const change = async (verb: "add" | "remove", { destination, nexthop }: Route) => {
    await controller.send("network", "PUT", `${router}/${verb}_extraroutes`, {
      router: { routes: [{ destination, nexthop }] },
    });
    for (const port of await controller.list<Port>("network", `/v2.0/ports?fixed_ips=ip_address=${nexthop}`)) {
      const others = port.allowed_address_pairs.filter(({ ip_address }) => ip_address !== destination);
      const allowed_address_pairs = verb === "add" ? [...others, { ip_address: destination }] : others;
      await controller.send("network", "PUT", `/v2.0/ports/${port.id}`, { port: { allowed_address_pairs } });
    }
  };
  // The real one removes a Node's route when the Node goes.
  const stale = routes.filter(
    ({ destination, nexthop }) => (destination === route.destination) !== (nexthop === route.nexthop),
  );
  for (const old of stale) await change("remove", old);
  await change("add", route);
  return stale;
}
