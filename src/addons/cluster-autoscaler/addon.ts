import type { IPolicyRule } from "kubernetes-models/rbac.authorization.k8s.io/v1";
import type { IContainer, IPodSpec } from "kubernetes-models/v1";
import { minorOf } from "../../catalog/kubernetes.js";
import type { InstanceGroupSpec } from "../../manifest/kops/instance-group.js";
import type { PodCredentials } from "../../model/addons/credentials.js";
import {
  type AddonDefinition,
  type AddonInput,
  defaultVersion,
  isRequested,
  type Releases,
} from "../../model/addons/definition.js";
import {
  apiServerVariables,
  controllerReplicas,
  deployment,
  MASTER_LABEL,
  namespacedRole,
  objectList,
  proxyVariables,
  rule,
  serviceAccount,
  UNPRIVILEGED,
} from "../../model/addons/objects.js";
import type { Context } from "../../model/cloud.js";
import type { Group, Role } from "../../model/topology.js";
import { type AutoscalerSettings, autoscalerEffects, autoscalerSchema } from "./fields.js";
import { priorityObjects } from "./priorities.js";

const NAME = "cluster-autoscaler";
const SWITCH = "clusterAutoscaler.enabled";
const PORT = 8085;

const RELEASES: Releases = {
  source: "https://github.com/kubernetes/autoscaler",
  versions: [
    { since: 36, version: "1.36.0" },
    { since: 35, version: "1.35.1" },
    { since: 34, version: "1.34.4" },
    { since: 33, version: "1.33.5" },
    { since: 32, version: "1.32.7" },
    { since: 31, version: "1.31.5" },
  ],
};

type Input = AddonInput<AutoscalerSettings>;

/** What sets one cloud's autoscaler apart. */
interface AutoscalerCloud<Permissions> {
  readonly provider: string;
  readonly permissions: Permissions;
  readonly hasPricing: boolean;
  /** They tell it which groups to scale. */
  args(input: Input): string[];
  credentials(input: Input): PodCredentials;
  /** What the autoscaler calls the parts of a group. */
  nodeGroupIds(group: Group, input: Input): string[];
  check?(input: Input): void;
}

/** kOps' fields that are only a flag. One that is not given keeps the autoscaler's default. */
const FLAGS = {
  balanceSimilarNodeGroups: "balance-similar-node-groups",
  emitPerNodegroupMetrics: "emit-per-nodegroup-metrics",
  awsUseStaticInstanceList: "aws-use-static-instance-list",
  ignoreDaemonSetsUtilization: "ignore-daemonsets-utilization",
  scaleDownUtilizationThreshold: "scale-down-utilization-threshold",
  skipNodesWithCustomControllerPods: "skip-nodes-with-custom-controller-pods",
  skipNodesWithSystemPods: "skip-nodes-with-system-pods",
  skipNodesWithLocalStorage: "skip-nodes-with-local-storage",
  newPodScaleUpDelay: "new-pod-scale-up-delay",
  scaleDownDelayAfterAdd: "scale-down-delay-after-add",
  scaleDownUnneededTime: "scale-down-unneeded-time",
  scaleDownUnreadyTime: "scale-down-unready-time",
  maxNodeProvisionTime: "max-node-provision-time",
} satisfies Partial<Record<keyof AutoscalerSettings, string>>;

const READ = "get list watch";

/** It simulates the scheduler, so it reads all that the scheduler does. */
const RULES = [
  rule("", "namespaces persistentvolumeclaims persistentvolumes pods replicationcontrollers services", READ),
  rule("", "nodes", `${READ} update`),
  rule("", "pods/eviction", "create"),
  rule("", "pods/status", "update"),
  rule("", "events", "create patch"),
  rule("apps", "daemonsets deployments replicasets statefulsets", READ),
  rule("batch", "cronjobs jobs", READ),
  rule("policy", "poddisruptionbudgets", READ),
  rule("resource.k8s.io", "deviceclasses resourceclaims resourceslices", READ),
  rule("storage.k8s.io", "csidrivers csinodes csistoragecapacities storageclasses volumeattachments", READ),
];

const LOCAL_RULES: IPolicyRule[] = [
  rule("", "configmaps", `create ${READ}`),
  { ...rule("", "configmaps", "delete update"), resourceNames: [`${NAME}-status`] },
  rule("coordination.k8s.io", "leases", "create"),
  { ...rule("coordination.k8s.io", "leases", "get update"), resourceNames: [NAME] },
];

/** Each cloud that the autoscaler supports lists the result among its own add-ons. */
export function clusterAutoscalerFor<Permissions>(
  cloud: AutoscalerCloud<Permissions>,
): AddonDefinition<Permissions, AutoscalerSettings> {
  return {
    name: NAME,
    description: "Grows and shrinks node groups with their pods. Off by default.",
    releases: RELEASES,
    field: {
      parent: "spec",
      key: "clusterAutoscaler",
      schema: autoscalerSchema.describe("The add-on cluster-autoscaler."),
      effects: autoscalerEffects,
    },
    install: { when: "requested", switch: SWITCH },
    permissions: cloud.permissions,
    check: (input) => check(input, cloud),
    objects: (input) =>
      objectList(
        ...serviceAccount(NAME, RULES),
        ...namespacedRole(NAME, LOCAL_RULES),
        ...cloud.credentials(input).objects,
        ...priorityObjects(input, (group) => cloud.nodeGroupIds(group, input)),
        deployment(
          NAME,
          pod(input, cloud),
          // A surge would wait for ever for a master with the port free.
          {
            replicas: controllerReplicas(input.cluster),
            strategy: { rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } },
          },
          input.settings.podAnnotations,
        ),
      ),
    chart: null,
  };
}

export function resolveAutoscaling(context: Context, role: Role, group: InstanceGroupSpec): Group["autoscaling"] {
  const isScaled =
    role === "node" && group.autoscale !== false && group.manager !== "Karpenter" && isRequested(NAME, SWITCH, context);
  return isScaled ? { priority: group.autoscalePriority ?? 0 } : null;
}

function pod(input: Input, cloud: AutoscalerCloud<unknown>): IPodSpec {
  const { cluster, settings, version, image } = input;
  const { env, volumes, volumeMounts } = cloud.credentials(input);
  const given: Readonly<Record<string, unknown>> = settings;
  const container: IContainer = {
    name: NAME,
    image: image(settings.image ?? `registry.k8s.io/autoscaling/cluster-autoscaler:v${version}`),
    command: ["/cluster-autoscaler"],
    args: [
      `--cloud-provider=${cloud.provider}`,
      ...cloud.args(input),
      // Upstream's defaults for these two differ between versions.
      `--expander=${settings.expander ?? "least-waste"}`,
      `--cordon-node-before-terminating=${settings.cordonNodeBeforeTerminating ?? true}`,
      ...Object.entries(FLAGS).flatMap(([field, flag]) =>
        given[field] === undefined ? [] : `--${flag}=${given[field]}`,
      ),
      "--v=2",
    ],
    env: [...apiServerVariables(cluster), ...env, ...proxyVariables(cluster)],
    // Declaring the port keeps two replicas off one master.
    ports: [{ name: "http", containerPort: PORT }],
    livenessProbe: { httpGet: { path: "/health-check", port: PORT }, timeoutSeconds: 5 },
    resources: { requests: { cpu: settings.cpuRequest ?? "100m", memory: settings.memoryRequest ?? "300Mi" } },
    securityContext: { ...UNPRIVILEGED, readOnlyRootFilesystem: true, runAsNonRoot: true, runAsUser: 65534 },
    ...(volumeMounts.length > 0 && { volumeMounts }),
  };
  return {
    priorityClassName: "system-cluster-critical",
    // It needs the metadata service, which pods cannot reach.
    hostNetwork: true,
    nodeSelector: { [MASTER_LABEL]: "" },
    tolerations: [{ key: MASTER_LABEL, operator: "Exists" }],
    containers: [container],
    ...(volumes.length > 0 && { volumes }),
  };
}

function check(input: Input, cloud: AutoscalerCloud<unknown>): void {
  const { context, cluster, settings, place, version } = input;
  const { problems } = context;
  const entry = context.place.at("keelson", "addons", NAME);
  const { kubernetesVersion, groups } = cluster;
  cloud.check?.(input);
  if (settings.expander === "price" && !cloud.hasPricing) {
    const message = `the autoscaler knows no prices on ${context.cloud.profile.title}`;
    problems.error(place.at("expander"), message, "Use least-waste or priority.");
  }
  const suited = defaultVersion(RELEASES, kubernetesVersion);
  if (settings.image === undefined && minorOf(version) !== minorOf(suited)) {
    const message = `cluster autoscaler ${version} does not simulate the scheduler of Kubernetes ${kubernetesVersion}`;
    problems.warn(entry.at("version"), message, `Use ${suited}.`);
  }
  if (!groups.some(({ autoscaling, minSize, maxSize }) => autoscaling && maxSize > minSize)) {
    const remedy = "Give a node group a maxSize above its minSize, and no autoscale: false.";
    problems.warn(settings.enabled ? place : entry, `the autoscaler has no group to scale in ${cluster.name}`, remedy);
  }
}
