import { concat, type Text } from "../../../graph/value.js";
import type { GoogleScope } from "../../google/stack.js";
import type { GceStack } from "../facts.js";
import { UNIQUE } from "../tags.js";
import type { LoadBalancerFrontend } from "./load-balancer.js";
import type { Slot } from "./slots.js";

const TTL_SECONDS = 60;

/** The zone must exist already. Looking it up makes a wrong name fail in the plan, before anything is built. */
export function addRecord(
  stack: GceStack,
  scope: GoogleScope,
  label: string,
  name: string,
  rrdatas: readonly Text[],
): void {
  const { project, managedZone } = stack.topology.cloudFacts;
  if (managedZone === null) throw new Error(`${name} has no managed zone`);
  const zone = stack.component("Network").lookup("google_dns_managed_zone", [], { project, name: managedZone });
  const args = { project, managedZone: zone.ref("name"), name: `${name}.`, type: "A", ttl: TTL_SECONDS, rrdatas };
  scope.resource("google_dns_record_set", [label], args, UNIQUE);
}

/** Adds the API's DNS record for clients outside the cluster, and returns the API's URL. */
export function addApiEndpoint(
  stack: GceStack,
  loadBalancer: LoadBalancerFrontend | undefined,
  slots: readonly Slot[],
): Text {
  const { api, dns } = stack.topology;
  if (api.publicName !== null) {
    const addressOf = (slot: Slot): Text => (dns?.visibility === "public" && slot.publicAddress) || slot.privateAddress;
    addRecord(
      stack,
      stack.component("Api"),
      "api",
      api.publicName,
      loadBalancer ? [loadBalancer.address] : slots.map(addressOf),
    );
  }
  if (api.publishesInternalName && loadBalancer) {
    addRecord(stack, stack.component("Api"), "api-internal", api.internalName, [loadBalancer.address]);
  }
  const endpoint = concat("https://", api.publicName ?? loadBalancer?.address ?? "", `:${api.clientPort}`);
  stack.output("api_endpoint", "Where kubectl reaches the cluster.", endpoint);
  return endpoint;
}
