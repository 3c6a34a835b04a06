import { describe, expect, test } from "vitest";
import { CLUSTER, labelled, MASTER, NODES, read, SAMPLE, withSpec } from "./sample.js";

const only = (pattern: RegExp) => [expect.stringMatching(pattern)];

describe("tolerance", () => {
  test("text keeps its spelling", () => {
    const text = withSpec(
      "cloudLabels: {no: no, 1.10: 2020-01-02, empty: }\n  keelson: {aws: {accountId: 012345670123}}",
    );
    const { spec, said } = read(text.replace("1.34.3", "1.30").replace("{name: a,", "{name: y,"));
    expect(said).toEqual([]);
    expect(spec?.kubernetesVersion).toBe("1.30");
    expect(spec?.cloudLabels).toEqual({ no: "no", "1.10": "2020-01-02", empty: "" });
    expect(spec?.keelson?.aws?.accountId).toBe("012345670123");
    expect(spec?.etcdClusters[0]?.etcdMembers[0]?.name).toBe("y");
  });

  test("numbers, booleans and choices take the schema's type", () => {
    const text = `${SAMPLE.replace("minSize: 2", 'minSize: "2"').replace("role: Node", "role: ' NODE'")}  associatePublicIp: "No"`;
    expect(read(text).group("nodes")).toEqual({ role: "Node", minSize: 2, maxSize: 3, associatePublicIp: false });
  });

  test("null is absent, but a bare key chooses", () => {
    const { spec, said } = read(withSpec("dnsZone:\n  topology:\n  networking: {calico: , cilium: null}"));
    expect(said).toEqual([]);
    expect(spec?.networking).toStrictEqual({ calico: {} });
    expect(spec).not.toHaveProperty("topology");
  });

  test("keys of Object's own are only keys", () => {
    const { spec, said } = read(
      withSpec("__proto__: {dnsZone: x}\n  constructor: 1\n  cloudLabels: {__proto__: a, toString: b}"),
    );
    expect(said).toEqual([/spec.__proto__/, /spec.constructor/, /cloudLabels.__proto__/].flatMap(only));
    expect(spec?.dnsZone).toBeUndefined();
    expect(spec?.cloudLabels).toEqual({ toString: "b" });
  });
});

describe("fields that are not acted on", () => {
  test.each(["future: {a: 1, b: 2}", "future: false", "future: {}", 'future: ""'])("%s gets one warning", (line) => {
    expect(read(withSpec(line)).said).toEqual(only(/^c.yaml:6:3: warning: spec.future: /));
  });

  test.each(["future:", "future: []", "karpenter: {enabled: no}"])("%s changes nothing", (line) => {
    expect(read(withSpec(line)).said).toEqual([]);
  });

  test("a near miss is one error, and the rest goes on", () => {
    const { said, spec } = read(SAMPLE.replace("  subnets:\n", "  subnet:\n"));
    expect(said).toEqual(only(/^c.yaml:11:3: error: spec.subnet: .*\n {2}Did you mean subnets\?/));
    expect(spec?.subnets).toHaveLength(1);
    expect(read(withSpec("dnszone: example.com")).said).toEqual(only(/error.*\n.*dnsZone/));
  });

  test.each([
    [SAMPLE.replace("type: Public", "type: Public\n    ipv6CIDR: /64#1"), /ipv6CIDR: .*IPv6/],
    [SAMPLE.replace("type: Public", "type: DualStack"), /DualStack.*IPv6/],
    [withSpec("nonMasqueradeCIDR: ::/0"), /::\/0 is an IPv6 range/],
    [SAMPLE.replace("role: Node", "role: APIServer"), /role APIServer is not supported/],
  ])("what cannot be built is one error (%#)", (text, message) => {
    expect(read(text).said).toEqual(only(new RegExp(`error: .*${message.source}`)));
  });
});

describe("errors", () => {
  test.each([
    ["minSize: 2", "minSize: two", /minSize: "two" is not a number/],
    ["minSize: 2", "minSize: 2.5", /2.5 is not a whole number/],
    ["minSize: 2", "minSize: -1", /-1 is too small\n {2}Give at least 0/],
    ["role: Node", "role: Nod", /"Nod" is not a choice\n {2}Did you mean Node/],
    ["  role: Node\n", "", /spec.role: this field is required/],
    ["subnets: [a]", "subnets: a", /"a" is not a list/],
    ["192.0.2.0/24", "192.0.2.1", /^c.yaml:10:5: .*\n.*192.0.2.1\/32/],
    ["kind: InstanceGroup", "kind: InstanceGrup", /Did you mean InstanceGroup/],
    ["kind: Cluster\n", "", /has no kind/],
    ["v1alpha2", "v1alpha9", /apiVersion: "kops.k8s.io\/v1alpha9"/],
  ])("%j as %j", (from, to, message) => {
    expect(read(SAMPLE.replace(from, to)).said).toEqual(only(message));
  });

  test.each([
    withSpec("egressProxy: {httpProxy: {host: 'http://me:hunter2@proxy'}}"),
    withSpec("egressProxy: http://me:hunter2@proxy"),
    withSpec("password: hunter2"),
    `${SAMPLE}---\napiVersion: kops/v1alpha2\nkind: SSHCredential\nspec: {publicKey: hunter2}`,
    `${SAMPLE}---\napiVersion: v1\nkind: Secret\nstringData: {a: hunter2}`,
    "hunter2",
  ])("never echo a secret (%#)", (text) => {
    const { said } = read(text);
    expect(said).toHaveLength(1);
    expect(said[0]).not.toContain("hunter2");
  });

  test("an optional field with an error is left out, a broken group is known to be missing", () => {
    const { spec, manifests, said } = read(SAMPLE.replace("192.0.2.0/24", "x").replace("role: Node", "role: x"));
    expect(said).toHaveLength(2);
    expect(spec).not.toHaveProperty("sshAccess");
    expect(manifests).toMatchObject([{ groups: { length: 1 }, hasAllGroups: false }]);
    expect(read(SAMPLE).manifests).toMatchObject([{ groups: { length: 2 }, hasAllGroups: true }]);
  });
});

describe("owners", () => {
  const other = CLUSTER.replace("demo.", "other.");

  test("a label wins over the shared file", () => {
    const { manifests, said } = read({
      a: `${other}---\n${labelled(NODES, "demo.example.com")}---\n${MASTER}`,
      b: CLUSTER,
    });
    expect(said).toEqual([]);
    expect(manifests.map(({ groups }) => groups.map(({ value }) => value.metadata.name))).toEqual([
      ["nodes"],
      ["master"],
    ]);
  });

  test.each([
    [{ a: CLUSTER, b: NODES }, /^b:3:1: .*no cluster label/],
    [{ a: [CLUSTER, other, NODES].join("---\n") }, /holds 2 clusters/],
    [{ a: CLUSTER, b: labelled(NODES, "demo.exampel.com") }, /Did you mean demo.example.com/],
    [{ a: SAMPLE, b: SAMPLE }, /^b:4:3: .*already defined at a:4:3/],
    [{ a: `${SAMPLE}---\n${NODES}` }, /group "nodes" is already defined/],
    [{ a: "b: c: d", b: labelled(NODES, "demo.example.com") }, /not valid YAML/],
    [{ a: SAMPLE, b: "apiVersion: cluster.x-k8s.io/v1beta1\nkind: Cluster" }, /warning: .*cluster.x-k8s.io/],
  ])("one problem for a stray document (%#)", (files, message) => {
    expect(read(files).said).toEqual(only(message));
  });
});
