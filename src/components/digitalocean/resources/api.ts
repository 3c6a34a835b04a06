import { sortedSet } from "../../../base/order.js";
import type { Handle } from "../../../graph/builder.js";
import { concat, type Text } from "../../../graph/value.js";
import { type DigitalOceanStack, UNIQUE } from "../facts.js";
import { resourceName } from "../names.js";
import type { Master } from "./masters.js";

export type LoadBalancer = Handle<"id" | "ip">;

const HEALTH_TIMING = {
  checkIntervalSeconds: 5,
  responseTimeoutSeconds: 3,
  healthyThreshold: 2,
  unhealthyThreshold: 2,
};
const TTL_SECONDS = 60;

/** It finds masters by their tag, so it comes before them and does not change when one is replaced. */
export function addLoadBalancer(stack: DigitalOceanStack, vpcUuid: Text, masterTag: Text): LoadBalancer | undefined {
  const { name, region, api, access } = stack.topology;
  if (!api.balancer) return undefined;
  const clients = access.flatMap(({ from, to }) => (to === "api-balancer" && "cidr" in from ? from.cidr : []));
  const allow = sortedSet(clients.filter((range) => !range.includes(":"))).map((range) => `cidr:${range}`);
  const args = {
    name: resourceName(name, "api"),
    region,
    vpcUuid,
    type: "REGIONAL",
    network: api.balancer.internal ? "INTERNAL" : "EXTERNAL",
    sizeUnit: 1,
    dropletTag: masterTag,
    forwardingRule: api.balancer.listeners.map(({ port }) => ({
      entryProtocol: "tcp",
      entryPort: port,
      targetProtocol: "tcp",
      targetPort: api.serverPort,
    })),
    healthcheck: { protocol: "https", port: api.serverPort, path: "/readyz", ...HEALTH_TIMING },
    // No cloud firewall applies to a load balancer, and its own admits everyone while it has no rule.
    firewall: allow.length > 0 ? { allow } : { deny: ["cidr:0.0.0.0/0"] },
  };
  return stack.component("Api").resource("digitalocean_loadbalancer", ["api"], args, UNIQUE);
}

/** Adds the API's DNS records for clients outside the cluster, and gives the API's URL. */
export function addApiEndpoint(
  stack: DigitalOceanStack,
  loadBalancer: LoadBalancer | undefined,
  masters: readonly Master[],
): Text {
  const { api, dns } = stack.topology;
  if (loadBalancer) {
    if (api.publicName) addRecord(stack, ["api"], api.publicName, loadBalancer.ref("ip"));
    if (api.publishesInternalName) addRecord(stack, ["api-internal"], api.internalName, loadBalancer.ref("ip"));
  } else if (api.publicName) {
    for (const { name, address, publicAddress } of masters) {
      addRecord(stack, ["api", name], api.publicName, dns?.visibility === "public" ? publicAddress : address);
    }
  }
  const endpoint = concat("https://", api.publicName ?? loadBalancer?.ref("ip") ?? "", `:${api.clientPort}`);
  stack.output("api_endpoint", "Where kubectl reaches the cluster.", endpoint);
  return endpoint;
}

/** The domain must exist already. Looking it up makes a wrong name fail in the plan, before anything is built. */
function addRecord(stack: DigitalOceanStack, label: readonly string[], host: string, value: Text): void {
  const zone = stack.topology.dns?.zone;
  if (!zone || !("name" in zone)) throw new Error(`${host} has no domain`);
  const domain = stack.component("Network").lookup("digitalocean_domain", [], { name: zone.name }).ref("name");
  const name = host === zone.name ? "@" : host.slice(0, -`.${zone.name}`.length);
  const args = { domain, type: "A", name, value, ttl: TTL_SECONDS };
  stack.component("Api").resource("digitalocean_record", label, args, UNIQUE);
}
