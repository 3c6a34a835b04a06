import { sortedBy, sortedSet } from "../../../base/order.js";
import type { Context } from "../../../model/cloud.js";
import type { Topology } from "../../../model/topology.js";
import { checkAttachable } from "../../google/machine-checks.js";
import { PROJECT_ID, RESOURCE_NAME } from "../../google/names.js";
import type { GceFacts, GceGroupFacts } from "../facts.js";
import { checkOwnLabels } from "./labels.js";

/** A metadata value holds 256 KiB. Keelson's own part needs some, and base64 may add a third to the rest. */
const MAX_USER_DATA_BYTES = 160 * 1024;

export function clusterFacts(topology: Topology<unknown, GceGroupFacts>, context: Context): GceFacts {
  const { spec, place, problems } = context;
  checkOwnLabels(topology.labels, topology.labels, place.at("cloudLabels"), problems);
  checkEtcdDisks(topology, context);
  checkUserData(context);
  checkUnusedFields(topology, context);
  const nodeServiceAccount = spec.cloudConfig?.gceServiceAccount;
  if (nodeServiceAccount === "default") {
    const message =
      "the default service account is often an Editor of the project, and every node could then read the cluster's keys";
    problems.warn(
      place.at("cloudConfig", "gceServiceAccount"),
      message,
      "Remove this, or name an account with no such role.",
    );
  }
  const { narrowPermissions, additionalDisks = [] } = spec.keelson?.google ?? {};
  if (additionalDisks.length > 0 && !narrowPermissions) {
    const message = "without narrowPermissions, every disk of the project can be used";
    problems.warn(place.at("keelson", "google", "additionalDisks"), message, "Set that to true, or remove this.");
  }
  return {
    project: resolveProject(context),
    impersonateServiceAccount: spec.keelson?.google?.impersonateServiceAccount ?? null,
    managedZone: resolveManagedZone(topology, context),
    containerRegistry: spec.iam?.allowContainerRegistry ?? false,
    ...(usesDiskKeys(topology, context) && { usesDiskKeys: true }),
    ...(narrowPermissions && { narrowing: { additionalDisks: sortedSet(additionalDisks) } }),
    ...(nodeServiceAccount && { nodeServiceAccount }),
    ...(topology.workloadIdentity && { serviceAccountRoles: resolveServiceAccountRoles(context) }),
  };
}

/** A disk that gains a key is replaced, and running clusters name keys that their disks lack. So `storeKmsKey` must ask too. */
function usesDiskKeys({ store }: Topology<unknown, GceGroupFacts>, { spec, place, problems }: Context): boolean {
  if (store.kmsKey !== undefined) return true;
  for (const [cluster, { etcdMembers }] of spec.etcdClusters.entries()) {
    for (const [member, { kmsKeyId }] of etcdMembers.entries()) {
      if (!kmsKeyId) continue;
      const at = place.at("etcdClusters", cluster, "etcdMembers", member, "kmsKeyId");
      const remedy = "Remove it, or set that too. In a running cluster, that replaces each disk which names a key.";
      problems.warn(at, "on Compute Engine this has no effect without spec.keelson.storeKmsKey", remedy);
    }
  }
  return false;
}

/** Google's limit for the subject of a federated identity. */
const MAX_SUBJECT_LENGTH = 127;

function resolveServiceAccountRoles({ spec, place, problems }: Context): NonNullable<GceFacts["serviceAccountRoles"]> {
  const grants = (spec.keelson?.google?.serviceAccountPermissions ?? []).flatMap(
    ({ namespace, name, roles, bucket = null }, index) => {
      const at = place.at("keelson", "google", "serviceAccountPermissions", index);
      if (namespace.includes("*") && namespace !== "*") {
        problems.error(
          at.at("namespace"),
          "IAM cannot match a part of a namespace's name",
          "Write * alone, or an entry for each namespace.",
        );
      }
      if (`system:serviceaccount:${namespace}:${name}`.length > MAX_SUBJECT_LENGTH) {
        problems.error(
          at.at("name"),
          `Google takes a subject of at most ${MAX_SUBJECT_LENGTH} characters`,
          "Shorten the name.",
        );
      }
      return roles.map((role) => ({ namespace, name, role, bucket }));
    },
  );
  return sortedBy(new Map(grants.map((grant) => [JSON.stringify(grant), grant])), ([key]) => key).map(
    ([, grant]) => grant,
  );
}

function resolveProject({ spec: { project }, place, problems }: Context): string {
  const at = place.at("project");
  if (project === undefined) {
    const remedy = "Give its ID as spec.project, or to create cluster as --project or by gcloud config set project.";
    problems.error(at, "a cluster on Compute Engine needs a project", remedy);
  } else if (!PROJECT_ID.test(project)) {
    const remedy = "Give the ID, not the name or number: 6 to 30 lower-case letters, digits and hyphens.";
    problems.error(at, `${JSON.stringify(project)} is not a project's ID`, remedy);
  }
  return project ?? "";
}

/** The provider looks up a managed zone only by name, so a domain is taken to mean the zone that is named after it. */
function resolveManagedZone({ dns, network }: Topology, { place, problems }: Context): string | null {
  if (!dns) return null;
  const name = "id" in dns.zone ? dns.zone.id : dns.zone.name.replaceAll(".", "-");
  if (!RESOURCE_NAME.test(name)) {
    problems.error(place.at("dnsZone"), `no Cloud DNS zone can be named ${name}`, "Give the managed zone's name.");
  }
  if (dns.visibility === "private" && network.id === null) {
    const message = `the private zone ${name} is not visible from the cluster's new network`;
    problems.warn(place.at("topology", "dns"), message, "If clients run there, add that network to the zone.");
  }
  return name;
}

function checkEtcdDisks({ etcd, groups }: Topology, { spec, place, problems }: Context): void {
  for (const { name, members } of etcd) {
    const index = spec.etcdClusters.findIndex((written) => written.name === name);
    for (const { group, volume } of members) {
      const machineType = groups.find(({ name }) => name === group)?.machineType ?? "";
      checkAttachable(machineType, volume, place.at("etcdClusters", index, "etcdMembers"), problems);
    }
  }
}

function checkUserData({ manifest, problems }: Context): void {
  for (const { value, place } of manifest.groups) {
    const { length } = new TextEncoder().encode(value.spec.additionalUserData?.map(({ content }) => content).join(""));
    if (length <= MAX_USER_DATA_BYTES) continue;
    const message = `this is ${length} bytes, and instance metadata has room for ${MAX_USER_DATA_BYTES}`;
    problems.error(place.at("spec", "additionalUserData"), message, "Move large files to fileAssets.");
  }
}

function checkUnusedFields({ api, bastion }: Topology, { spec, place, problems }: Context): void {
  if (spec.sshKeyName) {
    problems.warn(place.at("sshKeyName"), "Compute Engine has no named key pairs", "Use an SSHCredential.");
  }
  if (spec.iam?.legacy) {
    problems.warn(place.at("iam", "legacy"), "service accounts get only the permissions that they need", "Remove it.");
  }
  if (spec.topology?.bastion?.idleTimeoutSeconds !== undefined) {
    const at = place.at("topology", "bastion", "idleTimeoutSeconds");
    problems.warn(at, "Keelson sets no idle timeout on Compute Engine", "Remove it.");
  }
  if ((spec.api?.loadBalancer?.subnets?.length ?? 0) > 1) {
    problems.error(place.at("api", "loadBalancer", "subnets"), "a regional load balancer has one subnet", "Keep one.");
  }
  for (const [field, loadBalancer] of [
    ["kubernetesApiAccess", api.balancer],
    ["sshAccess", bastion?.balancer],
  ] as const) {
    for (const [index, source] of (loadBalancer ? (spec[field] ?? []) : []).entries()) {
      if (!source.includes(":")) continue;
      problems.warn(
        place.at(field, index),
        "the load balancer has no IPv6 address, so this has no effect",
        "Remove it.",
      );
    }
  }
}
