import { removedFlags } from "../../manifest/kops/components-flags.js";
import type { Addons } from "../addons/types.js";
import type { Context } from "../cloud.js";
import { etcdFlagsOf } from "../etcd-tuning.js";
import type { Hosts } from "../host/types.js";
import type { Group, Infrastructure } from "../topology.js";
import { resolveKubeadmVersion } from "../version.js";
import { allowAnonymousHealthChecks } from "./anonymous.js";
import { checkFileContents } from "./contents/check.js";
import { withCredentials } from "./credentials.js";
import { etcdConfiguration } from "./etcd.js";
import { FileChecks } from "./files.js";
import { generatedCluster, generatedKubelet, generatedProxy } from "./generated.js";
import { applyLayers, clusterInvariants, kubeletInvariants, proxyInvariants, remedyFor } from "./invariants.js";
import { checkResolver, podLimit } from "./kubelet.js";
import { kubeletLayers, layerAt, overlay, proxyLayers, SERVERS, serverLayers, withoutRemoved } from "./layers.js";
import { ADDON_PHASES, checkMachineDocuments, machineLayers, resolveMachine } from "./machine.js";
import { withMounts } from "./mounts.js";
import { resolveOidc, withOidcCa } from "./oidc.js";
import { checkClusterOptions, checkKubeletOptions, checkProxyOptions } from "./options/check.js";
import { resourcePatches } from "./resources.js";
import { checkKubeletRules, checkServerRules } from "./rules/check.js";
import { checkServiceProxy } from "./service-proxy.js";
import { checkNodePorts, checkReconciler, reconcilerLayers } from "./services.js";
import { type Layer, merged, ordered, valueAt, withoutArguments } from "./settings.js";
import type { Kubeadm, KubeadmGroup, Settings } from "./types.js";

/**
 * In increasing precedence: the topology, the Cluster's settings, kubeadm documents, masterKubelet, the group's
 * kubelet.
 */
export function resolveKubeadm(
  context: Context,
  infrastructure: Infrastructure,
  hosts: Hosts,
  addons: Addons,
): Kubeadm {
  const { spec, place, manifest, problems } = context;
  checkMachineDocuments(context);
  const {
    cluster,
    authentication,
    oidc,
    layers: clusterLayers,
  } = resolveCluster(context, infrastructure, hosts, addons);
  const files = new FileChecks(context, infrastructure, hosts);
  files.ofServers({ settings: cluster, layers: clusterLayers });
  checkFileContents(context, infrastructure, cluster);
  checkServiceProxy(context, infrastructure, addons, cluster, clusterLayers);
  const version = infrastructure.kubernetesVersion;
  checkClusterOptions(context, version, { settings: cluster, layers: clusterLayers });
  checkServerRules(context, infrastructure, { settings: cluster, layers: clusterLayers });
  checkEtcdFlags(context, infrastructure, hosts, cluster);
  const ofProxy = [...proxyLayers(context), ...overlay(manifest.kubeadm.proxy)];
  const proxy = applyLayers(context, generatedProxy(infrastructure), ofProxy, proxyInvariants(infrastructure));
  if (!valueAt(cluster, "proxy.disabled")) checkProxyOptions(context, version, { settings: proxy, layers: ofProxy });

  const everyKubelet = kubeletLayers({ value: spec.kubelet, place: place.at("kubelet") }, problems);
  const masterKubelet = kubeletLayers({ value: spec.masterKubelet, place: place.at("masterKubelet") }, problems);
  const shared = [...everyKubelet.config, ...overlay(manifest.kubeadm.kubelet)];
  const invariants = kubeletInvariants(infrastructure);
  const kubelet = applyLayers(context, generatedKubelet(infrastructure, addons), shared, invariants);
  const skipPhases = Object.keys(ADDON_PHASES).filter((phase) => valueAt(cluster, `${ADDON_PHASES[phase]}.disabled`));
  const written = new Map(manifest.groups.map((group) => [group.value.metadata.name, group]));

  const resolveGroup = (group: Group): KubeadmGroup => {
    const document = written.get(group.name);
    const own = kubeletLayers(
      { value: document?.value.spec.kubelet, place: document?.place.at("spec", "kubelet") ?? place },
      problems,
    );
    const isMaster = group.role === "master";
    const specific = isMaster ? [masterKubelet, own] : [own];
    const layers = specific.flatMap(({ config }) => config);
    const base = merged(podLimit(context, infrastructure, group, document?.value.spec), kubelet);
    const groupKubelet = applyLayers(context, base, layers, invariants);
    checkResolver(groupKubelet, [...shared, ...layers], infrastructure, problems);
    const flags = [everyKubelet, ...specific].flatMap(({ flags }) => flags);
    const machine = resolveMachine(context, infrastructure, hosts, group, flags);
    const kubeletDocument = { settings: groupKubelet, layers: [...shared, ...layers] };
    const machineDocument = { settings: machine, layers: machineLayers(context, group, flags) };
    files.ofKubelet(group, kubeletDocument, machineDocument);
    checkKubeletOptions(context, version, kubeletDocument, machineDocument);
    checkKubeletRules(context, infrastructure, hosts, group, kubeletDocument, machineDocument);
    return {
      machine: ordered(merged(machine, isMaster && skipPhases.length > 0 ? { skipPhases } : {})),
      kubelet: ordered(groupKubelet),
    };
  };
  const members = infrastructure.groups.filter(({ role }) => role !== "bastion");
  return {
    cluster: ordered(cluster),
    kubelet: ordered(kubelet),
    proxy: ordered(proxy),
    podPatches: resourcePatches(context),
    authentication,
    oidc,
    groups: Object.fromEntries(members.map((group) => [group.name, resolveGroup(group)])),
  };
}

function resolveCluster(
  context: Context,
  infrastructure: Infrastructure,
  hosts: Hosts,
  addons: Addons,
): Pick<Kubeadm, "cluster" | "authentication" | "oidc"> & { readonly layers: readonly Layer[] } {
  const { manifest, problems } = context;
  const { kubernetesVersion } = infrastructure;
  checkVersion(context, kubernetesVersion);
  const generated = merged(generatedCluster(infrastructure, hosts), etcdConfiguration(context, kubernetesVersion));
  const layers = [...serverLayers(context), ...reconcilerLayers(context), ...overlay(manifest.kubeadm.cluster)];
  let cluster = applyLayers(context, generated, layers, clusterInvariants(infrastructure, hosts));

  // The user may repeat these in another form, such as a version label. Machines get the canonical values.
  const { controlPlaneEndpoint, networking } = generated;
  cluster = merged(
    cluster,
    { kubernetesVersion: generated.kubernetesVersion, controlPlaneEndpoint, networking },
    ...skippedAddons(context),
  );
  for (const { field, section } of SERVERS) {
    cluster = withoutRemoved(cluster, layers, `${section}.extraArgs`, removedFlags[field], problems);
  }
  // The API server refuses to have both.
  if (valueAt(cluster, "apiServer.extraArgs.authorization-config")) {
    cluster = withoutArguments(cluster, "apiServer.extraArgs", (name) => name === "authorization-mode");
  }
  cluster = withCredentials(context, infrastructure, addons, cluster, layers);
  checkReconciler(context, cluster, layers);
  checkNodePorts(context, infrastructure);
  const oidc = resolveOidc(context, cluster, layers);
  const open = allowAnonymousHealthChecks(context, cluster, layers, kubernetesVersion, oidc);
  const trusting = open.authentication ? open.cluster : withOidcCa(open.cluster, oidc);
  return { ...open, oidc, layers, cluster: withMounts(trusting, layers, kubernetesVersion, problems) };
}

/** Each of `spec.etcdClusters` lays flags of its own over kubeadm's, and is held to the same rules. */
function checkEtcdFlags(context: Context, infrastructure: Infrastructure, hosts: Hosts, cluster: Settings): void {
  for (const [index, value] of context.spec.etcdClusters.entries()) {
    const layers = etcdFlagsOf({ value, place: context.place.at("etcdClusters", index) }).map(({ place, ...flag }) =>
      layerAt(place, { etcd: { local: { extraArgs: [flag] } } }),
    );
    if (layers.length === 0) continue;
    const settings = applyLayers(context, { etcd: cluster.etcd }, layers, clusterInvariants(infrastructure, hosts));
    checkClusterOptions(context, infrastructure.kubernetesVersion, { settings, layers });
    checkServerRules(context, infrastructure, { settings, layers });
  }
}

/** A skipped phase is forgotten at the next upgrade unless the cluster's configuration says so too. */
function skippedAddons({ manifest }: Context): Settings[] {
  const skipped = manifest.kubeadm.init?.value.skipPhases ?? [];
  return Object.entries(ADDON_PHASES)
    .filter(([phase]) => skipped.includes(phase))
    .map(([, section]) => ({ [section]: { disabled: true } }));
}

function checkVersion(context: Context, version: string): void {
  const { cluster } = context.manifest.kubeadm;
  const written = cluster?.value.kubernetesVersion;
  if (!cluster || written === undefined) return;
  const place = cluster.place.at("kubernetesVersion");
  const meant = resolveKubeadmVersion(written, place, context.problems);
  if (meant === undefined || meant === version) return;
  const shown = written.endsWith(meant) ? written : `${written}, which is ${meant},`;
  const message = `${shown} conflicts with the cluster: its version is ${version}`;
  context.problems.error(place, message, remedyFor(context, { field: ["kubernetesVersion"] }));
}
