import type { IMutatingWebhook } from "kubernetes-models/admissionregistration.k8s.io/v1";
import type { IContainer, IPodSpec } from "kubernetes-models/v1";
import * as z from "zod";
import { enabled } from "../../../addons/fields.js";
import { fields, ROUTINE } from "../../../manifest/effects.js";
import type { AddonInput } from "../../../model/addons/definition.js";
import { deployValue, roleValueName } from "../../../model/addons/deploy-values.js";
import {
  configMap,
  deployment,
  namespacedRole,
  ON_MASTERS,
  objectList,
  podLabels,
  rule,
  SYSTEM_NAMESPACE,
  serviceAccount,
  spreadOverMachines,
  UNPRIVILEGED,
} from "../../../model/addons/objects.js";
import { AUDIENCE } from "./credentials.js";
import type { AwsAddon } from "./permissions.js";

const NAME = "pod-identity-webhook";
const PORT = 8443;
/** Its own pods, and those of the network that they need, must start while it is down. */
const FOUNDATIONS = [SYSTEM_NAMESPACE, "calico-system", "kube-flannel", "tigera-operator"];

const schema = z.object({ enabled, replicas: z.int().positive().optional().describe("Default: 2.") });

type Input = AddonInput<z.infer<typeof schema>>;

/** Plain objects, since the project publishes no chart. */
export const podIdentityWebhook: AwsAddon<z.infer<typeof schema>> = {
  name: NAME,
  description: "Gives pods the token and the role of their service account. Off by default.",
  releases: {
    source: "https://github.com/aws/amazon-eks-pod-identity-webhook",
    versions: [{ since: 31, version: "0.6.17" }],
  },
  field: {
    parent: "spec",
    key: "podIdentityWebhook",
    schema: schema.describe("The add-on pod-identity-webhook."),
    effects: fields(ROUTINE, "enabled replicas"),
  },
  install: { when: "requested", switch: "podIdentityWebhook.enabled" },
  permissions: null,
  servingCertificate: NAME,
  check({ context, cluster, place }) {
    if (cluster.workloadIdentity) return;
    const remedy = "Set spec.serviceAccountIssuerDiscovery.discoveryStore.";
    context.problems.warn(place, "AWS cannot verify the tokens that the webhook gives pods", remedy);
  },
  removal: {
    severity: "warning",
    rule: "capacity-removed",
    consequence: "Pods that start from then on get no AWS credentials.",
  },
  objects(input) {
    const metadata = { name: NAME, namespace: SYSTEM_NAMESPACE };
    const selector = podLabels(NAME);
    return objectList(
      ...serviceAccount(NAME, [rule("", "serviceaccounts", "get list watch")]),
      ...namespacedRole(NAME, [rule("", "configmaps", "get list watch")]),
      configMap(NAME, { config: mappings(input) }),
      { apiVersion: "v1", kind: "Service", metadata, spec: { selector, ports: [{ port: 443, targetPort: PORT }] } },
      deployment(NAME, pod(input), { replicas: input.settings.replicas ?? 2 }),
      {
        apiVersion: "policy/v1",
        kind: "PodDisruptionBudget",
        metadata,
        spec: { maxUnavailable: 1, selector: { matchLabels: selector } },
      },
      {
        apiVersion: "admissionregistration.k8s.io/v1",
        kind: "MutatingWebhookConfiguration",
        metadata: { name: NAME },
        // Elsewhere a pod is refused, and tried again, so that it never runs without its role.
        webhooks: [webhook("workloads", "NotIn", "Fail"), webhook("system", "In", "Ignore")],
      },
    );
  },
  chart: null,
};

/** The webhook knows `*` only as a whole namespace. A service account under another pattern names its role itself. */
function mappings({ cluster }: Input): string {
  const accounts = (cluster.workloadIdentity?.accounts ?? []).filter(({ namespace }) => /^(\*|[^*]+)$/.test(namespace));
  const entries = accounts.map((account) => [
    `${account.namespace}/${account.name}`,
    { RoleARN: deployValue(roleValueName(account)), Audience: AUDIENCE, UseRegionalSTS: true },
  ]);
  return JSON.stringify(Object.fromEntries(entries));
}

function webhook(name: string, operator: "In" | "NotIn", failurePolicy: "Fail" | "Ignore"): IMutatingWebhook {
  return {
    name: `${name}.${NAME}.amazonaws.com`,
    admissionReviewVersions: ["v1beta1"],
    sideEffects: "None",
    failurePolicy,
    timeoutSeconds: 5,
    // It also serves the containers that later webhooks add.
    reinvocationPolicy: "IfNeeded",
    clientConfig: { service: { name: NAME, namespace: SYSTEM_NAMESPACE, path: "/mutate" } },
    namespaceSelector: { matchExpressions: [{ key: "kubernetes.io/metadata.name", operator, values: FOUNDATIONS }] },
    objectSelector: {
      matchExpressions: [{ key: "eks.amazonaws.com/skip-pod-identity-webhook", operator: "DoesNotExist" }],
    },
    rules: [{ operations: ["CREATE"], apiGroups: [""], apiVersions: ["v1"], resources: ["pods"] }],
  };
}

function pod({ cluster, version, image }: Input): IPodSpec {
  const container: IContainer = {
    name: NAME,
    image: image(`public.ecr.aws/eks/amazon-eks-pod-identity-webhook:v${version}`),
    command: ["/webhook"],
    args: [
      `--port=${PORT}`,
      // This says only that its certificate comes from files.
      "--in-cluster=false",
      `--namespace=${SYSTEM_NAMESPACE}`,
      "--watch-config-map",
      `--token-audience=${AUDIENCE}`,
      `--aws-default-region=${cluster.region}`,
      "--sts-regional-endpoint",
      // A pod may be created in the same moment as its service account.
      "--service-account-lookup-grace-period=100ms",
    ],
    readinessProbe: { httpGet: { path: "/healthz", port: PORT, scheme: "HTTPS" }, periodSeconds: 5 },
    resources: { requests: { cpu: "10m", memory: "32Mi" } },
    securityContext: { ...UNPRIVILEGED, readOnlyRootFilesystem: true },
    volumeMounts: [{ name: "certificate", mountPath: "/etc/webhook/certs", readOnly: true }],
  };
  return {
    priorityClassName: "system-cluster-critical",
    securityContext: { runAsNonRoot: true, runAsUser: 65534, seccompProfile: { type: "RuntimeDefault" } },
    tolerations: ON_MASTERS.tolerations,
    topologySpreadConstraints: [spreadOverMachines(NAME)],
    containers: [container],
    volumes: [{ name: "certificate", secret: { secretName: `${NAME}-cert` } }],
  };
}
