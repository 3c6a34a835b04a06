import * as z from "zod";
import { hostName, ipv4Address, ipv4Range, matching, memberName, port } from "../scalars.js";
import { asOneOf, inLowerCase, spelt } from "../spelling.js";
import { addonFields } from "./addons.js";
import { arn, identifier, securityGroupId } from "./aws-ids.js";
import { subnetClouds } from "./clouds.js";

export const DEFAULT_SSL_POLICY = "ELBSecurityPolicy-TLS13-1-2-2021-06";

/** Whether a subnet's `egress` is an Elastic IP for its NAT gateway, rather than a route target. */
export const isAddressId = (egress: string): boolean => egress.startsWith("eipalloc-");

const route = z.object({
  cidr: ipv4Range.describe("The destination CIDR."),
  target: identifier("a route target", "nat", "i", "tgw", "pcx", "igw", "vgw").describe(
    "The ID of the gateway, instance or peering connection to route to.",
  ),
});

export const subnet = z.object({
  name: memberName.describe("The name by which instance groups refer to the subnet."),
  type: z
    .enum(["Public", "Private", "Utility"])
    .describe(
      "Public and Utility subnets route to the internet gateway. Utility subnets hold NAT gateways, load balancers and bastions.",
    ),
  zone: z.string().optional().describe("The availability zone."),
  region: z.string().optional().describe("The region. It must contain the zone, if one is given."),
  cidr: ipv4Range.optional().describe("The subnet's CIDR. Default: the next free block of the network."),
  ...subnetClouds,
  egress: spelt(
    matching(
      /^(External|(nat|i|tgw|eipalloc)-[\w-]+)$/,
      "an egress target",
      "Give External, or an ID that starts with nat-, i-, tgw- or eipalloc-.",
    ),
    asOneOf(["External"]),
  )
    .optional()
    .describe("An existing NAT gateway, instance, transit gateway or Elastic IP; or External, to leave routing alone."),
  additionalRoutes: z.array(route).optional().describe("Extra routes for a private subnet."),
});

const plain = z.object({}).optional();

/** kOps picks the mode by which key is present. */
export const networking = z.object({
  kubenet: plain.describe("A bridge on each node, and a cloud route to each node's pod CIDR."),
  ...addonFields("spec.networking"),
  cni: plain.describe("You install the plug-in."),
  external: plain.describe("You install the plug-in and its routes."),
  canal: plain.describe("You install Canal."),
  kindnet: plain.describe("You install kindnet."),
  kopeio: plain.describe("You install Kopeio's plug-in."),
  kuberouter: plain.describe("You install kube-router."),
  romana: plain.describe("You install Romana."),
  weave: z
    .object({ mtu: z.int().positive().optional().describe("Recorded for when you install Weave Net.") })
    .optional()
    .describe("You install Weave Net."),
  classic: plain.describe("Not supported: Kubernetes removed it in 1.4."),
});

const loadBalancerType = z
  .enum(["Public", "Internal"])
  .optional()
  .describe("Whether the load balancer is internet-facing or internal. Default: Public.");
const extraGroups = z.array(securityGroupId).optional().describe("Existing security groups to attach as well.");
const exposure = z
  .enum(["public", "private"])
  .optional()
  .describe("Has no effect, since the subnets' types decide. It should agree with them.");

export const topology = z.object({
  masters: exposure,
  nodes: exposure,
  dns: z
    .object({
      type: z
        .enum(["Public", "Private", "None"])
        .optional()
        .describe("The kind of hosted zone. Default: Public, or None for a name under .k8s.local."),
    })
    .optional(),
  bastion: z
    .object({
      bastionPublicName: hostName.optional().describe("A DNS name for the bastion's load balancer."),
      idleTimeoutSeconds: z
        .int()
        .min(1)
        .max(3600)
        .optional()
        .describe("The load balancer's idle timeout for SSH connections."),
      loadBalancer: z.object({ type: loadBalancerType, additionalSecurityGroups: extraGroups }).optional(),
    })
    .optional(),
});

const loadBalancerSubnet = z.object({
  name: z.string().describe("One of the cluster's subnets."),
  allocationId: identifier("an Elastic IP", "eipalloc")
    .optional()
    .describe("The Elastic IP allocation of a public load balancer."),
  privateIPv4Address: ipv4Address.optional().describe("The fixed private IP of an internal load balancer."),
});

const apiLoadBalancer = z.object({
  type: loadBalancerType,
  class: z
    .enum(["Network", "Classic"])
    .optional()
    .describe("A Network Load Balancer (NLB) is always built. Classic gives a warning."),
  subnets: z
    .array(loadBalancerSubnet)
    .optional()
    .describe("The load balancer's subnets. Default: one suitable subnet in each zone."),
  sslCertificate: arn("a certificate", "acm|iam", "certificate/|server-certificate/")
    .optional()
    .describe(
      "The ARN of an ACM or IAM certificate that terminates TLS on port 443. Client certificates then use port 8443.",
    ),
  sslPolicy: z.string().optional().describe(`The TLS listener's security policy. Default: ${DEFAULT_SSL_POLICY}.`),
  useForInternalApi: z
    .boolean()
    .optional()
    .describe(
      "Points masterInternalName at the load balancer in DNS. The cluster's machines still go straight to the masters.",
    ),
  crossZoneLoadBalancing: z.boolean().optional().describe("Enables cross-zone load balancing. Default: true."),
  securityGroupOverride: securityGroupId
    .optional()
    .describe("An existing security group to use instead of creating one."),
  additionalSecurityGroups: extraGroups,
  accessLog: z
    .object({
      bucket: z.string().min(1).describe("An existing S3 bucket for access logs, which cover TLS listeners only."),
      bucketPrefix: z.string().optional().describe("The key prefix in that bucket."),
    })
    .optional(),
});

export const api = z.object({
  dns: plain.describe("Clients reach the masters directly, through a DNS record."),
  loadBalancer: apiLoadBalancer.optional().describe("Clients reach the masters through a network load balancer."),
});

export const egressProxy = z.object({
  httpProxy: z.object({
    host: inLowerCase(
      matching(/^[A-Za-z0-9.-]+$/, "a host", "Give a name or IPv4 address, without scheme, password or port."),
    ).describe("The proxy's host."),
    port: port.optional().describe("The proxy's port."),
  }),
  excludes: inLowerCase(z.string())
    .optional()
    .describe("Comma-separated destinations that bypass the proxy. The cluster's own are added."),
});
