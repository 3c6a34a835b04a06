import type { IMutatingWebhookConfiguration } from "kubernetes-models/admissionregistration.k8s.io/v1";
import type { ICustomResourceDefinition } from "kubernetes-models/apiextensions.k8s.io/v1";
import type { IAPIService } from "kubernetes-models/apiregistration.k8s.io/v1";
import type { IDaemonSet, IDaemonSetSpec, IDeployment, IDeploymentSpec } from "kubernetes-models/apps/v1";
import type { IRuntimeClass } from "kubernetes-models/node.k8s.io/v1";
import type { IPodDisruptionBudget } from "kubernetes-models/policy/v1";
import type {
  IClusterRole,
  IClusterRoleBinding,
  IPolicyRule,
  IRole,
  IRoleBinding,
} from "kubernetes-models/rbac.authorization.k8s.io/v1";
import type { ICSIDriver, IStorageClass } from "kubernetes-models/storage.k8s.io/v1";
import type {
  IConfigMap,
  IEnvVar,
  INamespace,
  IPodSpec,
  IPodTemplateSpec,
  ISecurityContext,
  IService,
  IServiceAccount,
  ITopologySpreadConstraint,
} from "kubernetes-models/v1";

import type { Infrastructure, Labels } from "../topology.js";

/**
 * The kinds that add-ons build. TypeScript finds a misspelt field only in a literal that is written where its type is
 * known, so give every constant, spread and callback that holds part of one a type.
 */
export type KubernetesObject =
  | CustomResource
  | ICustomResourceDefinition
  | IMutatingWebhookConfiguration
  | IAPIService
  | IClusterRole
  | IClusterRoleBinding
  | IConfigMap
  | ICSIDriver
  | IDaemonSet
  | IDeployment
  | INamespace
  | IPodDisruptionBudget
  | IRole
  | IRoleBinding
  | IRuntimeClass
  | IService
  | IServiceAccount
  | IStorageClass;

declare const custom: unique symbol;

type CustomResource = { readonly kind: never; readonly [custom]: true };

/** Only its CRD knows its fields, so a test sends each to a real API server. */
export function customResource(apiVersion: string, kind: string, metadata: object, fields: object): CustomResource {
  return { apiVersion, kind, metadata, ...fields } as object as CustomResource;
}

declare const checked: unique symbol;

/** Only `objectList` makes one, since unknown fields are found in arguments but not in a callback's result. */
export type ObjectList = readonly KubernetesObject[] & { readonly [checked]: true };

export function objectList(...objects: readonly KubernetesObject[]): ObjectList {
  return objects as ObjectList;
}

const RBAC = "rbac.authorization.k8s.io";

export const SYSTEM_NAMESPACE = "kube-system";
export const MASTER_LABEL = "node-role.kubernetes.io/control-plane";
export const UNPRIVILEGED: ISecurityContext = { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } };

/** Resources and verbs are separated by spaces. */
export function rule(group: string, resources: string, verbs: string): IPolicyRule {
  return { apiGroups: [group], resources: resources.split(" "), verbs: verbs.split(" ") };
}

/** A service account, and what it may do throughout the cluster. */
export function serviceAccount(name: string, rules: IPolicyRule[]): KubernetesObject[] {
  return [
    { apiVersion: "v1", kind: "ServiceAccount", metadata: { name, namespace: SYSTEM_NAMESPACE } },
    { apiVersion: `${RBAC}/v1`, kind: "ClusterRole", metadata: { name }, rules },
    {
      apiVersion: `${RBAC}/v1`,
      kind: "ClusterRoleBinding",
      metadata: { name },
      roleRef: { apiGroup: RBAC, kind: "ClusterRole", name },
      subjects: [{ kind: "ServiceAccount", name, namespace: SYSTEM_NAMESPACE }],
    },
  ];
}

/** For pods that never call the API. */
export function tokenlessServiceAccount(name: string): IServiceAccount {
  const metadata = { name, namespace: SYSTEM_NAMESPACE };
  return { apiVersion: "v1", kind: "ServiceAccount", metadata, automountServiceAccountToken: false };
}

/** What a service account may also do in its own namespace. */
export function namespacedRole(account: string, rules: IPolicyRule[]): KubernetesObject[] {
  const name = `${account}-local`;
  return [
    { apiVersion: `${RBAC}/v1`, kind: "Role", metadata: { name, namespace: SYSTEM_NAMESPACE }, rules },
    roleBinding(account, name, name),
  ];
}

export function roleBinding(account: string, role: string, name = account): IRoleBinding {
  return {
    apiVersion: `${RBAC}/v1`,
    kind: "RoleBinding",
    metadata: { name, namespace: SYSTEM_NAMESPACE },
    roleRef: { apiGroup: RBAC, kind: "Role", name: role },
    subjects: [{ kind: "ServiceAccount", name: account, namespace: SYSTEM_NAMESPACE }],
  };
}

type Workload = "selector" | "template";

/** Runs a pod under the service account of the same name. */
export function deployment(
  name: string,
  pod: IPodSpec,
  settings: Omit<IDeploymentSpec, Workload>,
  annotations?: Labels,
): IDeployment {
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name, namespace: SYSTEM_NAMESPACE, labels: podLabels(name) },
    spec: { ...settings, selector: { matchLabels: podLabels(name) }, template: podTemplate(name, pod, annotations) },
  };
}

/** Runs a pod under the service account of the same name. */
export function daemonSet(
  name: string,
  pod: IPodSpec,
  settings: Omit<IDaemonSetSpec, Workload> = {},
  annotations?: Labels,
): IDaemonSet {
  return {
    apiVersion: "apps/v1",
    kind: "DaemonSet",
    metadata: { name, namespace: SYSTEM_NAMESPACE, labels: podLabels(name) },
    spec: { ...settings, selector: { matchLabels: podLabels(name) }, template: podTemplate(name, pod, annotations) },
  };
}

export function podLabels(workload: string): Labels {
  return { "k8s-app": workload };
}

export function spreadOverMachines(workload: string): ITopologySpreadConstraint {
  const labelSelector = { matchLabels: podLabels(workload) };
  return { maxSkew: 1, topologyKey: "kubernetes.io/hostname", whenUnsatisfiable: "ScheduleAnyway", labelSelector };
}

function podTemplate(name: string, pod: IPodSpec, annotations: Labels | undefined): IPodTemplateSpec {
  const labels = podLabels(name);
  return { metadata: annotations ? { labels, annotations } : { labels }, spec: { serviceAccountName: name, ...pod } };
}

export function configMap(name: string, data: Readonly<Record<string, string>>): IConfigMap {
  return { apiVersion: "v1", kind: "ConfigMap", metadata: { name, namespace: SYSTEM_NAMESPACE }, data };
}

/** A namespace whose pods may use the host, whatever the cluster's default for pod security is. */
export function privilegedNamespace(name: string): INamespace {
  const labels = { "pod-security.kubernetes.io/enforce": "privileged" };
  return { apiVersion: "v1", kind: "Namespace", metadata: { name, labels } };
}

/** Two where there is room, since a controller on the host network needs a machine to itself. */
export function controllerReplicas({ groups }: Infrastructure): number {
  return Math.min(2, groups.filter(({ role }) => role === "master").length);
}

/** Where a controller runs that needs the masters' credentials, or must work while there is no node. */
export const ON_MASTERS = {
  nodeSelector: { [MASTER_LABEL]: "" },
  tolerations: [{ key: MASTER_LABEL, operator: "Exists" }],
} satisfies Partial<IPodSpec>;

/** A patch for a chart that has no such value. It says false too, since Helm would never take a true back. */
export function onHostNetwork(deploymentName: string, hostNetwork: boolean): ChartPatch {
  return { resource: `deployment/${deploymentName}`, patch: { spec: { template: { spec: { hostNetwork } } } } };
}

/** A strategic merge patch of a workload's pods. */
export interface ChartPatch {
  readonly resource: string;
  readonly patch: { readonly spec: { readonly template: { readonly spec: Partial<IPodSpec> } } };
}

/** Points a pod at its master's own API server, which answers before kube-proxy runs. */
export function apiServerVariables({ api }: Infrastructure): IEnvVar[] {
  return [
    { name: "KUBERNETES_SERVICE_HOST", value: api.internalName },
    { name: "KUBERNETES_SERVICE_PORT", value: String(api.serverPort) },
  ];
}

export function proxyVariables({ proxy }: Infrastructure): IEnvVar[] {
  if (!proxy) return [];
  const variables = { HTTP_PROXY: proxy.url, HTTPS_PROXY: proxy.url, NO_PROXY: proxy.excludes.join(",") };
  return Object.entries(variables).map(([name, value]): IEnvVar => ({ name, value }));
}
