import { sortedSet } from "../../base/order.js";
import type { EtcdMember, Group, Labels } from "../../model/topology.js";
import type { DigitalOceanTopology } from "./facts.js";
import { clusterTag, groupTag, ownerTag, roleTag, tag } from "./names.js";

// A tag is one word, so a label becomes KEY:VALUE, as in kOps.

function ownedTags(cluster: string, labels: Labels, more: readonly string[]): string[] {
  const ofUser = Object.entries(labels).map(([key, value]) => tag(key, value));
  return sortedSet([clusterTag(cluster), ownerTag(cluster), ...more, ...ofUser]);
}

export function dropletTags({ name: cluster }: DigitalOceanTopology, { name, role, labels }: Group): string[] {
  const ofKops =
    role === "master"
      ? [tag("KubernetesCluster-Master", cluster), tag("kops-instance-role", "ControlPlane")]
      : [tag("kops-instance-role", "Node")];
  return ownedTags(cluster, labels, [roleTag(cluster, role), groupTag(name), ...ofKops]);
}

export function etcdVolumeTags({ name, labels }: DigitalOceanTopology, etcd: string, member: EtcdMember): string[] {
  return ownedTags(name, labels, [tag(`etcdCluster-${etcd}`, member.name), tag("k8s-index", member.name)]);
}
