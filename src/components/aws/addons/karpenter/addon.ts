import * as z from "zod";
import { enabled, givenValues, imageOverride, imageValues } from "../../../../addons/fields.js";
import { sortedSet } from "../../../../base/order.js";
import { effectsOf, fields, opaque, ROUTINE, risks } from "../../../../manifest/effects.js";
import { resourceFields } from "../../../../manifest/resource-fields.js";
import { matching } from "../../../../manifest/scalars.js";
import type { AddonInput, ChartValues } from "../../../../model/addons/definition.js";
import {
  controllerReplicas,
  ON_MASTERS,
  objectList,
  proxyVariables,
  SYSTEM_NAMESPACE,
} from "../../../../model/addons/objects.js";
import { checkResources, resourcesOf } from "../../../../model/addons/resources.js";
import { dangerIf, harmless, setting, warningIf } from "../../../../model/meanings.js";
import { queueName } from "../../names.js";
import { addInterruptionQueue } from "../../resources/interruptions.js";
import { credentialsOf, withRegion } from "../credentials.js";
import type { AwsAddon } from "../permissions.js";
import { type KarpenterFacts, statements } from "./permissions.js";
import { groupsOf, poolObjects } from "./pools.js";

const NAME = "karpenter";
const IMAGE = "public.ecr.aws/karpenter/controller";
const RESOURCES = { cpuRequest: "100m", memoryRequest: "500Mi", memoryLimit: "2Gi" };
const GATE =
  "(CapacityBuffer|NodeOverlay|NodeRepair|ReservedCapacity|SpotToSpotConsolidation|StaticCapacity)=(true|false)";

const schema = z.object({
  enabled,
  image: imageOverride,
  logLevel: z.enum(["debug", "info", "error"]).optional().describe("Default: info."),
  featureGates: matching(
    new RegExp(`^(${GATE}(,${GATE})*)?$`),
    "a list of Karpenter's gates",
    "Write it like SpotToSpotConsolidation=true,NodeRepair=true.",
  )
    .optional()
    .describe("Its feature gates. StaticCapacity is on whenever a group needs it."),
  ...resourceFields(RESOURCES),
});

type Settings = z.infer<typeof schema>;
type Input = AddonInput<Settings>;

export const karpenter: AwsAddon<Settings, KarpenterFacts> = {
  name: NAME,
  description: "Launches the instances that pending pods need, for groups with manager: Karpenter. Off by default.",
  releases: {
    source: "https://github.com/aws/karpenter-provider-aws",
    versions: [{ since: 31, version: "1.14.1" }],
    tested: { "1.12": [26, 35], "1.13": [26, 36], "1.14": [26, 36] },
  },
  field: {
    parent: "spec",
    key: NAME,
    schema: schema.describe("The add-on karpenter. It needs iam.useServiceAccountExternalPermissions."),
    effects: effectsOf(
      fields(risks("capacity-removed"), "enabled"),
      fields(opaque(), "image featureGates"),
      fields(ROUTINE, "logLevel cpuRequest memoryRequest memoryLimit"),
    ),
  },
  install: { when: "requested", switch: "karpenter.enabled" },
  permissions: { serviceAccount: NAME, roles: [], statements },
  facts: ({ cluster }) => ({
    groups: groupsOf(cluster).map(({ name }) => name),
    keys: sortedSet(
      groupsOf(cluster).flatMap(({ rootVolume, volumes }) => [rootVolume, ...volumes].flatMap(({ key }) => key ?? [])),
    ),
  }),
  check,
  objects: (input) => objectList(...groupsOf(input.cluster).flatMap((group) => poolObjects(input, group))),
  objectMeanings: [
    setting(
      "EC2NodeClass.spec.metadataOptions.httpTokens",
      "required",
      dangerIf((was) => was === "required", "access-widened", "IMDSv1 gives a node's credentials to any pod."),
    ),
    setting(
      "EC2NodeClass.spec.metadataOptions.httpPutResponseHopLimit",
      "1",
      dangerIf((was) => was === "1", "access-widened", "Every pod can reach its node's cloud credentials."),
    ),
    setting(
      "EC2NodeClass.spec.securityGroupSelectorTerms.*.id",
      "",
      warningIf((_, now) => now.startsWith("sg-"), "access-widened", "Keelson cannot see that group's rules."),
    ),
    setting(
      "NodePool.spec.template.spec.expireAfter",
      "Never",
      warningIf((_, now) => now !== "Never", "machines-replaced", "Karpenter drains each node at that age."),
    ),
  ],
  chart: {
    repository: "oci://public.ecr.aws/karpenter",
    name: NAME,
    versionPrefix: "",
    namespace: SYSTEM_NAMESPACE,
    crdChart: () => "karpenter-crd",
    values,
    meanings: [harmless("settings.batch*")],
    images: (version) => ({ [IMAGE]: version }),
  },
  resources: (stack) =>
    addInterruptionQueue(stack, NAME, "Karpenter", [
      "InstanceScheduledChange",
      "InstanceStateChange",
      "SpotInterruption",
    ]).parts,
};

function values(input: Input): ChartValues {
  const { cluster, settings, image } = input;
  const { env, volumes, volumeMounts } = withRegion(credentialsOf(input, NAME), input);
  const gates = (settings.featureGates?.match(/\w+=\w+/g) ?? []).map((gate) => {
    const [name = "", value] = gate.split("=");
    return [name.replace(/^./, (first) => first.toLowerCase()), value === "true"];
  });
  const isStatic = groupsOf(cluster).some(({ karpenter }) => karpenter?.isStatic);
  return givenValues({
    replicas: controllerReplicas(cluster),
    ...ON_MASTERS,
    // The chart's own would keep a second replica from starting where all masters are in one zone.
    topologySpreadConstraints: [],
    // It must start while there is no node, and so perhaps no CoreDNS.
    dnsPolicy: "Default",
    logLevel: settings.logLevel,
    controller: {
      image: settings.image ? { digest: "", ...imageValues(image(settings.image)) } : { repository: image(IMAGE) },
      env: [...env, ...proxyVariables(cluster)],
      extraVolumeMounts: volumeMounts,
      resources: resourcesOf(settings, RESOURCES),
    },
    extraVolumes: volumes,
    settings: {
      clusterName: cluster.name,
      // Without one it would ask EKS.
      clusterEndpoint: `https://${cluster.api.internalName}:${cluster.api.serverPort}`,
      interruptionQueue: queueName(cluster.name, NAME),
      featureGates: { ...Object.fromEntries(gates), ...(isStatic && { staticCapacity: true }) },
    },
  });
}

function check(input: Input): void {
  const { context, cluster, place } = input;
  checkResources(input);
  if (cluster.workloadIdentity?.forAddons) return;
  context.problems.error(
    place,
    "Karpenter may launch instances with any user data, so it needs a role of its own",
    "Set spec.iam.useServiceAccountExternalPermissions, and spec.serviceAccountIssuerDiscovery with a discoveryStore.",
  );
}
