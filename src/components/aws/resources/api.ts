import { concat, type Text } from "../../../graph/value.js";
import type { LoadBalancer } from "../../../model/topology.js";
import type { AddRecord, RecordTarget } from "./dns.js";
import { addLoadBalancer, HEALTH_TIMING } from "./load-balancer.js";
import type { Foundation } from "./scaling-group.js";
import type { Slot } from "./slots.js";
import type { AwsHandle, AwsScope, Stack } from "./stack.js";

export interface ApiAccess {
  readonly endpoint: Text;
  /** The load balancer's DNS name, if there is a load balancer. */
  readonly loadBalancerHost: Text | null;
}

/** How clients outside the cluster reach the API. */
export function addApi(
  stack: Stack,
  foundation: Pick<Foundation, "network" | "security">,
  slots: readonly Slot[],
  addRecord: AddRecord,
): ApiAccess {
  const { api, dns } = stack.topology;
  const scope = stack.component("Api");
  const loadBalancer = api.balancer && addApiLoadBalancer(stack, scope, foundation, api.balancer, slots);
  const loadBalancerHost = loadBalancer?.ref("dnsName") ?? null;

  if (api.publicName !== null) {
    const addressOf = (slot: Slot): Text => (dns?.visibility === "public" && slot.publicAddress) || slot.privateAddress;
    const target: RecordTarget = loadBalancer ? { loadBalancer } : { addresses: slots.map(addressOf) };
    addRecord(scope, "api", api.publicName, target);
  }
  if (api.publishesInternalName && loadBalancer) addRecord(scope, "api-internal", api.internalName, { loadBalancer });
  const endpoint = concat(
    "https://",
    api.publicName ?? loadBalancerHost ?? "",
    api.clientPort === 443 ? "" : `:${api.clientPort}`,
  );
  stack.output("api_endpoint", "Where kubectl reaches the cluster.", endpoint);
  return { endpoint, loadBalancerHost };
}

function addApiLoadBalancer(
  stack: Stack,
  scope: AwsScope,
  { network, security }: Pick<Foundation, "network" | "security">,
  wanted: LoadBalancer,
  slots: readonly Slot[],
): AwsHandle<"aws_lb"> {
  const port = stack.topology.api.serverPort;
  const { loadBalancer, targetGroups } = addLoadBalancer(stack, scope, network, {
    purpose: "api",
    loadBalancer: wanted,
    securityGroups: security.ofLoadBalancer("api-balancer", wanted),
    route: ({ tls }) => ({
      label: tls ? "tls" : "tcp",
      args: {
        protocol: tls ? "TLS" : "TCP",
        port,
        targetType: "ip",
        // With client IP preservation, a master's connection to itself through the load balancer would be dropped.
        preserveClientIp: "false",
        healthCheck: { protocol: "HTTPS", path: "/readyz", ...HEALTH_TIMING },
      },
    }),
  });
  for (const { label, arn } of targetGroups) {
    for (const { group, privateAddress } of slots) {
      const args = { targetGroupArn: arn, targetId: privateAddress, port };
      scope.resource("aws_lb_target_group_attachment", [label, group.name], args, { deleteBeforeReplace: true });
    }
  }
  return loadBalancer;
}
