import { InputError, Place } from "../../../base/problems.js";
import { chooseFrom } from "../../../base/suggest.js";
import type { Topology } from "../../../model/topology.js";
import type { InstanceOptions, Terminal } from "../../../operate/commands.js";
import type { Machine } from "../../../operate/machines.js";
import { replacingOnly } from "../../../operate/roll/environment.js";
import { readJournal } from "../../../operate/roll/lease.js";
import { liveEnvironment } from "../../../operate/roll/live.js";
import { Run } from "../../../operate/roll/run.js";
import { idOf, keyOf, type View } from "../../../operate/roll/view.js";
import type { Observer } from "../../../operate/status/observer.js";
import { preview } from "./roll.js";
import { settingsOf } from "./roll-settings.js";
import { interruptibly } from "./session.js";

/** A rolling update of one machine, with all of its checks. */
export async function deleteInstance(topology: Topology, options: InstanceOptions, terminal: Terminal): Promise<void> {
  const { name } = topology;
  const { instance, server } = options;
  // A mistyped flag is refused before the cloud is asked.
  settingsOf(topology, options);
  await interruptibly(topology, { what: `the deletion of ${instance}`, server, terminal }, async (observer, clock) => {
    const { key, group } = await find(observer, instance);
    const settings = settingsOf(topology, { ...options, instanceGroup: [group] });
    const live = liveEnvironment(observer, settings, clock);
    const excused = brokenBeside(key, await live.observe());
    const env = replacingOnly(
      live,
      (machine) => keyOf(machine) === key,
      (machine) => excused.includes(keyOf(machine)),
    );
    if (!options.yes) return preview(observer, env, settings, terminal);
    await new Run(name, env, settings, settings.validationTimeoutMs).complete();
    terminal.print(`${instance} is deleted, and ${live.replacer ? "the apply" : group} has replaced it.`);
  });
}

/** A broken node serves nothing, so its deletion need not wait for others that are broken too. */
function brokenBeside(key: string, { groups, apiProblem }: View): string[] {
  const nodes = groups.flatMap(({ role, machines }) => (role === "node" ? machines : []));
  const broken = nodes.filter(({ problem }) => problem !== undefined).map(keyOf);
  return apiProblem === undefined && broken.includes(key) ? broken.filter((each) => each !== key) : [];
}

/** After an interruption the machine may be gone, or its successor may have its name. */
async function find({ machines, client }: Observer, id: string): Promise<{ key: string; group: string }> {
  const groups = await machines.groups();
  const all: Machine[] = groups.flatMap((group) => group.machines);
  const machine = all.find((each) => each.id === id);
  // The journal is out of reach while an only master is missing. A standalone machine's ID begins with its name.
  const short = groups.find(({ missing = [] }) => missing.some((name) => id.startsWith(`${name}-`)));
  if (short && !machine) return { key: `${id}@`, group: short.name };
  const journal = await readJournal(client);
  const begun = journal.retiring.find((key) => idOf(key) === id);
  const group = machine?.group ?? (begun && journal.group);
  const key = begun ?? (machine && keyOf(machine));
  if (key && group) return { key, group };
  const ids = all.map((each) => each.id);
  throw InputError.at(Place.ofOption(id), "this cluster has no such instance", chooseFrom(id, ids));
}
