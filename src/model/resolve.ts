import { sortedRecord } from "../base/order.js";
import type { Problems } from "../base/problems.js";
import { isRecord } from "../base/record.js";
import type { Channel } from "../catalog/channel.js";
import type { ClusterManifest } from "../manifest/cluster-manifest.js";
import { resolveAccess, serviceAccess } from "./access.js";
import { resolveAcknowledgements } from "./acknowledgements.js";
import { resolveAddons } from "./addons/resolve.js";
import { resolveApi } from "./api.js";
import { resolveBackup } from "./backup.js";
import { resolveBastion } from "./bastion.js";
import type { CloudRules, Context } from "./cloud.js";
import { resolveDns } from "./dns.js";
import { resolveEtcd } from "./etcd.js";
import { resolveGroups } from "./groups.js";
import { resolveHosts } from "./host/resolve.js";
import { checkIds } from "./ids.js";
import { resolveKubeadm } from "./kubeadm/resolve.js";
import { resolveNetwork } from "./network.js";
import { resolvePodNetwork } from "./pod-network.js";
import { resolveProxy } from "./proxy.js";
import { resolveRegion } from "./region.js";
import { resolveSshKey } from "./ssh-key.js";
import { resolveCredentialGenerations } from "./standalone.js";
import { resolveStateBackend } from "./state-backend.js";
import { resolveStore } from "./store.js";
import type { Infrastructure, Topology } from "./topology.js";
import { resolveVersionPolicy } from "./upgrades/policy.js";
import { resolveKubernetesVersion } from "./version.js";
import { resolveWorkloadIdentity } from "./workload-identity.js";

/** What is known only while a cluster is being created. */
export interface NetworkFacts {
  readonly takenRanges: readonly string[];
  readonly channel?: Channel;
}

/** Each step reports what is wrong and carries on with a stand-in, so the result counts only if nothing was. */
export function resolveTopology(
  manifest: ClusterManifest,
  cloud: CloudRules,
  problems: Problems,
  { takenRanges, channel }: NetworkFacts,
): Topology | undefined {
  const errorsBefore = problems.errorCount;
  const { metadata, spec } = manifest.cluster.value;
  const { name } = metadata;
  const context: Context = { name, spec, place: manifest.cluster.place.at("spec"), manifest, cloud, channel, problems };
  checkName(context);
  checkIds(context);

  const region = resolveRegion(context);
  const kubernetesVersion = resolveKubernetesVersion(context);
  const network = resolveNetwork(context, takenRanges);
  const groups = resolveGroups(context, network, kubernetesVersion);
  const podNetwork = resolvePodNetwork(context, network, groups);
  const etcd = resolveEtcd(context, groups);
  const dns = resolveDns(context);
  const api = resolveApi(context, network, groups, dns);
  const bastion = resolveBastion(context, network, groups, dns);
  const store = resolveStore(context, region);
  const workloadIdentity = resolveWorkloadIdentity(context, region, store);

  const infrastructure: Infrastructure = {
    name,
    cloud: cloud.profile.name,
    region,
    kubernetesVersion,
    versionPolicy: resolveVersionPolicy(spec.kubernetesVersion, spec.keelson, context),
    authorization: resolveAuthorization(context),
    network,
    podNetwork,
    groups,
    etcd,
    dns,
    api,
    bastion,
    access: [
      ...resolveAccess(spec, { api, bastion, etcd, podNetwork }),
      ...(cloud.profile.proxiesServices?.(spec, api) ? serviceAccess(network, podNetwork) : []),
    ],
    sshKey: resolveSshKey(context, bastion !== null),
    proxy: resolveProxy(context, { network, podNetwork, api }),
    store,
    labels: sortedRecord(spec.cloudLabels ?? {}),
    deletionProtection: spec.keelson?.deletionProtection ?? true,
    acknowledgements: resolveAcknowledgements(spec.keelson?.acknowledge),
    stateBackend: resolveStateBackend(context, cloud.profile.hasS3Regions ? region : null),
    terraformModule: resolveTerraformModule(context),
    ...(workloadIdentity && { workloadIdentity }),
    ...resolveCredentialGenerations(context),
  };
  const hosts = resolveHosts(context, infrastructure);
  const { addons, access } = resolveAddons(context, infrastructure, hosts);
  const kubeadm = resolveKubeadm(context, infrastructure, hosts, addons);
  const backup = resolveBackup(context, infrastructure, hosts);
  const topology: Topology = {
    kind: "self-managed",
    ...infrastructure,
    access: [...infrastructure.access, ...access],
    backup,
    hosts,
    addons,
    kubeadm,
    cloudFacts: null,
  };
  const cloudFacts = cloud.clusterFacts(topology, context);
  return problems.errorCount === errorsBefore && manifest.hasAllGroups ? { ...topology, cloudFacts } : undefined;
}

function checkName({ name, manifest, problems }: Context): void {
  if (name.includes(".")) return;
  const remedy = `Use a name in a domain of yours, such as ${name}.example.com, or ${name}.k8s.local for no DNS.`;
  problems.error(manifest.cluster.place.at("metadata", "name"), `the name ${name} has no dot`, remedy);
}

function resolveTerraformModule({ spec, place, cloud, problems }: Context): boolean {
  if (!spec.keelson?.terraformModule) return false;
  for (const path of [["keelson", "backend"], ...cloud.profile.providerFields]) {
    if (!path.reduce<unknown>((value, key) => (isRecord(value) ? value[key] : undefined), spec)) continue;
    const message = "a module takes this from the root that calls it, so synth does not use it";
    problems.warn(place.at(...path), message, "Set it in that root, and remove it here.");
  }
  return true;
}

function resolveAuthorization({ spec, place, problems }: Context): Topology["authorization"] {
  const { rbac, alwaysAllow } = spec.authorization ?? {};
  if (rbac && alwaysAllow) problems.error(place.at("authorization"), "both rbac and alwaysAllow are set", "Keep one.");
  return alwaysAllow ? "AlwaysAllow" : "RBAC";
}
