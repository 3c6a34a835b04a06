import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { isWholeInternet } from "../../src/base/addresses.js";
import { overlaps, parseRange } from "../../src/base/cidr.js";
import { Problems } from "../../src/base/problems.js";
import { endOfLife, kubernetesReleases } from "../../src/catalog/kubernetes.js";
import { standingRemarks } from "../../src/cli/standing.js";
import { resolveDocuments } from "../../src/compile.js";
import { parseDocuments } from "../../src/manifest/parse.js";
import { checkOverlaps } from "../../src/model/checks/overlaps.js";
import { checkStanding } from "../../src/review/standing.js";
import { draft, privateOptions, threeZones } from "../support/clusters.js";

const office = { adminAccess: ["203.0.113.0/24"] };
const administered = { administrators: ["arn:aws:iam::123456789012:role/Admin"] };
const sound = { zones: threeZones, masterCount: 3, ...office };
const onGce = {
  cloud: "gce",
  project: "example-project",
  zones: ["us-central1-a", "us-central1-b", "us-central1-c"],
};

function cluster(edit = () => {}, options = {}) {
  const drafted = draft({ ...sound, ...(!options.cloud && administered), ...options });
  edit(drafted);
  return drafted.all;
}

function gke(edit = () => {}) {
  const config = parse(readFileSync("stacks/gke-private.yaml", "utf8"));
  edit(config.spec);
  return [config];
}

function load(...clusters) {
  const problems = new Problems();
  const documents = clusters.flatMap((all, index) => parseDocuments(JSON.stringify(all), `${index}.json`, problems));
  const topologies = resolveDocuments(documents, problems);
  problems.throwIfFailed();
  return { topologies, documents };
}

/** Each finding as its severity, rule, subject and field. */
function found(...clusters) {
  const { topologies, documents } = load(...clusters);
  return standingRemarks(topologies, documents).remarks.map(
    ({ severity, message, field }) => `${severity} ${/\[(\S+)\]$/.exec(message)[1]} ${field}`,
  );
}

const spec = (fields) => (drafted) => Object.assign(drafted.spec, fields);
const nodes = (fields) => (drafted) => Object.assign(drafted.nodes, fields);
const master = (fields) => (drafted) => Object.assign(drafted.master, fields);
const anyone = { sshAccess: ["0.0.0.0/0"], kubernetesApiAccess: ["0.0.0.0/1", "128.0.0.0/1"] };
const open = ["note ssh-open:ssh spec.sshAccess", "note api-open:api spec.kubernetesApiAccess"];
const members = "spec.etcdClusters[0].etcdMembers";

test("sound clusters have no findings", () => {
  for (const all of [cluster(), cluster(undefined, privateOptions), cluster(undefined, onGce), gke()]) {
    expect(found(all)).toEqual([]);
  }
});

test("the default cluster earns only notes, once it has an administrator", () => {
  expect(found(draft(administered).all)).toEqual([...open, `note masters-in-one-zone:masters ${members}`]);
});

test.each([
  [["0.0.0.0/0"], true],
  [["::/0"], true],
  [["2000::/3"], true],
  [["0.0.0.0/2", "192.0.0.0/2"], true],
  [["0.0.0.0/2", "0.0.0.0/2", "32.0.0.0/3"], false],
  [["10.0.0.0/8", "2001:db8::/32"], false],
  [[], false],
])("%j is the whole internet: %s", (cidrs, expected) => expect(isWholeInternet(cidrs)).toBe(expected));

test("an open firewall counts only before a public address", () => {
  expect(found(cluster(spec(anyone)))).toEqual(open);
  expect(found(cluster(spec(anyone), onGce))).toEqual(open);
  expect(found(cluster(spec(anyone), { ...privateOptions, bastion: true }))).toEqual(open);
  expect(found(cluster(spec(anyone), { ...privateOptions, apiLoadBalancerType: "internal" }))).toEqual([]);
});

test("masters may share a zone while the others are a quorum", () => {
  const twoZones = { zones: threeZones.slice(0, 2) };
  expect(found(cluster(undefined, twoZones))).toEqual([`warning masters-in-one-zone:masters ${members}`]);
  expect(found(cluster(undefined, { masterCount: 5 }))).toEqual([]);
});

test("each unencrypted volume is found where it is written, whatever the order", () => {
  const all = cluster(({ spec, nodes }) => {
    nodes.rootVolumeEncryption = false;
    nodes.volumes = [
      { device: "/dev/xvde", size: 10 },
      { device: "/dev/xvdd", size: 10, encrypted: false },
    ];
    spec.etcdClusters[0].etcdMembers[0].encryptedVolume = false;
    spec.etcdClusters.reverse()[1].etcdMembers.reverse();
  });
  expect(found(all)).toEqual([
    "warning volume-unencrypted:nodes spec.rootVolumeEncryption",
    "warning volume-unencrypted:nodes spec.volumes[1].encrypted",
    "warning volume-unencrypted:a.etcd-main spec.etcdClusters[1].etcdMembers[2].encryptedVolume",
  ]);
  expect(found(cluster(nodes({ rootVolumeEncryption: false }), onGce))).toEqual([]);
});

test("a machine is too small by processors or by memory", () => {
  const small = "machine-too-small:master-eu-west-1a spec.machineType";
  expect(found(cluster(master({ machineType: "t3.micro" })))).toEqual([`warning ${small}`]);
  expect(found(cluster(master({ machineType: "t2.small" })))).toEqual([`warning ${small}`]);
  expect(found(cluster(master({ machineType: "t3.small" })))).toEqual([]);
  expect(found(cluster(master({ machineType: "e2-micro" }), onGce))).toEqual([
    "warning machine-too-small:master-us-central1-a spec.machineType",
  ]);
  expect(found(cluster(nodes({ machineType: "t3.micro" })))).toEqual(["note machine-too-small:nodes spec.machineType"]);

  const nodeRegistration = { ignorePreflightErrors: ["Mem"] };
  const lenient = { apiVersion: "kubeadm.k8s.io/v1beta4", kind: "InitConfiguration", nodeRegistration };
  expect(found([...cluster(master({ machineType: "t3.micro" })), lenient])).toEqual([`note ${small}`]);
});

describe("room", () => {
  const sized = (cidr, maxSize, options) =>
    cluster(({ spec, nodes }) => {
      spec.subnets[0].cidr = cidr;
      nodes.maxSize = maxSize;
    }, options);

  test("a /28 on AWS holds a master and a third of 30 nodes", () => {
    expect(found(sized("172.20.0.0/28", 30))).toEqual([]);
    expect(found(sized("172.20.0.0/28", 31))).toEqual(["warning subnet-too-small:eu-west-1a spec.subnets[0].cidr"]);
  });

  test("a /28 on Compute Engine holds three masters and nine nodes", () => {
    expect(found(sized("10.0.0.0/28", 9, onGce))).toEqual([]);
    expect(found(sized("10.0.0.0/28", 10, onGce))).toEqual([
      "warning subnet-too-small:us-central1 spec.subnets[0].cidr",
    ]);
  });

  test("pods count where they take the subnet's addresses", () => {
    const options = { networking: "amazonvpc" };
    // A t3.medium runs 17 pods, so three of them and the master take 55 of 59.
    expect(found(sized("172.20.0.0/26", 9, options))).toEqual([]);
    expect(found(sized("172.20.0.0/26", 12, options))).toEqual([
      "note subnet-too-small:eu-west-1a spec.subnets[0].cidr",
    ]);
  });

  test("each machine needs a block of the pods' range", () => {
    const all = (maxSize, fields, options) =>
      cluster(({ spec, nodes }) => {
        Object.assign(spec, { podCIDR: "100.96.0.0/20" }, fields);
        nodes.maxSize = maxSize;
      }, options);
    expect(found(all(13))).toEqual([]);
    expect(found(all(14))).toEqual(["warning pod-range-too-small:pods spec.podCIDR"]);
    expect(found(all(14, { kubeControllerManager: { nodeCIDRMaskSize: 25 } }))).toEqual([]);
    expect(found(all(14, {}, { networking: "calico" }))).toEqual([]);
  });

  test("kubenet needs a route for each machine", () => {
    expect(found(cluster(nodes({ maxSize: 495 })))).toEqual([]);
    expect(found(cluster(nodes({ maxSize: 496 })))).toEqual([
      "warning too-many-routes:kubenet spec.networking.kubenet",
    ]);
    expect(found(cluster(nodes({ maxSize: 496 }), { networking: "cilium" }))).toEqual([]);
  });
});

test("a version ends by the catalogue's date", () => {
  expect(found(cluster(undefined, { kubernetesVersion: "1.34.1" }))).toEqual([]);
  const { topologies } = load(cluster(undefined, { kubernetesVersion: "1.33.4" }));
  expect(checkStanding(topologies).get("demo.example.com")).toEqual([
    {
      severity: "warning",
      rule: "end-of-life",
      subject: "kubernetes",
      message:
        "Kubernetes 1.33 reached its end of life on 2026-06-28. Upgrade to 1.34 or later, one minor version at a time.",
    },
  ]);
  expect(Object.keys(endOfLife)).toEqual(kubernetesReleases.map((release) => release.replace(/\.\d+$/, "")));
});

test.each([
  [(spec) => delete spec.masterAuthorizedNetworks, "note api-open:api spec.masterAuthorizedNetworks"],
  [
    (spec) => spec.masterAuthorizedNetworks.cidrBlocks.push({ cidrBlock: "0.0.0.0/0" }),
    "note api-open:api spec.masterAuthorizedNetworks",
  ],
  [
    (spec) => Object.assign(spec, { region: undefined, zone: "europe-west4-a" }),
    "note masters-in-one-zone:masters spec.zone",
  ],
  [(spec) => (spec.nodePools[1].version = "1.33.4-gke.1"), "note end-of-life:batch spec.nodePools[1].version"],
  // Two zones of one node and of up to five fill a /28, and take 2 * 256 + 10 * 64 addresses for pods.
  [(spec) => (spec.ipAllocationPolicy.nodeIpv4CidrBlock = "10.10.0.0/28"), undefined],
  [
    (spec) => (spec.ipAllocationPolicy.nodeIpv4CidrBlock = "10.10.0.0/29"),
    "warning subnet-too-small:gke-private-nodes spec.ipAllocationPolicy.nodeIpv4CidrBlock",
  ],
  [(spec) => (spec.ipAllocationPolicy.clusterIpv4CidrBlock = "/21"), undefined],
  [
    (spec) => {
      spec.ipAllocationPolicy.clusterIpv4CidrBlock = "/21";
      spec.nodePools[1].maxPodsConstraint = 110;
    },
    "warning pod-range-too-small:pods spec.ipAllocationPolicy.clusterIpv4CidrBlock",
  ],
])("GKE, case %#", (edit, expected) => expect(found(gke(edit))).toEqual(expected ? [expected] : []));

describe("shared networks", () => {
  const inVpc = (name, third, { vpc = "vpc-11111111", id, ...options } = {}) =>
    cluster(
      ({ spec }) => {
        spec.networkID = vpc;
        for (const [index, subnet] of spec.subnets.entries()) {
          Object.assign(subnet, { cidr: `172.20.${third + index}.0/24`, id: id && `${id}${index}` });
        }
      },
      { name: `${name}.example.com`, networking: "cilium", ...options },
    );

  test("new subnets clash only in one VPC", () => {
    expect(found(inVpc("a", 0), inVpc("b", 2))).toEqual([
      "warning ranges-overlap:eu-west-1c spec.subnets[2].cidr",
      "warning ranges-overlap:eu-west-1a spec.subnets[0].cidr",
    ]);
    expect(found(inVpc("a", 0), inVpc("b", 3))).toEqual([]);
    expect(found(inVpc("a", 0), inVpc("b", 0, { vpc: "vpc-22222222" }))).toEqual([]);
    expect(found(cluster(), cluster(undefined, { name: "b.example.com" }))).toEqual([]);
  });

  test("existing subnets may be shared, even another cluster's", () => {
    const id = "subnet-1111111";
    expect(found(inVpc("a", 0, { id }), inVpc("b", 0, { id }), inVpc("c", 0))).toEqual([]);
  });

  test("routed pods clash", () => {
    const clash = "warning ranges-overlap:pods spec.podCIDR";
    const routed = { networking: "kubenet" };
    expect(found(inVpc("a", 0, routed), inVpc("b", 3, routed))).toEqual([clash, clash]);
  });

  test("networks behind one transit gateway clash", () => {
    const behind = (name, gateway) =>
      cluster(({ spec }) => (spec.subnets.find(({ type }) => type === "Private").egress = gateway), {
        ...privateOptions,
        name,
      });
    const clash = "warning ranges-overlap:network spec.networkCIDR";
    const first = behind("a.example.com", "tgw-11111111");
    expect(found(first, behind("b.example.com", "tgw-11111111"))).toEqual([clash, clash]);
    expect(found(first, behind("b.example.com", "tgw-22222222"))).toEqual([]);
  });

  test("Compute Engine and GKE meet in a project's network", () => {
    const machines = (project) =>
      cluster(
        ({ spec }) => {
          spec.networkID = "default";
          spec.subnets[0].cidr = "10.20.16.0/20";
        },
        { ...onGce, project },
      );
    const { topologies } = load(machines("example-project"), gke());
    expect(checkStanding(topologies).get("gke-private")).toMatchObject([
      { rule: "ranges-overlap", message: expect.stringContaining("(10.20.16.0/20) of demo.example.com") },
    ]);
    expect(found(machines("another-project"), gke())).toEqual([]);
  });

  test("the sweep finds what comparing every pair does", () => {
    let seed = 1;
    const below = (limit) => {
      seed = (seed * 48271) % 2147483647;
      return seed % limit;
    };
    for (let round = 0; round < 200; round++) {
      const claims = Array.from({ length: 8 }, (_, index) => {
        const [bits, holder] = [19 + below(6), `${below(3)}`];
        const cidr = `10.0.${below(64) & -(2 ** (24 - bits))}.0/${bits}`;
        return { network: `${below(2)}`, holder, cluster: holder, cidr, subject: `${index}` };
      });
      const clash = (a, b) =>
        a.network === b.network && a.holder !== b.holder && overlaps(parseRange(a.cidr), parseRange(b.cidr));
      const subjects = (some) => some.map(({ subject }) => subject).sort();
      expect(subjects(checkOverlaps(claims))).toEqual(subjects(claims.filter((a) => claims.some((b) => clash(a, b)))));
    }
  });
});

test("an acknowledgement quiets validate, and the review shows its reason", () => {
  const acknowledge = [
    { rule: "api-open", reason: "CI has no fixed address" },
    { rule: "ssh-open", subject: "other", reason: "not this one" },
  ];
  const all = cluster(spec({ ...anyone, keelson: { acknowledge, ...administered } }));
  expect(found(all)).toEqual([open[0]]);
  const [findings] = checkStanding(load(all).topologies).values();
  expect(findings.map(({ acknowledged }) => acknowledged)).toEqual([undefined, "CI has no fixed address"]);
});
