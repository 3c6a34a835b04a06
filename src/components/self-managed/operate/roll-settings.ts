import { Place, Problems } from "../../../base/problems.js";
import { chooseFrom } from "../../../base/suggest.js";
import type { Topology } from "../../../model/topology.js";
import { checkApplyOptions, checkServer, durationOf, type RollOptions } from "../../../operate/commands.js";
import type { LiveOptions } from "../../../operate/roll/live.js";
import type { Request } from "../../../operate/roll/view.js";

export interface Settings extends Request, LiveOptions {}

const ROLES = ["bastion", "master", "node"];

export function settingsOf(topology: Topology, options: RollOptions): Settings {
  const problems = new Problems();
  const milliseconds = (flag: string, text: string): number => durationOf(flag, text, problems);
  const settings = {
    groups: groupsOf(topology, options, problems),
    kubernetesVersion: topology.kubernetesVersion,
    force: options.force ?? false,
    allowOutage: options.allowOutage ?? false,
    skipBackup: options.skipBackup ?? false,
    deleteEmptydirData: options.deleteEmptydirData ?? false,
    deleteUnmanagedPods: options.deleteUnmanagedPods ?? false,
    validationTimeoutMs: milliseconds("--validation-timeout", options.validationTimeout),
    drainTimeoutMs: milliseconds("--drain-timeout", options.drainTimeout),
    postDrainDelayMs: milliseconds("--post-drain-delay", options.postDrainDelay),
    applyCommand: options.applyCommand,
    out: options.out,
  };
  checkApplyOptions(topology, options, problems);
  checkServer(options.server, problems);
  problems.throwIfFailed();
  return settings;
}

function groupsOf({ groups }: Topology, options: RollOptions, problems: Problems): string[] {
  const names = itemsOf([...(options.instanceGroup ?? []), ...(options.group ?? [])]);
  const roles = itemsOf(options.instanceGroupRoles ?? []).map((role) =>
    role.toLowerCase().replace(/^control-?plane$/, "master"),
  );
  if (names.length + roles.length === 0) return [];

  const check = (flag: string, noun: string, given: readonly string[], known: readonly string[]): void => {
    for (const word of given.filter((each) => !known.includes(each))) {
      problems.error(
        Place.ofOption(flag),
        `there is no ${noun} named ${JSON.stringify(word)}`,
        chooseFrom(word, known),
      );
    }
  };
  check(
    "--instance-group",
    "group",
    names,
    groups.map(({ name }) => name),
  );
  check("--instance-group-roles", "role", roles, ROLES);
  for (const { name } of groups.filter(({ name, karpenter }) => karpenter && names.includes(name))) {
    const remedy = "It does so by itself after an apply. To have it replace one now, run kubectl delete node.";
    problems.error(Place.ofOption("--instance-group"), `Karpenter replaces the machines of ${name}`, remedy);
  }
  const allows = (given: readonly string[], word: string): boolean => given.length === 0 || given.includes(word);
  const chosen = groups.filter(({ name, role }) => allows(names, name) && allows(roles, role));
  if (chosen.length === 0 && problems.errorCount === 0) {
    const message = `no ${names.length > 0 ? "named " : ""}group is a ${roles.join(" or a ")}`;
    problems.error(Place.ofOption("--instance-group-roles"), message, "keelson get topology lists the groups.");
  }
  return chosen.map(({ name }) => name);
}

/** An empty item is kept, and refused: an unset shell variable must not mean every group. */
function itemsOf(lists: readonly string[]): string[] {
  return lists.flatMap((list) => list.split(",")).map((item) => item.trim());
}
