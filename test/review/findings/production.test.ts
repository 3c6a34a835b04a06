import { describe, expect, test } from "vitest";
import { change, gce, publicAws } from "./support.js";

const set =
  (fields) =>
  ({ spec }) =>
    Object.assign(spec, structuredClone(fields));
const nodes = (fields) => (cluster) => Object.assign(cluster.nodes, fields);
const verdictOf = ({ dangers, warnings }) => [...dangers.map((each) => `danger ${each}`), ...warnings].join(", ");
const ownRoles = { ...publicAws, discoveryStore: "s3://discovery" };
const issuer =
  (scheme) =>
  ({ spec }) => {
    spec.serviceAccountIssuerDiscovery = {
      discoveryStore: `${scheme}://discovery/demo`,
      ...(scheme === "s3" && { enableAWSOIDCProvider: true }),
    };
    spec.keelson.discoveryBucket = { create: true };
  };
const forAddons = ({ spec }) => (spec.iam.useServiceAccountExternalPermissions = true);

describe("workload identity", () => {
  test.each([
    [publicAws, "s3"],
    [gce, "gs"],
  ])("is no danger in two steps, and one in a single step (%#)", (options, scheme) => {
    expect(change(options, issuer(scheme)).dangers).toEqual([]);
    const second = change(options, forAddons, issuer(scheme));
    expect([second.dangers, second.warnings]).toEqual([[], ["access-widened:iam"]]);
    expect(change(options, (cluster) => [issuer(scheme), forAddons].map((edit) => edit(cluster))).dangers).toEqual([
      "capacity-removed:workload-identity",
    ]);
  });

  test("loses its provider, or an account", () => {
    const account = ({ spec }) =>
      (spec.iam.serviceAccountExternalPermissions = [
        { namespace: "shop", name: "web", aws: { policyARNs: ["arn:aws:iam::aws:policy/ReadOnlyAccess"] } },
      ]);
    expect(
      change(ownRoles, ({ spec }) => (spec.serviceAccountIssuerDiscovery.enableAWSOIDCProvider = false)).dangers,
    ).toEqual(["capacity-removed:workload-identity"]);
    const removal = change(ownRoles, ({ spec }) => delete spec.iam.serviceAccountExternalPermissions, account);
    expect(removal.said("capacity-removed:workload-identity")).toBe(
      "The pods of shop/web lose their cloud permissions.",
    );
  });

  test("makes a service account an administrator of the account", () => {
    const policyARNs = ["arn:aws:iam::aws:policy/AdministratorAccess"];
    const edit = ({ spec }) =>
      (spec.iam.serviceAccountExternalPermissions = [{ namespace: "*", name: "ci", aws: { policyARNs } }]);
    expect(change(ownRoles, edit).dangers).toEqual(["access-widened:iam"]);
  });
});

describe("add-ons", () => {
  const chart =
    (more = {}) =>
    ({ spec }) =>
      (spec.keelson.customAddons = [
        { name: "shop", chart: { repository: "https://charts.example.com", version: "1.0.0", ...more } },
      ]);

  test.each([
    "certManager",
    "snapshotController",
    "nodeProblemDetector",
    "awsLoadBalancerController",
    "nodeTerminationHandler",
    "podIdentityWebhook",
  ])("%s is added with no danger and no stale machine, and its removal is announced", (field) => {
    const added = change(ownRoles, set({ [field]: { enabled: true } }));
    expect(verdictOf(added).replace("access-widened:iam", "")).toBe("");
    const removed = change(ownRoles, ({ spec }) => delete spec[field], set({ [field]: { enabled: true } }));
    expect(removed.findings).toMatchObject([
      { severity: "warning", message: expect.stringContaining("is uninstalled") },
    ]);
  });

  test("a removal says what is kept", () => {
    const object = (apiVersion, kind) => ({ apiVersion, kind, metadata: { name: "orders" } });
    const objects = [
      object("v1", "PersistentVolumeClaim"),
      object("db.example.com/v1", "Database"),
      object("v1", "ConfigMap"),
    ];
    const { said } = change(
      publicAws,
      ({ spec }) => delete spec.keelson.customAddons,
      ({ spec }) => (spec.keelson.customAddons = [{ name: "shop", objects }]),
    );
    expect(said("capacity-removed:shop")).toBe(
      "The add-on shop is uninstalled. Masters delete its objects, but keep the Database orders and the PersistentVolumeClaim orders.",
    );
  });

  test.each([
    [{ version: "2.0.0" }, "not-judged:shop"],
    [{ values: { replicaCount: 3 } }, ""],
    [{ values: { rbac: { admin: true } } }, "not-judged:shop"],
    [{ namespace: "other" }, "capacity-removed:shop, not-judged:shop"],
  ])("a chart of the user's gets %j", (more, expected) => {
    expect(verdictOf(change(publicAws, chart(more), chart()))).toBe(expected);
  });

  test.each([
    [
      { cilium: { enableEncryption: true, encryptionType: "wireguard" } },
      { cilium: {} },
      "protection-removed:cilium.encryption.enabled",
    ],
    [{ cilium: {} }, { cilium: { tunnel: "geneve" } }, "network-replaced:cilium.tunnelProtocol"],
    [{ cilium: {} }, { cilium: { hubble: { enabled: true }, enablePrometheusMetrics: true } }, undefined],
    [
      { calico: { wireguardEnabled: true } },
      { calico: {} },
      "protection-removed:calico.FelixConfiguration.spec.wireguardEnabled",
    ],
    [{ calico: {} }, { calico: { mtu: 1400, wireguardEnabled: true } }, undefined],
  ])("the network goes from %j to %j", (was, now, danger) => {
    expect(change(publicAws, set({ networking: now }), set({ networking: was, keelson: {} })).dangers).toEqual(
      danger ? [danger] : [],
    );
  });

  const mapping = (...groups) =>
    set({
      authentication: {
        aws: { identityMappings: [{ arn: "arn:aws:iam::111122223333:role/dev", username: "dev", groups }] },
      },
    });
  test.each([
    [mapping("readers"), mapping("readers", "writers"), "access-widened:aws-iam-authenticator"],
    [mapping("readers"), mapping("system:masters"), "danger access-widened:aws-iam-authenticator"],
    [mapping("readers", "writers"), mapping("readers"), ""],
    [mapping("kubeadm:cluster-admins"), mapping(), "danger locked-out:cluster-admin"],
  ])("an IAM role's groups change (%#)", (was, now, expected) => {
    expect(verdictOf(change(publicAws, now, was))).toBe(expected);
  });
});

describe("Karpenter's groups", () => {
  const options = { ...ownRoles, instanceManager: "karpenter" };

  test.each([
    [{ rootVolumeSize: 200 }, "machines-replaced:nodes"],
    [{ sysctlParameters: ["vm.swappiness=1"] }, "machines-replaced:nodes"],
    [{ maxSize: 10 }, "capacity-removed:nodes"],
    [{ minSize: 2 }, "capacity-removed:nodes, edit-ignored:nodes"],
    [
      { instanceMetadata: { httpPutResponseHopLimit: 2 } },
      "danger access-widened:karpenter.EC2NodeClass.spec.metadataOptions.httpPutResponseHopLimit",
    ],
  ])("get %j", (fields, expected) => {
    const verdict = change(options, nodes(fields));
    expect(verdictOf(verdict)).toBe(expected);
    expect(verdict.said("machines-replaced:nodes") ?? "").not.toContain("rolling-update");
  });

  test("take over the only group, whose machines end undrained", () => {
    const verdict = change(ownRoles, nodes({ manager: "Karpenter" }), set({ karpenter: { enabled: true } }));
    expect(verdict.dangers).toEqual(["capacity-removed:all-nodes"]);
    expect(verdict.said("machines-replaced:nodes")).toContain("Nothing is drained");
  });

  test("lose Karpenter in the same change", () => {
    const edit = ({ spec, nodes }) => [delete spec.karpenter, delete nodes.manager];
    expect(change(options, edit).dangers).toContain("capacity-removed:karpenter");
  });
});

test.each([
  ["encryption is switched on", set({ encryptionConfig: true }), undefined, []],
  [
    "encryption is switched off",
    set({ encryptionConfig: false }),
    set({ encryptionConfig: true }),
    ["data-loss:kube-apiserver.encryption-provider-config"],
  ],
  [
    "a hook adds a login",
    set({ hooks: [{ name: "key", manifest: "ExecStart=/bin/sh -c 'echo k >>/root/.ssh/authorized_keys'" }] }),
    undefined,
    ["access-widened:hooks.key.service"],
  ],
  ["a hook tunes the machine", set({ hooks: [{ name: "tune", manifest: "ExecStart=/bin/true" }] }), undefined, []],
  [
    "etcd stops syncing",
    ({ spec }) => (spec.etcdClusters[0].manager = { env: [{ name: "ETCD_UNSAFE_NO_FSYNC", value: "true" }] }),
    undefined,
    ["data-loss:etcd.unsafe-no-fsync"],
  ],
  [
    "a master gets a lifetime",
    ({ master }) => (master.maxInstanceLifetime = "168h"),
    undefined,
    ["quorum-at-risk:master-eu-west-1a"],
  ],
])("when %s", (_, edit, setUp, dangers) => {
  expect(change(publicAws, edit, setUp).dangers).toEqual(dangers);
});

test("Session Manager stands in for SSH", () => {
  const sshPublicKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB";
  const sessions =
    (sessionManager) =>
    ({ spec }) =>
      Object.assign(spec, { sshAccess: [], keelson: { ...spec.keelson, aws: { sessionManager } } });
  const publicOptions = { ...publicAws, sshPublicKey };
  expect(change(publicOptions, sessions(false)).warnings).toContain("locked-out:ssh");
  expect(change(publicOptions, sessions(true)).warnings).not.toContain("locked-out:ssh");
  expect(change(publicOptions, sessions(false), sessions(true)).warnings).toContain("locked-out:ssh");
});
