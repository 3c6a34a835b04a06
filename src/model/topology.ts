import type { Acknowledgement } from "./acknowledgements.js";
import type { Addons } from "./addons/types.js";
import type { Gpus, Hosts } from "./host/types.js";
import type { Kubeadm } from "./kubeadm/types.js";
import type { VersionPolicy } from "./upgrades/moves.js";

/**
 * Every fact about a cluster, decided. `null` means that there is none; nothing here means "use the default".
 * Lists are sorted by name unless their order matters. It is plain JSON.
 */
export interface Topology<ClusterFacts = unknown, GroupFacts = unknown> extends Infrastructure<GroupFacts> {
  readonly kind: "self-managed";
  readonly backup: Backup | null;
  readonly hosts: Hosts;
  readonly addons: Addons;
  readonly kubeadm: Kubeadm;
  /** What only this cloud has. */
  readonly cloudFacts: ClusterFacts;
}

/** The cloud infrastructure, without the software that the instances then run. */
export interface Infrastructure<GroupFacts = unknown> {
  readonly name: string;
  readonly cloud: string;
  /** Empty on a private cloud, unless a subnet states it. */
  readonly region: string;
  /** Without a leading `v`. */
  readonly kubernetesVersion: string;
  readonly versionPolicy: VersionPolicy | null;
  readonly authorization: "RBAC" | "AlwaysAllow";
  readonly network: Network;
  readonly podNetwork: PodNetwork;
  readonly groups: readonly Group<GroupFacts>[];
  /** `main`, then `events` if there is one. */
  readonly etcd: readonly EtcdCluster[];
  /** Null when the cluster has no DNS records. */
  readonly dns: DnsZone | null;
  readonly api: Api;
  readonly bastion: Bastion | null;
  readonly access: readonly AccessRule[];
  readonly sshKey: SshKey | null;
  readonly proxy: EgressProxy | null;
  readonly store: Store;
  /** The user's tags for every resource. */
  readonly labels: Labels;
  readonly deletionProtection: boolean;
  readonly acknowledgements: readonly Acknowledgement[];
  readonly stateBackend: StateBackend | null;
  /** Terraform's output is a module for the user's own root to call. */
  readonly terraformModule: boolean;
  /** Left out unless the cloud can verify service accounts' tokens. */
  readonly workloadIdentity?: WorkloadIdentity;
  /** Only where machines are standalone: the generations of their credentials, in rising order. */
  readonly credentialGenerations?: readonly number[];
}

export interface WorkloadIdentity {
  /** The URL that signs new tokens, and under which the cloud finds their keys. */
  readonly issuer: string;
  /** Where masters publish those. `prefix` is empty, or ends in a slash. */
  readonly discovery: {
    readonly bucket: string;
    readonly prefix: string;
    readonly region: string;
    readonly isCreated: boolean;
  };
  /** Add-ons sign in as their service accounts, and not as their machines. */
  readonly forAddons: boolean;
  /** The user's own that get cloud permissions. */
  readonly accounts: readonly ServiceAccount[];
}

export interface ServiceAccount {
  /** `*` matches any text. */
  readonly namespace: string;
  readonly name: string;
}

export type Labels = Readonly<Record<string, string>>;
export type Role = "master" | "node" | "bastion";
export type Architecture = "amd64" | "arm64";

export interface Network {
  /** An existing network, or null when the cluster creates its own. */
  readonly id: string | null;
  /** Where a network has no CIDR of its own, this and `additionalCidrs` are its subnets' CIDRs. */
  readonly cidr: string;
  readonly additionalCidrs: readonly string[];
  readonly subnets: readonly Subnet[];
  readonly natGateways: readonly NatGateway[];
}

export interface Subnet {
  readonly name: string;
  readonly type: "Public" | "Private" | "Utility";
  /** An existing subnet, or null when the cluster creates it. Only an existing one may lack a range. */
  readonly id: string | null;
  /** Null for a subnet that spans a region, or an existing one whose zone is not stated. */
  readonly zone: string | null;
  readonly cidr: string | null;
  readonly egress: Egress;
  readonly routes: readonly Route[];
  /** The kinds of load balancer that Kubernetes may place here. */
  readonly balancers: readonly ("public" | "internal")[];
}

/** Where a subnet's default route leads. */
export type Egress =
  | { readonly via: "internet" }
  | { readonly via: "nat"; readonly zone: string }
  | { readonly via: "existing"; readonly id: string }
  | { readonly via: "unmanaged" };

export interface Route {
  readonly cidr: string;
  readonly target: string;
}

export interface NatGateway {
  readonly zone: string;
  readonly subnet: string;
  /** An existing public address, or null for a new one. */
  readonly addressId: string | null;
}

export interface PodNetwork {
  /** The key under `spec.networking`. */
  readonly plugin: string;
  /** The traffic that its agents send between nodes. */
  readonly traffic: readonly Traffic[];
  /** How a packet reaches a pod on another machine. `unknown` is a plug-in that the user installs. */
  readonly routing: "overlay" | "cloud-routes" | "cloud-addresses" | "unknown";
  /** A machine takes whole prefixes of the network, so its interfaces do not limit its pods. */
  readonly assignsPrefixes?: true;
  readonly nonMasqueradeCidr: string;
  readonly podCidr: string;
  readonly serviceCidr: string;
  readonly dnsAddress: string;
  readonly domain: string;
  readonly nodePorts: PortRange;
}

export interface Group<GroupFacts = unknown> {
  readonly name: string;
  readonly role: Role;
  readonly machineType: string;
  readonly architecture: Architecture;
  readonly image: string;
  readonly minSize: number;
  readonly maxSize: number;
  /** Null unless the cluster autoscaler manages it. */
  readonly autoscaling: { readonly priority: number } | null;
  /** Left out unless Karpenter launches its machines, and no group of the cloud's. */
  readonly karpenter?: KarpenterPool;
  /** Left out unless it keeps prepared, stopped machines. */
  readonly warmPool?: WarmPool;
  readonly rollingUpdate: RollingUpdate;
  /** Subnet names. A master has exactly one. */
  readonly subnets: readonly string[];
  readonly zones: readonly string[];
  readonly publicAddress: boolean;
  readonly rootVolume: Volume;
  readonly volumes: readonly ExtraVolume[];
  /** Null unless Keelson sets them up. */
  readonly gpus: Gpus | null;
  readonly nodeLabels: Labels;
  readonly taints: readonly Taint[];
  /** The user's tags: the cluster's, overridden by the group's. */
  readonly labels: Labels;
  readonly cloudFacts: GroupFacts;
}

export interface KarpenterPool {
  /** It keeps `minSize` machines. Otherwise pending pods decide. */
  readonly isStatic: boolean;
  /** Otherwise `maxSize` only repeats `minSize`. */
  readonly isLimited: boolean;
  /** Any type of the architecture will do, and `machineType` is only an example. */
  readonly isAnyType: boolean;
}

export interface WarmPool {
  readonly minSize: number;
  /** Running and stopped together. Null for the group's own. */
  readonly maxSize: number | null;
  /** How long the group waits for a new machine to be prepared. Null if it does not wait. */
  readonly hookSeconds: number | null;
}

/** A percentage is of the group's size at the time. */
export type Amount = { readonly count: number } | { readonly percent: number };

export interface RollingUpdate {
  readonly maxSurge: Amount;
  readonly maxUnavailable: Amount;
  readonly drainAndTerminate: boolean;
}

export interface Volume {
  /** 0 for a disk that comes with a machine type whose size Keelson does not know. */
  readonly sizeGiB: number;
  readonly type: string;
  /** Null when the volume type's default performance applies. */
  readonly iops: number | null;
  readonly throughput: number | null;
  readonly encrypted: boolean;
  readonly key: string | null;
}

export interface ExtraVolume extends Volume {
  readonly device: string;
  readonly deleteOnTermination: boolean;
}

export interface Taint {
  readonly key: string;
  readonly value: string;
  readonly effect: "NoSchedule" | "PreferNoSchedule" | "NoExecute";
}

export interface EtcdCluster {
  readonly name: "main" | "events";
  readonly ports: { readonly client: number; readonly peer: number; readonly metrics: number };
  readonly members: readonly EtcdMember[];
  /** Left out if the manifest has none. */
  readonly tuning?: EtcdTuning;
}

/** What one cluster's members run with, beyond what kubeadm's configuration gives them all. */
export interface EtcdTuning {
  readonly flags: Labels;
  readonly requests: Labels;
  readonly metricsUrls: readonly string[];
}

export interface EtcdMember {
  readonly name: string;
  readonly group: string;
  readonly zone: string;
  readonly volume: Volume;
}

export interface DnsZone {
  readonly visibility: "public" | "private";
  readonly zone: { readonly name: string } | { readonly id: string };
}

export interface Api {
  /** The name that clients use, or null when they use the load balancer's own, or a master's address. */
  readonly publicName: string | null;
  /** The name that machines use. It lives in their hosts files, not in DNS. */
  readonly internalName: string;
  /** DNS has `internalName` too, at the load balancer, for clients that are not the cluster's machines. */
  readonly publishesInternalName?: true;
  /** Where the API server listens on each master. */
  readonly serverPort: number;
  /** Where a client that holds a client certificate connects. */
  readonly clientPort: number;
  /** Null when the public name points directly to the masters. */
  readonly balancer: LoadBalancer | null;
}

export interface LoadBalancer {
  readonly internal: boolean;
  readonly subnets: readonly LoadBalancerSubnet[];
  readonly listeners: readonly Listener[];
  readonly crossZone: boolean;
  readonly securityGroupOverride: string | null;
  readonly additionalSecurityGroups: readonly string[];
  readonly accessLog: { readonly bucket: string; readonly prefix: string | null } | null;
}

export interface LoadBalancerSubnet {
  readonly name: string;
  readonly addressId: string | null;
  readonly privateAddress: string | null;
}

export interface Listener {
  readonly port: number;
  /** Null for TLS passthrough. */
  readonly tls: { readonly certificate: string; readonly policy: string } | null;
  readonly idleTimeoutSeconds: number | null;
}

export interface Bastion {
  readonly publicName: string | null;
  readonly balancer: LoadBalancer;
  /** Clients reach its machines at their own addresses. `balancer` is then not built, and has no subnets. */
  readonly isDirect?: true;
}

/** A role or a load balancer: what a firewall rule can name as its source or target. */
export type Party = Role | "api-balancer" | "bastion-balancer";
export type PortRange = readonly [from: number, to: number];

export interface Traffic {
  readonly protocol: "tcp" | "udp" | "icmp" | "ipip" | "esp" | "all";
  /** Null for a protocol without ports. */
  readonly ports: PortRange | null;
}

/** One firewall rule. Traffic that no rule allows is denied. */
export interface AccessRule extends Traffic {
  readonly from: { readonly party: Party } | { readonly cidr: string } | { readonly prefixList: string };
  readonly to: Party;
  readonly purpose: string;
}

export type SshKey = { readonly publicKey: string } | { readonly existingName: string };

export interface EgressProxy {
  readonly url: string;
  /** The user's entries first. */
  readonly excludes: readonly string[];
}

/** Where machines find their configuration and keep their keys. */
export interface Store {
  /** An existing bucket, or null when the cluster gets its own. */
  readonly bucket: string | null;
  /** Empty, or ending in a slash. */
  readonly prefix: string;
  readonly region: string;
  readonly administrators: readonly string[];
  /** The customer's key that encrypts its objects. Left out for the cloud's own. */
  readonly kmsKey?: string;
  /** Each plan lists the bucket, and fails if the folder is a kOps cluster's. Left out if it does not. */
  readonly refusesKops?: true;
}

export type StateBackend = S3State | GcsState;

export interface GcsState {
  readonly type: "gcs";
  readonly bucket: string;
  readonly prefix: string;
  readonly kmsKey: string | null;
  readonly serviceAccount: string | null;
}

export interface S3State {
  readonly type: "s3";
  readonly bucket: string;
  readonly key: string;
  readonly region: string;
  readonly kmsKey: string | null;
  readonly role: string | null;
}

/** Snapshots of etcd `main`. */
export interface Backup {
  readonly intervalSeconds: number;
  readonly retentionSeconds: number;
  readonly jobs: BackupJobs;
  readonly copy?: BackupCopy;
}

/** A folder of an existing bucket, which gets each snapshot and the keys for its Secrets. */
export interface BackupCopy {
  readonly bucket: string;
  /** It ends in a slash. */
  readonly prefix: string;
  readonly region: string;
  /** The bucket's default key, if that is a customer's. */
  readonly kmsKey?: string;
}

/** The user's containers, as Kubernetes objects. A master runs the first two on its own node. */
export interface BackupJobs {
  /** A Job that takes the snapshot, instead of the master's own etcdctl. */
  readonly snapshot: object | null;
  /** A Job that is given each stored snapshot. */
  readonly ship: object | null;
  /** A suspended CronJob, from which an operator makes a Job. */
  readonly cleanup: object | null;
  /** Their images, before they are rewritten to the cluster's registry. */
  readonly upstreamImages: readonly string[];
}
