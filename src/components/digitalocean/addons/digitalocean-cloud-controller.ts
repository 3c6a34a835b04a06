import type { IEnvVar } from "kubernetes-models/v1";
import { cloudControllerFor } from "../../../addons/cloud-controller.js";
import type { AddonDefinition, AddonInput } from "../../../model/addons/definition.js";
import { deployValue } from "../../../model/addons/deploy-values.js";
import { ownerTag } from "../names.js";
import { credentials } from "./token.js";

/** The first release on each Kubernetes minor's libraries, by its last number. Newest first. */
const FIRST_RELEASES = [
  [67, 36],
  [65, 35],
  [64, 34],
  [60, 33],
  [58, 32],
  [56, 31],
] as const;

export const cloudController: AddonDefinition = cloudControllerFor({
  name: "digitalocean-cloud-controller",
  description: "On DigitalOcean, initialises nodes, and creates Services' load balancers.",
  releases: {
    source: "https://github.com/digitalocean/digitalocean-cloud-controller-manager",
    versions: [
      { since: 36, version: "0.1.68" },
      { since: 35, version: "0.1.66" },
      { since: 34, version: "0.1.64" },
      { since: 33, version: "0.1.63" },
      { since: 32, version: "0.1.59" },
      { since: 31, version: "0.1.57" },
    ],
  },
  permissions: null,
  builtFor,
  workload: "digitalocean-cloud-controller-manager",
  image: "docker.io/digitalocean/digitalocean-cloud-controller-manager",
  command: ["/bin/digitalocean-cloud-controller-manager"],
  provider: "digitalocean",
  withoutConfig: true,
  clusterName: (cluster) => cluster,
  credentials: (input) => ({ ...credentials, env: [...credentials.env, ...settingsOf(input)] }),
});

function builtFor(version: string): number {
  const release = Number.parseInt(version.split(".")[2] ?? "", 10);
  return FIRST_RELEASES.find(([first]) => release >= first)?.[1] ?? 0;
}

function settingsOf({ cluster }: AddonInput): IEnvVar[] {
  return [
    { name: "REGION", value: cluster.region },
    // It tags load balancers with this, after `k8s:`.
    { name: "DO_CLUSTER_ID", value: ownerTag(cluster.name) },
    { name: "DO_CLUSTER_VPC_ID", value: deployValue("network.id") },
    // This type reaches node ports from within the VPC. The other needs each Service's port open to the internet.
    { name: "DEFAULT_LB_TYPE", value: "REGIONAL" },
  ];
}
