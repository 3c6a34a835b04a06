import type { RuleDescription } from "../types.js";

/** The rules about who can reach a cluster. */
export const ACCESS_RULES = {
  "access-widened": {
    summary: "Someone can reach or do something that they could not before.",
    cases: [
      [
        "danger",
        "`api`, `ssh`, `node-ports`",
        "The whole internet is newly admitted, or what already admitted it gets a public IP address",
      ],
      [
        "danger",
        "`firewall`",
        "A firewall rule newly admits the whole internet, where only the Terraform files can be compared",
      ],
      [
        "danger",
        "`iam`",
        "An identity can newly escalate, which means giving itself any permission. Only the ways listed below are recognised",
      ],
      ["danger", "`public`", "A trust policy, bucket policy or IAM binding is opened to everyone"],
      [
        "danger",
        "`keys`",
        "The `Deny` that protects the cluster's keys is removed, narrowed or given a condition, or exempts every role or user of an account. Or, in a bucket of yours, another role gets the masters' access to them",
      ],
      ["danger", "`store`", "The store's protection against public access is switched off or removed"],
      ["danger", "`authorization`", "RBAC is switched off"],
      ["warning", "`api`, `ssh`, `node-ports`", "A smaller range or a prefix list is newly admitted"],
      ["warning", "`iam`", "There are other new IAM permissions, such as those of another account that a policy names"],
      ["warning", "`oidc`", "The OIDC issuer, its client or its CA is new"],
      [
        "warning",
        "`security-groups`, `permissions-boundary`",
        "An existing security group is attached, or a permissions boundary changes. Keelson cannot see into either",
      ],
      ["warning", "`nodes`", "A managed cluster's manifest stops asking for private nodes"],
      ["note", "`machines`", "More is open among the cluster's own machines"],
      [
        "danger",
        "The setting, such as `kubelet.authorization.mode`",
        "The API server, etcd, a kubelet or a controller lets in anonymous callers, trusts another CA, token file or authorizer, or checks less",
      ],
      [
        "danger",
        "`oidc-claims`, `oidc`",
        "A required claim or a prefix is dropped, or an issuer is new in a cluster without RBAC",
      ],
      [
        "danger",
        "A file's path, `user-data.NAME` or `hooks.NAME`",
        "It gives a login or root on a machine, or is a static pod",
      ],
      [
        "danger",
        "The add-on",
        "It newly grants [broad permissions](../guides/review.md#settings-files-and-add-ons), or grants anything to everyone, to a group of service accounts or to a `default` one",
      ],
      [
        "danger",
        "The add-on",
        "It lets one of the cloud's identities sign in as an administrator, or under a `system:` name",
      ],
      ["warning", "The add-on", "It lets one of the cloud's identities sign in under another name"],
      [
        "warning",
        "The add-on, setting or file",
        "Broad permissions stay within an ordinary namespace, a pod reaches into its machine, a port leaves loopback, or a machine trusts a new CA",
      ],
      [
        "danger",
        "The group, or the setting of its NodePool",
        "Its pods can newly reach the machine's cloud credentials, by IMDSv1 or a higher hop limit",
      ],
      ["danger", "`permissions-boundary`", "The roles' permissions boundary is removed"],
      ["warning", "`backups`", "Snapshots begin to be copied to a second bucket"],
      ["danger", "`backups`", "They are copied to another bucket or folder than before"],
      ["warning", "`ssh-key`", "Machines accept another SSH key"],
    ],
    details: [
      "The report's table of network paths compares addresses, so narrowing, splitting or joining ranges adds no row. Nor does putting a load balancer or a public bastion in front of what was already reachable. Removing a bastion does. Access is judged by the manifest, even where the provider ignores an edit.",
      "Its table of IAM permissions comes from the rendered policies and bindings, attached policies, instance profiles and `spec.keelson.administrators`. `STORE` stands for the cluster's own bucket. Managed policies and predefined roles are named, and not expanded.",
      "A permission is new unless one earlier statement covers it. Narrowing `sqs:*` to `sqs:Get*`, or adding a condition, gives no new permission. Widening an action, adding a resource, or changing or dropping a condition does. A `Deny` that is dropped or narrowed is shown with the condition `no longer denied`, and a changed `NotAction` or `NotResource` as `all but ...`.",
    ],
    remedy: "List only the ranges, principals and permissions that are needed.",
  },
  "locked-out": {
    summary: "Administrators lose their way into the cluster, or machines lose their credentials.",
    cases: [
      [
        "danger",
        "`api`",
        "No range may reach the API any more, or only public ranges may reach a private address, or only private ranges a public one",
      ],
      ["danger", "`administrators`", "The last of `spec.keelson.administrators` is removed"],
      ["danger", "`ssh`", "SSH loses its ranges, key or bastion, and the API cannot be reached either"],
      [
        "warning",
        "`api`, `administrators`, `ssh`",
        "Every range or every administrator is exchanged for another, or SSH is lost while the API remains",
      ],
      [
        "danger",
        "`machine-credentials`",
        "The credentials that the newest machines hold in their user data are deleted or replaced",
      ],
      ["warning", "`machine-credentials`", "An older generation of them is deleted"],
      ["danger", "`oidc`", "The issuer or its client is removed or exchanged, or users and groups get other names"],
      [
        "danger",
        "The setting, such as `kube-apiserver.service-account-issuer`",
        "Issued tokens or certificates stop working, a way to sign in is removed, or a file that the flag names is no longer delivered",
      ],
      [
        "danger",
        "The add-on, or `cluster-admin`",
        "It replaces the administrators' role or binding, has a webhook that can block every write, or drops the last administrator",
      ],
      [
        "warning",
        "The setting, or `cluster-admin`",
        "Logs and exec may stop working, or only `spec.keelson.administrators` are left",
      ],
    ],
    remedy: "Add the new way in first, check that it works, and remove the old one in a later change.",
  },
  "endpoint-changed": {
    summary: "A name, port or address that others rely on changes.",
    cases: [
      ["warning", "`api`", "The API's name or port changes, or its load balancer loses its address"],
      ["warning", "The group, and `api` if clients use them", "Its machines' floating IPs are replaced"],
      ["warning", "`internal-api`", "The name by which machines reach the API changes"],
      ["warning", "`nat`", "A NAT gateway's public IP address is released, or every NAT gateway is deleted"],
      [
        "warning",
        "The setting",
        "The API's certificate loses a name, pods get another resolver, or the `kubernetes` Service is no longer maintained",
      ],
      ["warning", "`ingress`", "A managed cluster's Ingress controller is switched off"],
    ],
    remedy: "Replace the masters if the message says so, export each kubeconfig again, and update allowlists.",
  },
} satisfies Record<string, RuleDescription>;
