import type { RuleDescription } from "../types.js";

/** The rules about what a cluster stores, and what keeps that safe. */
export const DATA_RULES = {
  "data-loss": {
    summary: "The change destroys etcd's data, the cluster's keys or the whole cluster.",
    cases: [
      [
        "danger",
        "An etcd volume, such as `a.etcd-main`",
        "It is deleted or replaced, because of a new name, zone, key or encryption setting",
      ],
      [
        "danger",
        "`store`",
        "The bucket is deleted or replaced, `configBase` moves, or the deployment ID under which the keys are kept changes",
      ],
      ["danger", "`cluster`", "A managed cluster is replaced or deleted"],
      ["danger", "The cluster's name", "Its manifest is removed"],
      [
        "danger",
        "The setting, such as `kube-apiserver.etcd-prefix`",
        "Stored data is hidden or made unreadable: by another prefix or encoding, an API switched off, encryption or one of its keys dropped, a lower etcd quota, or a volume over the keys",
      ],
      [
        "danger",
        "A file's path, or the add-on",
        "The file is written over etcd's data or the cluster's keys, a StatefulSet is deleted with its claims, or a CRD drops its stored version",
      ],
      [
        "warning",
        "The setting, or the add-on",
        "A new encryption key is used before every master has it, or a PersistentVolume is to be deleted with its claim",
      ],
      ["danger", "An etcd volume", "It shrinks, which no cloud does in place"],
      ["danger", "`store`", "`storeRegion` changes for the same bucket"],
      ["danger", "`store`", "`storeKmsKey` is changed or removed, since objects stay under the old key"],
      ["warning", "`store`", "`storeKmsKey` is set for the first time"],
      ["danger", "The group", "A volume that outlived its machine is to be deleted with it"],
    ],
    details: [
      "The message says whether deletion protection will stop `synth` or the apply. Acknowledging the finding does not lift that protection.",
    ],
    remedy:
      "Take an etcd snapshot first, and change one member at a time. Before you move the store, copy `secrets/` and `state/`.",
  },
  "quorum-at-risk": {
    summary: "etcd loses members.",
    cases: [
      [
        "danger",
        "`etcd`",
        "A master is removed, or so many lose their machine, address or volume that no majority is left",
      ],
      ["warning", "`etcd`", "A minority of the masters lose their machine, address or volume"],
      [
        "danger",
        "The master's group",
        "A master that stops may not come back: it loses its route to the internet, its login to the registry or one of its permissions, or its cloud may not launch it",
      ],
    ],
    remedy:
      "Take a snapshot, and check that every member is healthy. Before you remove a master, run `etcdctl member remove` for it.",
  },
  "protection-removed": {
    summary: "Something that protects the cluster or its data is switched off.",
    cases: [
      ["warning", "`cluster`", "`deletionProtection` is switched off"],
      [
        "danger",
        "The setting, such as `kube-apiserver.admission.PodSecurity`",
        "An admission check, auditing, encryption, leader election, a vital controller or network policy enforcement is switched off, or TLS is weakened",
      ],
      [
        "danger",
        "The add-on, or a file's path",
        "A network or admission policy is deleted, a Namespace's Pod Security level is lowered, or a registry is no longer verified",
      ],
      [
        "danger",
        "`kube-apiserver.audit-policy-file`",
        "The audit policy silences all or most requests, or those of administrators or anonymous users",
      ],
      [
        "warning",
        "The setting",
        "Lesser hardening is undone, such as profiling switched on again, or audit logs kept far shorter",
      ],
      [
        "danger",
        "`backups`",
        "They are switched off, kept for less than half as long, taken over four times less often and less than hourly, taken with an image that is not etcd's, or no longer copied elsewhere",
      ],
      ["warning", "`backups`", "They are cut by less, or the second bucket's region or key changes"],
      ["danger", "`backups`", "They are no longer copied to a second bucket"],
      ["danger", "The group", "A volume of its machines is no longer encrypted"],
      ["danger", "`network-policy`", "A managed cluster stops enforcing NetworkPolicies"],
      [
        "warning",
        "`logging`, `monitoring`, or the node pool",
        "A managed cluster stops collecting logs or metrics, or a pool stops using your key",
      ],
      ["warning", "`account`", "Terraform is no longer held to one account"],
    ],
    remedy: "Keep it, or switch it on again after the change that needs it off.",
  },
} satisfies Record<string, RuleDescription>;
