import * as z from "zod";
import { type Effects, effectsOf, fields, opaque, ROUTINE } from "../effects.js";
import { resourceFields } from "../resource-fields.js";
import { hostName, ipv4Address, labels, matching } from "../scalars.js";

const servers = z.array(matching(/^\d+(\.\d+){3}(:\d+)?$/, "a DNS server", "Write it like 10.0.0.2 or 10.0.0.2:53."));

/** Under `spec.kubeDNS`: the settings of the CoreDNS that kubeadm installs. */
export const coreDnsFields = {
  upstreamNameservers: servers
    .optional()
    .describe("Where outside names are looked up. Default: the machine's resolver."),
  stubDomains: z.record(z.string(), servers).optional().describe("The servers for each of these domains."),
  externalCoreFile: z.string().optional().describe("Replaces CoreDNS's whole configuration."),
  ...resourceFields({ cpuRequest: "100m", memoryRequest: "70Mi", memoryLimit: "170Mi" }),
  tolerations: z.array(z.record(z.string(), z.unknown())).optional().describe("Replace those of CoreDNS's pods."),
  affinity: z.record(z.string(), z.unknown()).optional().describe("Replaces that of CoreDNS's pods."),
  podAnnotations: labels.optional().describe("Annotations of CoreDNS's pods."),
  domain: hostName.optional().describe("Must agree with clusterDNSDomain, which decides."),
  serverIP: ipv4Address.optional().describe("Must be the tenth address of serviceClusterIPRange."),
};

export const coreDnsEffects: Effects = effectsOf(
  fields(opaque(), "upstreamNameservers stubDomains externalCoreFile tolerations affinity"),
  fields(ROUTINE, "cpuRequest memoryRequest memoryLimit podAnnotations domain serverIP"),
);
