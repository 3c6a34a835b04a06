import { listed } from "../../../base/listed.js";
import type { ServiceAccount } from "../../../model/topology.js";
import { type Comparison, danger, destroyed, warning } from "../../../review/findings/comparison.js";
import { describeLoss } from "../../../review/findings/wording.js";
import type { Finding } from "../../../review/types.js";
import { selfManaged } from "./summary.js";

const SUBJECT = "workload-identity";

/** Changes after which the cloud refuses service accounts' tokens, for a while or for good. */
export function judgeWorkloadIdentity(comparison: Comparison): Finding[] {
  const [old, next] = [selfManaged(comparison.before), selfManaged(comparison.after)];
  if (!old || !next) return [];
  const [was, now] = [old.workloadIdentity, next.workloadIdentity];
  const say = (make: typeof danger, message: string): Finding[] => [make("capacity-removed", SUBJECT, message)];

  if (now?.forAddons && now.issuer !== was?.issuer) {
    return say(
      danger,
      "The add-ons get roles of their own at the apply, but the cloud refuses their tokens until every master is replaced, and that needs the cloud controller. Change the issuer and replace the masters first, then set useServiceAccountExternalPermissions.",
    );
  }
  const [trust] = was && now?.issuer === was.issuer ? destroyed(comparison, "token-trust") : [];
  if (trust) {
    const message = `${trust.address} is ${describeLoss(trust)}. Without it the cloud cannot verify pods' tokens, so they lose their permissions.`;
    return say(danger, `${message} To keep it and only stop managing it, take it out of the state before the apply.`);
  }
  const titleOf = ({ namespace, name }: ServiceAccount): string => `${namespace}/${name}`;
  const kept = now?.accounts.map(titleOf) ?? [];
  const lost = (was?.accounts.map(titleOf) ?? []).filter((account) => !kept.includes(account));
  return lost.length > 0 ? say(warning, `The pods of ${listed(lost)} lose their cloud permissions.`) : [];
}
