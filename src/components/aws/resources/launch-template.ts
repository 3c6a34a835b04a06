import { shortHash } from "../../../base/hash.js";
import type { Handle } from "../../../graph/builder.js";
import { Base64, type Text } from "../../../graph/value.js";
import type { Volume } from "../../../model/topology.js";
import type { AwsResources } from "../../../providers/aws/resource-types.js";
import type { GroupBoot } from "../../boot.js";
import type { AwsGroup, ImageSource } from "../facts.js";
import { launchTemplateName } from "../names.js";
import type { Identity } from "./identity.js";
import type { AwsHandle, AwsScope, Stack } from "./stack.js";

type TemplateArguments = Required<AwsResources["aws_launch_template"]["args"]>;
export type NetworkInterface = TemplateArguments["networkInterfaces"][number];

export function addLaunchTemplate(
  stack: Stack,
  scope: AwsScope,
  group: AwsGroup,
  identity: Identity,
  { networkInterface, userData, objects }: GroupBoot & { readonly networkInterface: NetworkInterface },
): AwsHandle<"aws_launch_template"> {
  const facts = group.cloudFacts;
  const { purchase } = facts;
  // Groups share one AMI lookup, so it is not placed in any one group's scope.
  const image = lookUpImage(stack.component("ControlPlane"), facts.image);
  const tags = stack.tags.ofGroup(group);
  const tagged = ["instance", "volume", ...(networkInterface.networkInterfaceId ? [] : ["network-interface"])];

  return scope.resource(
    "aws_launch_template",
    [group.name],
    {
      name: launchTemplateName(stack.topology.name, group),
      updateDefaultVersion: true,
      imageId: image.ref("id"),
      instanceType: group.machineType,
      keyName: identity.keyName,
      userData: userData === null ? undefined : new Base64(userData),
      iamInstanceProfile: identity.ofGroup(group).profile,
      networkInterfaces: [{ deviceIndex: 0, ...networkInterface }],
      blockDeviceMappings: [
        disk(image.ref("rootDeviceName"), group.rootVolume, true),
        ...group.volumes.map((volume) => disk(volume.device, volume, volume.deleteOnTermination)),
      ],
      metadataOptions: {
        httpEndpoint: "enabled",
        httpTokens: facts.metadata.tokens,
        httpPutResponseHopLimit: facts.metadata.hopLimit,
        // An account can turn these on by default. EC2 then launches nothing, since the cluster's tag keys have slashes.
        instanceMetadataTags: "disabled",
      },
      monitoring: facts.detailedMonitoring ? { enabled: true } : undefined,
      ebsOptimized: facts.ebsOptimized?.toString(),
      placement: facts.tenancy === null ? undefined : { tenancy: facts.tenancy },
      creditSpecification: facts.cpuCredits === null ? undefined : { cpuCredits: facts.cpuCredits },
      instanceMarketOptions:
        purchase.kind === "spot"
          ? {
              marketType: "spot",
              spotOptions: purchase.maxPrice === null ? undefined : { maxPrice: purchase.maxPrice },
            }
          : undefined,
      tagSpecifications: tagged.map((resourceType) => ({ resourceType, tags })),
      tags,
    },
    { dependsOn: objects },
  );
}

function disk(
  deviceName: Text,
  volume: Volume,
  deleteOnTermination: boolean,
): TemplateArguments["blockDeviceMappings"][number] {
  return {
    deviceName,
    ebs: {
      volumeSize: volume.sizeGiB,
      volumeType: volume.type,
      encrypted: String(volume.encrypted),
      deleteOnTermination: String(deleteOnTermination),
      // Zero clears a value that the provider would otherwise keep. Throughput has no such value.
      iops: volume.iops ?? 0,
      throughput: volume.throughput ?? undefined,
      kmsKeyId: volume.key ?? undefined,
    },
  };
}

/** Even an image given by ID is looked up, since a launch template must name its root device. */
export function lookUpImage(scope: AwsScope, source: ImageSource): Handle<"id" | "rootDeviceName"> {
  const name = [`image-${shortHash(JSON.stringify(source))}`];
  // A pinned image must still be found once its owner deprecates it.
  const includeDeprecated = true;
  if ("owner" in source) {
    const filter = [{ name: "name", values: [source.name] }];
    return scope.lookup("aws_ami", name, { owners: [source.owner], filter, mostRecent: true, includeDeprecated });
  }
  const id: Text =
    "id" in source
      ? source.id
      : scope.lookup("aws_ssm_parameter", name, { name: source.parameter }).ref("insecureValue");
  return scope.lookup("aws_ami", name, { filter: [{ name: "image-id", values: [id] }], includeDeprecated });
}
