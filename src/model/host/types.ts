export interface Hosts {
  /** A registry that replaces registry.k8s.io and the add-ons' registries, or null. */
  readonly registry: string | null;
  /** A server that holds every download under its original path, or null. It does not end in a slash. */
  readonly fileRepository: string | null;
  /** The kubelet credential provider for the cloud's registry, or null if access is not allowed. */
  readonly registryLogin: { readonly program: string; readonly hosts: readonly string[] } | null;
  /** The name of the secret that holds the machines' Docker config.json, or null. */
  readonly registryCredentials: string | null;
  /** By group name. Bastions run their image unchanged, so they have no entry. */
  readonly groups: Readonly<Record<string, Host>>;
  /** By group name, for every group. */
  readonly userData: Readonly<Record<string, readonly UserDataPart[]>>;
}

/** What a machine needs before kubeadm can run on it. */
export interface Host {
  readonly programs: readonly Program[];
  /** Each is installed from the system package of the same name, if the image lacks the command. */
  readonly commands: readonly string[];
  readonly packages: readonly string[];
  readonly modules: readonly string[];
  readonly sysctls: Readonly<Record<string, string>>;
  /** Null when the image's own containerd is used. */
  readonly containerd: Containerd | null;
  /** The host's own CNI configuration assigns pod IPs, since there is no network plug-in agent. */
  readonly plainPodNetwork: boolean;
  readonly masquerade: { readonly from: string; readonly except: string } | null;
  /** What the network plug-in manages, and the operating system must therefore leave alone. */
  readonly pluginManages: { readonly routes: boolean; readonly interfaces: boolean };
  readonly files: readonly FileAsset[];
  // Each of these is left out unless the manifest asks for it.
  readonly mounts?: readonly Mount[];
  readonly units?: Units;
  readonly installsUpdates?: boolean;
  /** The NTP server that chrony follows. */
  readonly timeServer?: string;
  readonly gpus: (Omit<Gpus, "count"> & { readonly toolkit: { readonly url: string; readonly sha256: string } }) | null;
}

export interface Mount {
  readonly device: string;
  readonly path: string;
  readonly filesystem: string;
  readonly formatOptions: readonly string[];
  readonly mountOptions: readonly string[];
}

/** By their systemd names. */
export interface Units {
  /** Started at each boot, in this order. `source` is upstream's name for an image that one runs. */
  readonly hooks: readonly { readonly name: string; readonly content: string; readonly source: string | null }[];
  readonly disabled: readonly string[];
}

/** A group's NVIDIA GPUs, and the system packages that drive them. */
export interface Gpus {
  /** On one machine, or null if that is not known. */
  readonly count: number | null;
  readonly driver: string;
  readonly fabricManager: string | null;
}

export interface Program {
  readonly name: string;
  /** Null for a custom build, which is installed even if the image has the program. */
  readonly version: string | null;
  readonly url: string;
  /** Null when the checksum is not known before the machine boots, and is then read from `checksumUrl`. */
  readonly sha256: string | null;
  readonly checksumUrl: string | null;
  readonly archive: boolean;
  readonly into: string;
}

export interface Containerd {
  readonly version: string;
  readonly runcVersion: string;
  /** The text of config.toml. */
  readonly config: string;
  /** By registry; `_default` stands for all others. */
  readonly mirrors: Readonly<Record<string, readonly string[]>>;
}

export interface FileAsset {
  /** What the manifest calls it, if anything. */
  readonly name: string | null;
  readonly path: string;
  readonly mode: string;
  readonly content: string;
  readonly isBase64: boolean;
}

export interface UserDataPart {
  readonly name: string;
  readonly type: string;
  readonly content: string;
}
