import { groupBy, sortedBy } from "../../../base/order.js";
import type { Handle } from "../../../graph/builder.js";
import { concat, type Text } from "../../../graph/value.js";
import { roleValueName } from "../../../model/addons/deploy-values.js";
import { SYSTEM_NAMESPACE } from "../../../model/addons/objects.js";
import type { ServiceAccount, WorkloadIdentity } from "../../../model/topology.js";
import { AUDIENCE } from "../addons/credentials.js";
import { addonPolicies } from "../addons/index.js";
import type { ExtraPolicies } from "../facts.js";
import { namespaceLabel, serviceAccountRoleName } from "../names.js";
import { policyDocument, type Statement } from "../policy.js";
import { addDiscoveryBucket } from "./discovery.js";
import { attachPolicies } from "./identity.js";
import { found, type Stack } from "./stack.js";

/** kOps' two. IAM checks S3's certificate against its own roots, but without any it would fetch from an empty bucket. */
const THUMBPRINTS = ["9e99a48a9960b14926bb7f3b02e22da2b0ab7280", "a9d53002e97e00e043244f3d170d6f4c414104fd"];

interface Wanted extends ServiceAccount, ExtraPolicies {
  readonly own: readonly Statement[];
}

/** Adds an IAM role for each service account that has permissions, and returns what must exist before they are used. */
export function addServiceAccounts(stack: Stack): Handle[] {
  const { topology } = stack;
  const { workloadIdentity: identity, cloudFacts } = topology;
  if (!identity || !cloudFacts.serviceAccounts) return [];
  const { audiences, policies } = cloudFacts.serviceAccounts;
  const bucket = addDiscoveryBucket(stack, identity);
  const provider = addProvider(stack, identity, audiences);

  const ofAddons = addonPolicies(topology, "service-accounts", (name) => found(stack.deployValues, name));
  const wanted: Wanted[] = [
    ...ofAddons.map(({ serviceAccount: name, statements: own }) => ({
      namespace: SYSTEM_NAMESPACE,
      name,
      own,
      statements: [],
      managed: [],
    })),
    ...policies.map((account) => ({ ...account, own: [] })),
  ];
  // A user may give an add-on's service account more.
  const roles = sortedBy(groupBy(wanted, roleValueName), ([key]) => key).flatMap(([, same]) => {
    const all = same.reduce((one, other) => ({ ...other, own: [...one.own, ...other.own] }));
    return addRole(stack, identity, provider, all);
  });
  return [...bucket, ...roles];
}

/** IAM knows an issuer by its URL without the scheme. */
function hostOf({ issuer }: WorkloadIdentity): string {
  return issuer.replace("https://", "");
}

function addProvider(stack: Stack, identity: WorkloadIdentity, audiences: readonly string[] | null): Text {
  const { name, cloudFacts } = stack.topology;
  stack.output(
    "iam_openid_connect_provider_issuer",
    "The issuer of service accounts' tokens, as IAM names it.",
    hostOf(identity),
  );
  if (audiences === null)
    return concat(`arn:${cloudFacts.partition.name}:iam::`, stack.account, `:oidc-provider/${hostOf(identity)}`);
  const args = {
    url: identity.issuer,
    clientIdList: audiences,
    thumbprintList: THUMBPRINTS,
    tags: stack.tags.portable(name),
  };
  const arn = stack.component("Identity").resource("aws_iam_openid_connect_provider", [], args).ref("arn");
  stack.output("iam_openid_connect_provider_arn", "The OIDC provider that trusts service accounts' tokens.", arn);
  return arn;
}

function addRole(stack: Stack, identity: WorkloadIdentity, provider: Text, account: Wanted): Handle[] {
  const { name: cluster, cloudFacts } = stack.topology;
  const scope = stack.component("Identity");
  const { namespace } = account;
  const subject = { [`${hostOf(identity)}:sub`]: `system:serviceaccount:${namespace}:${account.name}` };
  // A token that was made for another service must not open the role.
  const audience = {
    [`${hostOf(identity)}:aud`]: cloudFacts.serviceAccounts?.audiences ?? [AUDIENCE, `sts.${AUDIENCE}`],
  };
  const trust: Statement = {
    Sid: "ServiceAccount",
    Effect: "Allow",
    Principal: { Federated: provider },
    Action: ["sts:AssumeRoleWithWebIdentity"],
    Condition: namespace.includes("*")
      ? { StringEquals: audience, StringLike: subject }
      : { StringEquals: { ...audience, ...subject } },
  };
  const name = serviceAccountRoleName(cluster, account);
  const owner = ["sa", namespaceLabel(account), account.name];
  const role = scope.resource("aws_iam_role", owner, {
    name,
    assumeRolePolicy: policyDocument([trust]),
    permissionsBoundary: cloudFacts.permissionsBoundary ?? undefined,
    tags: stack.tags.portable(name, {
      "service-account.kops.k8s.io/name": account.name,
      "service-account.kops.k8s.io/namespace": namespaceLabel(account),
    }),
  });
  const [label, who] = [
    `${namespaceLabel(account)}-${account.name}`.replaceAll(".", "-"),
    `${namespace}/${account.name}`,
  ];
  const output = label.replace(/^(?=\d)/, "_");
  stack.output(`${output}_role_arn`, `The IAM role of the service account ${who}.`, role.ref("arn"));
  stack.output(`${output}_role_name`, `The name of the IAM role of ${who}.`, role.ref("name"));
  stack.deployValues.set(roleValueName(account), role.ref("arn"));
  return attachPolicies(scope, owner, role.ref("name"), account.own, account);
}
