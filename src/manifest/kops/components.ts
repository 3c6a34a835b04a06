import ipaddr from "ipaddr.js";
import * as z from "zod";
import { componentSpelling } from "../component-spelling.js";
import { dnsName, matching, validated } from "../scalars.js";
import { inLowerCase, spelt } from "../spelling.js";
import { type ComponentFields, quantity, shapeOfFields } from "./components-fields.js";
import {
  apiServerFields,
  controllerManagerFields,
  kubeletFields,
  leaderElectionFields,
  proxyFields,
  removedFlags,
  schedulerFields,
} from "./components-flags.js";
import { nodePortRange } from "./control-plane.js";

function shapeOfRemoved(fields: ComponentFields): Record<string, z.ZodOptional> {
  const ignored = z.unknown().optional().describe("Kubernetes has removed this flag, so it is left out.");
  return Object.fromEntries([...fields.keys()].map((name) => [name, ignored]));
}

const resources = {
  cpuRequest: quantity.optional().describe("The container's CPU request."),
  cpuLimit: quantity.optional().describe("The container's CPU limit."),
  memoryRequest: quantity.optional().describe("The container's memory request."),
  memoryLimit: quantity.optional().describe("The container's memory limit."),
};

const leaderElection = z.object(shapeOfFields(leaderElectionFields)).optional().describe("Leader election settings.");
const kubelet = z.object({ ...shapeOfFields(kubeletFields), ...shapeOfRemoved(removedFlags.kubelet) }).optional();

const certificateName = validated((value) =>
  ipaddr.IPv6.isValid(value) || dnsName.safeParse(value.replace(/^\*\./, "")).success
    ? undefined
    : [
        `${JSON.stringify(value)} is not a name or address`,
        "Give a DNS name or an IP address, with no scheme or port.",
      ],
);

const admissionPlugin = spelt(z.string(), (name) => componentSpelling("--enable-admission-plugins")?.(name) ?? name);

const variable = z.object({
  name: matching(/^[\w.-]+$/, "a variable's name", "Use letters, digits and underscores.").describe(
    "The variable's name.",
  ),
  value: z.string().optional().describe("The variable's value."),
});

export const clusterComponents = {
  additionalSans: z
    .array(inLowerCase(certificateName))
    .optional()
    .describe("Extra subject alternative names (SANs) for the API server's certificate."),
  kubeAPIServer: z
    .object({
      ...shapeOfFields(apiServerFields),
      ...shapeOfRemoved(removedFlags.kubeAPIServer),
      ...resources,
      serviceNodePortRange: nodePortRange
        .optional()
        .describe("The NodePort range, as N-M, N or BASE+OFFSET. Default: 30000-32767."),
      enableAdmissionPlugins: z
        .array(admissionPlugin)
        .optional()
        .describe("Admission plug-ins to enable besides the default ones."),
      appendAdmissionPlugins: z.array(admissionPlugin).optional().describe("Added to enableAdmissionPlugins."),
      additionalServiceAccountIssuers: z
        .array(z.string().min(1))
        .optional()
        .describe("Earlier issuers whose service account tokens are still accepted."),
      env: z.array(variable).optional().describe("Environment variables."),
    })
    .optional()
    .describe("The API server's settings."),
  kubeControllerManager: z
    .object({
      ...shapeOfFields(controllerManagerFields),
      ...shapeOfRemoved(removedFlags.kubeControllerManager),
      ...resources,
      leaderElection,
    })
    .optional()
    .describe("The controller manager's settings."),
  kubeScheduler: z
    .object({
      ...shapeOfFields(schedulerFields),
      ...shapeOfRemoved(removedFlags.kubeScheduler),
      ...resources,
      leaderElection,
    })
    .optional()
    .describe("The scheduler's settings."),
  kubeProxy: z
    .object({
      ...shapeOfFields(proxyFields),
      enabled: z
        .boolean()
        .optional()
        .describe("Set to false when the network plug-in replaces kube-proxy. Default: true."),
    })
    .optional()
    .describe("kube-proxy's settings."),
  kubelet: kubelet.describe("Settings for every kubelet."),
  masterKubelet: kubelet.describe("Settings for masters' kubelets. They override spec.kubelet."),
};

export const groupComponents = {
  kubelet: kubelet.describe("Settings for this group's kubelets. They override the cluster's."),
};
