import { stringify } from "smol-toml";
import { imageSettingsOf } from "../../model/host/containerd-config.js";
import { CONTAINERD_CONFIG, CREDENTIAL_CONFIG, REGISTRY_HOSTS, SYSCTLS } from "../../model/host/paths.js";
import type { Containerd, FileAsset, Hosts, UserDataPart } from "../../model/host/types.js";
import type { EgressProxy, Group, Topology } from "../../model/topology.js";
import { type BootFile, jsonFile } from "../bundle.js";
import {
  containerdUnit,
  kubeletUnit,
  networkFiles,
  PROXY_ENVIRONMENT,
  proxyVariables,
  upkeepFiles,
} from "./system-files.js";

/** What `prepare_host` works from. */
export function hostFiles({ hosts, proxy }: Topology, group: Group): BootFile[] {
  const host = hosts.groups[group.name];
  if (!host) return [];
  const { programs, commands, packages, modules, masquerade, containerd } = host;
  const generated = {
    "/etc/modules-load.d/keelson.conf": linesOf(modules),
    [SYSCTLS]: linesOf(Object.entries(host.sysctls).map(([name, value]) => `${name} = ${value}`)),
    ...kubeletUnit,
    ...registryLoginFiles(hosts.registryLogin, proxy),
    ...(containerd && containerdFiles(containerd, proxy)),
    ...networkFiles(host),
    ...upkeepFiles(host),
  };
  const files = [
    ...Object.entries(generated).map(([path, content]) => ({ path, content, mode: "0644", isBase64: false })),
    // Last, so that the user's file replaces a generated one.
    ...host.files,
  ];
  return [
    jsonFile("host.json", {
      programs,
      commands,
      packages,
      modules,
      masquerade,
      gpus: host.gpus ?? undefined,
      mounts: host.mounts,
      units: host.units && { start: host.units.hooks.map(({ name }) => name), disable: host.units.disabled },
      updateTrust: host.files.some(({ path }) => path.startsWith("/usr/local/share/ca-certificates/")),
      restart: [
        ...(host.pluginManages.routes ? ["systemd-networkd.service"] : []),
        ...(host.timeServer ? ["chrony.service"] : []),
        "containerd.service",
      ],
      files: files.map(fileEntry),
    }),
    ...credentialFiles(hosts.registryCredentials, containerd),
  ];
}

/** The group's `additionalUserData`. */
export function userDataParts({ hosts }: Topology, group: Group): readonly UserDataPart[] {
  return hosts.userData[group.name] ?? [];
}

/** Text is listed by line, so that a change to it reads as a change to that line. */
function fileEntry({ path, mode, content, isBase64 }: Omit<FileAsset, "name">): object {
  return isBase64 ? { path, mode, base64: content } : { path, mode, lines: content.split("\n") };
}

function containerdFiles({ config, mirrors }: Containerd, proxy: EgressProxy | null): Record<string, string> {
  const hostsFiles = Object.entries(mirrors).map(([registry, urls]) => {
    const host = Object.fromEntries(urls.map((url) => [url, mirrorSettings(url)]));
    return [`${REGISTRY_HOSTS}/${registry}/hosts.toml`, stringify({ host })];
  });
  return {
    ...containerdUnit,
    [CONTAINERD_CONFIG]: config,
    ...Object.fromEntries(hostsFiles),
    ...(proxy && {
      [PROXY_ENVIRONMENT]: linesOf(proxyVariables(proxy).map(({ name, value }) => `${name}=${value}`)),
    }),
  };
}

/** containerd adds /v2 to a mirror's path, which is wrong for one that has it in the middle, as pull-through caches may. */
function mirrorSettings(url: string): object {
  return { capabilities: ["pull", "resolve"], ...(/\/v2\/./.test(url) && { override_path: true }) };
}

function linesOf(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join("");
}

/** Tells the kubelet which images to ask its credential provider about. */
function registryLoginFiles(login: Hosts["registryLogin"], proxy: EgressProxy | null): Record<string, string> {
  if (!login) return {};
  const provider = {
    name: login.program,
    apiVersion: "credentialprovider.kubelet.k8s.io/v1",
    matchImages: login.hosts,
    // Required, but used only if the provider does not say how long its answer lasts.
    defaultCacheDuration: "10m",
    // The kubelet has no proxy of its own to hand down.
    ...(proxy && { env: proxyVariables(proxy) }),
  };
  const config = { apiVersion: "kubelet.config.k8s.io/v1", kind: "CredentialProviderConfig", providers: [provider] };
  return { [CREDENTIAL_CONFIG]: `${JSON.stringify(config, null, 2)}\n` };
}

/** What `start_registry_logins` works from. It names the secret, and holds nothing of it. */
function credentialFiles(secret: string | null, containerd: Containerd | null): BootFile[] {
  if (secret === null) return [];
  const settings = containerd && imageSettingsOf(containerd);
  const section = settings && { plugin: settings.plugin, sandboxImage: settings.sandboxImage ?? "" };
  return [jsonFile("registry.json", { secret, containerd: section })];
}
