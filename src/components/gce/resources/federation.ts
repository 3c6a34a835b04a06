import { type Handle, identifierPart } from "../../../graph/builder.js";
import { jsonText } from "../../../graph/json.js";
import { concat, Dictionary, type Text } from "../../../graph/value.js";
import { roleValueName } from "../../../model/addons/deploy-values.js";
import { SYSTEM_NAMESPACE } from "../../../model/addons/objects.js";
import type { ServiceAccount, WorkloadIdentity } from "../../../model/topology.js";
import { DISCOVERY_DOCUMENTS } from "../../../model/workload-identity.js";
import { found } from "../../stack.js";
import { AUDIENCE, CREDENTIALS_FOLDER, CREDENTIALS_VALUE } from "../addons/credentials.js";
import { addonAllowances } from "../addons/index.js";
import type { GceStack } from "../facts.js";
import { clusterLabels, UNIQUE } from "../tags.js";
import { addAllowance, grantInProject, type Identity } from "./identity.js";

/** Lets Kubernetes service accounts hold IAM roles, and returns what must exist before they use them. */
export function addFederation(stack: GceStack, identity: Identity): Handle[] {
  const { topology } = stack;
  const { workloadIdentity: wanted, cloudFacts } = topology;
  if (!wanted) return [];
  const scope = stack.component("Identity");
  const { pool, provider } = addPool(stack, wanted, identity.deploymentId);
  const memberOf = ({ namespace, name }: ServiceAccount): Text =>
    namespace === "*"
      ? concat("principalSet://iam.googleapis.com/", pool, `/attribute.service_account/${name}`)
      : concat("principal://iam.googleapis.com/", pool, `/subject/system:serviceaccount:${namespace}:${name}`);
  for (const account of wanted.accounts) stack.deployValues.set(roleValueName(account), memberOf(account));

  const ofAddons = [...(wanted.forAddons ? addonAllowances(topology) : [])].flatMap(([name, allowance]) =>
    addAllowance(stack, identity, { label: name, member: memberOf({ namespace: SYSTEM_NAMESPACE, name }) }, allowance),
  );
  const ofUsers = (cloudFacts.serviceAccountRoles ?? []).map(({ role, bucket, ...account }) => {
    const holder = { label: `sa-${identifierPart(`${account.namespace}.${account.name}`)}`, member: memberOf(account) };
    if (bucket === null) return grantInProject(stack, holder, role, role);
    return scope.resource(
      "google_storage_bucket_iam_member",
      [holder.label, bucket, role],
      { bucket, role, member: holder.member },
      UNIQUE,
    );
  });
  return [
    provider,
    ...addDiscoveryBucket(stack, wanted, found(identity.accounts, "master").member),
    ...ofAddons,
    ...ofUsers,
  ];
}

function addPool(stack: GceStack, { issuer }: WorkloadIdentity, deploymentId: Text): { pool: Text; provider: Handle } {
  const { project } = stack.topology.cloudFacts;
  const scope = stack.component("Identity");
  // A deleted pool's ID stays taken for 30 days, so a rebuilt cluster needs a new one.
  const args = {
    project,
    workloadIdentityPoolId: concat("keelson-", deploymentId),
    displayName: stack.topology.name.slice(0, 32),
  };
  const pool = scope.resource("google_iam_workload_identity_pool", [], args, UNIQUE);
  const provider = scope.resource(
    "google_iam_workload_identity_pool_provider",
    [],
    {
      project,
      workloadIdentityPoolId: pool.ref("workloadIdentityPoolId"),
      workloadIdentityPoolProviderId: "kubernetes",
      attributeMapping: new Dictionary({
        "google.subject": "assertion.sub",
        "attribute.service_account": "assertion['kubernetes.io']['serviceaccount']['name']",
      }),
      oidc: { issuerUri: issuer, allowedAudiences: [AUDIENCE] },
    },
    UNIQUE,
  );
  const credentials = jsonText({
    type: "external_account",
    audience: concat("//iam.googleapis.com/", provider.ref("name")),
    subject_token_type: "urn:ietf:params:oauth:token-type:jwt",
    token_url: "https://sts.googleapis.com/v1/token",
    credential_source: { file: `${CREDENTIALS_FOLDER}/token` },
  });
  stack.deployValues.set(CREDENTIALS_VALUE, credentials);
  stack.output(
    "workload_identity_pool",
    "The pool whose principals are the cluster's service accounts.",
    pool.ref("name"),
  );
  stack.output(
    "workload_identity_credentials",
    "The credential configuration for pods. It holds no secret.",
    credentials,
  );
  return { pool: pool.ref("name"), provider };
}

/** Masters may write the two documents, and nothing else there. */
function addDiscoveryBucket(stack: GceStack, { discovery }: WorkloadIdentity, masters: Text): Handle[] {
  const { region, cloudFacts } = stack.topology;
  const scope = stack.component("Identity");
  const args = {
    project: cloudFacts.project,
    name: discovery.bucket,
    location: region.toUpperCase(),
    uniformBucketLevelAccess: true,
    // It holds only what masters write again.
    forceDestroy: true,
    labels: clusterLabels(stack.topology),
  };
  const bucket = discovery.isCreated
    ? scope.resource("google_storage_bucket", ["discovery"], args, UNIQUE).ref("name")
    : discovery.bucket;
  const tests = DISCOVERY_DOCUMENTS.map(
    (key) => `resource.name == "projects/_/buckets/${discovery.bucket}/objects/${discovery.prefix}${key}"`,
  );
  const condition = { title: "token-keys", expression: tests.join(" || ") };
  const grant = (label: string, binding: { role: string; member: Text; condition?: typeof condition }): Handle =>
    scope.resource("google_storage_bucket_iam_member", ["discovery", label], { bucket, ...binding }, UNIQUE);
  return [
    grant("write", { role: "roles/storage.objectUser", member: masters, condition }),
    // This role reads objects but lists none. A binding to everyone can have no condition.
    ...(discovery.isCreated ? [grant("read", { role: "roles/storage.legacyObjectReader", member: "allUsers" })] : []),
  ];
}
