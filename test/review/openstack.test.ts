import { describe, expect, test } from "vitest";
import { type Edit, OPENSTACK, type Options } from "../support/clusters.js";
import { reviewEdit } from "./support.js";

const DIRECT: Options = { ...OPENSTACK, adminAccess: ["203.0.113.0/24"], osExtNet: "public" };
const BALANCED: Options = { ...DIRECT, osOctavia: true, apiLoadBalancerType: "public", topology: "private" };
const GOSSIP: Options = { ...DIRECT, name: "demo.k8s.local" };

const inRouter =
  (fields: object): Edit =>
  ({ spec }) =>
    Object.assign(spec.cloudConfig.openstack.router, fields);
const messageOf = ({ findings }, name: string): string | undefined =>
  findings.find(({ rule, subject }) => `${rule}:${subject}` === name)?.message;

describe("another external network", () => {
  const moved = inRouter({ externalNetwork: "other" });

  test("changes the API's address where that is a master's, and every public machine's", () => {
    const review = reviewEdit(GOSSIP, moved);
    expect(review.warnings).toEqual([
      "apply-may-fail:router",
      "endpoint-changed:api",
      "endpoint-changed:master-nova",
      "endpoint-changed:nodes",
    ]);
    expect(messageOf(review, "endpoint-changed:api")).toMatch(/export each kubeconfig again/);
  });

  test("changes the bastion's address, but not that of an internal load balancer", () => {
    const { warnings } = reviewEdit({ ...BALANCED, apiLoadBalancerType: "internal", bastion: true }, moved);
    expect(warnings).toEqual(["apply-may-fail:router", "endpoint-changed:bastions"]);
  });
});

test.each<[string, Edit, string]>([
  ["another external subnet", inRouter({ externalSubnet: "other" }), "edit-ignored:floating-ips"],
  ["the router's zones", inRouter({ availabilityZoneHints: ["nova"] }), "apply-may-fail:router"],
  [
    "another type of volume",
    ({ spec }) => {
      for (const { etcdMembers } of spec.etcdClusters) etcdMembers[0].volumeType = "fast";
    },
    "edit-ignored:etcd",
  ],
])("warns once of %s", (_, edit, warning) => {
  expect(reviewEdit(DIRECT, edit)).toMatchObject({ dangers: [], warnings: [warning] });
});

test.each([
  ["kubenet", true],
  ["cilium", false],
] as const)("with %s, a master's new address pair is ignored: %s", (networking, isIgnored) => {
  const { warnings } = reviewEdit({ ...DIRECT, networking }, ({ all }) => {
    const master = all.find(({ spec }) => spec.role === "Master");
    master.metadata.annotations = { "openstack.kops.io/allowedAddressPair/0": "10.0.9.9" };
  });
  expect(warnings.includes("edit-ignored:master-nova")).toBe(isIgnored);
});

test("leaving the region to the credentials is not reported for each resource", () => {
  const { warnings } = reviewEdit(
    DIRECT,
    ({ spec }) => delete spec.subnets[0].region,
    ({ spec }) => (spec.subnets[0].region = "RegionOne"),
  );
  expect(warnings.filter((name) => name.startsWith("edit-ignored"))).toEqual([]);
});

test("an API without a name or a load balancer is said to be at a master", () => {
  const review = reviewEdit(GOSSIP, ({ spec }) => (spec.api = { loadBalancer: { type: "Public" } }));
  expect(messageOf(review, "endpoint-changed:api")).toMatch(
    /from a master's port 6443 to its load balancer's port 443/,
  );
});

test("a credential's new permissions are called access rules", () => {
  const review = reviewEdit(DIRECT, ({ spec }) => (spec.keelson.etcd = { backup: { copyTo: { url: "swift://far" } } }));
  expect(messageOf(review, "access-widened:iam")).toMatch(/^New access rules for masters/);
});

test("a subnet that the nodes have left does not hold the load balancer", () => {
  const review = reviewEdit(
    BALANCED,
    ({ spec }) => spec.subnets.pop(),
    ({ spec }) => spec.subnets.push({ name: "old", zone: "z2", type: "Private", cidr: "10.0.192.0/19" }),
  );
  expect(review).toMatchObject({ dangers: [], warnings: ["network-replaced:old"] });
});
