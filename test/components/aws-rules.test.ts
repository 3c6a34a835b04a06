import { describe, expect, it } from "vitest";
import { compiled, edited, privateOptions } from "../support/clusters.js";

const nodes = (fields) => (cluster) => Object.assign(cluster.nodes, fields);
const spec = (fields) => (cluster) => Object.assign(cluster.spec, fields);
const balancer = (fields) => spec({ api: { loadBalancer: fields } });
const etcdKey = (kmsKeyId) => (cluster) => Object.assign(cluster.spec.etcdClusters[0].etcdMembers[0], { kmsKeyId });
const route = (cidr, target) => (cluster) =>
  Object.assign(cluster.spec.subnets[0], { additionalRoutes: [{ cidr, target }] });
const disks = (...devices) => nodes({ volumes: devices.map((device) => ({ device, size: 10 })) });
const address = (privateIPv4Address) => (cluster) => {
  const subnets = cluster.spec.subnets.filter(({ type }) => type === "Private").map(({ name }) => ({ name }));
  Object.assign(subnets[0], { privateIPv4Address });
  balancer({ type: "Internal", subnets })(cluster);
};

const keyId = "1234abcd-12ab-34cd-56ef-1234567890ab";
const kms = (region, resource = `key/${keyId}`) => `arn:aws:kms:${region}:111122223333:${resource}`;
const certificate = (region) => `arn:aws:acm:${region}:111122223333:certificate/1`;
const targetGroupArn = "arn:aws:elasticloadbalancing:us-east-1:111122223333:targetgroup/web/1";

describe("what AWS would refuse while deploying", () => {
  it.each([
    [/kmsKeyId.*not the ARN of a key itself/s, etcdKey(keyId)],
    [/kmsKeyId.*not the ARN of a key itself/s, etcdKey(kms("eu-west-1", "alias/etcd"))],
    [/kmsKeyId.*in us-east-1, and the cluster is in eu-west-1/s, etcdKey(kms("us-east-1"))],
    [/rootVolumeEncryptionKey.*not the ARN of a KMS key/s, nodes({ rootVolumeEncryptionKey: "disks" })],
    [/key.*in us-east-1/s, nodes({ volumes: [{ device: "/dev/xvdf", size: 1, key: kms("us-east-1") }] })],
    [/sslCertificate.*in us-east-1/s, balancer({ sslCertificate: certificate("us-east-1") })],
    [/targetGroupArn.*in us-east-1/s, nodes({ externalLoadBalancers: [{ targetGroupArn }] })],
    [/externalPolicies.*partition aws-cn/s, spec({ externalPolicies: { node: ["arn:aws-cn:iam::aws:policy/A"] } })],
    [/cannot boot an amd64 image/, nodes({ machineType: "m7g.large" })],
    [/cannot boot an arm64 image/, nodes({ image: "self/noble-aarch64" })],
    [/cannot boot from st1/, nodes({ rootVolumeType: "st1" })],
    [/sda1 is the root volume's/, disks("/dev/sda1")],
    [/sd and xvd as the same device/, disks("/dev/sdf", "/dev/xvdf")],
    [/spot price of 0/, nodes({ maxPrice: "0" })],
    [/will not route it to tgw-1/, route("172.20.64.0/19", "tgw-1")],
    [/will not route it to nat-1/, route("172.20.0.0/16", "nat-1")],
    [/first four addresses/, address("172.20.32.3")],
    [/first four addresses/, address("172.20.63.255")],
    [/rejects a prefix/, balancer({ accessLog: { bucket: "logs", bucketPrefix: "api/" } })],
  ])("is an error: %s", (message, edit) => {
    expect(edited(edit, privateOptions).errors).toEqual([expect.stringMatching(message)]);
  });

  it.each([
    ["an etcd key's ARN", etcdKey(kms("eu-west-1"))],
    ["a root volume's key by alias", nodes({ rootVolumeEncryptionKey: kms("eu-west-1", "alias/disks") })],
    ["a certificate in the region", balancer({ sslCertificate: certificate("eu-west-1") })],
    ["a route around the network", route("172.16.0.0/12", "tgw-1")],
    ["an appliance between subnets", route("172.20.64.0/19", "i-1")],
    ["the first free address", address("172.20.32.4")],
    ["two-letter devices", disks("/dev/xvdaa", "/dev/sdf")],
    [
      "a spot policy",
      (cluster) => {
        cluster.spec.nodeTerminationHandler = { enabled: true };
        nodes({ maxPrice: "0.1", mixedInstancesPolicy: { onDemandAboveBase: 0 } })(cluster);
      },
    ],
  ])("does not include %s", (_, edit) => {
    expect(edited(edit, privateOptions)).toMatchObject({ errors: [], warnings: [] });
  });
});

describe("what would deploy and then disappoint", () => {
  it.each([
    [/every instance is on demand/, nodes({ maxPrice: "0.1", mixedInstancesPolicy: {} }), {}],
    [/has 12 digits/, nodes({ iam: { profile: "arn:aws:iam::1111222233334:instance-profile/a" } }), {}],
    [/no Dedicated Host/, nodes({ tenancy: "host" }), {}],
    [/not in the partition aws-cn/, nodes({ image: "amazon/noble" }), { zones: ["cn-north-1a"] }],
  ])("is a warning: %s", (message, edit, options) => {
    expect(compiled(edit, options).warnings).toEqual([expect.stringMatching(message)]);
  });
});

it("attaches an existing instance profile by its name, without its path", () => {
  const { all } = compiled(nodes({ iam: { profile: "arn:aws:iam::111122223333:instance-profile/team/web" } }));
  expect(all("aws_launch_template").map((template) => template.iam_instance_profile)).toContainEqual({ name: "web" });
});
