import type { Text } from "../../../graph/value.js";
import type { LoadBalancer } from "../../../model/topology.js";
import { found } from "../../stack.js";
import type { Octavia } from "../facts.js";
import { resourceName } from "../names.js";
import { apiClients } from "../rules/ingress.js";
import { type OpenStackStack, UNIQUE } from "../stack.js";
import { addFloatingIp, type Network } from "./network.js";
import type { Slot } from "./slots.js";

export interface Frontend {
  /** Where clients connect. */
  readonly address: Text;
  readonly privateAddress: Text;
}

/** Octavia's own 50 seconds would cut off watches and `kubectl exec`. */
const IDLE_MILLISECONDS = 3_600_000;
/** A listener without any range admits everyone. */
const NOBODY = "127.0.0.1/32";

export function addLoadBalancer(
  stack: OpenStackStack,
  network: Network,
  slots: readonly Slot[],
  balancer: LoadBalancer,
  octavia: Octavia,
): Frontend {
  const [{ topology, tags }, scope] = [stack, stack.component("Api")];
  const name = resourceName(topology.name, "api");
  const { keepsSourceAddress: isOvn, floatingIps, monitor } = octavia;
  const args = {
    name,
    vipSubnetId: found<string | null, Text>(network.subnets, octavia.apiSubnet),
    vipAddress: balancer.subnets.find((subnet) => subnet.name === octavia.apiSubnet)?.privateAddress ?? undefined,
    loadbalancerProvider: octavia.provider ?? undefined,
    flavorId: octavia.flavorId ?? undefined,
    tags,
  };
  const source = balancer.internal ? null : floatingIps;
  const made = scope.resource("openstack_lb_loadbalancer_v2", ["api"], args, {
    ...UNIQUE,
    dependsOn: network.uplinks,
  });

  const clients = apiClients(topology);
  const proxying = {
    allowedCidrs: clients.length > 0 ? clients : [NOBODY],
    timeoutClientData: IDLE_MILLISECONDS,
    timeoutMemberData: IDLE_MILLISECONDS,
  };
  const front = { name, loadbalancerId: made.ref("id"), protocol: "TCP", protocolPort: topology.api.clientPort, tags };
  const listener = scope.resource("openstack_lb_listener_v2", ["api"], { ...front, ...(!isOvn && proxying) }, UNIQUE);
  const pool = {
    name: `${name}-https`,
    listenerId: listener.ref("id"),
    protocol: "TCP",
    lbMethod: octavia.method,
    tags,
  };
  const poolId = scope.resource("openstack_lb_pool_v2", ["api"], pool, UNIQUE).ref("id");
  const check = {
    name,
    poolId,
    // OVN can only connect.
    ...(isOvn ? { type: "TCP" } : { type: "HTTPS", urlPath: "/readyz", httpMethod: "GET", expectedCodes: "200" }),
    delay: monitor.delaySeconds,
    timeout: monitor.timeoutSeconds,
    maxRetries: monitor.maxRetries,
    maxRetriesDown: monitor.maxRetries,
  };
  scope.resource("openstack_lb_monitor_v2", ["api"], check, UNIQUE);
  for (const { group, privateAddress: address, subnetId } of slots) {
    const member = { name: group.name, poolId, address, subnetId, protocolPort: topology.api.serverPort, tags };
    scope.resource("openstack_lb_member_v2", ["api", group.name], member, UNIQUE);
  }

  const privateAddress = made.ref("vipAddress");
  const floating = source && { source, network, portId: made.ref("vipPortId"), owner: name };
  return { privateAddress, address: floating ? addFloatingIp(stack, scope, ["api"], floating) : privateAddress };
}
