import { listed } from "../../base/listed.js";
import type { SubnetSummary } from "../kind-review.js";
import { hasRole } from "../roles.js";
import type { Finding } from "../types.js";
import { type Comparison, danger, destroyed, nameReader, resourcesOf, warning } from "./comparison.js";
import { describeLoss, MOVE_WORKLOADS } from "./wording.js";

/** `changesNetwork` is what the kinds of cluster say. A finding about the whole network stands for its subnets. */
export function judgeNetwork(comparison: Comparison, changesNetwork: boolean): Finding[] {
  const [lost] = destroyed(comparison, "network");
  const whole = lost
    ? `The network is ${describeLoss(lost)}, with everything in it.`
    : changesNetwork && "The cluster gets another network or other ranges.";
  return [
    ...(whole ? [danger("network-replaced", "network", `${whole} ${MOVE_WORKLOADS}`)] : judgeSubnets(comparison)),
    ...judgeNat(comparison),
  ];
}

function judgeSubnets(comparison: Comparison): Finding[] {
  const { before, after } = comparison;
  const [old, next] = [before?.summary?.subnets, after?.summary?.subnets];
  const losses = new Map<string, string>();
  const remaining = new Map(next?.map((subnet) => [subnet.name, subnet]));
  for (const subnet of next ? (old ?? []) : []) {
    // The plan knows better what becomes of a subnet of Keelson's, since some clouds widen one in place.
    const isPlanned = before?.configuration && subnet.id === null;
    const loss = isPlanned ? undefined : unplannedLoss(subnet, remaining.get(subnet.name));
    if (loss) losses.set(subnet.name, loss);
  }
  const namesOf = nameReader(comparison);
  for (const change of destroyed(comparison, "subnet")) {
    losses.set(namesOf(change.address)[0] ?? "subnetwork", describeLoss(change));
  }

  return [...losses].map(([name, loss]) => {
    const contents = old ? (old.find((subnet) => subnet.name === name)?.contents ?? []) : ["whatever is in it"];
    if (contents.length > 0) {
      const remedy = "Add a second subnet and move things there one by one instead.";
      return danger("network-replaced", name, `The subnet is ${loss}, which displaces ${listed(contents)}. ${remedy}`);
    }
    const message = `The subnet is ${loss}. The manifest puts nothing in it, but a Service's load balancer may be there.`;
    return (remaining.has(name) ? danger : warning)("network-replaced", name, message);
  });
}

function unplannedLoss(old: SubnetSummary, next: SubnetSummary | undefined): string | undefined {
  if (!next) return "no longer used";
  if (old.id !== next.id) return "exchanged for another";
  return old.id === null && (old.cidr !== next.cidr || old.zone !== next.zone) ? "replaced" : undefined;
}

function judgeNat(comparison: Comparison): Finding[] {
  const say = (message: string): Finding[] => [warning("endpoint-changed", "nat", message)];
  if (destroyed(comparison, "nat-address").length > 0) {
    return say("A NAT gateway's public IP address is released. Update every allowlist that has it.");
  }
  const gateways = resourcesOf(comparison.before).filter((resource) => hasRole(resource, "nat-gateway"));
  const remains = gateways.some(({ address }) => comparison.after?.configuration?.resources.has(address));
  if (gateways.length === 0 || remains) return [];
  return say(
    "Every NAT gateway that the cluster has is deleted. Check that private machines have another route to the internet.",
  );
}
