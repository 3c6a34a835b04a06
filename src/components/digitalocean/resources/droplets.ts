import type { Handle } from "../../../graph/builder.js";
import type { Text } from "../../../graph/value.js";
import type { Group } from "../../../model/topology.js";
import type { Boot } from "../../boot.js";
import { type Launch, launchesOf } from "../../standalone/launches.js";
import { type DigitalOceanScope, type DigitalOceanStack, UNIQUE } from "../facts.js";
import { resourceName, TEMPLATE_TAG_PREFIX } from "../names.js";
import { dropletTags } from "../tags.js";

export interface Foundation {
  readonly vpcUuid: Text;
  /** Its fingerprint. */
  readonly sshKey: Text | undefined;
  /** What must exist before any droplet does. */
  readonly safeguards: readonly Handle[];
  readonly boot: Boot<DigitalOceanScope>;
}

export interface Droplet {
  readonly launch: Launch;
  readonly resource: Handle<"id" | "ipv4Address" | "ipv4AddressPrivate">;
}

/** A new size would restart a droplet, and most of the others replace it. Its tags say what it was created from. */
const AT_CREATION = ["image", "region", "size", "sshKeys", "tags", "userData", "vpcUuid"] as const;

export function addSshKey(stack: DigitalOceanStack): Text | undefined {
  const { name, sshKey } = stack.topology;
  if (!sshKey) return undefined;
  const scope = stack.component("Identity");
  const key =
    "existingName" in sshKey
      ? scope.lookup("digitalocean_ssh_key", [], { name: sshKey.existingName })
      : scope.resource("digitalocean_ssh_key", [], { name: resourceName(name, "kubernetes"), ...sshKey }, UNIQUE);
  return key.ref("fingerprint");
}

export function addDroplets(
  { topology }: DigitalOceanStack,
  scope: DigitalOceanScope,
  { vpcUuid, sshKey, safeguards, boot }: Foundation,
  group: Group,
): Droplet[] {
  const { userData, objects } = boot.ofGroup(scope, group);
  const settings = {
    region: topology.region,
    size: group.machineType,
    image: group.image,
    vpcUuid,
    sshKeys: sshKey ? [sshKey] : undefined,
    tags: dropletTags(topology, group),
    userData: userData ?? undefined,
  };
  const options = { ...UNIQUE, ignoreChanges: AT_CREATION, dependsOn: [...objects, ...safeguards] };
  // The hash knows a reference only by its address, which another key would have too.
  return launchesOf(topology, group, { ...settings, sshKey: topology.sshKey ?? undefined }).map((launch) => {
    const args = { name: launch.name, ...settings, tags: [...settings.tags, TEMPLATE_TAG_PREFIX + launch.template] };
    const name = [group.name, String(launch.ordinal)];
    return { launch, resource: scope.resource("digitalocean_droplet", name, args, options) };
  });
}
