import minorOf from "semver/functions/minor.js";
import { sortedRecord, sortedSet } from "../../base/order.js";
import { companionsOf } from "../../catalog/programs.js";
import type { Placed } from "../../manifest/cluster-manifest.js";
import type { InstanceGroupSpec } from "../../manifest/kops/instance-group.js";
import type { Context } from "../cloud.js";
import type { Group, Infrastructure, PodNetwork } from "../topology.js";
import { resolveContainerd } from "./containerd.js";
import { resolveFileAssets, resolveUserData } from "./files.js";
import { resolveHooks } from "./hooks.js";
import { checkImage } from "./image.js";
import { type Layers, winning, within } from "./layers.js";
import { resolveMounts } from "./mounts.js";
import { fileRepositoryOf, gpuToolkit, releasedProgram, runtimePrograms } from "./programs.js";
import { checkSandboxImage, loginPrograms, resolveRegistryCredentials, resolveRegistryLogin } from "./registry.js";
import type { Host, Hosts, UserDataPart } from "./types.js";

const HOST_FIELDS = ["containerd", "fileAssets", "sysctlParameters", "packages", "hooks", "updatePolicy"] as const;
type HostSpec = Pick<InstanceGroupSpec, (typeof HOST_FIELDS)[number]>;

export function resolveHosts(context: Context, infrastructure: Infrastructure): Hosts {
  const { manifest, spec, place, problems } = context;
  const errorsBefore = problems.errorCount;
  const registry = resolveRegistry(context);
  const specs = new Map(
    manifest.groups.map(({ value, place }) => [value.metadata.name, { value: value.spec, place: place.at("spec") }]),
  );
  const groups: Record<string, Host> = {};
  const userData: Record<string, UserDataPart[]> = {};
  for (const group of infrastructure.groups) {
    const written = specs.get(group.name);
    if (!written) continue;
    userData[group.name] = resolveUserData(written, problems);
    if (group.role === "bastion") {
      warnOfBastion(context, written);
      continue;
    }
    const isBundled = Object.values(context.cloud.profile.images).includes(group.image);
    if (!isBundled) checkImage(context, group.image, written.place.at("image"));
    const host = resolveHost(context, infrastructure, group, [{ value: spec, place }, written], registry);
    const mounts = resolveMounts(group, written, problems);
    groups[group.name] = mounts.length > 0 ? { ...host, mounts } : host;
  }
  const registryLogin = resolveRegistryLogin(context);
  // The credentials check parses config.toml, so it skips the hosts if a configOverride may be invalid.
  const valid = problems.errorCount === errorsBefore ? Object.values(groups) : [];
  const registryCredentials = resolveRegistryCredentials(context, valid);
  return { registry, fileRepository: fileRepositoryOf(context), registryLogin, registryCredentials, groups, userData };
}

function resolveHost(
  context: Context,
  { kubernetesVersion, podNetwork }: Infrastructure,
  { role, architecture, gpus }: Group,
  layers: Layers<HostSpec>,
  registry: string | null,
): Host {
  const minor = minorOf(kubernetesVersion);
  const { cniPlugins, pause } = companionsOf(minor);
  const plainPodNetwork = podNetwork.plugin === "kubenet";
  const runtime = within(layers, "containerd");
  const sandboxImage = `${registry ?? "registry.k8s.io"}/pause:${pause}`;
  const containerd = resolveContainerd(context, runtime, { sandboxImage, plainPodNetwork, gpus: gpus !== null });
  checkSandboxImage(
    context,
    winning(runtime, "sandboxImage") ?? { value: sandboxImage, place: context.place.at("assets") },
  );
  const place = context.place.at("kubernetesVersion");
  const masquerades = plainPodNetwork && !podNetwork.nonMasqueradeCidr.endsWith("/0");
  const ownsInterfaces = podNetwork.routing === "cloud-addresses";
  const units = resolveHooks(within(layers, "hooks"), context.place.at("hooks"), role, registry, context.problems);
  const updatePolicy = winning(layers, "updatePolicy")?.value;
  const { ntp } = context.spec;
  const timeServer = ntp && ntp.managed !== false ? context.cloud.profile.timeServer : undefined;
  const ownPackages = [
    ...(updatePolicy === "automatic" ? ["unattended-upgrades"] : []),
    ...(timeServer ? ["chrony"] : []),
  ];
  return {
    programs: [
      ...(containerd ? runtimePrograms(context, runtime, architecture) : []),
      releasedProgram(context, "cni-plugins", { value: cniPlugins, place }, architecture),
      ...(["kubeadm", "kubelet", "kubectl"] as const).map((name) =>
        releasedProgram(context, name, { value: kubernetesVersion, place }, architecture),
      ),
      ...loginPrograms(context, architecture),
    ],
    // kubeadm requires conntrack only before 1.32.
    commands: minor < 32 ? ["conntrack", "iptables"] : ["iptables"],
    packages: sortedSet([...ownPackages, ...within(layers, "packages").flatMap(({ value }) => value)]),
    modules: ["br_netfilter", "overlay"],
    sysctls: resolveSysctls(layers, podNetwork),
    containerd,
    plainPodNetwork,
    masquerade: masquerades ? { from: podNetwork.podCidr, except: podNetwork.nonMasqueradeCidr } : null,
    pluginManages: { routes: ownsInterfaces || podNetwork.plugin === "cilium", interfaces: ownsInterfaces },
    files: resolveFileAssets(within(layers, "fileAssets"), role, context.problems),
    ...(units && { units }),
    ...(updatePolicy && { installsUpdates: updatePolicy === "automatic" }),
    ...(timeServer && { timeServer }),
    gpus: gpus && {
      driver: gpus.driver,
      fabricManager: gpus.fabricManager,
      toolkit: gpuToolkit(context, architecture),
    },
  };
}

function resolveSysctls(layers: Layers<HostSpec>, { nodePorts }: PodNetwork): Host["sysctls"] {
  const written = within(layers, "sysctlParameters")
    .flatMap(({ value }) => value)
    .map((line) => [line.slice(0, line.indexOf("=")).trim(), line.slice(line.indexOf("=") + 1).trim()]);
  return sortedRecord({
    "net.ipv4.ip_forward": "1",
    "net.bridge.bridge-nf-call-iptables": "1",
    "net.ipv4.ip_local_reserved_ports": nodePorts.join("-"),
    // Every container's log is watched, and the default limits are sized for a desktop.
    "fs.inotify.max_user_instances": "8192",
    "fs.inotify.max_user_watches": "524288",
    // The kubelet sets these itself, and with protectKernelDefaults refuses to start unless they are set already.
    "vm.overcommit_memory": "1",
    "kernel.panic": "10",
    "kernel.panic_on_oops": "1",
    ...Object.fromEntries(written),
  });
}

function resolveRegistry({ spec, place, problems }: Context): string | null {
  const { containerRegistry, containerProxy } = spec.assets ?? {};
  if (containerRegistry && containerProxy) {
    problems.error(place.at("assets"), "both containerRegistry and containerProxy are set", "Keep one.");
  }
  const written = containerRegistry ?? containerProxy;
  if (written?.startsWith("http:")) {
    const at = place.at("assets", containerRegistry ? "containerRegistry" : "containerProxy");
    problems.warn(
      at,
      `${written} will be reached over HTTPS`,
      "List a registry without TLS in containerd.registryMirrors.",
    );
  }
  return written?.replace(/^https?:\/\/|\/$/g, "") ?? null;
}

function warnOfBastion({ problems }: Context, written: Placed<InstanceGroupSpec>): void {
  for (const { place } of [...HOST_FIELDS, "volumeMounts" as const].flatMap((field) => within([written], field))) {
    problems.warn(place, "this has no effect on a bastion", "Remove it, or do the same from additionalUserData.");
  }
}
