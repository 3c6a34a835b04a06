import type { Group } from "../topology.js";
import { CREDENTIAL_CONFIG, CREDENTIAL_PROVIDERS } from "./paths.js";
import type { Hosts } from "./types.js";

const ON_EVERY_MACHINE = [
  "/dev/null",
  "/etc/resolv.conf",
  "/etc/ssl/certs/ca-certificates.crt",
  "/run/systemd/resolve/resolv.conf",
  "/run/systemd/resolve/stub-resolv.conf",
  "/etc/kubernetes/pki/ca.crt",
  "/etc/kubernetes/kubelet.conf",
  "/etc/kubernetes/bootstrap-kubelet.conf",
  "/var/lib/kubelet/config.yaml",
  "/var/lib/kubelet/pki/kubelet-client-current.pem",
];

const KEY_PAIRS = `ca apiserver apiserver-etcd-client apiserver-kubelet-client front-proxy-ca front-proxy-client
  etcd/ca etcd/healthcheck-client etcd/peer etcd/server`.split(/\s+/);

/** What kubeadm and the boot program write before the servers start. */
const ON_MASTERS = [
  ...KEY_PAIRS.flatMap((name) => [`${name}.crt`, `${name}.key`])
    .concat("sa.key", "sa.pub")
    .map((name) => `/etc/kubernetes/pki/${name}`),
  ...["admin", "super-admin", "controller-manager", "scheduler", "cloud"].map((name) => `/etc/kubernetes/${name}.conf`),
];

/** Folders that every Linux image has. */
const SYSTEM_FOLDER = /^(\/(dev|etc|home|mnt|opt|proc|run|srv|sys|tmp|usr|var)|\/var\/(lib|log|run|tmp))?$/;

/** Whether the group's machines are known to have a file, or a folder with something in it. */
export function isDelivered(hosts: Hosts, { name, role }: Group, wanted: string, kind: "file" | "folder"): boolean {
  const path = wanted.replace(/\/(\.?\/)+/g, "/").replace(/\/$/, "");
  const files = [
    ...ON_EVERY_MACHINE,
    ...(role === "master" ? ON_MASTERS : []),
    ...(hosts.registryLogin ? [CREDENTIAL_CONFIG, `${CREDENTIAL_PROVIDERS}/${hosts.registryLogin.program}`] : []),
    ...(hosts.groups[name]?.files ?? []).map((file) => file.path),
    ...(hosts.groups[name]?.mounts ?? []).map((mount) => `${mount.path}/`),
  ];
  if (kind === "folder" && (SYSTEM_FOLDER.test(path) || files.some((file) => file.startsWith(`${path}/`)))) return true;
  // What a script does cannot be known. One that names the path is taken to write it, as one that fetches a key does.
  const isNamedIn = (script: string): boolean =>
    script
      .split(path)
      .slice(1)
      .some((rest) => !/^[\w.-]/.test(rest));
  const scripts = [...(hosts.userData[name] ?? []), ...(hosts.groups[name]?.units?.hooks ?? [])];
  return files.includes(path) || scripts.some(({ content }) => isNamedIn(content));
}
