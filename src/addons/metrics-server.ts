import type { IAPIService } from "kubernetes-models/apiregistration.k8s.io/v1";
import type { IClusterRole } from "kubernetes-models/rbac.authorization.k8s.io/v1";
import type { IContainer, IPodSpec, IProbe } from "kubernetes-models/v1";
import * as z from "zod";
import { effectsOf, fields, opaque, ROUTINE } from "../manifest/effects.js";
import type { AddonInput, PortableAddon } from "../model/addons/definition.js";
import {
  controllerReplicas,
  deployment,
  MASTER_LABEL,
  objectList,
  podLabels,
  roleBinding,
  rule,
  SYSTEM_NAMESPACE,
  serviceAccount,
  spreadOverMachines,
  UNPRIVILEGED,
} from "../model/addons/objects.js";
import { imageOverride } from "./fields.js";

const NAME = "metrics-server";
const API = "metrics.k8s.io";
const PORT = 10250;
const matchLabels = podLabels(NAME);

const schema = z.object({
  enabled: z.boolean().optional().describe("Default: false."),
  insecure: z.boolean().optional().describe("False is warned about: its certificate is always self-signed."),
  image: imageOverride,
});

type Settings = z.infer<typeof schema>;

const RULES = [
  rule("", "nodes/metrics", "get"),
  rule("", "nodes pods", "get list watch"),
  rule("authentication.k8s.io", "tokenreviews", "create"),
  rule("authorization.k8s.io", "subjectaccessreviews", "create"),
];

/** Whoever may view a namespace may see its pods' use. The roles edit and admin include view. */
const READER: IClusterRole = {
  apiVersion: "rbac.authorization.k8s.io/v1",
  kind: "ClusterRole",
  metadata: { name: `${NAME}-reader`, labels: { "rbac.authorization.k8s.io/aggregate-to-view": "true" } },
  rules: [rule(API, "nodes pods", "get list watch")],
};

const API_SERVICE: IAPIService = {
  apiVersion: "apiregistration.k8s.io/v1",
  kind: "APIService",
  metadata: { name: `v1beta1.${API}` },
  spec: {
    group: API,
    version: "v1beta1",
    service: { name: NAME, namespace: SYSTEM_NAMESPACE },
    insecureSkipTLSVerify: true,
    groupPriorityMinimum: 100,
    versionPriority: 100,
  },
};

export const metricsServer: PortableAddon<Settings> = {
  name: NAME,
  description: "Serves kubectl top and pod autoscalers. Off by default.",
  releases: {
    source: "https://github.com/kubernetes-sigs/metrics-server",
    versions: [{ since: 31, version: "0.8.1" }],
  },
  field: {
    parent: "spec",
    key: "metricsServer",
    schema: schema.describe("The add-on metrics-server."),
    effects: effectsOf(fields(opaque(), "image"), fields(ROUTINE, "enabled insecure")),
  },
  install: { when: "requested", switch: "metricsServer.enabled" },
  permissions: null,
  check({ context, settings, place }) {
    if (settings.insecure !== false) return;
    const message = "nothing issues metrics-server a certificate, so the API server will not verify it";
    context.problems.warn(place.at("insecure"), message, "Remove this, or install metrics-server yourself.");
  },
  objects: (input) =>
    objectList(
      ...serviceAccount(NAME, RULES),
      roleBinding(NAME, "extension-apiserver-authentication-reader"),
      READER,
      {
        apiVersion: "v1",
        kind: "Service",
        metadata: { name: NAME, namespace: SYSTEM_NAMESPACE },
        spec: { selector: matchLabels, ports: [{ name: "https", port: 443, targetPort: "https" }] },
      },
      deployment(NAME, pod(input), { replicas: controllerReplicas(input.cluster) }),
      {
        apiVersion: "policy/v1",
        kind: "PodDisruptionBudget",
        metadata: { name: NAME, namespace: SYSTEM_NAMESPACE },
        spec: { maxUnavailable: 1, selector: { matchLabels } },
      },
      API_SERVICE,
    ),
  chart: null,
};

function pod({ settings, version, image }: AddonInput<Settings>): IPodSpec {
  const probe = (path: string): IProbe => ({ httpGet: { path, port: "https", scheme: "HTTPS" } });
  const container: IContainer = {
    name: NAME,
    image: image(settings.image ?? `registry.k8s.io/metrics-server/metrics-server:v${version}`),
    args: [
      `--secure-port=${PORT}`,
      "--cert-dir=/tmp",
      "--metric-resolution=15s",
      "--kubelet-preferred-address-types=InternalIP",
      // Under kubeadm, each kubelet signs its own serving certificate.
      "--kubelet-insecure-tls",
    ],
    ports: [{ name: "https", containerPort: PORT }],
    livenessProbe: probe("/livez"),
    readinessProbe: { ...probe("/readyz"), initialDelaySeconds: 20 },
    resources: { requests: { cpu: "100m", memory: "200Mi" } },
    securityContext: { ...UNPRIVILEGED, readOnlyRootFilesystem: true },
    volumeMounts: [{ name: "tmp", mountPath: "/tmp" }],
  };
  return {
    priorityClassName: "system-cluster-critical",
    securityContext: { runAsNonRoot: true, runAsUser: 1000, seccompProfile: { type: "RuntimeDefault" } },
    // While its API is down no namespace can be deleted, so it must run even when there is no node.
    tolerations: [{ key: MASTER_LABEL, operator: "Exists", effect: "NoSchedule" }],
    topologySpreadConstraints: [spreadOverMachines(NAME)],
    containers: [container],
    volumes: [{ name: "tmp", emptyDir: {} }],
  };
}
