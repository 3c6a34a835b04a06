import { hashed, shortened } from "../base/hash.js";
import type { Context } from "./cloud.js";
import type { Group, Infrastructure } from "./topology.js";

// On a cloud without scaling groups or machine identity, each machine is a resource and gets credentials in user data.

/** A Node's name is its machine's, a dash and part of the instance's ID, and must fit in a label's 63 characters. */
const NAME_LENGTH = 50;

const FIRST_GENERATION = 1;

export interface StandaloneMachine {
  /** Its name in the cloud, and its host name. */
  readonly name: string;
  readonly group: string;
  /** From 1. A group that shrinks loses its highest. */
  readonly ordinal: number;
  readonly subnet: string;
  /** Empty if neither the group nor its subnet states one. */
  readonly zone: string;
}

/** A group's machines, which take its subnets and zones in turn. */
export function machinesOf(
  { name: cluster, network }: Pick<Infrastructure, "name" | "network">,
  { name: group, minSize, subnets, zones }: Group,
): StandaloneMachine[] {
  return Array.from({ length: minSize }, (_, index) => {
    const ordinal = index + 1;
    const turn = (choices: readonly string[]): string => choices[index % choices.length] ?? "";
    const zone = turn(zones);
    const inZone = network.subnets.filter((subnet) => subnets.includes(subnet.name) && subnet.zone === zone);
    const subnet = inZone[Math.floor(index / zones.length) % inZone.length]?.name ?? turn(subnets);
    return { name: machineName(cluster, group, ordinal), group, ordinal, subnet, zone };
  });
}

/** As in kOps, where that is a host name. A hash keeps apart the groups whose names had to be changed. */
function machineName(cluster: string, group: string, ordinal: number): string {
  const written = `${group}-${ordinal}-${cluster.replaceAll(".", "-")}`;
  const name = written.toLowerCase().replace(/[^a-z0-9-]/g, "-");
  return name === written ? shortened(name, NAME_LENGTH) : hashed(name, NAME_LENGTH, written);
}

export function isStandalone({ credentialGenerations }: Infrastructure): boolean {
  return credentialGenerations !== undefined;
}

/** In rising order. */
export function resolveCredentialGenerations({ spec, cloud }: Context): Pick<Infrastructure, "credentialGenerations"> {
  if (!cloud.profile.standaloneMachines) return {};
  const written = new Set(spec.keelson?.credentialGenerations ?? [FIRST_GENERATION]);
  return { credentialGenerations: [...written].sort((a, b) => a - b) };
}

/** The generations that exist. */
export function generationsOf({ credentialGenerations }: Infrastructure): readonly number[] {
  return credentialGenerations ?? [FIRST_GENERATION];
}

/** The generation that a new machine gets. */
export function currentGeneration(topology: Infrastructure): number {
  return Math.max(...generationsOf(topology));
}
