import { createHash } from "node:crypto";
import * as z from "zod";
import { sortedBy } from "../../../base/order.js";
import { isStale, type Launch, NO_CHOICES } from "../../../model/staleness.js";
import { type Machine, type MachineGroup, unappliedGroup } from "../../../operate/machines.js";
import { labelValue } from "../../google/labels.js";
import { resourceName } from "../../google/names.js";
import type { GceGroup, GceTopology } from "../facts.js";
import { OWN_LABEL_PREFIX } from "../tags.js";
import { type Compute, errorsSchema, reasonsIn } from "./compute.js";

const version = z.object({ instanceTemplate: z.string().optional() });
const managerSchema = z.object({
  name: z.string(),
  baseInstanceName: z.string(),
  targetSize: z.int().default(0),
  versions: z.array(version),
});
const memberSchema = z.object({
  name: z.string(),
  currentAction: z.string(),
  instanceStatus: z.string().optional(),
  version: version.optional(),
  lastAttempt: z.object({ errors: errorsSchema.optional() }).optional(),
});
const instanceSchema = z.object({
  name: z.string(),
  status: z.string().optional(),
  labels: z.record(z.string(), z.string()).default({}),
  creationTimestamp: z.coerce.date(),
  lastStartTimestamp: z.coerce.date().optional(),
  networkInterfaces: z.array(z.object({ networkIP: z.string().optional() })).default([]),
});
const INSTANCE_FIELDS =
  "nextPageToken,items(name,status,labels,creationTimestamp,lastStartTimestamp,networkInterfaces/networkIP)";
/** Its value is the managed instance group that a surge takes the instance out of. */
export const DETACHED_LABEL = `${OWN_LABEL_PREFIX}detached-from`;
const GROUPS_AT_ONCE = 8;
const GENERATIONS = 4;

export type Member = z.infer<typeof memberSchema>;
type Instance = z.infer<typeof instanceSchema>;

/** A managed instance group, which runs a group's instances in one zone. */
export interface Manager extends z.infer<typeof managerSchema> {
  readonly zone: string;
  /** By name. */
  readonly members: ReadonlyMap<string, Member>;
}

export interface Project {
  readonly topology: GceTopology;
  readonly compute: Compute;
}

export async function readManager(
  { topology, compute }: Project,
  group: string,
  zone: string,
): Promise<Manager | undefined> {
  const path = `instanceGroupManagers/${resourceName(topology.name, group, zone)}`;
  const manager = await compute.read({ permission: "compute.instanceGroupManagers.get", zone, path }, managerSchema);
  if (!manager) return undefined;
  const listing = {
    permission: "compute.instanceGroupManagers.list",
    zone,
    path: `${path}/listManagedInstances`,
    body: null,
  };
  const members = await compute.list(listing, "managedInstances", memberSchema);
  return { ...manager, zone, members: new Map(members.map((member) => [member.name, member])) };
}

/**
 * A replacement's name is derived from the old instance's, so the name alone records a surge and leaves no state to
 * clean up.
 */
export function successorName({ baseInstanceName }: Manager, predecessor: string): string {
  return `${baseInstanceName}-${createHash("sha256").update(predecessor).digest("hex").slice(0, 8)}`;
}

/** After an interrupted update and another apply, a replacement may itself have been replaced, and be deleted first. */
export function hasSuccessor(manager: Manager, name: string, generations = GENERATIONS): boolean {
  if (generations === 0) return false;
  const next = successorName(manager, name);
  return isStaying(manager.members.get(next)) || hasSuccessor(manager, next, generations - 1);
}

export function isStaying(member: Member | undefined): member is Member {
  return member !== undefined && member.currentAction !== "DELETING" && member.currentAction !== "ABANDONING";
}

export async function readGroups(project: Project): Promise<MachineGroup[]> {
  const { groups } = project.topology;
  const zones = [...new Set(groups.flatMap((group) => group.zones))];
  const instances = (await Promise.all(zones.map((zone) => readInstances(project, zone)))).flat();
  const byName = new Map(instances.map((instance) => [instance.name, instance]));
  const result: MachineGroup[] = [];
  for (let start = 0; start < groups.length; start += GROUPS_AT_ONCE) {
    const some = groups.slice(start, start + GROUPS_AT_ONCE);
    result.push(...(await Promise.all(some.map((group) => readGroup(project, group, byName)))));
  }
  return result;
}

function readInstances({ topology, compute }: Project, zone: string): Promise<Instance[]> {
  const query = { filter: `labels.k8s-io-cluster-name = "${labelValue(topology.name)}"`, fields: INSTANCE_FIELDS };
  return compute.list(
    { permission: "compute.instances.list", zone, path: "instances", query },
    "items",
    instanceSchema,
  );
}

async function readGroup(
  project: Project,
  group: GceGroup,
  instances: ReadonlyMap<string, Instance>,
): Promise<MachineGroup> {
  const managers: Manager[] = [];
  const problems = new Set<string>();
  let desired = 0;
  for (const [zone, size] of Object.entries(group.cloudFacts.sizes)) {
    const manager = await readManager(project, group.name, zone);
    if (manager) managers.push(manager);
    else problems.add(`it has not been applied in ${zone}`);
    desired += manager?.targetSize ?? size;
    for (const { lastAttempt } of manager?.members.values() ?? []) {
      if (lastAttempt?.errors) problems.add(reasonsIn(lastAttempt.errors));
    }
  }
  if (managers.length === 0) return unappliedGroup(group);

  const machines = managers.flatMap((manager) =>
    membersOf(manager, instances).map((member): Machine => {
      const { name: id, currentAction } = member;
      // While an instance is being recreated, its name may refer to the old instance or the new.
      const instance = currentAction === "RECREATING" ? undefined : instances.get(id);
      return {
        id,
        providerId: `gce://${project.topology.cloudFacts.project}/${manager.zone}/${id}`,
        group: group.name,
        zone: manager.zone,
        address: instance?.networkInterfaces[0]?.networkIP,
        // Only this distinguishes an instance from its replacement of the same name, so it must not rely on the
        // creation time changing.
        launched: instance?.lastStartTimestamp ?? instance?.creationTimestamp,
        state: stateOf(member),
        isStale: manager.versions.every((wanted) => isStale(launchOf(member.version), launchOf(wanted))),
        isDetached: currentAction === "ABANDONING" || hasSuccessor(manager, id),
      };
    }),
  );
  // The target size counts both a surged instance and its replacement, until the first is abandoned.
  const surge = managers.flatMap((manager) =>
    [...manager.members.values()].filter((member) => isStaying(member) && hasSuccessor(manager, member.name)),
  ).length;
  return {
    ...unappliedGroup(group),
    exists: true,
    desired: desired - surge,
    machines: sortedBy(machines, ({ id }) => id),
    problem: [...problems].join("; ") || undefined,
  };
}

/** With the instances that a surge has taken out of it. One that a user abandons has no label, and is theirs. */
function membersOf({ name: own, members }: Manager, instances: ReadonlyMap<string, Instance>): Member[] {
  const isSurged = (name: string): boolean => instances.get(name)?.labels[DETACHED_LABEL] === own;
  const outside = [...instances.values()].filter(({ name }) => isSurged(name) && !members.has(name));
  return [
    ...[...members.values()].filter(({ name, currentAction }) => currentAction !== "ABANDONING" || isSurged(name)),
    ...outside.map(({ name, status }) => ({ name, currentAction: "ABANDONING", instanceStatus: status })),
  ];
}

/**
 * By name, since the same template has several URLs. An apply deletes the template that it replaces, so nothing shows
 * afterwards whether only labels differed.
 */
function launchOf(of: z.infer<typeof version> | undefined): Launch {
  return { ...NO_CHOICES, template: of?.instanceTemplate?.split("/").at(-1) ?? "" };
}

function stateOf(member: Member): Machine["state"] {
  const { currentAction, instanceStatus = "PENDING" } = member;
  if (currentAction === "DELETING" || (currentAction === "ABANDONING" && instanceStatus === "STOPPING"))
    return "leaving";
  if (/^(CREATING|RECREATING|RESTARTING|RESUMING|STARTING)/.test(currentAction)) return "starting";
  if (instanceStatus === "RUNNING") return "running";
  return /^(PENDING|PROVISIONING|STAGING)$/.test(instanceStatus) ? "starting" : "stopped";
}
