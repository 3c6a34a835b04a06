import { groupBy } from "../../../base/order.js";
import type { Handle } from "../../../graph/builder.js";
import type { Text } from "../../../graph/value.js";
import type { Role } from "../../../model/topology.js";
import type { AwsGroup, ExtraPolicies } from "../facts.js";
import { addonPolicyName, keyPairName, plural, roleName } from "../names.js";
import { policyDocument, type Statement } from "../policy.js";
import type { MachinePermissions } from "./permissions.js";
import { type AwsScope, found, type Stack } from "./stack.js";

export interface Credentials {
  readonly profile: { readonly arn: Text } | { readonly name: string };
  readonly profileName: Text;
  /** The IAM policies that must be attached before an instance launches. */
  readonly policies: readonly Handle[];
}

export interface Identity {
  ofGroup(group: AwsGroup): Credentials;
  roleArnOf(group: AwsGroup): Text;
  /** The roles that masters run as. */
  masterRoleArns(): Text[];
  readonly keyName: Text | undefined;
}

export function addIdentity(stack: Stack, permissionsOf: (role: Role) => MachinePermissions): Identity {
  const scope = stack.component("Identity");
  const byRole = groupBy(stack.topology.groups, ({ role }) => role);
  const own = new Map<Role, Credentials & { readonly roleArn: Text }>();
  for (const [role, groups] of byRole) {
    const permissions = permissionsOf(role);
    const profiles = groups.map(({ cloudFacts }) => cloudFacts.instanceProfile);
    if (profiles.includes(null)) own.set(role, addRole(stack, scope, role, permissions));
    const all = [...permissions.inline, ...permissions.separate.flatMap(({ statements }) => statements)];
    if (all.length > 0 && profiles.some((profile) => profile !== null)) {
      const description = `The policy that the ${plural[role]}' existing instance profile needs.`;
      stack.output(`${plural[role]}_required_policy`, description, policyDocument(all));
    }
  }

  const roleBehind = (profileArn: string): Text => {
    const name = profileName(profileArn);
    return scope.lookup("aws_iam_instance_profile", [name], { name }).ref("roleArn");
  };
  const existing = (name: string): Credentials => ({ profile: { name }, profileName: name, policies: [] });
  return {
    ofGroup: ({ role, cloudFacts: { instanceProfile } }) =>
      instanceProfile === null ? found(own, role) : existing(profileName(instanceProfile)),
    roleArnOf: ({ role, cloudFacts: { instanceProfile } }) =>
      instanceProfile === null ? found(own, role).roleArn : roleBehind(instanceProfile),
    masterRoleArns: () =>
      [...new Set(found(byRole, "master").map(({ cloudFacts }) => cloudFacts.instanceProfile))].map((profile) =>
        profile === null ? found(own, "master").roleArn : roleBehind(profile),
      ),
    keyName: addKeyPair(stack, scope),
  };
}

/**
 * An instance profile must be in the cluster's account, where its name is unique. So, as in kOps, only the name is
 * used.
 */
function profileName(arn: string): string {
  return arn.slice(arn.lastIndexOf("/") + 1);
}

function addRole(
  stack: Stack,
  scope: AwsScope,
  kind: Role,
  permissions: MachinePermissions,
): Credentials & { roleArn: Text } {
  const { name: cluster, cloudFacts } = stack.topology;
  const label = plural[kind];
  const name = roleName(cluster, kind);
  const tags = stack.tags.portable(name);
  const trust: Statement = {
    Sid: "Machines",
    Effect: "Allow",
    Principal: { Service: cloudFacts.partition.ec2Principal },
    Action: ["sts:AssumeRole"],
  };
  const created = scope.resource("aws_iam_role", [label], {
    name,
    description: `The ${label} of ${cluster}`,
    assumeRolePolicy: policyDocument([trust]),
    permissionsBoundary: cloudFacts.permissionsBoundary ?? undefined,
    tags,
  });
  const role = created.ref("name");

  const policies = attachPolicies(scope, [label], role, permissions.inline, cloudFacts.policies[kind]);
  for (const { addon, statements } of permissions.separate) {
    const name = addonPolicyName(cluster, `${addon}.${label}`);
    const args = { name, policy: policyDocument(statements), tags: stack.tags.portable(name) };
    const policyArn = scope.resource("aws_iam_policy", [label, addon], args).ref("arn");
    policies.push(scope.resource("aws_iam_role_policy_attachment", [label, "addon", addon], { role, policyArn }));
  }
  const profile = scope.resource("aws_iam_instance_profile", [label], { name, role, tags });

  stack.output(`${label}_role_arn`, `The IAM role of the ${label}.`, created.ref("arn"));
  stack.output(`${label}_role_name`, `The name of the ${label}' IAM role.`, role);
  return {
    roleArn: created.ref("arn"),
    profile: { arn: profile.ref("arn") },
    profileName: profile.ref("name"),
    policies,
  };
}

/** Keelson's statements and the user's are separate policies. `owner` begins their addresses. */
export function attachPolicies(
  scope: AwsScope,
  owner: readonly string[],
  role: Text,
  own: readonly Statement[],
  extra: ExtraPolicies,
): Handle[] {
  const inline = [["keelson", own] as const, ["additional", extra.statements] as const]
    .filter(([, statements]) => statements.length > 0)
    .map(([name, statements]) =>
      scope.resource("aws_iam_role_policy", [...owner, name], { name, role, policy: policyDocument(statements) }),
    );
  const managed = extra.managed.map((policyArn) =>
    scope.resource("aws_iam_role_policy_attachment", [...owner, policyArn.replace(/^arn:[^:]*:iam::/, "")], {
      role,
      policyArn,
    }),
  );
  return [...inline, ...managed];
}

function addKeyPair({ topology: { name, sshKey }, tags }: Stack, scope: AwsScope): Text | undefined {
  if (sshKey === null || "existingName" in sshKey) return sshKey?.existingName;
  const keyName = keyPairName(name, sshKey.publicKey);
  return scope
    .resource("aws_key_pair", [], { keyName, publicKey: sshKey.publicKey, tags: tags.named(name) })
    .ref("keyName");
}
