import type { IContainer, IPodSpec, IService, IVolume, IVolumeMount } from "kubernetes-models/v1";
import { shortHash } from "../../base/hash.js";
import { monitoringEffects } from "../../manifest/common-effects.js";
import type { PortableAddon } from "../../model/addons/definition.js";
import {
  configMap,
  daemonSet,
  deployment,
  type KubernetesObject,
  MASTER_LABEL,
  objectList,
  podLabels,
  rule,
  SYSTEM_NAMESPACE,
  serviceAccount,
  UNPRIVILEGED,
} from "../../model/addons/objects.js";
import { CONFIG_FOLDER, type Files, prometheusFiles, SERVER, SERVER_PORT } from "./config.js";
import { type Monitoring, monitoring } from "./fields.js";

const AGENT = `${SERVER}-agent`;
const AGENT_PORT = 9095;
const NOBODY = 65534;
const DATA = "/prometheus";

/** One server on the pod network, and on each master an agent that sends it what only loopback serves. */
export const prometheus: PortableAddon<Monitoring> = {
  name: "prometheus",
  description: "Collects metrics and evaluates alerts. Off by default.",
  releases: {
    source: "https://github.com/prometheus/prometheus",
    versions: [{ since: 31, version: "3.13.7" }],
  },
  field: { parent: "spec.keelson", key: "monitoring", schema: monitoring, effects: monitoringEffects },
  install: { when: "requested", switch: null },
  permissions: null,
  objects(input) {
    const image = input.image(`quay.io/prometheus/prometheus:v${input.version}`);
    const { server, agent } = prometheusFiles(input);
    return objectList(...serverObjects(image, server, agent !== null), ...(agent ? agentObjects(image, agent) : []));
  },
  chart: null,
};

function serverObjects(image: string, files: Files, hasAgents: boolean): KubernetesObject[] {
  const common = commonParts(SERVER, image, files);
  const container: IContainer = {
    ...common.container,
    args: [
      ...common.container.args,
      `--storage.tsdb.path=${DATA}`,
      "--storage.tsdb.retention.time=7d",
      "--storage.tsdb.retention.size=8GB",
      ...(hasAgents ? ["--web.enable-remote-write-receiver"] : []),
    ],
    ports: [{ name: "http", containerPort: SERVER_PORT }],
    readinessProbe: { httpGet: { path: "/-/ready", port: SERVER_PORT } },
    resources: { requests: { cpu: "100m", memory: "512Mi" } },
    volumeMounts: [
      ...common.container.volumeMounts,
      { name: "secrets", mountPath: "/etc/prometheus/secrets", readOnly: true },
    ],
  };
  const pod: IPodSpec = {
    ...common.pod,
    containers: [container],
    volumes: [...common.pod.volumes, { name: "secrets", secret: { secretName: SERVER, optional: true } }],
  };
  const rules = [
    rule("", "endpoints nodes pods services", "get list watch"),
    rule("discovery.k8s.io", "endpointslices", "get list watch"),
    rule("", "nodes/metrics", "get"),
  ];
  const service: IService = {
    apiVersion: "v1",
    kind: "Service",
    metadata: { name: SERVER, namespace: SYSTEM_NAMESPACE },
    spec: { selector: podLabels(SERVER), ports: [{ name: "http", port: SERVER_PORT }] },
  };
  return [
    ...serviceAccount(SERVER, rules),
    configMap(SERVER, files),
    deployment(SERVER, pod, { replicas: 1 }, common.annotations),
    service,
  ];
}

function agentObjects(image: string, files: Files): KubernetesObject[] {
  const common = commonParts(AGENT, image, files);
  const container: IContainer = {
    ...common.container,
    args: [
      ...common.container.args,
      "--agent",
      `--storage.agent.path=${DATA}`,
      `--web.listen-address=127.0.0.1:${AGENT_PORT}`,
    ],
    env: [{ name: "NODE_NAME", valueFrom: { fieldRef: { fieldPath: "spec.nodeName" } } }],
    resources: { requests: { cpu: "50m", memory: "128Mi" }, limits: { memory: "1Gi" } },
  };
  const pod: IPodSpec = {
    ...common.pod,
    hostNetwork: true,
    dnsPolicy: "ClusterFirstWithHostNet",
    nodeSelector: { [MASTER_LABEL]: "" },
    tolerations: [{ operator: "Exists" }],
    containers: [container],
  };
  return [
    ...serviceAccount(AGENT, [{ nonResourceURLs: ["/metrics"], verbs: ["get"] }]),
    configMap(AGENT, files),
    daemonSet(AGENT, pod, {}, common.annotations),
  ];
}

interface Common {
  readonly container: IContainer & { args: string[]; volumeMounts: IVolumeMount[] };
  readonly pod: Partial<IPodSpec> & { volumes: IVolume[] };
  readonly annotations: Readonly<Record<string, string>>;
}

function commonParts(name: string, image: string, files: Files): Common {
  return {
    container: {
      name: "prometheus",
      image,
      args: [`--config.file=${CONFIG_FOLDER}/prometheus.yaml`],
      securityContext: { ...UNPRIVILEGED, readOnlyRootFilesystem: true },
      volumeMounts: [
        { name: "config", mountPath: CONFIG_FOLDER, readOnly: true },
        { name: "data", mountPath: DATA },
      ],
    },
    pod: {
      securityContext: { runAsNonRoot: true, runAsUser: NOBODY, runAsGroup: NOBODY, fsGroup: NOBODY },
      volumes: [
        { name: "config", configMap: { name } },
        { name: "data", emptyDir: {} },
      ],
    },
    // Prometheus does not watch its files, so a change must make new pods.
    annotations: { "keelson/config": shortHash(JSON.stringify(files)) },
  };
}
