import { parseDuration } from "../base/go-values.js";
import { sortedRecord, sortedSet } from "../base/order.js";
import type { Place } from "../base/problems.js";
import type { Placed } from "../manifest/cluster-manifest.js";
import type { ClusterSpec } from "../manifest/kops/cluster.js";
import type { Context } from "./cloud.js";
import type { EtcdTuning } from "./topology.js";

type Written = Placed<ClusterSpec["etcdClusters"][number]>;

const METRICS_VARIABLE = "ETCD_LISTEN_METRICS_URLS";
const METRICS_URL = /^http:\/\/(0\.0\.0\.0|127\.0\.0\.1|localhost):(\d+)$/;
/** Those of both clusters, the API server and the kubelet. */
const TAKEN_PORTS = [2379, 2380, 2381, 2382, 2383, 2384, 6443, 10250];

export interface EtcdFlag {
  readonly name: string;
  readonly value: string;
  readonly place: Place;
}

/** The flags that one of `spec.etcdClusters` gives its members. */
export function etcdFlagsOf({ value: cluster, place }: Written): EtcdFlag[] {
  const timings = { heartbeatInterval: "heartbeat-interval", leaderElectionTimeout: "election-timeout" } as const;
  const ofTimings = (["heartbeatInterval", "leaderElectionTimeout"] as const).flatMap((field) => {
    const seconds = parseDuration(cluster[field] ?? "");
    return seconds === undefined
      ? []
      : { name: timings[field], value: String(Math.round(seconds * 1000)), place: place.at(field) };
  });
  const ofVariables = (cluster.manager?.env ?? []).flatMap(({ name, value = "" }, index) =>
    isFlag(name) && name !== METRICS_VARIABLE
      ? {
          name: name.slice("ETCD_".length).toLowerCase().replaceAll("_", "-"),
          value,
          place: place.at("manager", "env", index),
        }
      : [],
  );
  return [...ofVariables, ...ofTimings];
}

function isFlag(variable: string): boolean {
  return /^ETCD_(?!MANAGER_)/.test(variable);
}

export function resolveEtcdTuning(context: Context, written: Written): EtcdTuning | undefined {
  const { value: cluster, place } = written;
  for (const [index, { name }] of (cluster.manager?.env ?? []).entries()) {
    if (isFlag(name)) continue;
    const remedy = "For backups, set manager.backupInterval and manager.backupRetentionDays.";
    context.problems.warn(place.at("manager", "env", index), `no etcd-manager runs, so ${name} has no effect`, remedy);
  }
  const { cpuRequest: cpu, memoryRequest: memory } = cluster;
  const tuning = {
    flags: sortedRecord(Object.fromEntries(etcdFlagsOf(written).map(({ name, value }) => [name, value]))),
    requests: { ...(cpu && { cpu }), ...(memory && { memory }) },
    metricsUrls: metricsUrlsOf(context, written),
  };
  return Object.values(tuning).some((part) => Object.keys(part).length > 0) ? tuning : undefined;
}

function writtenUrls({ manager }: Written["value"]): string[] {
  const variables = (manager?.env ?? []).filter(({ name }) => name === METRICS_VARIABLE);
  return sortedSet([...(manager?.listenMetricsURLs ?? []), ...variables.flatMap(({ value = "" }) => value.split(","))]);
}

/** A member that cannot listen does not start, so such a URL is left out. */
function metricsUrlsOf({ spec, problems }: Context, { value: cluster, place }: Written): string[] {
  const portOf = (url: string): number => Number(METRICS_URL.exec(url)?.[2]);
  const earlier = spec.etcdClusters.slice(0, spec.etcdClusters.indexOf(cluster)).flatMap(writtenUrls);
  const taken = new Set([...TAKEN_PORTS, ...earlier.map(portOf)]);
  return writtenUrls(cluster).filter((url) => {
    const port = portOf(url);
    const isFree = port > 0 && port < 65536 && !taken.has(port);
    taken.add(port);
    if (!isFree) {
      const remedy = "Write it like http://0.0.0.0:8081, with a free port for each etcd cluster.";
      problems.warn(place.at("manager"), `etcd could not listen on ${url}, so it serves no metrics there`, remedy);
    }
    return isFree;
  });
}
