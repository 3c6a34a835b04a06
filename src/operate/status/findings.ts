import type { Topology } from "../../model/topology.js";
import { UNREPORTED } from "./etcd.js";
import type { ClusterStatus, EtcdStatus, Finding, GroupStatus } from "./types.js";

type Facts = Omit<ClusterStatus, "isHealthy" | "problems" | "warnings">;

const DAY_MS = 86_400_000;
const EXPIRY_NOTICE_DAYS = 30;
/** One interval may pass while a backup is taken, or while its master is replaced. */
const OVERDUE_INTERVALS = 3;

function finding(kind: Finding["kind"], subject: string, group: string | undefined, message: string): Finding {
  return { kind, subject, group, message };
}

/** What makes a cluster unhealthy. */
export function problemsOf({ name: cluster, time, api, groups, etcd, certificates }: Facts): Finding[] {
  return [
    ...(api.problem ? [finding("api", api.server, undefined, api.problem)] : []),
    ...etcd.flatMap(etcdProblems),
    ...groups.flatMap((group) => groupProblems(group, cluster, api.isReachable)),
    ...certificates
      .filter(({ expires }) => expires <= time)
      .map(({ name, group }) =>
        finding("certificate", name, group, `${name} of ${group ?? "the cluster"} has expired`),
      ),
  ];
}

function etcdProblems({ name, hasQuorum, members }: EtcdStatus): Finding[] {
  if (members.every(({ problem }) => problem === UNREPORTED)) {
    return [finding("etcd", name, undefined, `etcd ${name} cannot be checked: no master's fresh report is in reach`)];
  }
  const ofMembers = members
    .filter(({ problem }) => problem)
    .map((member) => finding("etcd", name, member.name, `etcd ${name}: the member ${member.name} ${member.problem}`));
  return hasQuorum ? ofMembers : [finding("etcd", name, undefined, `etcd ${name} shows no quorum`), ...ofMembers];
}

function groupProblems(group: GroupStatus, cluster: string, seesNodes: boolean): Finding[] {
  const { name, exists, desired, machines, problem = missingProblem(group, cluster) } = group;
  if (!exists) return [finding("group", name, name, `the group ${name} has not been applied`)];
  const counted = machines.filter(({ state, isDetached }) => state !== "leaving" && !isDetached);
  // Without the API every machine would be listed as not ready, which would hide the cause.
  const faulty = counted.filter(({ isReady, state }) => !isReady && (seesNodes || state !== "running"));
  const shortage = `the group ${name} has ${counted.length} of ${desired} machines${problem ? `: ${problem}` : ""}`;
  return [
    ...(counted.length < desired ? [finding("group", name, name, shortage)] : []),
    ...faulty.map((machine) => {
      const { id, state } = machine;
      const isDead = group.missing !== undefined && state === "stopped";
      const remedy = isDead ? `. Nothing replaces it by itself: run ${replacing(id, group, cluster, seesNodes)}` : "";
      return finding("machine", id, name, `${id} of ${name} ${machine.problem}${remedy}`);
    }),
  ];
}

function missingProblem({ missing = [] }: GroupStatus, cluster: string): string | undefined {
  if (missing.length === 0) return undefined;
  const [verb, pronoun] = missing.length === 1 ? ["is", "it"] : ["are", "them"];
  return `${missing.join(", ")} ${verb} missing. Nothing replaces ${pronoun} by itself: run keelson rolling-update ${cluster} --yes, or apply`;
}

/** The command that replaces a standalone machine. Without the API, a master cannot be judged or drained. */
function replacing(id: string, { name, role }: GroupStatus, cluster: string, seesNodes: boolean): string {
  return role === "master" && !seesNodes
    ? `keelson rolling-update ${cluster} --cloudonly --instance-group ${name} --force --allow-outage --yes`
    : `keelson delete instance ${id} --name ${cluster} --yes`;
}

/** What needs attention, though the cluster works. */
export function warningsOf(facts: Facts, topology: Topology): Finding[] {
  const { time, groups, certificates } = facts;
  const leftOver = groups.flatMap(({ machines }) =>
    machines.flatMap(({ id, group, state, isDetached, node }) => {
      if (state === "leaving") return [];
      if (isDetached)
        return finding("machine", id, group, `${id} of ${group} is detached, until rolling-update terminates it`);
      return node?.isCordoned ? finding("machine", id, group, `${id} of ${group} is cordoned`) : [];
    }),
  );
  const expiring = certificates.flatMap(({ name, group, expires }) => {
    const days = Math.ceil((expires.getTime() - time.getTime()) / DAY_MS);
    const message = `${name} of ${group ?? "the cluster"} expires within ${days} ${days === 1 ? "day" : "days"}`;
    return days > 0 && days <= EXPIRY_NOTICE_DAYS ? finding("certificate", name, group, message) : [];
  });
  return [
    ...leftOver,
    ...expiring,
    ...backupWarnings(facts, topology),
    ...rotationWarnings(facts),
    ...addonWarnings(facts),
  ];
}

/** Never a problem, since that would stop the rolling update that may mend it. */
function addonWarnings({ addons }: Facts): Finding[] {
  const failures = addons.flatMap(({ name, state, error }) => {
    const message = `the add-on ${name} could not be ${state === "failed" ? "applied" : "uninstalled"}: ${error}`;
    return error === undefined ? [] : finding("addon", name, undefined, message);
  });
  if (!addons.some(({ state }) => state === "waiting")) return failures;
  const message = "edits to add-ons wait until every master runs the new version of Kubernetes";
  return [...failures, finding("addon", "all", undefined, message)];
}

function rotationWarnings({ name, keys }: Facts): Finding[] {
  if (!keys?.rotation) return [];
  const { subject, phase } = keys.rotation;
  const message = `a rotation is in its phase "${phase}": keelson rotate ${subject} ${name} --yes finishes it`;
  return [finding("keys", subject, undefined, message)];
}

function backupWarnings({ time, backup, backupFailure }: Facts, { backup: schedule }: Topology): Finding[] {
  if (backupFailure) {
    const { group, reason } = backupFailure;
    return [finding("backup", "main", group, `the last backup of etcd failed on ${group}: ${reason}`)];
  }
  if (!schedule) return [];
  if (!backup) return [finding("backup", "main", undefined, "there is no backup of etcd yet")];
  const isOverdue = time.getTime() - backup.time.getTime() > OVERDUE_INTERVALS * schedule.intervalSeconds * 1000;
  const message = "a backup of etcd is overdue: on a master, journalctl -u keelson says why";
  return isOverdue ? [finding("backup", "main", undefined, message)] : [];
}
