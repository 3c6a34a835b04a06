import { describe, expect, it } from "vitest";
import { formatLocation, InputError, Problems } from "../../src/base/problems.js";
import { stableChannel } from "../../src/catalog/channel.js";
import { resolveClusters } from "../../src/components/resolve.js";
import { createCluster } from "../../src/create/create.js";
import type { CreateOptions } from "../../src/create/options.js";
import { printYaml } from "../../src/create/print.js";
import { parseDocuments } from "../../src/manifest/parse.js";
import { readManifests } from "../../src/manifest/read.js";

const [a, b, c] = ["eu-west-2a", "eu-west-2b", "eu-west-2c"];
const base = { name: "shop.example.org", zones: [a] };
const isolated = { topology: "private", networking: "calico" } as const;

function create(options: Partial<CreateOptions> = {}) {
  const created = createCluster({ ...base, ...options });
  const [cluster, ...others] = JSON.parse(JSON.stringify(created.documents));
  const groups = Object.fromEntries(others.map(({ metadata, spec }) => [metadata.name, spec]));
  return { ...created, spec: cluster.spec, groups };
}

function errors(options: object): string[] {
  try {
    createCluster({ ...base, ...options });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return error.problems
      .filter(({ severity }) => severity === "error")
      .map(({ location, message }) => `${formatLocation(location)}: ${message}`);
  }
  return [];
}

describe("the layout", () => {
  it.each([
    [{ zones: [c] }, { c: `master-${c}` }],
    [
      { zones: [c, a, b], masterCount: 3 },
      { c: `master-${c}`, a: `master-${a}`, b: `master-${b}` },
    ],
    [
      { zones: [b, a], masterCount: 3 },
      { "b-1": `master-${b}-1`, "a-1": `master-${a}-1`, "b-2": `master-${b}-2` },
    ],
    [{ masterCount: 3 }, { 1: `master-${a}-1`, 2: `master-${a}-2`, 3: `master-${a}-3` }],
    [{ masterZones: [a, a, b] }, { "a-1": `master-${a}-1`, "a-2": `master-${a}-2`, "b-1": `master-${b}-1` }],
  ])("names masters and etcd members for %j", (options, members) => {
    for (const { etcdMembers } of create(options).spec.etcdClusters) {
      expect(Object.fromEntries(etcdMembers.map(({ name, instanceGroup }) => [name, instanceGroup]))).toEqual(members);
    }
  });

  it("gives master zones subnets, but no nodes", () => {
    const { spec, groups } = create({ zones: [b], masterZones: [a], ...isolated, bastion: true });
    expect(spec.subnets.map(({ name, cidr }) => `${name} ${cidr}`)).toEqual([
      `${a} 172.20.32.0/19`,
      `${b} 172.20.64.0/19`,
      `utility-${a} 172.20.0.0/22`,
      `utility-${b} 172.20.4.0/22`,
    ]);
    expect(groups.nodes.subnets).toEqual([b]);
    expect(groups.bastions.subnets).toEqual([`utility-${a}`, `utility-${b}`]);
  });

  it("makes further ranges of a new network subnets for nodes", () => {
    const { spec, groups } = create({ networkCidr: ["10.0.0.0/16", "10.1.0.0/20"] });
    expect(spec.additionalNetworkCIDRs).toEqual(["10.1.0.0/20"]);
    expect(spec.subnets[1]).toEqual({ name: `${a}-2`, zone: a, type: "Public", cidr: "10.1.0.0/20" });
    expect(groups.nodes.subnets).toEqual([a, `${a}-2`]);
  });

  it("makes several node sizes a mixed policy", () => {
    const nodeSize = ["m6i.large", "m5.large"];
    expect(create({ nodeSize }).groups.nodes).toMatchObject({
      machineType: "m6i.large",
      mixedInstancesPolicy: { instances: nodeSize },
    });
    expect(create({ nodeSize: "m5.large" }).groups.nodes.mixedInstancesPolicy).toBeUndefined();
  });

  it("needs no utility subnets where nothing is public", () => {
    const subnets = [{ id: "subnet-01", zone: a, cidr: "10.0.4.0/24" }];
    const existing = { vpc: "vpc-01", networkCidr: "10.0.0.0/16", subnets, ...isolated };
    expect(create({ ...existing, apiLoadBalancerType: "internal" }).spec.subnets).toHaveLength(1);
    expect(errors(existing)).toEqual([expect.stringMatching(/^utilitySubnets: /)]);
  });

  it("closes the API for an empty admin list, and leaves SSH as given", () => {
    const { spec } = create({ adminAccess: [], sshAccess: ["192.0.2.0/24"] });
    expect([spec.kubernetesApiAccess, spec.sshAccess]).toEqual([undefined, ["192.0.2.0/24"]]);
  });
});

describe("what is recorded", () => {
  it("holds every choice that a later release might make differently", () => {
    const { spec, groups } = create({ topology: "private", kubernetesVersion: "stable-1.33" });
    expect(spec).toMatchObject({
      kubernetesVersion: expect.stringMatching(/^1\.33\.\d+$/),
      dnsZone: "example.org",
      networkCIDR: "172.20.0.0/16",
      nonMasqueradeCIDR: "100.64.0.0/10",
      networking: { cilium: {} },
      api: { loadBalancer: { type: "Public" } },
    });
    expect(groups.nodes).toMatchObject({ machineType: "t3.medium", image: expect.stringContaining("amd64") });
  });

  it("takes images from the chosen channel, for the machine type and version that edits leave", () => {
    const images = [
      { cloud: "aws", architecture: "amd64", name: "ami-0000000a" },
      { cloud: "aws", architecture: "arm64", name: "ami-0000000b", kubernetesVersions: ">=1.35.0" },
      { cloud: "aws", architecture: "arm64", name: "ami-0000000c" },
    ] as const;
    const set = ["group.nodes.spec.machineType=m7g.large", "spec.kubernetesVersion=1.33.1"];
    const { groups, topology } = create({ channel: { ...stableChannel({ name: "any", images: {} }), images }, set });
    expect(groups.nodes.image).toBe("ami-0000000c");
    expect(topology.groups.map(({ image }) => image)).toEqual(["ami-0000000a", "ami-0000000c"]);
    expect(errors({ channel: { ...stableChannel({ name: "any", images: {} }), images: [] } })).toEqual([
      expect.stringMatching(/^channel: .*no amd64 image/),
    ]);
  });

  it("keeps a field that Keelson does not act on, and warns once", () => {
    const { spec, warnings } = create({ set: ["spec.containerRuntime=docker"] });
    expect(spec.containerRuntime).toBe("docker");
    expect(warnings.map(({ field }) => field)).toEqual(["spec.containerRuntime"]);
  });

  it("reads back as the same topology", () => {
    const { documents, topology } = create({
      ...isolated,
      zones: [a, b],
      masterCount: 3,
      cloudLabels: { on: "no", version: "1.30" },
      set: ["spec.egressProxy.httpProxy.host=proxy.example.org"],
    });
    const problems = new Problems();
    const manifests = readManifests(parseDocuments(printYaml(documents), "shop.yaml", problems), problems);
    expect(resolveClusters(manifests, problems)).toEqual([topology]);
  });
});

describe("faults of kOps that are not repeated", () => {
  it("compares proxy excludes whole, and includes the cluster's domain", () => {
    const set = ["spec.egressProxy.httpProxy.host=proxy.example.org", "spec.egressProxy.excludes=100.64.0.15"];
    const excludes = create({ set }).spec.egressProxy.excludes.split(",");
    expect(excludes).toEqual(expect.arrayContaining(["100.64.0.15", "100.64.0.1", base.name, "cluster.local"]));
    expect(new Set(excludes).size).toBe(excludes.length);
  });

  it("gives a certificate a load balancer", () => {
    const sslCertificate = "arn:aws:acm:eu-west-2:123456789012:certificate/1";
    expect(create({ apiSslCertificate: sslCertificate }).spec.api).toEqual({
      loadBalancer: { type: "Public", sslCertificate },
    });
  });

  it("takes zero nodes at their word, and other zeros as not given", () => {
    expect(create({ nodeCount: 0 }).groups.nodes).toMatchObject({ minSize: 0, maxSize: 0 });
    expect(create({ masterCount: 0, nodeVolumeSize: 0 }).documents).toEqual(create().documents);
  });

  it("aligns amazonvpc with a given network range", () => {
    expect(create({ networking: "amazonvpc", networkCidr: "10.7.0.0/16" }).spec.nonMasqueradeCIDR).toBe("10.7.0.0/16");
  });

  it("avoids ranges that are taken", () => {
    const { spec } = create({ vpc: "vpc-01", networkCidr: "10.0.0.0/16", takenRanges: ["10.0.33.0/24"] });
    expect(spec.subnets[0].cidr).toBe("10.0.64.0/19");
  });

  it("gives a cluster without DNS no host names", () => {
    for (const options of [{ name: "shop.k8s.local" }, { dns: "none" } as const]) {
      const { spec } = create({ ...isolated, bastion: true, ...options });
      expect([spec.topology.bastion, spec.masterPublicName, spec.dnsZone]).toEqual([undefined, undefined, undefined]);
      expect(spec.topology.dns.type).toBe("None");
    }
  });

  it("takes cilium with a v before the version", () => {
    expect(create({ networking: "cilium", kubernetesVersion: "v1.34.3" }).spec.kubernetesVersion).toBe("v1.34.3");
  });

  it("refuses utility subnets in a public topology", () => {
    const utilitySubnets = [{ id: "subnet-02", zone: a, cidr: "10.0.5.0/24" }];
    expect(errors({ utilitySubnets })).toEqual(["utilitySubnets: a public topology has no utility subnets"]);
  });

  it("knows the zones of regions that do not exist yet", () => {
    expect(create({ zones: ["ap-northeast-9f"] }).topology.region).toBe("ap-northeast-9");
  });
});

describe("problems", () => {
  it("are told once, though an option fills several fields", () => {
    expect(errors({ masterCount: 2, adminAccess: ["192.0.2.1"] })).toHaveLength(2);
  });

  it("do not follow from a misspelt topology", () => {
    expect(errors({ topology: "privat", bastion: true })).toEqual(['topology: "privat" is not a choice']);
  });

  it.each([
    ["takenRanges", { takenRanges: ["172.20.0.0/24"] }],
    ["bastionImage", { bastionImage: "ami-0000000a" }],
    ["dns", { name: "shop.k8s.local", dns: "private" }],
    ["masterPublicName", { dns: "none", masterPublicName: "k.example.org" }],
  ] as const)("include a warning that %s has nothing to do", (option, options) => {
    expect(create(options).warnings.map(({ location }) => location)).toEqual([{ option }]);
  });

  it("come all at once, each under its option", () => {
    const found = errors({
      networking: "calco",
      masterCount: 2,
      adminAccess: ["192.0.2.1"],
      nodeCount: -1,
      nodeSzie: "x",
    });
    const options = new Set(found.map((line) => line.split(":")[0]));
    expect([...options].sort()).toEqual(["adminAccess", "masterCount", "networking", "nodeCount", "nodeSzie"]);
  });

  it.each([
    ["name", { name: "Shop.example.org" }],
    ["name", { name: "shop" }],
    ["zones", { zones: ["eu-west-2"] }],
    ["zones", { zones: ["somewhere"] }],
    ["masterZones", { masterZones: ["us-east-1a"] }],
    ["masterZones", { masterZones: [a, b] }],
    ["masterCount", { masterCount: 1e9 }],
    ["cloud", { cloud: "asw" }],
    ["state", { state: "gs://bucket" }],
    ["kubernetesVersion", { kubernetesVersion: "1.10.3" }],
    ["networkCidr", { networkCidr: "10.0.0.0/33" }],
    ["vpc", { vpc: "vpc-01" }],
    ["takenRanges", { takenRanges: ["nonsense"] }],
    ["egress", { ...isolated, egress: "igw-1" }],
    ["bastion", { bastion: true }],
    ["nodeSecurityGroups", { nodeSecurityGroups: ["web"] }],
    ["sshPublicKey", { sshPublicKey: "nonsense" }],
  ])("blame %s for %j", (option, options) => {
    expect([...new Set(errors(options).map((line) => line.split(":")[0]))]).toEqual([option]);
  });
});
