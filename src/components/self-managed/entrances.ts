import { sortedSet } from "../../base/order.js";
import type { AccessRule, LoadBalancer, Role, Topology } from "../../model/topology.js";
import type { Part } from "../../review/diagram/picture.js";
import { clientsPart, groupId, type Lane } from "../../review/diagram/picture.js";
import { phrase, sourceName } from "../../review/diagram/text.js";

/** Who may come in to the API and by SSH, and through which load balancers. */
export function entrancesOf({ api, bastion, access, groups }: Topology): Part[] {
  const having = (role: Role): string[] =>
    groups.filter((group) => group.role === role).map(({ name }) => groupId(name));
  const toApi = access.filter(({ purpose }) => purpose === "Kubernetes API");
  const toSsh = access.filter(({ purpose }) => purpose === "SSH");

  const apiBalancer =
    api.balancer && balancerPart("api", "API load balancer", api.publicName, api.balancer, having("master"));
  const sshBalancer =
    bastion && !bastion.isDirect
      ? balancerPart("ssh", "Bastion load balancer", bastion.publicName, bastion.balancer, having("bastion"))
      : null;
  const apiTitle = apiBalancer ? "API clients" : phrase("API clients", api.publicName);
  return [
    clientsPart("api", apiTitle, externalSources(toApi), apiBalancer ? [apiBalancer.id] : having("master")),
    ...(bastion?.isDirect
      ? [clientsPart("ssh", phrase("SSH clients", bastion.publicName), externalSources(toSsh), having("bastion"))]
      : sshClients(externalSources(toSsh), sshBalancer)),
    ...[apiBalancer, sshBalancer].filter((part) => part !== null),
  ];
}

function sshClients(sources: readonly string[], balancer: Part | null): Part[] {
  if (balancer) return [clientsPart("ssh", "SSH clients", sources, [balancer.id])];
  return sources.length > 0 ? [clientsPart("ssh", "SSH, straight to every machine", sources, [])] : [];
}

function externalSources(rules: readonly AccessRule[]): string[] {
  return sortedSet(
    rules.flatMap(({ from }) => ("party" in from ? [] : "cidr" in from ? sourceName(from.cidr) : from.prefixList)),
  );
}

function balancerPart(lane: Lane, title: string, name: string | null, balancer: LoadBalancer, leadsTo: string[]): Part {
  const { internal, listeners, ...facts } = balancer;
  const ports = listeners.map(({ port, tls }) => `${tls ? "tls" : "tcp"} ${port}`).join(", ");
  return {
    id: `${lane} balancer`,
    kind: "balancer",
    lane,
    title,
    lines: [...(name ? [name] : []), phrase(internal ? "internal" : "public", ports)],
    facts: { ...facts, listeners },
    spots: [],
    leadsTo,
  };
}
