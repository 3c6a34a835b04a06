import * as z from "zod";
import { effectsOf, fields, opaque, ROUTINE } from "../manifest/effects.js";
import { dnsName, matching } from "../manifest/scalars.js";
import { MACHINE_CREDENTIALS, type PodCredentials } from "../model/addons/credentials.js";
import type { AddonDefinition, AddonInput, ChartValues } from "../model/addons/definition.js";
import { ON_MASTERS, objectList, proxyVariables, SYSTEM_NAMESPACE } from "../model/addons/objects.js";
import { enabled, flag, givenValues, imageOverride, imageValues } from "./fields.js";

export const CERT_MANAGER = "cert-manager";
const IMAGES = "quay.io/jetstack/cert-manager";

const schema = z.object({
  enabled,
  managed: flag("False says that you install it. Default: true."),
  image: imageOverride,
  defaultIssuer: dnsName.optional().describe("The ClusterIssuer for Ingresses that name none."),
  nameservers: z
    .array(matching(/^\d+(\.\d+){3}$/, "an IPv4 address", "Write it like 1.1.1.1."))
    .optional()
    .describe("The DNS servers that it asks, in place of the cluster's."),
  hostedZoneIDs: z
    .array(matching(/^Z[A-Z0-9]+$/, "a hosted zone's ID", "Give the ID alone, which starts with Z."))
    .optional()
    .describe("The Route 53 zones in which its own role may answer DNS-01 challenges."),
  featureGates: z.record(z.string(), z.boolean()).optional().describe("The controller's feature gates."),
});

export type CertManagerSettings = z.infer<typeof schema>;
type Input = AddonInput<CertManagerSettings>;

/** What a cloud adds so that it can answer DNS challenges. */
interface DnsChallenges<Permissions> {
  readonly permissions: Permissions;
  credentials(input: Input): PodCredentials;
  check(input: Input): void;
}

export function certManagerFor<Permissions>(
  cloud: DnsChallenges<Permissions> | null,
): AddonDefinition<Permissions, CertManagerSettings> {
  return {
    name: CERT_MANAGER,
    description: "Issues and renews TLS certificates. Off by default.",
    releases: { source: "https://github.com/cert-manager/cert-manager", versions: [{ since: 31, version: "1.21.3" }] },
    field: {
      parent: "spec",
      key: "certManager",
      schema: schema.describe("The add-on cert-manager."),
      effects: effectsOf(
        fields(opaque(), "image featureGates"),
        fields(ROUTINE, "enabled managed defaultIssuer nameservers hostedZoneIDs"),
      ),
    },
    install: { when: "requested", switch: "certManager.enabled" },
    switchedBy: ({ enabled, managed }) => (enabled && managed === false ? "user" : undefined),
    permissions: cloud?.permissions ?? null,
    check: (input) => cloud?.check(input),
    removal: {
      severity: "warning",
      rule: "capacity-removed",
      consequence: "Certificates stay, but nothing renews them.",
    },
    objects: () => objectList(),
    chart: {
      repository: "https://charts.jetstack.io",
      name: CERT_MANAGER,
      versionPrefix: "v",
      namespace: SYSTEM_NAMESPACE,
      values: (input) => values(input, cloud?.credentials(input) ?? MACHINE_CREDENTIALS),
      meanings: [],
      images: (version) =>
        Object.fromEntries(
          ["acmesolver", "cainjector", "controller", "webhook"].map((name) => [`${IMAGES}-${name}`, `v${version}`]),
        ),
    },
  };
}

function values({ cluster, settings, image }: Input, credentials: PodCredentials): ChartValues {
  const { defaultIssuer, nameservers, featureGates = {} } = settings;
  // Other add-ons wait for its certificates, even while there is no node.
  const { tolerations } = ON_MASTERS;
  const from = (name: string): ChartValues => ({ repository: image(`${IMAGES}-${name}`) });
  const gates = Object.entries(featureGates).map(([name, isOn]) => `${name}=${isOn}`);
  return givenValues({
    crds: { enabled: true },
    global: { priorityClassName: "system-cluster-critical" },
    image: settings.image ? imageValues(image(settings.image)) : from("controller"),
    tolerations,
    webhook: { image: from("webhook"), tolerations },
    cainjector: { image: from("cainjector"), tolerations },
    acmesolver: { image: from("acmesolver") },
    // Helm would wait for this Job, and hold up every other add-on.
    startupapicheck: { enabled: false },
    featureGates: gates.sort().join(",") || undefined,
    ingressShim: defaultIssuer && {
      defaultIssuerName: defaultIssuer,
      defaultIssuerKind: "ClusterIssuer",
      defaultIssuerGroup: "cert-manager.io",
    },
    ...(nameservers?.length && { podDnsPolicy: "None", podDnsConfig: { nameservers } }),
    extraEnv: [...credentials.env, ...proxyVariables(cluster)],
    volumes: credentials.volumes,
    volumeMounts: credentials.volumeMounts,
  });
}
