import { describe } from "vitest";
import { compareDiffsWithPlans } from "./plans/compare.js";
import { correctMotoState } from "./plans/moto-state.js";
import { Moto } from "./support/moto.js";

const cluster = "plans.example.com";
const image = (name: string) => `099720109477/ubuntu/images/hvm-ssd-gp3/ubuntu-noble-24.04-amd64-server-${name}`;
const images = [image("20260101"), image("20260202")];
const member = "spec.etcdClusters[0].etcdMembers[0]";
const nodes = "group.nodes.spec";
const arn = (service: string, resource: string) => `arn:aws:${service}:us-east-1:123456789012:${resource}`;

/** The provider would keep each of these, if Keelson just left its argument out. */
const optional = [
  `${member}.volumeIops=4000`,
  `${member}.volumeThroughput=200`,
  `${nodes}.rootVolumeIops=4000`,
  "spec.topology.bastion.idleTimeoutSeconds=900",
];

/** Options of `create cluster`. An edit replaces those that it names. */
const applied = {
  zones: "us-east-1a,us-east-1b",
  topology: "private",
  networking: "calico",
  bastion: "true",
  image: images[0],
  "kubernetes-version": "1.34.3",
  "network-cidr": "172.20.0.0/16,172.21.0.0/16",
  override: optional,
};

const edits: Record<string, Record<string, string | string[] | undefined>> = {
  "more nodes": { "node-count": "5" },
  "another machine type and root disk": { "node-size": "m5.large", "node-volume-size": "200" },
  "a mixed-instances policy": { "node-size": "m5.large,m5a.large" },
  "another image": { image: images[1] },
  "a newer Kubernetes": { "kubernetes-version": "1.34.4" },
  "tags on everything": { "cloud-labels": "team=shop" },
  "narrower access, and more permissions": {
    "admin-access": "198.51.100.0/24",
    set: 'spec.additionalPolicies.node=[{"Effect":"Allow","Action":"s3:ListAllMyBuckets","Resource":"*"}]',
  },
  "a larger etcd volume, unprotected": { set: [`${member}.volumeSize=40`, "spec.keelson.deletionProtection=false"] },
  "optional settings taken out": { override: [] },
  "unencrypted etcd volumes": { "encrypt-etcd-storage": "false" },
  "two more masters": { "master-count": "3" },
  "the master in another zone": { "master-zones": "us-east-1b" },
  "another range for the master's subnet": { set: "spec.subnets[0].cidr=172.20.224.0/19" },
  "another range for a load balancer's subnet": { set: "spec.subnets[3].cidr=172.20.16.0/22" },
  "another range for the network": { "network-cidr": "10.20.0.0/16" },
  "a zone added": { zones: "us-east-1a,us-east-1b,us-east-1c" },
  "a zone removed": { zones: "us-east-1a" },
  "an internal API": { "api-loadbalancer-type": "internal" },
  "a public topology": { topology: "public", bastion: "false" },
  "another pod network": { networking: "amazonvpc" },
  "roles for service accounts, and the add-ons that use them": {
    "discovery-store": "s3://discovery",
    set: [
      "spec.keelson.discoveryBucket.create=true",
      "spec.nodeTerminationHandler.enabled=true",
      "spec.externalDns.provider=external-dns",
    ],
  },
  "many optional settings": {
    "api-ssl-certificate": arn("acm", "certificate/0a1b2c3d-4e5f-6071-8293-a4b5c6d7e8f9"),
    egress: "tgw-0a1b2c3d4e5f60718",
    "master-security-groups": "sg-0a1b2c3d",
    "node-tenancy": "dedicated",
    set: [
      "spec.api.loadBalancer.accessLog={bucket: logs}",
      "spec.api.loadBalancer.additionalSecurityGroups=sg-0a1b2c3d",
      "spec.iam.permissionsBoundary=arn:aws:iam::123456789012:policy/boundary",
      "spec.topology.bastion.idleTimeoutSeconds=600",
      `${nodes}.capacityRebalance=true`,
      `${nodes}.cpuCredits=standard`,
      `${nodes}.detailedInstanceMonitoring=true`,
      `${nodes}.externalLoadBalancers=[{loadBalancerName: web}, {targetGroupArn: "${arn("elasticloadbalancing", "targetgroup/web/0a1b2c3d4e5f6071")}"}]`,
      `${nodes}.instanceProtection=true`,
      `${nodes}.maxPrice=0.1`,
      `${nodes}.rootVolumeOptimization=true`,
      `${nodes}.suspendProcesses=AZRebalance`,
      `${nodes}.volumes=[{device: /dev/xvdd, size: 50}]`,
    ],
  },
};

describe("keelson diff equals Terraform's plan on AWS", () => {
  compareDiffsWithPlans({
    cluster,
    edits,
    manifest(workspace, edit) {
      const flags = Object.entries({ ...applied, ...edit }).flatMap(([name, values]) =>
        [values].flat().map((value) => `--${name}=${value}`),
      );
      return workspace.keelson("create", "cluster", cluster, ...flags, "--dry-run", "-o", "yaml");
    },
    async startCloud() {
      const moto = await Moto.start({
        images: images.map((each, index) => {
          const [owner = "", ...name] = each.split("/");
          return { id: `ami-0000000000000000${index}`, owner, name: name.join("/") };
        }),
      });
      await moto.createHostedZone("example.com");
      return moto;
    },
    correctState: correctMotoState,
  });
});
