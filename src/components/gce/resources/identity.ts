import { sortedSet } from "../../../base/order.js";
import type { Handle } from "../../../graph/builder.js";
import { concat, type Text } from "../../../graph/value.js";
import type { Role } from "../../../model/topology.js";
import { accountName } from "../../google/names.js";
import { found } from "../../stack.js";
import { type Allowance, masterAllowance } from "../addons/index.js";
import type { GceStack } from "../facts.js";
import { UNIQUE } from "../tags.js";

/** Someone who is granted roles. */
export interface Holder {
  /** Begins the addresses of its bindings. */
  readonly label: string;
  /** As an IAM policy member. */
  readonly member: Text;
}

export interface Account extends Holder {
  readonly role: Role;
  readonly email: Text;
  /** Its resource name. */
  readonly name: Text;
}

export interface Identity {
  /** What each role's new instances run as, and the IAM bindings that must exist before they start. */
  readonly accounts: ReadonlyMap<Role, Account & { readonly grants: readonly Handle[] }>;
  /** Those, and the nodes' own beside an existing one, since running nodes may still have it. */
  readonly all: readonly Account[];
  /**
   * The master service account's unique ID. Google never reuses one, so it distinguishes this deployment from any
   * other.
   */
  readonly deploymentId: Text;
}

export function addIdentity(stack: GceStack): Identity {
  const { name, groups, cloudFacts, deletionProtection } = stack.topology;
  const made = new Map(
    sortedSet(groups.map(({ role }) => role)).map((role) => {
      const args = {
        project: cloudFacts.project,
        accountId: accountName(name, role),
        displayName: `Kubernetes ${role}s`,
      };
      const options = { ...UNIQUE, protect: deletionProtection && role === "master" };
      return [role, stack.component("Identity").resource("google_service_account", [role], args, options)];
    }),
  );
  const all = [
    ...[...made].map(([role, account]) => accountOf(role, role, account.ref("email"), account.ref("name"))),
    ...existingAccounts(stack),
  ];
  const identity = { all, deploymentId: found(made, "master").ref("uniqueId") };
  const accounts = new Map(
    all.map((account) => [account.role, { ...account, grants: addMachineGrants(stack, identity, account) }]),
  );
  for (const [role, { email }] of accounts)
    stack.output(`${role}_service_account`, `The service account of the ${role}s.`, email);
  return { ...identity, accounts };
}

function accountOf(role: Role, label: string, email: Text, name: Text): Account {
  return { role, label, email, name, member: concat("serviceAccount:", email) };
}

function existingAccounts(stack: GceStack): Account[] {
  const { project, nodeServiceAccount: written } = stack.topology.cloudFacts;
  if (written === undefined) return [];
  const email =
    written === "default"
      ? stack.component("Identity").lookup("google_compute_default_service_account", [], { project }).ref("email")
      : written;
  const owner = /@([a-z0-9-]+)\.iam\./.exec(written)?.[1] ?? project;
  return [accountOf("node", "existing-node", email, concat(`projects/${owner}/serviceAccounts/`, email))];
}

function addMachineGrants(stack: GceStack, identity: Omit<Identity, "accounts">, account: Account): Handle[] {
  const { role, label, member } = account;
  if (role === "bastion") return [];
  const { topology } = stack;
  const grants = topology.cloudFacts.containerRegistry
    ? [grantInProject(stack, account, "registry", "roles/artifactregistry.reader")]
    : [];
  const secret = topology.hosts.registryCredentials;
  if (secret !== null) {
    const [, owner, , secretId = ""] = secret.split("/");
    const args = { project: owner, secretId, role: "roles/secretmanager.secretAccessor", member };
    grants.push(
      stack
        .component("Identity")
        .resource("google_secret_manager_secret_iam_member", [label, "registry"], args, UNIQUE),
    );
  }
  return role === "master" ? [...grants, ...addAllowance(stack, identity, account, masterAllowance(topology))] : grants;
}

export function grantInProject(
  stack: GceStack,
  { label, member }: Holder,
  name: string,
  role: Text,
  condition?: { title: string; expression: string },
): Handle {
  const args = { project: stack.topology.cloudFacts.project, role, member, condition };
  return stack.component("Identity").resource("google_project_iam_member", [label, name], args, UNIQUE);
}

/** Grants it through custom roles. */
export function addAllowance(
  stack: GceStack,
  { all, deploymentId }: Omit<Identity, "accounts">,
  holder: Holder,
  allowance: Allowance,
): Handle[] {
  const {
    name: cluster,
    cloudFacts: { project, managedZone },
  } = stack.topology;
  const { label, member } = holder;
  const scope = stack.component("Identity");
  const customRole = (name: readonly string[], permissions: readonly string[]): Text => {
    // A deleted role's ID stays taken for weeks, so a rebuilt cluster needs a new one.
    const roleId = concat(`keelson_${name.join("_").replaceAll("-", "_")}_`, deploymentId);
    const args = { project, roleId, title: accountName(cluster, name.join("-")), permissions: sortedSet(permissions) };
    return scope.resource("google_project_iam_custom_role", name, args, UNIQUE).ref("name");
  };
  const grants = [grantInProject(stack, holder, "own", customRole([label], allowance.project))];
  for (const { name, permissions, condition } of allowance.conditional) {
    grants.push(grantInProject(stack, holder, name, customRole([label, name], permissions), condition));
  }
  for (const { zones, permissions } of allowance.dns) {
    const role = customRole([label, "dns"], permissions);
    for (const zone of zones.map((zone) => zone ?? managedZone ?? "")) {
      grants.push(
        scope.resource(
          "google_dns_managed_zone_iam_member",
          [label, zone],
          { project, managedZone: zone, role, member },
          UNIQUE,
        ),
      );
    }
  }
  // Attaching a disk to an instance requires permission to act as that instance's service account.
  const attachable = allowance.project.includes("compute.instances.attachDisk")
    ? all.filter(({ role }) => role !== "bastion")
    : [];
  for (const other of attachable) {
    const args = { serviceAccountId: other.name, role: "roles/iam.serviceAccountUser", member };
    grants.push(scope.resource("google_service_account_iam_member", [label, other.label], args, UNIQUE));
  }
  return grants;
}
