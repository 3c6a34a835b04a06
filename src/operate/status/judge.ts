import { compare, sortedSet } from "../../base/order.js";
import type { Role, Topology } from "../../model/topology.js";
import type { Snapshot } from "../backups.js";
import type { KeyProgress } from "../keys/progress.js";
import type { Machine, MachineGroup } from "../machines.js";
import { judgeAddons } from "./addons.js";
import type { ApiView } from "./api.js";
import { judgeEtcd } from "./etcd.js";
import { problemsOf, warningsOf } from "./findings.js";
import { isFresh, type Report } from "./reports.js";
import type { Certificate, ClusterStatus, Finding, MachineStatus, SecretsStatus } from "./types.js";

/** The raw data of one status check. */
export interface Evidence {
  readonly time: Date;
  readonly server: string;
  readonly api: ApiView;
  readonly groups: readonly MachineGroup[];
  /** Of any age, from Leases and the store. */
  readonly reports: readonly Report[];
  readonly snapshot: Snapshot | undefined;
  readonly keys?: KeyProgress | undefined;
}

export function judge(topology: Topology, evidence: Evidence): ClusterStatus {
  const { time, server, api, snapshot } = evidence;
  const latest = latestReports(evidence);
  const fresh = new Map([...latest].filter(([, report]) => isFresh(report, time)));
  const facts = {
    name: topology.name,
    time,
    api: { server, isReachable: api.isReachable, problem: api.problem },
    groups: evidence.groups.map((group) => ({
      ...group,
      machines: group.machines.map((machine) => judgeMachine(machine, group.role, api, fresh.get(group.name))),
    })),
    etcd: topology.etcd.map((cluster) => judgeEtcd(cluster, fresh)),
    addons: judgeAddons(topology.addons, api.addons),
    certificates: certificatesOf([...latest.values()]),
    backup: snapshot && { name: snapshot.name, time: new Date(snapshot.time * 1000) },
    backupFailure: backupFailureOf([...latest.values()], snapshot),
    keys: evidence.keys,
    secrets: secretsOf([...fresh.values()], api),
  };
  const problems = problemsOf(facts);
  const reported = sortedSet([...fresh.values()].flatMap(({ warnings = [] }) => warnings)).map(
    (message): Finding => ({ kind: "store", subject: topology.name, group: undefined, message }),
  );
  return {
    ...facts,
    isHealthy: problems.length === 0,
    problems,
    warnings: [...warningsOf(facts, topology), ...reported],
  };
}

/** By group. A report counts only while the instance that wrote it is running, since a replacement may reuse its ID. */
export function latestReports({ groups, reports }: Pick<Evidence, "groups" | "reports">): Map<string, Report> {
  const running = groups.flatMap(({ role, machines }) => (role === "master" ? machines : []));
  const isAuthor = (report: Report, { group, providerId, state, launched }: Machine): boolean =>
    state === "running" &&
    group === report.group &&
    providerId === report.providerId &&
    (launched?.getTime() ?? 0) < (report.time + 1) * 1000;
  const current = reports.filter((report) => running.some((machine) => isAuthor(report, machine)));
  return new Map(current.sort((a, b) => a.time - b.time).map((report) => [report.group, report]));
}

function judgeMachine(machine: Machine, role: Role, api: ApiView, report: Report | undefined): MachineStatus {
  const node = api.nodes.get(machine.providerId);
  const fault = (): string | undefined => {
    if (machine.failure) return `has failed: ${machine.failure}`;
    if (machine.state !== "running") return `is ${machine.state}`;
    if (role === "bastion") return undefined;
    if (role === "master" && report?.isApiReady === false) return "has an API server that is not ready";
    if (!api.isReachable) return "cannot be checked without the API";
    if (!node) return "has not joined";
    if (!node.isReady) return `is not ready: ${node.reason}`;
    if (role === "node") return undefined;
    if (!report) return "has sent no fresh report";
    const pods = api.failingPods.filter((pod) => pod.node === node.name).map(({ name }) => name);
    return pods.length > 0 ? `has pods that are not ready: ${pods.join(", ")}` : undefined;
  };
  const problem = fault();
  return { ...machine, node, isReady: problem === undefined, problem, keys: report?.keys, waitingFor: undefined };
}

function backupFailureOf(reports: readonly Report[], snapshot: Snapshot | undefined): ClusterStatus["backupFailure"] {
  const [last] = reports
    .flatMap(({ group, backup }) => (backup?.failure ? { group, ...backup.failure } : []))
    .filter(({ time }) => time >= (snapshot?.time ?? 0))
    .sort((a, b) => b.time - a.time);
  return last && { group: last.group, time: new Date(last.time * 1000), reason: last.reason };
}

function secretsOf(reports: readonly Report[], { isReachable, secretsKey }: ApiView): SecretsStatus {
  if (!isReachable || !reports.some(({ keys }) => keys)) return "unknown";
  if (reports.every(({ keys }) => !keys?.encryption)) return "not encrypted";
  return reports.every(({ keys }) => keys?.encryption === secretsKey) ? "encrypted" : "encrypting";
}

function certificatesOf(reports: readonly Report[]): Certificate[] {
  const all = reports
    .flatMap(({ group, certificates }) =>
      certificates.map(({ name, expires }) => ({
        name,
        group: /(^|[/-])ca\.crt$/.test(name) ? undefined : group,
        expires: new Date(expires * 1000),
      })),
    )
    .sort(
      (a, b) => a.expires.getTime() - b.expires.getTime() || compare(`${a.group} ${a.name}`, `${b.group} ${b.name}`),
    );
  const keyOf = ({ group, name }: Certificate): string => group ?? name;
  return all.filter((each, index) => all.findIndex((other) => keyOf(other) === keyOf(each)) === index);
}
