import type { ICustomResourceDefinition } from "kubernetes-models/apiextensions.k8s.io/v1";
import type { IPolicyRule } from "kubernetes-models/rbac.authorization.k8s.io/v1";
import type { IContainer, IPodSpec } from "kubernetes-models/v1";
import * as z from "zod";
import { imageOverride } from "../../../addons/fields.js";
import { shortHash } from "../../../base/hash.js";
import { effectsOf, fields, opaque, ROUTINE, risks } from "../../../manifest/effects.js";
import { arn } from "../../../manifest/kops/aws-ids.js";
import { resourceFields } from "../../../manifest/resource-fields.js";
import { matching } from "../../../manifest/scalars.js";
import { asOneOf, spelt } from "../../../manifest/spelling.js";
import type { AddonInput } from "../../../model/addons/definition.js";
import {
  apiServerVariables,
  configMap,
  daemonSet,
  namespacedRole,
  ON_MASTERS,
  objectList,
  proxyVariables,
  rule,
  serviceAccount,
  UNPRIVILEGED,
} from "../../../model/addons/objects.js";
import { checkResources, resourcesOf } from "../../../model/addons/resources.js";
import { TOKEN_WEBHOOK_DIR } from "../../../model/kubeadm/credentials.js";
import type { Topology } from "../../../model/topology.js";
import { partitionOf } from "../partitions.js";
import type { AwsAddon } from "./permissions.js";

const AUTHENTICATOR = "aws-iam-authenticator";
const IMAGE = `public.ecr.aws/eks-distro/kubernetes-sigs/${AUTHENTICATOR}`;
/** The project publishes no image, so these are EKS Distro's builds, by version. */
const TAGS: Readonly<Record<string, string>> = { "0.7.18": "v0.7.18-cvefix-eks-1-36-7" };
const PORT = 21362;
const HEALTH_PORT = 21363;
const GROUP = "iamauthenticator.k8s.aws";
const RESOURCES = { cpuRequest: "10m", cpuLimit: undefined, memoryRequest: "20Mi", memoryLimit: undefined };
const BACKENDS = ["MountedFile", "EKSConfigMap", "CRD"];
const BACKEND = `(${BACKENDS.join("|")})`;

const schema = z.object({
  identityMappings: z
    .array(
      z.object({
        arn: arn("an IAM role or user", "iam", "role/|user/").describe("The IAM role or user."),
        username: z.string().min(1).describe("Its name in Kubernetes. {{SessionName}} stands for who assumed a role."),
        groups: z.array(z.string()).optional().describe("Its groups. kubeadm:cluster-admins may do everything."),
      }),
    )
    .optional()
    .describe("Who may sign in, and as whom."),
  backendMode: spelt(
    matching(
      new RegExp(`^${BACKEND}(,${BACKEND})*$`),
      "a list of backends",
      "Give MountedFile, EKSConfigMap or CRD, with commas between.",
    ),
    asOneOf(BACKENDS),
  )
    .optional()
    .describe(
      "Where else it finds mappings. Default: only identityMappings, or else your ConfigMap aws-iam-authenticator.",
    ),
  clusterID: matching(/^[\w.-]+$/, "a cluster's ID", "Use letters, digits, dots and hyphens.")
    .optional()
    .describe("What tokens are made for. Default: the cluster's name."),
  image: imageOverride,
  ...resourceFields(RESOURCES),
});

type Settings = z.infer<typeof schema>;
type Input = AddonInput<Settings>;

interface AuthenticatorFacts {
  readonly clusterId: string;
}

/** Plain objects, since the project publishes no chart. It verifies a token by replaying it, and so needs no role. */
export const iamAuthenticator: AwsAddon<Settings, AuthenticatorFacts> = {
  name: AUTHENTICATOR,
  description: "Lets IAM roles and users sign in to Kubernetes. Off by default.",
  releases: {
    source: `https://github.com/kubernetes-sigs/${AUTHENTICATOR}`,
    versions: [{ since: 31, version: "0.7.18" }],
  },
  field: {
    parent: "spec.authentication",
    key: "aws",
    schema: schema.describe(`The add-on ${AUTHENTICATOR}. Even {} switches it on.`),
    effects: effectsOf(
      fields(
        risks("access-widened", "locked-out"),
        "identityMappings[].arn identityMappings[].username identityMappings[].groups",
      ),
      fields(opaque("access-widened", "locked-out"), "backendMode image"),
      fields(risks("locked-out"), "clusterID"),
      fields(ROUTINE, "cpuRequest cpuLimit memoryRequest memoryLimit"),
    ),
  },
  install: { when: "requested", switch: null },
  switchedBy: (_, isWritten) => isWritten || undefined,
  permissions: null,
  tokenWebhookPort: PORT,
  facts: (input) => ({ clusterId: clusterIdOf(input) }),
  signIns: ({ settings }) =>
    (settings.identityMappings ?? []).map(({ arn, username, groups = [] }) => ({ identity: arn, username, groups })),
  check(input) {
    const { context, settings, version } = input;
    checkResources(input);
    if (settings.image || TAGS[version]) return;
    const at = context.place.at("keelson", "addons", AUTHENTICATOR, "version");
    context.problems.error(
      at,
      `no image of ${AUTHENTICATOR} ${version} is known`,
      "Name one in spec.authentication.aws.image.",
    );
  },
  objects(input) {
    const backends = backendsOf(input);
    const config = configOf(input);
    return objectList(
      ...(backends.includes("CRD") ? [MAPPING_DEFINITION] : []),
      ...serviceAccount(AUTHENTICATOR, backends.includes("CRD") ? MAPPING_RULES : []),
      ...(backends.includes("EKSConfigMap")
        ? namespacedRole(AUTHENTICATOR, [rule("", "configmaps", "get list watch")])
        : []),
      ...(config === null ? [] : [configMap(`${AUTHENTICATOR}-mappings`, { "config.yaml": config })]),
      // It reads its file only when it starts.
      daemonSet(AUTHENTICATOR, pod(input, config !== null), {}, { "keelson/mappings": shortHash(config ?? "") }),
    );
  },
  chart: null,
};

/** What tokens must be made for. Undefined if the cluster does not have the add-on. */
export function clusterIdIn({ addons }: Topology): string | undefined {
  const { facts } = addons.installed.find(({ name }) => name === AUTHENTICATOR) ?? {};
  return facts && "clusterId" in facts ? String(facts.clusterId) : undefined;
}

function clusterIdOf({ settings, cluster }: Input): string {
  return settings.clusterID ?? cluster.name;
}

function backendsOf({ settings }: Input): string[] {
  const written = settings.backendMode?.split(",") ?? ["MountedFile"];
  return [...new Set([...(settings.identityMappings ? ["MountedFile"] : []), ...written])];
}

/** Null if the user's own ConfigMap is the file, as in kOps. */
function configOf(input: Input): string | null {
  const { identityMappings: mappings } = input.settings;
  if (!mappings && backendsOf(input).includes("MountedFile")) return null;
  const ofKind = (kind: string): object[] =>
    (mappings ?? [])
      .filter(({ arn }) => arn.includes(`:${kind}/`))
      // STS names an assumed role without its path.
      .map(({ arn, ...rest }) => ({ [`${kind}ARN`]: arn.replace(/:role\/.*\//, ":role/"), ...rest }));
  return JSON.stringify({ server: { mapRoles: ofKind("role"), mapUsers: ofKind("user") } }, null, 2);
}

function pod(input: Input, hasOwnConfig: boolean): IPodSpec {
  const { cluster, settings, version, image } = input;
  const container: IContainer = {
    name: AUTHENTICATOR,
    image: image(settings.image ?? `${IMAGE}:${TAGS[version]}`),
    command: [`/${AUTHENTICATOR}`, "server"],
    args: [
      "--config=/etc/authenticator/config.yaml",
      `--cluster-id=${clusterIdOf(input)}`,
      `--backend-mode=${backendsOf(input).join(",")}`,
      `--partition=${partitionOf(cluster.region).name}`,
      "--state-dir=/var/authenticator",
      "--kubeconfig-pregenerated",
    ],
    env: [{ name: "AWS_REGION", value: cluster.region }, ...apiServerVariables(cluster), ...proxyVariables(cluster)],
    readinessProbe: { httpGet: { path: "/", port: HEALTH_PORT } },
    resources: resourcesOf(settings, RESOURCES),
    securityContext: {
      ...UNPRIVILEGED,
      readOnlyRootFilesystem: true,
      runAsNonRoot: true,
      runAsUser: 65532,
      runAsGroup: 0,
    },
    volumeMounts: [
      { name: "config", mountPath: "/etc/authenticator", readOnly: true },
      { name: "certificate", mountPath: "/var/authenticator", readOnly: true },
    ],
  };
  return {
    priorityClassName: "system-node-critical",
    // Each API server asks the one on its own master.
    hostNetwork: true,
    nodeSelector: ON_MASTERS.nodeSelector,
    tolerations: [{ operator: "Exists" }],
    containers: [container],
    volumes: [
      { name: "config", configMap: { name: hasOwnConfig ? `${AUTHENTICATOR}-mappings` : AUTHENTICATOR } },
      { name: "certificate", hostPath: { path: `${TOKEN_WEBHOOK_DIR}/server`, type: "Directory" } },
    ],
  };
}

const MAPPING_RULES: IPolicyRule[] = [
  rule(GROUP, "iamidentitymappings", "get list watch"),
  rule(GROUP, "iamidentitymappings/status", "patch update"),
  rule("", "events", "create patch update"),
];

const MAPPING_DEFINITION: ICustomResourceDefinition = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: `iamidentitymappings.${GROUP}` },
  spec: {
    group: GROUP,
    scope: "Cluster",
    names: { kind: "IAMIdentityMapping", plural: "iamidentitymappings" },
    versions: [
      {
        name: "v1alpha1",
        served: true,
        storage: true,
        subresources: { status: {} },
        schema: { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } },
      },
    ],
  },
};
