import { describe, expect, test } from "vitest";
import { createCluster } from "../../src/create/create.js";
import { reviewOf, sideOf } from "../review/support.js";
import { enter, keelson } from "../support/cli.js";
import { compiled, draft, edited, manifest, OPENSTACK } from "../support/clusters.js";

const uuid = (digit) => `${digit}a1b2c3d-4e5f-6071-8293-a4b5c6d7e8f9`;
const guarded = { ...OPENSTACK, adminAccess: ["203.0.113.0/24"], osExtNet: "public" };
const octavia = { ...guarded, osOctavia: true, topology: "private", masterCount: 3 };
const existing = { ...OPENSTACK, vpc: uuid(1), subnets: [{ id: uuid(2), zone: "nova", cidr: "10.0.1.0/24" }] };

const short = (name) => name.replace(/_?demo-(example-com|k8s-local)$/, "");
const unedited = () => {};
const annotate = (name, annotations) => (cluster) => {
  const prefixed = Object.entries(annotations).map(([key, value]) => [`openstack.kops.io/${key}`, value]);
  cluster.all.find(({ metadata }) => metadata.name === name).metadata.annotations = Object.fromEntries(prefixed);
};

function built(options, edit = unedited) {
  const result = compiled(edit, options);
  const named = (type) =>
    Object.fromEntries(
      Object.entries(result.terraform.resource[`openstack_${type}`] ?? {}).map(([name, args]) => [short(name), args]),
    );
  /** Who may reach a port of a role's machines. */
  const admitted = (role, port) =>
    result
      .all("openstack_networking_secgroup_rule_v2")
      .filter((rule) => rule.security_group_id.includes(`.${role}_`) && (rule.protocol ?? "tcp") === "tcp")
      .filter(({ direction }) => direction === "ingress")
      .filter(({ port_range_min: from = 1, port_range_max: to = 65535 }) => from <= port && port <= to)
      .map((rule) => (rule.remote_ip_prefix ?? rule.remote_group_id).replace(/\$\{\w+\.([^_]+)_.*\}/, "$1"))
      .sort();
  const { content } = result.graph.nodes.find(({ name }) => short(name) === "deployment").args;
  return { ...result, named, admitted, deployment: content.parts.join("") };
}

describe("the API", () => {
  test("behind an amphora is filtered by the listener, and masters admit only their subnet", () => {
    const { named, admitted } = built(octavia);
    expect(named("lb_listener_v2").api).toMatchObject({ protocol_port: 443, allowed_cidrs: ["203.0.113.0/24"] });
    expect(named("lb_monitor_v2").api).toMatchObject({ type: "HTTPS", url_path: "/readyz" });
    expect(Object.keys(named("lb_member_v2"))).toHaveLength(3);
    expect(admitted("masters", 6443)).toEqual(["10.0.32.0/19", "masters", "nodes"]);
    expect(admitted("nodes", 30000)).toContain("10.0.0.0/16");
  });

  test("behind OVN is filtered by the masters", () => {
    const { named, admitted } = built({ ...octavia, osOctaviaProvider: "ovn" });
    expect(named("lb_listener_v2").api).not.toHaveProperty("allowed_cidrs");
    expect(named("lb_pool_v2").api.lb_method).toBe("SOURCE_IP_PORT");
    expect(named("lb_monitor_v2").api.type).toBe("TCP");
    expect(admitted("masters", 6443)).toContain("203.0.113.0/24");
    expect(admitted("nodes", 30000)).toEqual(["masters", "nodes"]);
    expect(named("networking_port_v2").nodes_1.lifecycle.ignore_changes).toContain("security_group_ids");
  });

  test.each([[[]], [["2001:db8::/32"]]])("is not open to all when only %j may reach it", (ranges) => {
    const { named } = built(octavia, ({ spec }) => Object.assign(spec, { kubernetesApiAccess: ranges }));
    expect(named("lb_listener_v2").api.allowed_cidrs).toEqual(["127.0.0.1/32"]);
  });

  test("is at the master's floating IP on a site without Octavia or Designate", () => {
    const { named, admitted, terraform, deployment, warnings } = built({ ...guarded, name: "demo.k8s.local" });
    expect(warnings).toEqual([]);
    expect(named("lb_loadbalancer_v2")).toEqual({});
    expect(terraform.output.api_endpoint.value).toMatch(
      /^https:..\$\{openstack_networking_floatingip_v2.master-nova_1_.*:6443$/,
    );
    expect(admitted("masters", 6443)).toContain("203.0.113.0/24");
    expect(deployment).toContain("[LoadBalancer]\\nenabled = false");
  });

  test("has no floating IP when its load balancer is internal", () => {
    expect(built({ ...octavia, apiLoadBalancerType: "internal" }).named("networking_floatingip_v2")).toEqual({});
  });
});

describe("the network", () => {
  test("lets SSH in only through the bastion, which has no load balancer", () => {
    const { named, admitted } = built({ ...octavia, bastion: true });
    expect(admitted("bastions", 22)).toEqual(["203.0.113.0/24"]);
    expect(admitted("masters", 22)).toEqual(["bastions"]);
    expect(Object.keys(named("networking_floatingip_v2"))).toEqual(["api", "bastions_1"]);
    expect(Object.keys(named("lb_loadbalancer_v2"))).toEqual(["api"]);
  });

  test("gives ports the pod range only without an overlay, and then admits masters to etcd by address", () => {
    const overlay = built(octavia);
    expect(overlay.named("networking_port_v2").nodes_1).not.toHaveProperty("allowed_address_pairs");
    expect(overlay.admitted("masters", 2379)).toEqual(["masters"]);

    const routed = built({ ...octavia, networking: "kubenet" });
    expect(routed.named("networking_port_v2").nodes_1.allowed_address_pairs).toEqual([{ ip_address: "100.96.0.0/11" }]);
    expect(routed.admitted("masters", 2379)).toEqual([1, 2, 3].map((n) => `master-nova-${n}/32`));
    expect(routed.deployment).toContain("[Route]\\nrouter-id = ");
  });

  test.each([
    ["10.0.200.5", ["10.0.32.0/19", "masters", "nodes"]],
    ["0.0.0.0/0", ["10.0.32.0/19", "masters"]],
  ])("lets nobody in from outside through the nodes' address pair %s", (pair, sources) => {
    const { admitted } = built(octavia, annotate("nodes", { "allowedAddressPair/0": pair }));
    expect(admitted("masters", 6443)).toEqual(sources);
  });

  test("has an overlay unless a new cluster asks for routes", () => {
    expect(draft(OPENSTACK).spec.networking).toEqual({ cilium: {} });
  });

  test("has no rule that Neutron would refuse as a duplicate, or store in another form", () => {
    const options = { ...octavia, osOctaviaProvider: "ovn", networking: "cni", adminAccess: ["10.0.32.0/19", "::/0"] };
    const rules = built(options).all("openstack_networking_secgroup_rule_v2");
    expect(new Set(rules.map((rule) => JSON.stringify({ ...rule, description: "" }))).size).toBe(rules.length);
    expect(rules.filter((rule) => rule.port_range_min === 1 && rule.port_range_max === 65535)).toEqual([]);
    expect(rules.find((rule) => rule.remote_ip_prefix === "::/0").ethertype).toBe("IPv6");
  });

  test("is left alone where it exists, and needs no external network", () => {
    const { terraform, named } = built({ ...existing, networking: "cilium" });
    const types = [...Object.keys(terraform.resource), ...Object.keys(terraform.data)];
    expect(types.filter((type) => /_(network|subnet|router|router_interface|floatingip)_/.test(type))).toEqual([]);
    expect(named("networking_port_v2").nodes_1).toMatchObject({
      network_id: uuid(1),
      fixed_ip: [{ subnet_id: uuid(2) }],
    });
  });

  test("quotes a name that cloud.conf would cut short", () => {
    const { deployment } = built(octavia, ({ spec }) => {
      spec.cloudConfig.openstack.network = { publicNetworkNames: ["ext; #1"] };
    });
    expect(deployment).toContain('public-network-name = \\"ext; #1\\"');
  });
});

describe("servers", () => {
  test("take the zones of their groups in a regional subnet", () => {
    const { named, terraform } = built(guarded, ({ spec, master, nodes }) => {
      spec.subnets = [{ name: "nova", region: "One", type: "Public" }];
      Object.assign(master, { zones: ["b"] });
      Object.assign(nodes, { zones: ["b", "a"] });
    });
    const zones = Object.values(named("compute_instance_v2")).map((server) => server.availability_zone);
    expect(zones).toEqual(["b", "a", "b"]);
    expect(named("blockstorage_volume_v3").main_a).toMatchObject({ availability_zone: "b", region: "One" });
    expect(terraform.provider.openstack).toMatchObject([{ region: "One" }]);
  });

  test("boot from a volume only when asked", () => {
    const { nodes_1: node, "master-nova_1": master } = built(
      guarded,
      annotate("nodes", { osVolumeBoot: "True", osVolumeSize: "30" }),
    ).named("compute_instance_v2");
    expect(node.block_device).toMatchObject([{ source_type: "image", destination_type: "volume", volume_size: 30 }]);
    expect(master).toMatchObject({ image_name: "ubuntu-24.04", flavor_name: "m1.large" });
    expect(master).not.toHaveProperty("block_device");
  });

  test("of masters share a server group", () => {
    const groups = built(octavia, annotate("nodes", { serverGroupAffinity: "anti-affinity" })).named(
      "compute_servergroup_v2",
    );
    expect(groups).toMatchObject({
      masters: { policies: ["soft-anti-affinity"] },
      nodes: { policies: ["anti-affinity"] },
    });
    expect(Object.keys(groups)).toHaveLength(2);
  });

  test("of nodes may only read their two folders of the store", () => {
    const { named } = built({ ...guarded, configBase: "swift://shared/demo" });
    const rules = named("identity_application_credential_v3").nodes_1.access_rules;
    expect(rules.map(({ method, path }) => `${method} ${path}`)).toEqual([
      "GET /v1/*/shared/demo/config/nodes/**",
      "GET /v1/*/shared/demo/join/**",
      "HEAD /v1/*/shared",
    ]);
    expect(named("compute_instance_v2").nodes_1.user_data).not.toMatch(/credential_v3\.(masters|controllers)/);
  });
});

describe("a manifest that grows or is copied", () => {
  const regional = ({ spec, master, nodes }) => {
    spec.subnets = [{ name: "nova", region: "RegionOne", type: "Public" }];
    for (const group of [master, nodes]) group.zones = ["AZ1"];
  };
  async function topologyAfter(edit, name, ...command) {
    enter({ "stacks/demo.yaml": manifest(edit, guarded) });
    expect(await keelson(...command)).toMatchObject({ code: 0 });
    return [JSON.parse((await keelson("get", "topology", name, "-o", "json")).stdout)].flat()[0];
  }

  test.each([
    [unedited, ["AZ2", "nova"]],
    [regional, ["nova"]],
  ])("gets a subnet for a new zone only if its others have zones: %#", async (edit, subnets) => {
    const name = "demo.example.com";
    const { network, groups } = await topologyAfter(
      edit,
      name,
      "add",
      "zone",
      "AZ2",
      "--group=nodes",
      `--name=${name}`,
      "--yes",
    );
    expect(network.subnets.map((subnet) => subnet.name)).toEqual(subnets);
    expect(groups.at(-1).zones).toContain("AZ2");
  });

  test("keeps its region in other zones", async () => {
    const name = "copy.example.com";
    const copy = await topologyAfter(
      regional,
      name,
      "create",
      "cluster",
      name,
      "--like=demo.example.com",
      "--zones=AZ2",
    );
    expect(copy).toMatchObject({ region: "RegionOne", groups: [{ zones: ["AZ2"] }, { zones: ["AZ2"] }] });
  });
});

describe("a review", () => {
  function findingsOf(edit, options = octavia) {
    const after = draft(options);
    edit(after);
    const { findings } = reviewOf(sideOf(draft(options).all), sideOf(after.all));
    return findings.map(({ severity, rule, subject }) => `${severity} ${rule}:${subject}`);
  }
  const copyTo = { etcd: { backup: { copyTo: { url: "swift://offsite" } } } };

  test("says that a second container needs a new generation of credentials", () => {
    const ignored = "warning edit-ignored:machine-credentials";
    expect(findingsOf(({ spec }) => Object.assign(spec.keelson, copyTo))).toContain(ignored);
    expect(
      findingsOf(({ spec }) => Object.assign(spec.keelson, copyTo, { credentialGenerations: [1, 2] })),
    ).not.toContain(ignored);
  });

  test("finds a danger when the only master moves to another subnet of its zone", () => {
    const findings = findingsOf(({ spec, master }) => {
      spec.subnets.push({ name: "second", zone: "nova", type: "Public", cidr: "10.0.64.0/19" });
      master.subnets = ["second"];
    }, guarded);
    expect(findings).toContainEqual(expect.stringMatching(/^danger quorum-at-risk/));
  });

  test("compares a root volume with a flavor's disk as with one of unknown size", () => {
    const dangers = (...given) => findingsOf(...given).filter((finding) => finding.startsWith("danger"));
    expect(dangers(({ nodes }) => Object.assign(nodes, { rootVolumeSize: 40 }))).toEqual([]);
    expect(dangers(({ nodes }) => delete nodes.rootVolumeSize, { ...octavia, nodeVolumeSize: 40 })).toEqual([
      "danger capacity-removed:nodes",
    ]);
  });

  test("makes no machine stale for a label", () => {
    expect(findingsOf(({ spec }) => Object.assign(spec, { cloudLabels: { team: "web" } }))).toEqual([]);
  });
});

describe("a manifest", () => {
  const config = (settings) => (cluster) => Object.assign(cluster.spec.cloudConfig.openstack, settings);
  const spec = (settings) => (cluster) => Object.assign(cluster.spec, settings);

  test.each([
    [config({ router: { dnsServers: "dns.example.com" } }), /dnsServers: .*not an IPv4 address/],
    [config({ router: { externalNetwork: "a\n[Global]" } }), /externalNetwork: .*one line/s],
    [config({ loadbalancer: { subnetID: "private" } }), /subnetID: .*not the ID of a subnet/],
    [spec({ configBase: `swift://store/${"a".repeat(100)}` }), /configBase: .*Shorten them by 2\./s],
    [annotate("nodes", { serverGroupAffinity: "antiaffinity" }), /no policy.*anti-affinity/s],
    [annotate("nodes", { "allowedAddressPair/0": "10.0.0.0/33" }), /not an address pair/],
    [annotate("master-nova-2", { serverGroupAffinity: "affinity" }), /share the server group masters/],
    [
      ({ nodes }) =>
        Object.assign(nodes, {
          additionalUserData: [{ name: "a", type: "text/x-shellscript", content: "#".repeat(45_000) }],
        }),
      /Nova allows 49149/,
    ],
  ])("is refused once: %#", (edit, message) => {
    expect(edited(edit, octavia).errors).toEqual([expect.stringMatching(message)]);
  });

  test.each([
    [config({ loadbalancer: { provider: "haproxy" } }), /provider: .*site's default/],
    [config({ loadbalancer: { provider: "OVN", method: "round_robin" } }), /method: .*SOURCE_IP_PORT is used/],
    [config({ monitor: { delay: "5s", timeout: "1m" } }), /timeout: .*cannot take longer/],
    [config({ blockStorage: { clusterName: "other", "bs-version": "v3" } }), /clusterName: .*own name/],
    [config({ blockStorage: { metricsEnabled: true } }), /metricsEnabled.*no metrics/s],
    [annotate("nodes", { osVolumeboot: "true" }), /does not act on.*osVolumeBoot/s],
    [annotate("nodes", { osVolumeSize: "30" }), /flavor's disk/],
    [annotate("nodes", { osVolumeBoot: "yes" }), /osVolumeBoot.*counts as false/],
    [spec({ cloudLabels: { K8s: "mine" } }), /cloudLabels.K8s: .*left out.*finds its servers/],
    [({ nodes }) => Object.assign(nodes, { rootVolumeEncryption: true }), /type decides/],
  ])("is warned of once: %#", (edit, message) => {
    expect(edited(edit, octavia)).toMatchObject({ errors: [], warnings: [expect.stringMatching(message)] });
  });

  test("gets kOps' fields from kOps' flags, which another cloud warns of", () => {
    const flags = { osExtSubnet: "v4", osDnsServers: "192.0.2.53", osLbFloatingSubnet: "lb", osKubeletIgnoreAz: true };
    expect(draft({ ...octavia, ...flags }).spec.cloudConfig.openstack).toEqual({
      router: { externalNetwork: "public", externalSubnet: "v4", dnsServers: "192.0.2.53" },
      loadbalancer: { useOctavia: true, floatingSubnet: "lb" },
      blockStorage: { "ignore-volume-az": true },
    });
    const { warnings } = createCluster({ name: "demo.k8s.local", zones: ["eu-west-1a"], osExtNet: "public" });
    expect(warnings).toMatchObject([
      { location: { option: "osExtNet" }, message: expect.stringContaining("only on OpenStack") },
    ]);
  });
});
