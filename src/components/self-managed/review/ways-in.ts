import { listed } from "../../../base/listed.js";
import type { Topology } from "../../../model/topology.js";
import { grantsOf } from "../../../review/findings/access/grants.js";
import { isUsable, openingsTo } from "../../../review/findings/access/lockout.js";
import { type Comparison, danger, type SummarizedSide, warning } from "../../../review/findings/comparison.js";
import { providerOf } from "../../../review/roles.js";
import type { Finding } from "../../../review/types.js";
import { selfManaged } from "./summary.js";

/** The administrators' ways in besides the API's firewall: the keys in the store, and a shell on the machines. */
export function judgeWaysIn(comparison: Comparison): Finding[] {
  const [old, next] = [selfManaged(comparison.before), selfManaged(comparison.after)];
  return old && next ? [...judgeAdministrators(old, next), ...judgeSsh(comparison), ...judgeSshKey(old, next)] : [];
}

/** The list counts only in the cluster's own bucket. */
function judgeAdministrators({ store: was }: Topology, { store: now }: Topology): Finding[] {
  if (was.bucket !== null || now.bucket !== null || was.administrators.length === 0) return [];
  if (now.administrators.length === 0) {
    const message =
      "The last administrator is removed, so nobody can read the cluster's keys to export a kubeconfig, roll it or restore it.";
    return [danger("locked-out", "administrators", message)];
  }
  if (was.administrators.some((name) => now.administrators.includes(name))) return [];
  const message = `Every administrator is replaced. Check that you can act as ${listed(now.administrators)}.`;
  return [warning("locked-out", "administrators", message)];
}

function judgeSsh({ before, after }: Comparison): Finding[] {
  const [had, has] = [before, after].map((side) =>
    hasSsh(side) ? "by SSH" : hasSessions(side) && "through the cloud",
  );
  if (!had || has) return [];
  const loss = `Nobody can reach the machines ${had} any more`;
  return openingsTo("api", after).some(isUsable)
    ? [warning("locked-out", "ssh", `${loss}. The API is the only way in.`)]
    : [danger("locked-out", "ssh", `${loss}, nor the API. Keep one of them.`)];
}

function hasSessions(side: SummarizedSide | null): boolean {
  return grantsOf(side).grants.some(
    (grant) =>
      grant.effect === "Allow" && grant.principal === "masters" && providerOf(grant.type)?.review.opensShell?.(grant),
  );
}

function hasSsh(side: SummarizedSide | null): boolean {
  const { sshKey, groups = [] } = selfManaged(side) ?? {};
  const bastions = groups.filter(({ role }) => role === "bastion");
  const isServed = bastions.length === 0 || bastions.some(({ maxSize }) => maxSize > 0);
  return Boolean(sshKey) && isServed && openingsTo("ssh", side).some(isUsable);
}

function judgeSshKey({ sshKey: was }: Topology, { sshKey: now }: Topology): Finding[] {
  if (now === null || JSON.stringify(was) === JSON.stringify(now)) return [];
  const message = "New machines accept another SSH key, whose holder can become root on them. Check whose it is.";
  return [warning("access-widened", "ssh-key", message)];
}
