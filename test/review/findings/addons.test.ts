import { describe, expect, test } from "vitest";
import { findings, patched, plain, resolved, verdict } from "./software-support.js";
import { judge, publicAws, side } from "./support.js";

function pinned(version, ensure) {
  return side(publicAws, ({ spec }) => Object.assign(spec.keelson.addons.calico, { version, ensure }));
}

test("an edit of an install-once add-on is said to have no effect", () => {
  const isIgnored = (after) => judge(pinned("3.31.5", false), after).warnings.includes("edit-ignored:calico");
  expect([pinned("3.31.6", false), pinned("3.31.5", false), pinned("3.31.6", true)].map(isIgnored)).toEqual([
    true,
    false,
    false,
  ]);
});

const having = (...objects) => patched(({ addons }) => addons.custom.push({ name: "own", applied: "always", objects }));
const object = (kind, name, rest = {}, metadata = {}) => ({
  apiVersion: /Role/.test(kind) ? "rbac.authorization.k8s.io/v1" : "v1",
  kind,
  metadata: { name, ...metadata },
  ...rest,
});
const group = (name) => ({ kind: "Group", name });
const account = (name) => ({ kind: "ServiceAccount", name, namespace: "apps" });
const bind = (role, subject = group("team"), namespace = undefined, kind = "ClusterRole") =>
  object(
    namespace ? "RoleBinding" : "ClusterRoleBinding",
    `${role}-${subject.name}`,
    { roleRef: { kind, name: role }, subjects: [subject] },
    { namespace },
  );
const rule = (verbs, resources, apiGroup = "", more = {}) => ({
  apiGroups: [apiGroup],
  resources: [resources],
  verbs: verbs.split(" "),
  ...more,
});
const role = (rules, name = "custom", labels = {}) => object("ClusterRole", name, { rules }, { labels });
const [DANGER, WARNING, UNJUDGED] = [
  "danger access-widened:own",
  "warning access-widened:own",
  "warning not-judged:own",
];

describe("RBAC", () => {
  test.each([
    [bind("cluster-admin"), DANGER],
    [bind("edit", account("ci")), DANGER],
    [bind("admin", group("team"), "kube-system"), DANGER],
    [bind("cluster-admin", group("team"), "apps"), DANGER],
    [bind("system:controller:namespace-controller"), DANGER],
    [bind("view", group("system:authenticated")), DANGER],
    [bind("view", { kind: "User", name: "system:anonymous" }, "apps"), DANGER],
    [bind("unknown", group("system:serviceaccounts:apps")), DANGER],
    [bind("view", account("default")), DANGER],
    [bind("edit", group("team"), "apps"), WARNING],
    [bind("unknown"), UNJUDGED],
    [bind("view"), ""],
    [bind("system:auth-delegator", account("adapter")), ""],
    [bind("extension-apiserver-authentication-reader", account("adapter"), "kube-system", "Role"), ""],
  ])("the binding %j", (binding, expected) => {
    expect([verdict(plain, having(binding)), verdict(having(binding), having(binding))]).toEqual([expected, ""]);
  });

  test.each([
    [rule("*", "*", "*"), DANGER],
    [rule("get list", "*"), DANGER],
    [rule("list", "secrets"), DANGER],
    [rule("create", "*/exec"), DANGER],
    [rule("get", "nodes/proxy"), DANGER],
    [rule("create", "serviceaccounts/token"), DANGER],
    [rule("impersonate", "groups", "", { resourceNames: ["system:masters"] }), DANGER],
    [rule("escalate", "clusterroles", "rbac.authorization.k8s.io"), DANGER],
    [rule("update", "certificatesigningrequests/approval", "certificates.k8s.io"), DANGER],
    [rule("create", "daemonsets", "apps"), DANGER],
    [rule("get", "secrets", "", { resourceNames: ["one"] }), ""],
    [rule("get list watch", "pods"), ""],
    [rule("*", "*", "example.com"), ""],
    [{ nonResourceURLs: ["/metrics"], verbs: ["get"] }, ""],
  ])("the rule %j, when it is bound or added to a bound role", (added, expected) => {
    const next = having(role([added]), bind("custom"));
    expect([verdict(plain, next), verdict(having(role([]), bind("custom")), next)]).toEqual([expected, expected]);
  });

  test("only what is new counts", () => {
    const secrets = role([rule("get list", "secrets")]);
    const old = having(secrets, bind("custom"), bind("cluster-admin", group("ops")));
    const after = (...objects) => verdict(old, having(secrets, bind("cluster-admin", group("ops")), ...objects));
    expect(after(bind("custom", group("team"), "kube-system"), bind("admin", group("ops")))).toBe("");
    expect(after(bind("custom"), bind("custom", group("other")))).toBe(DANGER);
  });

  test("roles are followed through labels", () => {
    const [secrets, label] = [[rule("get", "secrets")], { "rbac.authorization.k8s.io/aggregate-to-view": "true" }];
    const gathering = (matchLabels) =>
      object("ClusterRole", "all", { aggregationRule: { clusterRoleSelectors: [{ matchLabels }] } });
    const gathered = [gathering({ a: "b" }), bind("all")];
    expect(verdict(plain, having(role(secrets, "custom", label)))).toBe(DANGER);
    expect(verdict(plain, having(role([rule("get", "widgets", "example.com")], "custom", label)))).toBe("");
    expect(verdict(having(...gathered), having(...gathered, role(secrets, "custom", { a: "b" })))).toBe(DANGER);
    expect(verdict(plain, having(gathering({ "kubernetes.io/bootstrapping": "rbac-defaults" }), bind("all")))).toBe(
      DANGER,
    );
  });

  test("a role that no add-on binds may be bound elsewhere, unless it is new", () => {
    const wide = having(role([rule("*", "*", "*")]));
    expect([verdict(plain, wide), verdict(having(role([])), wide)]).toEqual([WARNING, DANGER]);
    expect(verdict(plain, having(role([rule("get", "pods")], "system:discovery")))).toContain(DANGER);
  });

  test("a List's items are judged, and the message says who gets what", () => {
    const objects = [{ apiVersion: "v1", kind: "List", items: [bind("cluster-admin")] }];
    const next = resolved(({ spec }) => (spec.keelson.customAddons = [{ name: "own", objects }]));
    expect(findings(plain, next).map(({ message }) => message)).toEqual([
      "The add-on own widens what the group team may do, through the role cluster-admin. They may do anything in the whole cluster.",
    ]);
  });

  test("the last administrator's binding, and kubeadm's", () => {
    const admin = bind("cluster-admin");
    expect(verdict(having(admin), having())).toBe("danger locked-out:cluster-admin");
    expect(verdict(having(bind("cluster-admin", group("system:authenticated"))), having())).toBe("");
    const replacing = { ...bind("view"), metadata: { name: "kubeadm:cluster-admins" } };
    expect(verdict(plain, having(replacing))).toBe("danger locked-out:own");
  });

  test("a name does not make a role Kubernetes' own, or another one harmless", () => {
    const own = object("Role", "admin", { rules: [rule("get", "pods")] }, { namespace: "apps" });
    const controller = "system:controller:namespace-controller";
    expect(verdict(plain, having(own, bind("admin", group("team"), "apps", "Role")))).toBe("");
    expect(verdict(plain, having(role([], controller), bind(controller)))).toContain(DANGER);
    expect(verdict(plain, having({ ...own, apiVersion: "iam.example.com/v1" }))).toBe(UNJUDGED);
  });

  test("removing a whole add-on revokes what it granted", () => {
    expect(verdict(having(bind("cluster-admin")), plain)).toBe(
      "danger locked-out:cluster-admin, warning capacity-removed:own",
    );
  });
});

const policy = (spec) => object("NetworkPolicy", "deny", { spec });
const level = (enforce) =>
  object("Namespace", "apps", {}, { labels: { "pod-security.kubernetes.io/enforce": enforce } });
const webhook = (more) =>
  object("ValidatingWebhookConfiguration", "all", { webhooks: [{ rules: [rule("", "*", "*")], ...more }] });
const definition = (name) => object("CustomResourceDefinition", "a", { spec: { versions: [{ name, storage: true }] } });
const settings = (name) => object("ConfigMap", name, {}, { namespace: "kube-system" });

test.each([
  [[], [settings("mine"), policy({})], UNJUDGED],
  [[], [settings("kubelet-config")], `danger not-judged:own, ${UNJUDGED}`],
  [[], [webhook({})], `danger locked-out:own, ${UNJUDGED}`],
  [[], [webhook({ failurePolicy: "Ignore" })], UNJUDGED],
  [[], [object("Pod", "root", { spec: { hostPID: true } })], `${WARNING}, ${UNJUDGED}`],
  [[policy({})], [], "danger protection-removed:own"],
  [[policy({})], [policy({ ingress: [{}] })], `danger protection-removed:own, ${UNJUDGED}`],
  [[level("restricted")], [level("privileged")], `danger protection-removed:own, ${UNJUDGED}`],
  [[level("baseline")], [level("restricted")], UNJUDGED],
  [[definition("v1beta1")], [definition("v1")], `danger data-loss:own, ${UNJUDGED}`],
  [[level("baseline")], [], "warning edit-ignored:own"],
])("objects, from %j to %j", (was, now, expected) => {
  expect(verdict(having(...was), having(...now))).toBe(expected);
});

test.each([
  ["aws-cloud-controller", "danger capacity-removed"],
  ["aws-ebs-csi-driver", "danger capacity-removed"],
  ["calico", "warning edit-ignored"],
])("switching off %s", (name, expected) => {
  const off = patched(({ addons }) => {
    addons.installed = addons.installed.filter((addon) => addon.name !== name);
    addons.leftToUser = [name];
  });
  expect([verdict(plain, off), verdict(off, plain)]).toEqual([`${expected}:${name}`, ""]);
});

describe("chart values", () => {
  const bases = { calico: plain, cilium: resolved(undefined, { networking: "cilium" }) };
  const valued = (name, values) => {
    const topology = structuredClone(bases[name]);
    topology.addons.installed.find((addon) => addon.name === name).chart.values.push(values);
    return topology;
  };
  const pools = (cidr) => ({ installation: { calicoNetwork: { ipPools: [{ cidr, encapsulation: "VXLAN" }] } } });

  test.each([
    ["cilium", { encryption: { enabled: true } }, {}, "danger protection-removed:cilium.encryption.enabled"],
    ["cilium", {}, { encryption: { enabled: true }, operator: { replicas: 3 } }, ""],
    ["cilium", {}, { policyEnforcementMode: "never" }, "danger protection-removed:cilium.policyEnforcementMode"],
    ["cilium", {}, { ipam: { mode: "kubernetes" }, routingMode: "tunnel" }, ""],
    ["cilium", {}, { ipam: null }, "danger network-replaced:cilium.ipam.mode"],
    ["cilium", {}, { one: 1, two: { three: 3 } }, "warning not-judged:cilium"],
    ["calico", {}, pools(plain.podNetwork.podCidr), ""],
    ["calico", {}, pools("10.9.0.0/16"), "danger network-replaced:calico.installation.calicoNetwork.ipPools.0.cidr"],
  ])("of %s, from %j to %j", (name, was, now, expected) => {
    expect(verdict(valued(name, was), valued(name, now))).toBe(expected);
  });
});
