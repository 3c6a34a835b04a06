import { concat, type Text } from "../../../graph/value.js";
import { found } from "../../stack.js";
import type { Octavia } from "../facts.js";
import type { OpenStackStack } from "../stack.js";
import { findPool, type Network } from "./network.js";

type Option = readonly [name: string, value: Text | boolean | number | null | undefined];

/**
 * What the cloud controller and Cinder's CSI controller read from /etc/kubernetes/cloud.conf. Nodes can read this too,
 * so each master adds [Global], with the credential.
 */
export function cloudConfig(stack: OpenStackStack, network: Network): Text {
  const { podNetwork, cloudFacts } = stack.topology;
  const { octavia, blockStorage, nodeAddresses } = cloudFacts;
  return concat(
    // The controller exits if it looks for Octavia and finds none.
    section("LoadBalancer", octavia ? loadBalancerOptions(stack, network, octavia) : [["enabled", false]]),
    section("Networking", nodeAddresses),
    section("Route", [["router-id", podNetwork.routing === "cloud-routes" ? network.routerId : null]]),
    section("BlockStorage", [
      ["ignore-volume-az", blockStorage.ignoresZones || null],
      ["ignore-volume-microversion", blockStorage.ignoresMicroversion || null],
    ]),
  );
}

function loadBalancerOptions(stack: OpenStackStack, network: Network, octavia: Octavia): Option[] {
  const { floatingIps, monitor, ingressHostnameSuffix } = octavia;
  const pool = floatingIps && findPool(stack, floatingIps);
  const nodes = stack.topology.groups.find(({ role }) => role === "node");
  return [
    ["subnet-id", octavia.subnetId ?? found<string | undefined, Text>(network.subnets, nodes?.subnets[0])],
    ["floating-network-id", pool?.networkId],
    ["floating-subnet-id", pool?.subnetId],
    ["internal-lb", pool ? null : true],
    ["lb-provider", octavia.provider],
    ["lb-method", octavia.method],
    ["flavor-id", octavia.flavorId],
    ["manage-security-groups", octavia.managesSecurityGroups],
    ["enable-ingress-hostname", ingressHostnameSuffix === null ? null : true],
    ["ingress-hostname-suffix", ingressHostnameSuffix],
    ["create-monitor", true],
    ["monitor-delay", `${monitor.delaySeconds}s`],
    ["monitor-timeout", `${monitor.timeoutSeconds}s`],
    ["monitor-max-retries", monitor.maxRetries],
  ];
}

function section(name: string, options: readonly Option[]): Text {
  const lines = options.flatMap(([option, value]) =>
    value === null || value === undefined ? [] : concat(`${option} = `, written(value), "\n"),
  );
  return lines.length > 0 ? concat(`[${name}]\n`, ...lines) : "";
}

/** Unquoted, a semicolon or a number sign would begin a comment. A value that is known only later is an ID. */
function written(value: Text | boolean | number): Text {
  if (typeof value === "object") return value;
  return /^[\w./-]+$/.test(`${value}`) ? `${value}` : `"${`${value}`.replace(/["\\]/g, "\\$&")}"`;
}
