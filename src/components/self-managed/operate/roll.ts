import { count } from "../../../base/count.js";
import { printable } from "../../../base/escape.js";
import { type Row, table } from "../../../base/table.js";
import type { Amount, Topology } from "../../../model/topology.js";
import type { RollOptions, Terminal } from "../../../operate/commands.js";
import { purposeOf } from "../../../operate/engine/replacer.js";
import { operatorOf } from "../../../operate/operator.js";
import type { Environment } from "../../../operate/roll/environment.js";
import { readJournal } from "../../../operate/roll/lease.js";
import { liveEnvironment } from "../../../operate/roll/live.js";
import { groupsInOrder, outdatedIn, reasonFor, toTerminate, withForce } from "../../../operate/roll/outdated.js";
import { findBlockers, throwIfBlocked } from "../../../operate/roll/preflight.js";
import { Run } from "../../../operate/roll/run.js";
import { unappliedNotice } from "../../../operate/roll/skew.js";
import type { GroupView, Journal, Request, View } from "../../../operate/roll/view.js";
import type { Observer } from "../../../operate/status/observer.js";
import { replaceUnchecked } from "./roll-cloud-only.js";
import { type Settings, settingsOf } from "./roll-settings.js";
import { interruptibly } from "./session.js";

export async function rollingUpdate(topology: Topology, options: RollOptions, terminal: Terminal): Promise<void> {
  const { name } = topology;
  const settings = settingsOf(topology, options);
  if (options.list) return listStale(topology, settings, terminal);
  if (options.cloudonly) return replaceUnchecked(topology, settings, options.yes ?? false, terminal);
  await interruptibly(
    topology,
    { what: "the rolling update", server: options.server, terminal },
    async (observer, clock) => {
      const env = liveEnvironment(observer, settings, clock);
      if (!options.yes) return preview(observer, env, settings, terminal);
      const replaced = await new Run(name, env, settings, settings.validationTimeoutMs).complete();
      terminal.print(`The rolling update is complete. This run replaced ${count(replaced, "machine")}.`);
    },
  );
}

/** What a run would replace, as far as the cloud knows. A pipeline's read-only identity can ask this. */
async function listStale(topology: Topology, { groups: asked }: Settings, terminal: Terminal): Promise<void> {
  const rolled = topology.groups
    .filter(({ karpenter, rollingUpdate }) => !karpenter && rollingUpdate.drainAndTerminate)
    .map(({ name }) => name)
    .filter((name) => asked.length === 0 || asked.includes(name));
  const cloud = await operatorOf(topology).openMachines();
  const groups = await cloud.groups().finally(() => cloud.close());
  for (const { id, group, state, isStale, isDetached } of groups.flatMap(({ machines }) => machines)) {
    if (rolled.includes(group) && state !== "leaving" && (isStale || isDetached)) terminal.print(`${group} ${id}`);
  }
}

export async function preview(
  { topology, client }: Observer,
  env: Environment,
  settings: Settings,
  terminal: Terminal,
): Promise<void> {
  const view = await env.observe();
  const { apiProblem } = view;
  const journal = withForce(apiProblem === undefined ? await readJournal(client) : { retiring: [] }, view, settings);
  terminal.print(`${previewTable(view, journal, settings)}\n\n`);
  const notice = unappliedNotice(view, settings);
  if (notice) terminal.note(printable(notice));
  const pending = (await env.replacer?.pending(view.groups)) ?? [];
  if (env.replacer && pending.length > 0) {
    // A run makes these first, and until then the cluster's health says nothing of what it would do next.
    throwIfBlocked(topology.name, await env.replacer.blockers(view.groups));
    const rest = toTerminate(view, journal, settings).length;
    const then = rest > 0 ? `, and then to replace ${count(rest, "machine")}` : "";
    return terminal.print(`Nothing was changed. Add --yes to ${purposeOf(pending, view.groups)}${then}.`);
  }
  throwIfBlocked(topology.name, await findBlockers(env, view, journal, settings));
  terminal.print(verdict(toTerminate(view, journal, settings).length, journal));
}

/** A row for each group, in the order of their turns. */
export function previewTable(view: View, journal: Journal, request: Request): string {
  const rows = groupsInOrder(view, journal, request).map((group): Row => {
    const outdated = outdatedIn(group, journal);
    const reasons = new Set(outdated.map((machine) => reasonFor(machine, journal)));
    const present = group.machines.filter(({ state }) => state !== "leaving");
    const missing = group.missing?.length ?? 0;
    const why = [...(missing > 0 ? ["missing"] : []), ...reasons].join(", ");
    const plan = why ? [why, methodOf(group)] : [null, null];
    return [group.name, group.role, String(present.length), String(outdated.length + missing), ...plan];
  });
  return table(["GROUP", "ROLE", "MACHINES", "TO REPLACE", "WHY", "HOW"], rows).join("\n");
}

function verdict(toTerminate: number, { group }: Journal): string {
  const resumed = group === undefined ? "" : `An earlier run stopped at ${group}. `;
  if (toTerminate > 0) return `${resumed}Nothing was changed. Add --yes to replace ${count(toTerminate, "machine")}.`;
  return resumed ? `${resumed}Add --yes to finish it.` : "No machine is to be replaced.";
}

function methodOf({ role, policy, missing }: GroupView): string {
  if (!policy.drainAndTerminate) return "left to you: drainAndTerminate is false";
  if (missing) return "one at a time, by an apply";
  if (role === "master") return "in place";
  return `${textOf(policy.maxSurge)} extra, ${textOf(policy.maxUnavailable)} unavailable`;
}

function textOf(amount: Amount): string {
  return "count" in amount ? String(amount.count) : `${amount.percent}%`;
}
