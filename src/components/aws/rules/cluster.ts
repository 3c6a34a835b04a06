import { repeats } from "../../../base/order.js";
import type { Context } from "../../../model/cloud.js";
import type { Topology } from "../../../model/topology.js";
import type { AwsFacts, AwsGroupFacts } from "../facts.js";
import { groupName } from "../names.js";
import { partitionOf } from "../partitions.js";
import { MAX_KEY_LENGTH, ownershipKey } from "../tags.js";
import { checkBoot } from "./boot.js";
import { checkLabels } from "./labels.js";
import { checkNetwork, emptiesDefaultSecurityGroup } from "./network.js";
import { checkPolicySizes, extraPolicies } from "./policies.js";
import { checkReferences } from "./references.js";
import { serviceAccountRoles } from "./service-accounts.js";
import { checkSpotDraining } from "./spot.js";

export function clusterFacts(topology: Topology<unknown, AwsGroupFacts>, context: Context): AwsFacts {
  const { name, spec, place, problems } = context;
  const { groups, labels } = topology;
  checkNames(topology, context);
  checkKey(context);
  checkNetwork(topology, context);
  checkReferences(topology.region, context);
  checkLabels(name, labels, Object.keys(labels).length, place.at("cloudLabels"), problems);
  if (spec.iam?.legacy) {
    problems.warn(
      place.at("iam", "legacy"),
      "IAM roles get only the permissions that they need",
      "Add others with additionalPolicies.",
    );
  }

  const assumed = spec.keelson?.aws?.assumeRole;
  const serviceAccounts = serviceAccountRoles(topology, context);
  const cloudFacts: AwsFacts = {
    partition: partitionOf(topology.region),
    accountId: spec.keelson?.aws?.accountId ?? null,
    assumeRole: assumed
      ? { roleArn: assumed.roleArn, externalId: assumed.externalId ?? null, sessionName: assumed.sessionName ?? null }
      : null,
    permissionsBoundary: spec.iam?.permissionsBoundary ?? null,
    containerRegistry: spec.iam?.allowContainerRegistry ?? false,
    emptyDefaultSecurityGroup: emptiesDefaultSecurityGroup(topology, context),
    policies: {
      master: extraPolicies(context, groups, "master"),
      node: extraPolicies(context, groups, "node"),
      bastion: extraPolicies(context, groups, "bastion"),
    },
    ...(serviceAccounts && { serviceAccounts }),
    ...(spec.keelson?.aws?.sessionManager && { sessionManager: true }),
  };
  checkSpotDraining(topology, context);
  checkBoot(topology, context);
  checkPolicySizes({ ...topology, cloudFacts }, context);
  return cloudFacts;
}

function checkNames({ name, groups }: Topology, { manifest, problems }: Context): void {
  const at = manifest.cluster.place.at("metadata", "name");
  const longest = MAX_KEY_LENGTH - ownershipKey("").length;
  if (name.length > longest) {
    const message = `a name of ${name.length} characters does not fit in the cluster's ownership tag`;
    problems.error(at, message, `Use at most ${longest} characters.`);
  }
  for (const group of repeats(groups, (group) => groupName(name, group))) {
    problems.error(at, `two groups would be named ${groupName(name, group)} in AWS`, `Rename ${group.name}.`);
  }
}

function checkKey({ manifest, problems }: Context): void {
  for (const { value, place } of manifest.credentials) {
    const [type] = value.spec.publicKey.trim().split(" ");
    if (type === "ssh-ed25519" || type === "ssh-rsa") continue;
    problems.error(place.at("spec", "publicKey"), `AWS does not accept ${type} keys`, "Use an ed25519 or RSA key.");
  }
}
