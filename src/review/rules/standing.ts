import { CATALOGUE_MONTH } from "../../catalog/kubernetes.js";
import type { STANDING_RULES } from "../../manifest/acknowledge.js";
import type { RuleDescription } from "../types.js";

export const STANDING_RULE_DESCRIPTIONS: Readonly<Record<(typeof STANDING_RULES)[number], RuleDescription>> = {
  "ssh-open": {
    summary: "SSH is open to the whole internet.",
    cases: [
      ["note", "`ssh`", "`sshAccess` admits the whole internet to a machine or a bastion with a public IP address"],
    ],
    remedy: "List only your own ranges in `spec.sshAccess`.",
  },
  "api-open": {
    summary: "The Kubernetes API is open to the whole internet.",
    cases: [["note", "`api`", "`kubernetesApiAccess` admits the whole internet to a public load balancer or master"]],
    remedy: "List only the ranges that need the API.",
  },
  "no-administrator": {
    summary: "Nobody can administer the cluster.",
    cases: [
      [
        "warning",
        "`administrators`",
        "The cluster's own bucket keeps its keys from all but `spec.keelson.administrators`, who are nobody, and there is no OIDC or IAM sign-in, SSH or Session Manager",
      ],
    ],
    remedy: "List your IAM role in `spec.keelson.administrators`, or pass `--administrators` to `create cluster`.",
  },
  "masters-in-one-zone": {
    summary: "The loss of one zone stops the API.",
    cases: [
      [
        "warning",
        "`masters`",
        "One zone has a majority of several masters. Five masters in three zones pass, and so does a region that is a single zone",
      ],
      ["note", "`masters`", "There is one master, or a managed cluster is zonal"],
    ],
    remedy: "Spread the masters over three zones, or use a regional cluster.",
  },
  "volume-unencrypted": {
    summary: "A volume is not encrypted.",
    cases: [
      [
        "warning",
        "The group, or an etcd volume such as `a.etcd-main`",
        "A root, extra or etcd volume has encryption turned off",
      ],
    ],
    remedy: "Turn encryption on. That replaces an existing etcd volume, so change one member at a time.",
  },
  "machine-too-small": {
    summary: "A machine has too little processor or memory for Kubernetes.",
    cases: [
      [
        "warning",
        "The group",
        "A master has fewer than 2 processors or 1,700 MiB, which kubeadm refuses unless `ignorePreflightErrors` names the check",
      ],
      ["note", "The group", "Any other master or node has less than 1,700 MiB"],
    ],
    details: [
      "Only types in Keelson's catalogue are judged, and only a group's `machineType`, not the other types of a mixed policy.",
      "An image of the wrong architecture for its machine type is an error in every command, since the machine cannot boot. Only the image's name is judged, so an image ID passes.",
    ],
    remedy: "Choose a larger `machineType`.",
  },
  "subnet-too-small": {
    summary: "A subnet can run out of addresses.",
    cases: [
      ["warning", "The subnet", "It cannot hold its share of its groups or node pools at their maximum size"],
      [
        "note",
        "The subnet",
        "Pods get their addresses from the subnet, and it cannot also hold `maxPods` pods on each node",
      ],
    ],
    details: [
      "A subnet's addresses are its size, less those that the cloud reserves, and less one for each NAT gateway and load balancer in it. An existing subnet counts as empty, and is skipped if its range is not stated. A group's share is its `maxSize`, divided evenly among its subnets.",
    ],
    remedy: "Use a larger range or more subnets, or lower the maximum size.",
  },
  "pod-range-too-small": {
    summary: "Some nodes would get no block of pod addresses.",
    cases: [
      [
        "warning",
        "`pods`",
        "With `kubenet`, `cilium` or `flannel`, the pods' range has too few blocks for the machines at their maximum",
      ],
    ],
    details: ["A machine's block is a /24, or what `nodeCIDRMaskSize` says."],
    remedy: "Use a larger range for pods, or smaller blocks.",
  },
  "too-many-routes": {
    summary: "The route table cannot hold a route for each machine.",
    cases: [
      ["warning", "`kubenet`", "The groups may have more machines than the cloud's default quota of routes allows"],
    ],
    remedy:
      "Use another network plug-in, lower the maximum sizes, or have the quota raised and acknowledge the finding.",
  },
  "end-of-life": {
    summary: "The Kubernetes version gets no more fixes.",
    cases: [
      [
        "warning",
        "`kubernetes`",
        `The minor version's upstream support ended before ${CATALOGUE_MONTH}, the date of Keelson's catalogue`,
      ],
      ["note", "`kubernetes`, or a node pool", "The same on a managed service, whose support lasts longer"],
    ],
    details: ["The clock is never read, so the finding depends only on the manifest and Keelson's version."],
    remedy: "Upgrade, one minor version at a time.",
  },
  "ranges-overlap": {
    summary: "Two clusters claim the same addresses in one network.",
    cases: [
      [
        "warning",
        "The subnet, `pods`, `services`, `masters` or `network`",
        "The range overlaps one of another cluster",
      ],
    ],
    details: [
      "Only clusters that are loaded together are compared, so validate the whole folder. Clusters with the same `networkID` must keep their subnets and `kubenet`'s pod range apart. Clusters with the same transit gateway or peering connection, in `egress` or `additionalRoutes`, must keep the ranges of their VPCs apart, unless they share the VPC.",
      "Clusters may share an existing subnet. The network does not route pods behind an overlay, or a self-managed cluster's services, so those ranges may repeat.",
    ],
    remedy: "Give each cluster its own ranges.",
  },
  "quota-exceeded": {
    summary: "The cluster does not fit a new account's quotas.",
    cases: [
      ["warning", "The quota", "The cluster alone needs more than an account starts with. `synth` reports this too"],
    ],
    details: ["Quotas on vCPUs and disks, and what other clusters in the account use, are not checked."],
    remedy: "Have the quota raised, then acknowledge the finding.",
  },
};
