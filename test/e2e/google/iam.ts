// Service accounts, custom roles, workload identity pools, projects, and the policies that bind them.
import { type Api, demand, type Json, PROJECT_NUMBER, Refusal, type Store } from "./api.js";

export const iam: Api = (call, store) => {
  const { method, path: encoded, body } = call;
  if (encoded.includes("/workloadIdentityPools")) return pools(call, store);
  const [written = "", verb] = decodeURIComponent(encoded).split(":");
  const path = written.replace(/^projects\/-\/(serviceAccounts\/.*@([^.]+)\..*)/, "projects/$2/$1");
  if (verb) return store.get(path) && policyCall(store, path, verb, body);

  const [, project, collection] = /^projects\/([^/]+)\/(serviceAccounts|roles)$/.exec(path) ?? [];
  if (!collection) return store.access(method, path, body.serviceAccount ?? body);
  if (method !== "POST") return undefined;
  if (collection === "roles") {
    demand(/^[\w.]{3,64}$/.test(body.roleId), `The role id ${body.roleId} is invalid`);
    const name = `${path}/${body.roleId}`;
    return store.create(name, { ...body.role, name, etag: "AAAA" });
  }
  demand(/^[a-z][-a-z0-9]{4,28}[a-z0-9]$/.test(body.accountId), `The account ID ${body.accountId} is invalid`);
  const email = `${body.accountId}@${project}.iam.gserviceaccount.com`;
  const name = `${path}/${email}`;
  const uniqueId = `1${store.newId().padStart(20, "0")}`;
  return store.create(name, { ...body.serviceAccount, name, email, projectId: project, uniqueId });
};

/** A pool and its providers. Each change is an operation that is done at once. */
const pools: Api = ({ method, path, query, body }, store) => {
  const done = (response: Json | undefined): Json => ({ name: `${path}/operations/1`, done: true, response });
  if (path.endsWith(":listAttestationRules")) return {};
  if (method === "GET") return store.get(path);
  if (method !== "POST") return done(store.access(method, path, body));
  const id = query.get("workloadIdentityPoolId") ?? query.get("workloadIdentityPoolProviderId") ?? "";
  demand(/^(?!gcp-)[a-z0-9-]{4,32}$/.test(id), `The ID ${id} is invalid`);
  const name = `${path}/${id}`.replace(/^projects\/[^/]+/, `projects/${PROJECT_NUMBER}`);
  return done(store.create(`${path}/${id}`, { ...body, name, state: "ACTIVE" }));
};

export const resourceManager: Api = ({ method, path, body }, store) => {
  const [, project, verb] = /^projects\/([^/:]+)(?::(\w+))?$/.exec(path) ?? [];
  if (verb) return policyCall(store, `projects/${project}`, verb, body);
  if (!project || method !== "GET") return undefined;
  return { projectId: project, projectNumber: PROJECT_NUMBER, lifecycleState: "ACTIVE" };
};

export function policyCall(store: Store, path: string, verb: string, body: Json): Json | undefined {
  if (verb === "getIamPolicy") return policyOf(store, path);
  return verb === "setIamPolicy" ? setPolicy(store, path, body.policy) : undefined;
}

export function policyOf(store: Store, path: string): Json {
  return store.policies.get(path) ?? { version: 1, etag: "AAAA" };
}

export function setPolicy(store: Store, path: string, policy: Json): Json {
  if (policy.etag && policy.etag !== policyOf(store, path).etag) {
    throw new Refusal(409, "aborted", "There were concurrent policy changes");
  }
  const bindings: Json[] = (policy.bindings ?? []).filter(({ members }: Json) => members?.length > 0);
  demand(policy.version === 3 || !bindings.some(({ condition }) => condition), "Conditions need policy version 3");
  store.policies.set(path, { ...policy, bindings, etag: btoa(store.newId()) });
  return policyOf(store, path);
}
