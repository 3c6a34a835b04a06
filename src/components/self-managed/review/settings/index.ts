import { sortedSet } from "../../../../base/order.js";
import { SERVERS } from "../../../../model/kubeadm/layers.js";
import { valueAt } from "../../../../model/kubeadm/settings.js";
import type { Topology } from "../../../../model/topology.js";
import { byGroup, type Concern, concern, grave, mild } from "../concerns.js";
import { mappingsAt } from "../documents.js";
import { withAdmissionSwitches } from "./admission.js";
import { apiServerMeanings } from "./api-server.js";
import { judgeAuditPolicy } from "./audit-policy.js";
import { AUTHENTICATION_FILE, judgeAuthentication } from "./authentication.js";
import { judgeEntries } from "./compare.js";
import { CONTROLLER_MANAGER, SCHEDULER } from "./controllers.js";
import { judgeEncryption } from "./encryption.js";
import { type Entry, fieldEntries, flagEntries, variableEntries } from "./entries.js";
import { ETCD, etcdEntries, tuningEntries } from "./etcd.js";
import { capacityOf, evictionMeanings } from "./eviction.js";
import { clusterEntries, KUBEADM, kubeadmEntries, MACHINE } from "./kubeadm.js";
import { KUBELET, kubeletEntries, PROXY } from "./kubelet.js";
import { isSameFile, isWithdrawn, type NamedFile, namedFiles, unjudgedFile } from "./named-files.js";
import { judgeAdmissionFile, judgeAuthorizationFile } from "./policies.js";
import { judgeVolumes } from "./volumes.js";

/** The settings of Kubernetes' own programs, etcd and kubeadm, however the manifest gave them. */
export function judgeSettings(old: Topology, next: Topology): Concern[] {
  const tables = {
    apiServer: apiServerMeanings(next.podNetwork.domain),
    controllerManager: CONTROLLER_MANAGER,
    scheduler: SCHEDULER,
  };
  const [was, now] = [old.kubeadm, next.kubeadm];
  return [
    ...judgeRbacSwitch(old, next),
    ...SERVERS.flatMap(({ section, pod }) => [
      ...judgeEntries(pod, tables[section], serverEntries(old, section), serverEntries(next, section)),
      ...judgeVolumes(pod, section, was.cluster, now.cluster),
    ]),
    ...judgeEntries("etcd", ETCD, etcdEntries(was.cluster), etcdEntries(now.cluster)),
    ...next.etcd.flatMap(({ name }) => judgeEntries("etcd", ETCD, tuningEntries(old, name), tuningEntries(next, name))),
    ...judgeEntries("kube-proxy", PROXY, fieldEntries(was.proxy), fieldEntries(now.proxy)),
    ...judgeEntries("kubeadm", KUBEADM, clusterEntries(old), clusterEntries(next)),
    ...byGroup(old, next, (from, to) => [
      ...judgeMachine(old, next, from, to),
      ...judgeNamedFiles(old, next, from, to),
    ]),
  ];
}

function judgeRbacSwitch(old: Topology, next: Topology): Concern[] {
  if (old.authorization !== "RBAC" || next.authorization === "RBAC") return [];
  const harm = grave("access-widened", "Any user or pod with a credential may do anything in the cluster.");
  return [concern(harm, "authorization", "RBAC is switched off")];
}

function serverEntries({ kubeadm: { cluster, podPatches } }: Topology, section: string): Entry[] {
  const flags = flagEntries(cluster, `${section}.extraArgs`);
  const variables = variableEntries(cluster, `${section}.extraEnvs`);
  if (section === "apiServer") {
    // Keelson's own override comes and goes with the volumes of etcd events, which are judged as volumes.
    const own = ({ name, value }: Entry): boolean =>
      name === "etcd-servers-overrides" && /^\/events#https:\/\/127\.0\.0\.1:\d+$/.test(value);
    // The patches hold only requests and limits, and the others are tuning.
    const limit = fieldEntries(podPatches["kube-apiserver"])
      .filter(({ name }) => name.endsWith("limits.memory"))
      .map((entry) => ({ ...entry, name: "memoryLimit" }));
    return [...withAdmissionSwitches(flags.filter((flag) => !own(flag))), ...variables, ...limit];
  }
  const podRange = section === "controllerManager" && valueAt(cluster, "networking.podSubnet");
  return [
    ...flags,
    ...variables,
    ...(podRange ? [{ name: "cluster-cidr", value: String(podRange), written: [] }] : []),
  ];
}

function judgeMachine(old: Topology, next: Topology, from: string | null, to: string): Concern[] {
  const now = next.kubeadm.groups[to];
  if (!now) return [];
  const was = (from !== null && old.kubeadm.groups[from]) || { kubelet: old.kubeadm.kubelet, machine: {} };
  const [wasTainted, isTainted] = [was, now].map(({ machine }) =>
    mappingsAt(machine, "nodeRegistration", "taints").some(
      ({ key }) => key === "node-role.kubernetes.io/control-plane",
    ),
  );
  const untainted = mild("protection-removed", "Any pod may then run beside etcd and the cluster's keys.");
  const meanings = [...evictionMeanings(capacityOf(next, to)), ...KUBELET];
  return [
    ...judgeEntries("kubelet", meanings, kubeletEntries(was, old), kubeletEntries(now, next)),
    ...judgeEntries("kubeadm", MACHINE, kubeadmEntries(was.machine), kubeadmEntries(now.machine)),
    ...(wasTainted && !isTainted ? [concern(untainted, "kubeadm.taints", "The control-plane taint is dropped")] : []),
  ];
}

type FileJudge = (subject: string, was?: NamedFile, now?: NamedFile) => Concern[];

const FILE_JUDGES: ReadonlyMap<string, FileJudge> = new Map([
  ["kube-apiserver.audit-policy-file", judgeAuditPolicy],
  ["kube-apiserver.admission-control-config-file", judgeAdmissionFile],
  ["kube-apiserver.authorization-config", judgeAuthorizationFile],
]);

function judgeNamedFiles(old: Topology, next: Topology, from: string | null, to: string): Concern[] {
  const [before, after] = [namedFiles(old, from), namedFiles(next, to)];
  const isMaster = next.groups.some(({ name, role }) => name === to && role === "master");
  const concerns = sortedSet([...before.keys(), ...after.keys()]).flatMap((subject) => {
    const [was, now] = [before.get(subject), after.get(subject)];
    if (was && now && isSameFile(was, now)) return [];
    if (subject === "kube-apiserver.encryption-provider-config") return judgeEncryption(subject, was, now);
    if (subject === AUTHENTICATION_FILE) return [];
    if (was && now && isWithdrawn(was, now)) {
      const harm = grave("locked-out", "The program does not start on a new machine, unless the image has the file.");
      return concern(harm, subject, `Nothing delivers ${now.path}, which ${subject} names`);
    }
    return FILE_JUDGES.get(subject)?.(subject, was, now) ?? (was && now ? unjudgedFile(subject, was, now) : []);
  });
  if (!isMaster) return concerns;
  const files = [before, after].map((named) => named.get(AUTHENTICATION_FILE));
  return [...concerns, ...judgeAuthentication(old, next, ...files)];
}
