import * as z from "zod";
import { effectsOf, fields, opaque, ROUTINE, risks, within } from "../effects.js";
import { durationOfAtLeast, hostName, matching } from "../scalars.js";
import { asOneOf, inLowerCase, lowerCaseHost, spelt } from "../spelling.js";
import { caBundle } from "./control-plane.js";

/** It goes on one line of cloud.conf. kOps writes an empty string for a flag that was not given. */
const text = matching(/^[^\p{Cc}]{0,255}$/u, "a name of OpenStack's", "Use one line of at most 255 characters.");
const names = z.array(text);
const flag = z.boolean().optional();

const url = matching(
  /^https?:\/\/[\w.:[\]-]+(\/[\w./~-]*)?$/,
  "a URL",
  "Write it like https://keystone.example.com/v3.",
);

const METHODS = ["ROUND_ROBIN", "LEAST_CONNECTIONS", "SOURCE_IP", "SOURCE_IP_PORT"];
const method = spelt(
  matching(new RegExp(`^(${METHODS.join("|")})?$`), "a method of Octavia's", `Use one of ${METHODS.join(", ")}.`),
  asOneOf(METHODS),
);

const router = z.object({
  externalNetwork: text
    .optional()
    .describe("The name or ID of the network that has the floating IPs. Default: the site's only external network."),
  externalSubnet: text
    .optional()
    .describe("The name or ID of its subnet for floating IPs. Neutron chooses the router's own address."),
  dnsServers: text.optional().describe("The new subnets' DNS servers, with commas between them. Default: the site's."),
  availabilityZoneHints: names.optional().describe("Neutron's availability zones for the router."),
});

const loadbalancer = z.object({
  useOctavia: flag.describe("False says that the site has no Octavia. Default: true."),
  provider: inLowerCase(text).optional().describe("Octavia's provider, such as amphora or ovn. Default: the site's."),
  method: method
    .optional()
    .describe("How connections are shared out. Default: ROUND_ROBIN, or SOURCE_IP_PORT with ovn."),
  flavorID: text.optional().describe("The ID of an Octavia flavor."),
  floatingNetwork: text
    .optional()
    .describe("The name of the network for load balancers' floating IPs. Default: the router's external network."),
  floatingNetworkID: text.optional().describe("That network's ID, in place of its name."),
  floatingSubnet: text.optional().describe("The name or ID of that network's subnet for them."),
  subnetID: text.optional().describe("The ID of the subnet for Services' load balancers. Default: one of the nodes'."),
  manageSecurityGroups: flag.describe(
    "Has the cloud controller open each Service's ports. Otherwise the whole network may reach every node port. Default: true only with ovn.",
  ),
  enableIngressHostname: flag.describe("Gives a Service a host name in place of an address, for the PROXY protocol."),
  ingressHostnameSuffix: hostName.optional().describe("The domain of those names. Default: nip.io."),
});

const monitor = z.object({
  delay: durationOfAtLeast("1s").optional().describe("The time between a load balancer's health checks. Default: 10s."),
  timeout: durationOfAtLeast("1s").optional().describe("How long a health check may take. Default: 5s."),
  maxRetries: z.int().min(1).max(10).optional().describe("How many checks change a member's state. Default: 3."),
});

const blockStorage = z.object({
  "bs-version": inLowerCase(text).optional().describe("Cinder's API version. Only v3 still exists."),
  "ignore-volume-az": flag.describe("For a site where Cinder's zones are not Nova's: volumes name no zone."),
  "override-volume-az": text.optional().describe("Cinder's zone for etcd's volumes. Default: their masters'."),
  "ignore-volume-microversion": flag.describe("Keeps the CSI driver from using Cinder's microversions."),
  createStorageClass: flag.describe("False leaves out the default StorageClass. Default: true."),
  csiPluginImage: text.optional().describe("The image of Cinder's CSI driver."),
  csiTopologySupport: flag.describe("Whether the driver makes each volume in the zone of its pod's node."),
  clusterName: text.optional().describe("Must be the cluster's name, with which the driver marks its volumes."),
});

const network = z.object({
  availabilityZoneHints: names.optional().describe("Neutron's availability zones for a new network."),
  ipv6SupportDisabled: flag.describe("Leaves IPv6 addresses out of Nodes' status."),
  publicNetworkNames: names.optional().describe("The networks whose addresses are Nodes' ExternalIPs."),
  internalNetworkNames: names.optional().describe("The networks whose addresses are Nodes' InternalIPs."),
  addressSortOrder: text.optional().describe("Ranges, with commas between them, that order a Node's addresses."),
});

/** `spec.cloudConfig.openstack`. */
export const openstackConfig = z
  .object({
    router: router.optional(),
    loadbalancer: loadbalancer
      .optional()
      .describe(
        "Octavia, for the API and for Services. Without this or api.loadBalancer, the cluster does not use it.",
      ),
    monitor: monitor.optional(),
    blockStorage: blockStorage.optional(),
    network: network.optional(),
    metadata: z
      .object({ configDrive: flag.describe("Gives machines their user data on a disk. Default: false.") })
      .optional(),
    insecureSkipVerify: flag.describe("Turns off the check of the OpenStack services' certificates. Default: false."),
  })
  .describe("OpenStack: its external network, Octavia and Cinder.");

export type OpenStackConfig = z.infer<typeof openstackConfig>;

/** `spec.keelson.openstack`. */
export const openstackSettings = z.object({
  authUrl: spelt(url, lowerCaseHost)
    .optional()
    .describe("Where machines reach Keystone. Default: its endpoint in the service catalog."),
  endpointType: z
    .enum(["public", "internal"])
    .optional()
    .describe("Which of the catalog's endpoints machines use. Default: public."),
  caBundle: caBundle
    .optional()
    .describe(
      "The PEM CA certificates by which machines verify the OpenStack services. Default: the image's trust store.",
    ),
  routerId: text.optional().describe("The router of existing subnets, to which kubenet adds the pods' routes."),
});

/** By their paths under `spec`. */
export const openstackEffects = effectsOf(
  within(
    "cloudConfig.openstack",
    within(
      "router",
      fields(risks("locked-out", "access-widened"), "externalNetwork externalSubnet"),
      fields(opaque(), "dnsServers"),
      fields(ROUTINE, "availabilityZoneHints"),
    ),
    within(
      "loadbalancer",
      fields(risks("locked-out", "access-widened"), "useOctavia provider manageSecurityGroups"),
      fields(risks("locked-out"), "flavorID floatingNetwork floatingNetworkID floatingSubnet"),
      fields(ROUTINE, "method subnetID enableIngressHostname ingressHostnameSuffix"),
    ),
    within("monitor", fields(ROUTINE, "delay timeout maxRetries")),
    within(
      "blockStorage",
      fields(risks("data-loss", "quorum-at-risk"), "ignore-volume-az override-volume-az"),
      fields(ROUTINE, "bs-version ignore-volume-microversion createStorageClass csiTopologySupport clusterName"),
      fields(opaque(), "csiPluginImage"),
    ),
    within(
      "network",
      fields(risks("network-replaced", "quorum-at-risk"), "availabilityZoneHints"),
      fields(ROUTINE, "ipv6SupportDisabled addressSortOrder"),
      fields(opaque(), "publicNetworkNames internalNetworkNames"),
    ),
    fields(ROUTINE, "metadata.configDrive"),
    fields(opaque(), "insecureSkipVerify"),
  ),
  within("keelson.openstack", fields(opaque(), "authUrl endpointType caBundle routerId")),
);
