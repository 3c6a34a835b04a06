// From the help of etcd 3.6. Where kubeadm passes a flag, its value is the default here.
import type { Settings } from "../../../../model/kubeadm/types.js";
import {
  changes,
  dangerIf,
  failClosed,
  falls,
  harmless,
  isSet,
  type Meaning,
  setting,
  sinksBelow,
  stops,
  turnsOff,
  turnsOn,
  warningIf,
} from "../../../../model/meanings.js";
import type { Topology } from "../../../../model/topology.js";
import { type Entry, flagEntries, flagEntry, variableEntries } from "./entries.js";
import { PKI, PROFILING, RUNTIME, TLS } from "./shared.js";

/** What 3.5 had as flags, and 3.6 as feature gates. */
const GATES: ReadonlyMap<string, string> = new Map([
  ["initial-corrupt-check", "feature-gates.InitialCorruptCheck"],
  ["compact-hash-check-enabled", "feature-gates.CompactHashCheck"],
]);

/** Under the names of 3.6, so that an upgrade changes nothing. etcd also reads each flag from `ETCD_NAME`. */
export function etcdEntries(cluster: Settings): Entry[] {
  const variables = variableEntries(cluster, "etcd.local.extraEnvs").flatMap((entry) => {
    const [, name] = /^env\.(ETCD_.+)/.exec(entry.name) ?? [];
    return name ? flagEntry(name.slice("ETCD_".length).toLowerCase(), entry.value, name) : entry;
  });
  return [...flagEntries(cluster, "etcd.local.extraArgs"), ...variables].map(underCurrentName);
}

/** The flags that one of `spec.etcdClusters` gives its own members. */
export function tuningEntries({ etcd }: Topology, cluster: string): Entry[] {
  const flags = etcd.find(({ name }) => name === cluster)?.tuning?.flags ?? {};
  return Object.entries(flags)
    .flatMap(([name, value]) => flagEntry(name, value, `ETCD_${name.toUpperCase().replaceAll("-", "_")}`))
    .map(underCurrentName);
}

function underCurrentName(entry: Entry): Entry {
  const name = entry.name.replace(/^experimental-/, "");
  return { ...entry, name: GATES.get(name) ?? name };
}

const DEFAULT_QUOTA = 2 * 2 ** 30;
/** 0 is the default, and a negative quota is none. */
const quota = (value: string): number =>
  Number(value) < 0 ? Number.POSITIVE_INFINITY : Number(value) || DEFAULT_QUOTA;

const OPEN = "Others than the masters may be able to read and write all of the cluster's data.";
const UNNOTICED = "Members whose data has diverged may go unnoticed.";

export const ETCD: readonly Meaning[] = [
  ...TLS,
  ...RUNTIME,
  setting(
    "data-dir wal-dir config-file",
    "",
    dangerIf(changes, "data-loss", "A member looks for its data elsewhere, and starts without it."),
  ),
  setting(
    "force-new-cluster",
    "false",
    dangerIf(turnsOn, "data-loss", "Each member starts a cluster of its own, and their data diverges."),
  ),
  setting("unsafe-no-fsync", "false", dangerIf(turnsOn, "data-loss", "A crash loses writes, or corrupts the data.")),
  setting(
    "quota-backend-bytes",
    String(DEFAULT_QUOTA),
    dangerIf(falls(quota), "data-loss", "If the database is larger than that, etcd refuses every write."),
  ),
  setting(
    "max-request-bytes",
    "1572864",
    dangerIf(falls(), "data-loss", "Stored objects that are larger than that can no longer be written."),
  ),
  setting("max-txn-ops", "128", dangerIf(sinksBelow(128), "data-loss", "etcd refuses larger transactions.")),
  setting(
    "strict-reconfig-check",
    "true",
    dangerIf(turnsOff, "quorum-at-risk", "etcd accepts changes of membership that cost it its quorum."),
  ),
  setting("client-cert-auth peer-client-cert-auth", "true", dangerIf(turnsOff, "access-widened", OPEN)),
  setting(
    "auto-tls peer-auto-tls peer-skip-client-san-verification",
    "false",
    dangerIf(turnsOn, "access-widened", OPEN),
  ),
  setting("trusted-ca-file peer-trusted-ca-file", `${PKI}/etcd/ca.crt`, dangerIf(changes, "access-widened", OPEN)),
  setting("listen-client-urls listen-client-http-urls listen-peer-urls", "", dangerIf(isSet, "access-widened", OPEN)),
  setting("feature-gates.InitialCorruptCheck", "true", dangerIf(turnsOff, "protection-removed", UNNOTICED)),
  setting("feature-gates.CompactHashCheck", "false", warningIf(turnsOff, "protection-removed", UNNOTICED)),
  setting("corrupt-check-time", "0", warningIf(stops, "protection-removed", UNNOTICED)),
  setting("enable-pprof", "false", PROFILING),
  setting(
    "listen-metrics-urls initial-cluster-token",
    "",
    warningIf(isSet, "edit-ignored", "Each master sets this flag itself, so the value has no effect."),
  ),
  harmless(`
    heartbeat-interval election-timeout snapshot-count snapshot-catchup-entries max-snapshots max-wals
    auto-compaction-mode auto-compaction-retention compaction-batch-limit compaction-sleep-interval
    compact-hash-check-time backend-batch-interval backend-batch-limit max-concurrent-streams grpc-keepalive-*
    watch-progress-notify-interval warning-apply-duration warning-unary-request-duration metrics logger log-level
    log-format log-outputs enable-log-rotation log-rotation-config-json bootstrap-defrag-threshold-megabytes`),
  failClosed("*", "etcd"),
];
