import { snapshotControllerFor } from "../../../addons/snapshot-controller.js";
import type { Handle } from "../../../graph/builder.js";
import type { Text } from "../../../graph/value.js";
import { installedAmong } from "../../../model/addons/definition.js";
import type { Labels, Role } from "../../../model/topology.js";
import type { AwsTopology } from "../facts.js";
import type { Statement } from "../policy.js";
import type { Stack } from "../resources/stack.js";
import { ownershipKey } from "../tags.js";
import { amazonVpc } from "./amazonvpc.js";
import { cloudController } from "./aws-cloud-controller.js";
import { ebsCsiDriver } from "./aws-ebs-csi-driver.js";
import { iamAuthenticator } from "./aws-iam-authenticator.js";
import { loadBalancerController } from "./aws-load-balancer-controller.js";
import { nodeTerminationHandler } from "./aws-node-termination-handler.js";
import { cilium } from "./cilium.js";
import { clusterAutoscaler } from "./cluster-autoscaler.js";
import { karpenter } from "./karpenter/addon.js";
import type { AwsAddon, IamPermissions, PolicyScope } from "./permissions.js";
import { podIdentityWebhook } from "./pod-identity-webhook.js";
import { certManager, externalDns } from "./route53.js";

/** In the order in which they are applied. */
export const addons: readonly AwsAddon<unknown, object>[] = [
  cloudController,
  amazonVpc,
  cilium,
  ebsCsiDriver,
  iamAuthenticator,
  clusterAutoscaler,
  karpenter,
  nodeTerminationHandler,
  podIdentityWebhook,
  certManager,
  snapshotControllerFor("ebs.csi.aws.com", "csi-aws-vsc"),
  loadBalancerController,
  externalDns,
];

/** What one installed add-on may do, and as whom. */
export interface AddonPolicy extends Omit<IamPermissions, "statements"> {
  readonly addon: string;
  readonly statements: readonly Statement[];
}

/** Those that a role's instances hold, or else the add-ons' own service accounts. One without statements is left out. */
export function addonPolicies(
  topology: AwsTopology,
  holder: Role | "service-accounts",
  deployed: PolicyScope["deployed"],
): AddonPolicy[] {
  const { name, region, podNetwork, groups, cloudFacts, workloadIdentity } = topology;
  const partition = cloudFacts.partition.name;
  const arn = (service: string, resource: string): string => `arn:${partition}:${service}:${region}:*:${resource}`;
  const scope: PolicyScope = {
    cluster: name,
    region,
    partition,
    tag: ownershipKey(name),
    hasRoutes: podNetwork.routing === "cloud-routes",
    hasRequirements: groups.some(({ cloudFacts: { purchase } }) => purchase.kind === "mixed" && purchase.requirements),
    // A snapshot's ARN has no account, which the wildcard also matches.
    ec2: (...types) => types.map((type) => arn("ec2", `${type}/*`)),
    arn,
    kmsKeys: arn("kms", "key/*"),
    deployed,
  };
  return installedAmong(addons, topology).flatMap(({ addon: { name: addon, permissions }, facts }) => {
    if (!permissions) return [];
    const holders: readonly string[] = workloadIdentity?.forAddons ? ["service-accounts"] : permissions.roles;
    const statements = holders.includes(holder) ? permissions.statements(scope, facts) : [];
    return statements.length > 0 ? { ...permissions, addon, statements } : [];
  });
}

export function addAddonResources(stack: Stack, scalingGroups: ReadonlyMap<string, Text>): Handle[] {
  return installedAmong(addons, stack.topology).flatMap(
    ({ addon, facts }) => addon.resources?.(stack, facts, scalingGroups) ?? [],
  );
}

export function addonNodeTags(topology: AwsTopology): Labels {
  return Object.assign({}, ...installedAmong(addons, topology).map(({ addon, facts }) => addon.nodeTags?.(facts)));
}
