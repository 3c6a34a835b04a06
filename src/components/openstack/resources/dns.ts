import { concat, type Text } from "../../../graph/value.js";
import { type OpenStackScope, type OpenStackStack, UNIQUE } from "../stack.js";
import type { Frontend } from "./load-balancer.js";
import type { Port } from "./ports.js";

const TTL_SECONDS = 60;

/** The zone must exist already. Looking it up makes a wrong name fail in the plan, before anything is built. */
export function addRecord(
  stack: OpenStackStack,
  scope: OpenStackScope,
  label: string,
  name: string,
  records: Text[],
): void {
  const zone = stack.topology.dns?.zone;
  if (!zone) throw new Error(`${name} has no zone`);
  const zoneId =
    "id" in zone
      ? zone.id
      : stack
          .component("Network")
          .lookup("openstack_dns_zone_v2", [], { name: `${zone.name}.` })
          .ref("id");
  const args = { zoneId, name: `${name}.`, type: "A", ttl: TTL_SECONDS, records };
  scope.resource("openstack_dns_recordset_v2", [label], args, UNIQUE);
}

/** Designate has no private zones, so private DNS only means records of private addresses. */
export function publishedAddress({ topology }: OpenStackStack, { publicAddress, privateAddress }: Port): Text {
  return (topology.dns?.visibility !== "private" && publicAddress) || privateAddress;
}

/** Adds the API's records, and returns its URL. Without a name or a load balancer, that is the first master's. */
export function addApiEndpoint(stack: OpenStackStack, frontend: Frontend | null, masters: readonly Port[]): Text {
  const [{ api }, scope] = [stack.topology, stack.component("Api")];
  const addresses = frontend ? [frontend.address] : masters.map((master) => publishedAddress(stack, master));
  if (api.publicName !== null) addRecord(stack, scope, "api", api.publicName, addresses);
  if (api.publishesInternalName && frontend) addRecord(stack, scope, "api-internal", api.internalName, addresses);
  const endpoint = concat("https://", api.publicName ?? addresses[0] ?? "", `:${api.clientPort}`);
  stack.output("api_endpoint", "Where kubectl reaches the cluster.", endpoint);
  return endpoint;
}
