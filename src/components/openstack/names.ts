import { shortened } from "../../base/hash.js";
import type { Infrastructure, Role } from "../../model/topology.js";
import { TEMPLATE_KEY } from "../../providers/openstack/resources.js";

// Every name, tag and metadata key on OpenStack is built here, as kOps builds it. `machinesOf` names the servers.

/** What Nova, Neutron, Cinder, Octavia and Keystone take as a name. */
const NAME_LENGTH = 255;
/** Swift takes 256, but the name is part of every access rule's path. */
const CONTAINER_LENGTH = 63;
/** Nova's limit, to which kOps keeps in Neutron too. */
const TAG_LENGTH = 60;

export const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

/** The keys of a server's metadata. */
export const SERVER_METADATA = {
  /** The cluster's name, on every server. */
  cluster: "k8s",
  /** The same, but not on a bastion. */
  member: "KubernetesCluster",
  group: "KopsInstanceGroup",
  role: "KopsRole",
  name: "KopsName",
  /** The hash of what it was launched with. */
  template: TEMPLATE_KEY,
} as const;

/** The values of `SERVER_METADATA.role`. */
export const ROLE_NAMES: Readonly<Record<Role, string>> = { master: "ControlPlane", node: "Node", bastion: "Bastion" };

/** The metadata key under which Cinder's CSI driver writes its `--cluster`, which is the cluster's name. */
export const CLAIM_METADATA_KEY = "cinder.csi.openstack.org/cluster";

/** The Swift container that holds the store. Its name is unique only within the project. */
export function containerName({ name, store }: Pick<Infrastructure, "name" | "store">): string {
  return store.bucket ?? shortened(`keelson-${name}`, CONTAINER_LENGTH);
}

/** Such as masters.CLUSTER, api.CLUSTER or SUBNET.CLUSTER. The network has the cluster's own name. */
export function resourceName(cluster: string, ...parts: readonly string[]): string {
  return shortened([...parts, cluster].join("."), NAME_LENGTH);
}

export function routerName(cluster: string): string {
  return cluster.replaceAll(".", "-");
}

export function securityGroupName(cluster: string, role: Role): string {
  return resourceName(cluster, role === "bastion" ? role : `${role}s`);
}

export function serverGroupName(cluster: string, name: string): string {
  return shortened(`${cluster}-${name}`, NAME_LENGTH);
}

export function etcdVolumeName(cluster: string, etcd: string, member: string): string {
  return resourceName(cluster, member, `etcd-${etcd}`);
}

export function portName(machine: string): string {
  return `port-${machine}`;
}

export function keyPairName(cluster: string, fingerprint: string): string {
  return shortened(`kubernetes-${routerName(cluster)}-${fingerprint}`, NAME_LENGTH);
}

export function credentialName(cluster: string, holder: string, generation: number): string {
  return resourceName(cluster, `${holder}-${generation}`);
}

/** On every Neutron and Octavia resource that the engine makes, and on none that a controller does. */
export function clusterTag(cluster: string): string {
  return tag(SERVER_METADATA.member, cluster);
}

/** On a machine's port. */
export function groupTag(group: string): string {
  return tag(SERVER_METADATA.group, group);
}

/** Nova takes few characters in a key, and its database ignores their case. */
export function metadataKey(label: string): string {
  return label.replace(/[^\w:. -]/g, "_").toLowerCase();
}

function tag(key: string, value: string): string {
  return shortened(`${key}=${value}`, TAG_LENGTH);
}
