import { cloudControllerFor } from "../../../addons/cloud-controller.js";
import { hashed } from "../../../base/hash.js";
import type { AddonInput } from "../../../model/addons/definition.js";
import { rule } from "../../../model/addons/objects.js";
import { credentialsOf } from "./credentials.js";
import { type ConditionalBinding, type GceAddon, nameStartsWith, permissionNames, type Verbs } from "./permissions.js";

const ROUTE_PREFIX_LIMIT = 26;
const FIRST_MINOR_ON_ARM = 35;

/** The calls that cloud-provider-gcp makes for nodes and for load balancers, and what those calls refer to. */
const PERMISSIONS: Verbs = {
  addresses: "create createInternal delete deleteInternal get list use useInternal",
  firewalls: "create delete get update",
  forwardingRules: "create delete get list",
  globalOperations: "get",
  healthChecks: "create delete get update useReadOnly",
  httpHealthChecks: "create delete get update useReadOnly",
  instanceGroups: "create delete get list update use",
  instances: "get list use",
  networks: "get updatePolicy use",
  projects: "get",
  regionBackendServices: "create delete get update use",
  regionOperations: "get",
  subnetworks: "get use",
  targetPools: "addInstance create delete get removeInstance use",
  zoneOperations: "get",
  zones: "list",
};

const ROUTES: Verbs = { routes: "create delete list" };

/**
 * Its rules' names start with k8s, but for two that are named after a Service: `a<UID>-hc`, and an older `a<UID>` that it
 * tries to delete whether or not it exists. `extract` gives nothing for a name without a hyphen.
 */
const OWN_FIREWALL_RULES: ConditionalBinding = {
  name: "rules",
  permissions: permissionNames({ firewalls: "create delete update" }),
  condition: {
    title: "load-balancer-rules",
    expression: [
      nameStartsWith("firewalls", "k8s"),
      `(${nameStartsWith("firewalls", "a")} && resource.name.endsWith("-hc"))`,
      `(${nameStartsWith("firewalls", "a")} && resource.name.extract("/firewalls/{name}-") == "")`,
    ].join(" || "),
  },
};

export const cloudController: GceAddon = cloudControllerFor({
  name: "gcp-cloud-controller",
  description: "On Compute Engine, initialises nodes, and creates routes and load balancers.",
  releases: {
    source: "https://github.com/kubernetes/cloud-provider-gcp",
    // Its major is Kubernetes' minor. Only some tags have an image, and there is no 31.
    versions: [
      { since: 36, version: "36.0.7" },
      { since: 35, version: "35.0.0" },
      { since: 34, version: "34.0.0" },
      { since: 33, version: "33.1.1" },
      // Built on 1.31's libraries. 30 marks each new node NetworkUnavailable, which only a route would undo.
      { since: 31, version: "32.2.5" },
    ],
  },
  permissions: {
    serviceAccount: "gcp-cloud-controller-manager",
    project: ({ podNetwork }) => ({ ...PERMISSIONS, ...(podNetwork.routing === "cloud-routes" && ROUTES) }),
    narrowed: () => [OWN_FIREWALL_RULES],
  },
  builtFor,
  workload: "gcp-cloud-controller-manager",
  image: "registry.k8s.io/cloud-provider-gcp/cloud-controller-manager",
  // Images before 33 have another entry point.
  command: ["/cloud-controller-manager"],
  provider: "gce",
  clusterName: routePrefix,
  // kube-controller-manager gives nodes their pod ranges.
  leftOut: ["node-ipam-controller"],
  credentials: credentialsOf,
  // It keeps the ID that goes into load balancers' names in a ConfigMap.
  namespacedRules: [rule("", "configmaps", "create get list watch")],
  check: checkArchitecture,
});

function builtFor(version: string): number {
  return Number.parseInt(version, 10);
}

/** The controller manages the routes with this prefix, and would truncate a longer one. */
export function routePrefix(cluster: string): string {
  return hashed(`k8s-${cluster.replaceAll(".", "-")}`, ROUTE_PREFIX_LIMIT, cluster);
}

function checkArchitecture({ context: { place, problems }, cluster, version }: AddonInput): void {
  if (builtFor(version) >= FIRST_MINOR_ON_ARM) return;
  if (cluster.groups.every(({ role, architecture }) => role !== "master" || architecture === "amd64")) return;
  problems.warn(
    place.at("kubernetesVersion"),
    `cloud controller ${version} may have no image for the masters' ARM machines`,
    `Use Kubernetes 1.${FIRST_MINOR_ON_ARM} or later with its cloud controller, or x86 masters.`,
  );
}
