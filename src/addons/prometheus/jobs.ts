import { BACKUP_METRICS_PORT } from "../../model/backup.js";
import type { Infrastructure, Labels } from "../../model/topology.js";

const ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount";
const SIGNED_IN = { scheme: "https", authorization: { credentials_file: `${ACCOUNT}/token` } };
/** kubeadm leaves kubelets, controller managers and schedulers to sign their own serving certificates. */
const SELF_SIGNED = { ...SIGNED_IN, tls_config: { insecure_skip_verify: true } };

interface StaticConfig {
  readonly targets: readonly string[];
  readonly labels: Labels | undefined;
}

interface RelabelConfig {
  readonly action?: "keep";
  readonly source_labels: readonly string[];
  readonly separator?: string;
  readonly regex?: string;
  readonly target_label?: string;
}

export interface Job {
  readonly job_name: string;
  readonly [setting: string]: unknown;
}

/** What each master's agent scrapes. All but the API server listen on loopback alone. */
export function masterJobs({ api, etcd }: Infrastructure, hasBackups: boolean): Job[] {
  const local = (port: number, labels?: Labels): StaticConfig => ({ targets: [`127.0.0.1:${port}`], labels });
  return [
    { job_name: "etcd", static_configs: etcd.map(({ name, ports }) => local(ports.metrics, { etcd_cluster: name })) },
    {
      job_name: "kube-apiserver",
      ...SIGNED_IN,
      tls_config: { ca_file: `${ACCOUNT}/ca.crt`, server_name: "kubernetes.default.svc" },
      static_configs: [local(api.serverPort)],
    },
    { job_name: "kube-controller-manager", ...SELF_SIGNED, static_configs: [local(10257)] },
    { job_name: "kube-scheduler", ...SELF_SIGNED, static_configs: [local(10259)] },
    ...(hasBackups ? [{ job_name: "etcd-backup", static_configs: [local(BACKUP_METRICS_PORT)] }] : []),
  ];
}

/** What the server scrapes. It asks kubelets directly, since access to the API's node proxy can also run commands. */
export function clusterJobs(annotationPrefix: string): Job[] {
  const kubelets = {
    ...SELF_SIGNED,
    kubernetes_sd_configs: [{ role: "node" }],
    relabel_configs: [copy("node_name", "node")],
  };
  return [
    { job_name: "kubelet", ...kubelets },
    { job_name: "cadvisor", metrics_path: "/metrics/cadvisor", ...kubelets },
    { job_name: "pods", kubernetes_sd_configs: [{ role: "pod" }], relabel_configs: annotatedPods(annotationPrefix) },
  ];
}

function annotatedPods(prefix: string): RelabelConfig[] {
  // Discovery turns whatever a label's name cannot hold into an underscore.
  const annotation = `pod_annotation_${prefix.replace(/\W/g, "_")}`;
  return [
    { action: "keep", source_labels: [meta(`${annotation}_port`)], regex: "\\d+" },
    { action: "keep", source_labels: [meta("pod_phase")], regex: "Running" },
    { source_labels: [meta("pod_ip"), meta(`${annotation}_port`)], separator: ":", target_label: "__address__" },
    { ...copy(`${annotation}_path`, "__metrics_path__"), regex: "(.+)" },
    copy("namespace", "namespace"),
    copy("pod_name", "pod"),
    copy("pod_node_name", "node"),
  ];
}

function meta(name: string): string {
  return `__meta_kubernetes_${name}`;
}

function copy(discovered: string, label: string): RelabelConfig {
  return { source_labels: [meta(discovered)], target_label: label };
}
