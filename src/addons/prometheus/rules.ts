import type { Infrastructure, Labels } from "../../model/topology.js";

interface AlertingRule {
  readonly alert: string;
  readonly expr: string;
  readonly for: string;
  readonly labels: Labels;
  readonly annotations: Labels;
}

function alert(
  name: string,
  severity: "warning" | "critical",
  wait: string,
  expr: string,
  summary: string,
): AlertingRule {
  return { alert: name, expr, for: wait, labels: { severity }, annotations: { summary } };
}

const MEMBER = "etcd {{ $labels.etcd_cluster }} on {{ $labels.node }}";

/** Any master may take the next backup, so each knows only part of the story. */
const latest = (name: string): string => `max(keelson_etcd_backup_${name}_seconds)`;

const ALERTS = [
  alert("TargetDown", "warning", "10m", "up == 0", "{{ $labels.job }} on {{ $labels.node }} does not answer."),
  alert("EtcdWithoutLeader", "critical", "2m", "etcd_server_has_leader == 0", `${MEMBER} has no leader.`),
  alert(
    "EtcdLeaderUnsteady",
    "warning",
    "5m",
    "increase(etcd_server_leader_changes_seen_total[30m]) > 4",
    `${MEMBER} keeps seeing new leaders.`,
  ),
  alert(
    "EtcdNearlyFull",
    "critical",
    "10m",
    "etcd_mvcc_db_total_size_in_bytes / etcd_server_quota_backend_bytes > 0.85",
    `${MEMBER} has used {{ $value | humanizePercentage }} of its quota.`,
  ),
  alert(
    "EtcdDiskSlow",
    "warning",
    "15m",
    "histogram_quantile(0.99, rate(etcd_disk_wal_fsync_duration_seconds_bucket[5m])) > 0.25",
    `${MEMBER} waits {{ $value | humanizeDuration }} for its disk.`,
  ),
  alert(
    "EtcdBackupFailed",
    "warning",
    "10m",
    `(${latest("last_failure_timestamp")} > 0) >= ${latest("last_success_timestamp")}`,
    "The last backup of etcd failed. keelson status gives the reason.",
  ),
  alert(
    "EtcdBackupOverdue",
    "critical",
    "10m",
    `time() - ${latest("last_success_timestamp")} > 3 * ${latest("interval")}`,
    "No snapshot of etcd has been stored for three intervals.",
  ),
  alert(
    "ApiServerFailing",
    "critical",
    "10m",
    'sum by (node) (rate(apiserver_request_total{code=~"5.."}[5m])) / sum by (node) (rate(apiserver_request_total[5m])) > 0.05',
    "The API server on {{ $labels.node }} fails {{ $value | humanizePercentage }} of its requests.",
  ),
  alert(
    "PodsUnschedulable",
    "warning",
    "30m",
    'sum(scheduler_pending_pods{queue="unschedulable"}) > 0',
    "{{ $value }} pods fit on no node.",
  ),
  alert(
    "VolumeNearlyFull",
    "warning",
    "10m",
    "kubelet_volume_stats_available_bytes / kubelet_volume_stats_capacity_bytes < 0.1",
    "The claim {{ $labels.namespace }}/{{ $labels.persistentvolumeclaim }} has under a tenth free.",
  ),
];

export function defaultRules(
  { groups }: Infrastructure,
  hasAgents: boolean,
): { groups: { name: string; rules: AlertingRule[] }[] } {
  const masters = groups.filter(({ role }) => role === "master").length;
  // A master that is gone sends nothing, not even that its targets are down.
  const silent = alert(
    "MasterSilent",
    "critical",
    "10m",
    `(count(up{job="kube-apiserver"}) or vector(0)) < ${masters}`,
    `{{ $value }} of ${masters} masters send metrics.`,
  );
  return { groups: [{ name: "keelson", rules: hasAgents ? [silent, ...ALERTS] : ALERTS }] };
}
