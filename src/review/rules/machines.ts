import type { RuleDescription } from "../types.js";

/** The rules about what a cluster runs on, and the versions that it runs. */
export const MACHINE_RULES = {
  "network-replaced": {
    summary: "The change needs a network that a running cluster cannot move to.",
    cases: [
      [
        "danger",
        "`network`",
        "The network is replaced or exchanged for another, or a managed cluster is rebuilt on other ranges",
      ],
      ["danger", "The subnet", "It is replaced, or it is removed while a group, load balancer or NAT gateway is in it"],
      [
        "danger",
        "`network-plugin`, `pod-range`, `service-range`, `cluster-domain`",
        "It changes. Terraform would apply that, but a running cluster cannot follow",
      ],
      ["warning", "The subnet", "It is removed, and the manifest had nothing in it"],
      [
        "danger",
        "The setting, such as `cilium.ipam.mode`",
        "The plug-in's address management, ranges or encapsulation change, or new nodes get no pod range",
      ],
      ["warning", "The setting", "The size of a node's pod range changes"],
    ],
    remedy: "Add a second subnet and move things there one by one, or build a second cluster and move the workloads.",
  },
  "version-skew": {
    summary: "The versions move in a way that Kubernetes, etcd or an add-on does not support.",
    cases: [
      ["danger", "`kubernetes`", "A minor version is skipped, or the version is lowered, even by a patch"],
      ["danger", "`etcd`", "Its minor version is lowered or skipped, or it goes to 3.6 from before 3.5.20"],
      [
        "danger",
        "The node pool",
        "Without `autoUpgrade`, its version is lowered, or falls more than two minor versions behind the control plane",
      ],
      ["danger", "`cilium`", "Its minor version is lowered or skipped, whether it is pinned or follows Kubernetes"],
      ["warning", "`calico`, `cilium`", "Its makers do not test it with the new Kubernetes minor version"],
      ["note", "`etcd`", "It goes to 3.6 from before 3.5.26"],
    ],
    remedy:
      "Upgrade one minor version at a time. To run a later etcd patch first, set kubeadm's `etcd.local.imageTag` and replace the masters.",
  },
  "version-not-allowed": {
    summary: "The Platform's version policy forbids the change.",
    cases: [["danger", "`kubernetes`", "The new side's policy does not allow the move"]],
    remedy: "Choose a version that `keelson get upgrades` lists, or change the policy.",
  },
  "machines-replaced": {
    summary: "Running machines do not match their new configuration.",
    cases: [
      [
        "warning",
        "The group or node pool",
        "Its machines become [stale](../guides/rolling-update.md#stale-instances), or are replaced",
      ],
    ],
    remedy:
      "The message counts the machines, and says whether the apply, Karpenter, the managed service or you replace them. If you do, run `keelson rolling-update` after the apply.",
  },
  "capacity-removed": {
    summary: "The cluster gets fewer machines, or loses something that its pods rely on.",
    cases: [
      ["warning", "The add-on", "It is uninstalled. The message says what masters keep"],
      ["danger", "`karpenter`", "It is uninstalled in the same change as its groups"],
      [
        "danger",
        "`workload-identity`",
        "Add-ons get roles of their own before the masters sign as the issuer, or the OIDC provider or the discovery bucket is deleted",
      ],
      ["warning", "`workload-identity`", "A service account loses its cloud permissions"],
      ["warning", "The group or node pool", "It is removed, leaves a zone, or gets a lower minimum or maximum size"],
      [
        "danger",
        "The setting or add-on",
        "Machines can no longer become working nodes, as without IP forwarding, privileged pods or the cloud controller",
      ],
      ["danger", "The kubelet's setting", "An eviction threshold rises to half of the resource or more"],
      [
        "danger",
        "`all-nodes`",
        "Every group that runs ordinary pods is removed, renamed, replaced, scaled to zero or tainted in one change. New groups do not count, since they start only as the old ones go",
      ],
      ["danger", "The group or node pool", "A volume of its machines shrinks or is removed"],
      [
        "danger",
        "The group",
        "Its new nodes may not start, for one of the reasons under `quorum-at-risk`, and nor may any other group's",
      ],
      ["danger", "`nat`", "A managed cluster's private nodes lose their NAT"],
      ["warning", "The group", "Its new nodes may not start, while another group's can"],
    ],
    details: ["Capacity is judged by the manifest, even where the provider ignores an edit."],
    remedy: "Check that the pods fit elsewhere, and drain a group before you remove it.",
  },
} satisfies Record<string, RuleDescription>;
