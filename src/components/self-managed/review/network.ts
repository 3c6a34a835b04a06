import type { Api } from "../../../model/topology.js";
import { type Comparison, danger, destroyed, warning } from "../../../review/findings/comparison.js";
import { MOVE_WORKLOADS } from "../../../review/findings/wording.js";
import type { Finding } from "../../../review/types.js";
import { selfManaged } from "./summary.js";

/** Terraform accepts a change of these, but a running cluster cannot follow it. */
const IMMUTABLE = [
  ["plugin", "network-plugin", "The network plug-in", "Old and new machines' pods will not reach each other."],
  ["podCidr", "pod-range", "The pods' range", "Nodes keep the ranges that they were given."],
  ["serviceCidr", "service-range", "The services' range", "Services, DNS among them, keep their old addresses."],
  ["domain", "cluster-domain", "The cluster's domain", "Running pods and issued certificates keep the old names."],
] as const;

export function changesNetwork({ before, after }: Comparison): boolean {
  const [old, next] = [selfManaged(before)?.network, selfManaged(after)?.network];
  if (!old || !next) return false;
  // Where there are resources, the plan says what a new range does.
  const isRenumbered = !before?.configuration && old.id === null && old.cidr !== next.cidr;
  return old.id !== next.id || isRenumbered;
}

export function judgePodNetwork({ before, after }: Comparison): Finding[] {
  const [old, next] = [selfManaged(before)?.podNetwork, selfManaged(after)?.podNetwork];
  if (!old || !next) return [];
  return IMMUTABLE.filter(([field]) => old[field] !== next[field]).map(([field, subject, what, harm]) =>
    danger(
      "network-replaced",
      subject,
      `${what} changes from ${old[field]} to ${next[field]}. ${harm} ${MOVE_WORKLOADS}`,
    ),
  );
}

/** The API's names and addresses, which kubeconfigs and machines hold. */
export function judgeEndpoints(comparison: Comparison): Finding[] {
  const { before, after } = comparison;
  const [old, next] = [selfManaged(before)?.api, selfManaged(after)?.api];
  const findings: Finding[] = [];
  const say = (subject: string, message: string): void => {
    findings.push(warning("endpoint-changed", subject, message));
  };

  if (old && next && endpointOf(old) !== endpointOf(next)) {
    const isRenamed = old.publicName !== next.publicName;
    const remedy = `${isRenamed ? "Replace the masters, so that their certificates have the new name, and export" : "Export"} each kubeconfig again.`;
    say("api", `The API moves from ${endpointOf(old)} to ${endpointOf(next)}. ${remedy}`);
  } else if (destroyed(comparison, "api-address").length > 0) {
    const remedy = next?.publicName
      ? "until DNS catches up"
      : "until you replace the masters and export each kubeconfig again";
    say("api", `The API's load balancer loses its address, so clients are cut off ${remedy}.`);
  }
  if (old && next && old.internalName !== next.internalName) {
    const harm = "New nodes cannot join until the masters are replaced, and old nodes keep the old name.";
    say("internal-api", `The API's internal name changes from ${old.internalName} to ${next.internalName}. ${harm}`);
  }
  return findings;
}

function endpointOf({ publicName, clientPort, balancer }: Api): string {
  if (publicName !== null) return `${publicName}:${clientPort}`;
  return `${balancer ? "its load balancer's" : "a master's"} port ${clientPort}`;
}
