import type { Group, Topology } from "../../model/topology.js";

export interface OpenStackFacts {
  /** Keystone's URL for the machines. Null to take it from the service catalog at deploy time. */
  readonly authUrl: string | null;
  readonly endpointType: "public" | "internal";
  /** PEM. Null for the image's trust store. */
  readonly caBundle: string | null;
  /** The services' certificates are not verified. */
  readonly insecure: boolean;
  /** Machines read their user data from a disk, and not from the metadata service. */
  readonly configDrive: boolean;
  /** Null in existing subnets that need no floating IPs, such as a provider network's. */
  readonly floatingIps: FloatingIps | null;
  /** The cluster makes one for its own subnets. */
  readonly router: { readonly zoneHints: readonly string[] } | { readonly id: string } | null;
  /** What DHCP gives the machines. Empty for the site's own. */
  readonly dnsServers: readonly string[];
  readonly networkZoneHints: readonly string[];
  /** Null if Keelson is not to use Octavia, for the API or for Services. */
  readonly octavia: Octavia | null;
  readonly blockStorage: BlockStorage;
  /** How the cloud controller reports a Node's addresses, by the names in its [Networking] section. */
  readonly nodeAddresses: readonly (readonly [option: string, value: string])[];
}

/** Where they come from. Each is a name or an ID. */
export interface FloatingIps {
  /** Null for the site's only external network. */
  readonly network: string | null;
  /** Null for any. */
  readonly subnet: string | null;
}

export interface Octavia {
  /** Null for the site's default. */
  readonly provider: string | null;
  /** The OVN provider passes packets on with their clients' addresses. An amphora is a proxy. */
  readonly keepsSourceAddress: boolean;
  readonly method: string;
  readonly flavorId: string | null;
  readonly floatingIps: FloatingIps | null;
  /** The name of the subnet that has the API's load balancer. */
  readonly apiSubnet: string | null;
  /** The subnet of Services' load balancers. Null for the nodes'. */
  readonly subnetId: string | null;
  readonly managesSecurityGroups: boolean;
  /** Null unless a Service's status gives a host name in place of its address. */
  readonly ingressHostnameSuffix: string | null;
  readonly monitor: HealthMonitor;
}

export interface HealthMonitor {
  readonly delaySeconds: number;
  readonly timeoutSeconds: number;
  readonly maxRetries: number;
}

export interface BlockStorage {
  /** Cinder's zones are not Nova's, so a volume is not tied to a machine's zone. */
  readonly ignoresZones: boolean;
  /** The Cinder zone of every volume that the cluster is built with. */
  readonly zone: string | null;
  readonly ignoresMicroversion: boolean;
}

export type AffinityPolicy = "anti-affinity" | "soft-anti-affinity" | "affinity" | "soft-affinity";

export interface OpenStackGroupFacts {
  /** Null when the root disk is the flavor's own. */
  readonly bootVolumeGiB: number | null;
  /** Groups that give the same name share one. A bastion has none. */
  readonly serverGroup: { readonly name: string; readonly policy: AffinityPolicy } | null;
  /** What its ports may send from, besides their own addresses and the pods'. */
  readonly addressPairs: readonly { readonly address: string; readonly mac: string | null }[];
  /** The names or IDs of existing security groups. */
  readonly additionalSecurityGroups: readonly string[];
}

export type OpenStackTopology = Topology<OpenStackFacts, OpenStackGroupFacts>;
export type OpenStackGroup = Group<OpenStackGroupFacts>;
