import { setTimeout } from "node:timers/promises";
import { count } from "../../../base/count.js";
import { printable } from "../../../base/escape.js";
import { InputError, Place } from "../../../base/problems.js";
import { table } from "../../../base/table.js";
import type { Topology } from "../../../model/topology.js";
import { type RestoreRequest, type RestoreState, readRestore } from "../../../operate/backups.js";
import type { Terminal } from "../../../operate/commands.js";
import type { Deployment } from "../../../operate/deployment.js";
import type { Replacer } from "../../../operate/engine/replacer.js";
import { connect } from "../../../operate/kubernetes/connect.js";
import type { Machines } from "../../../operate/machines.js";
import { operatorOf } from "../../../operate/operator.js";
import { findMissing, isSettled, lacksReplacement } from "../../../operate/restore/missing.js";
import type { StoreReader } from "../../../operate/store.js";

const POLL_MS = 5000;

export const STATES: Readonly<Record<RestoreState, string>> = {
  open: "is waiting for the masters",
  restored: "was carried out",
  refused: "was refused, since etcd had a quorum and --discard-data was not given",
  expired: "expired before it was carried out",
};

/**
 * The restored cluster knows none of these machines, and would give their ranges of pod addresses to others. Masters go
 * first, so that no new node joins them.
 */
export async function replaceEveryMachine(
  cloud: Machines,
  replacer: Replacer | undefined,
  terminal: Terminal,
): Promise<void> {
  const groups = await cloud.groups();
  const machines = ["master", "node"]
    .flatMap((wanted) => groups.flatMap(({ role, machines }) => (role === wanted ? machines : [])))
    // A standalone machine must be gone before the apply, so one that is leaving is waited for too.
    .filter(({ state }) => replacer || state !== "leaving");
  for (const machine of machines) await cloud.terminate(machine);
  await replacer?.make(await cloud.groups());
  const next = replacer ? "The apply has made them again." : "Their groups will replace them.";
  terminal.print(`Terminated ${count(machines.length, "machine")}. ${next}`);
}

interface Waiting {
  readonly store: StoreReader;
  readonly deployment: Deployment;
  readonly waitMs: number;
  readonly server: string | undefined;
}

/** Waits for the last request to be carried out, and lists the volumes and load balancers that are gone. */
export async function awaitRestore(topology: Topology, waiting: Waiting, terminal: Terminal): Promise<void> {
  const { store, deployment, server } = waiting;
  const request = await settledRequest(topology.name, waiting);
  terminal.print(`${request.snapshot.name} is restored.`);
  const cloud = await operatorOf(topology).openInventory();
  const client = connect(topology, store, deployment, { server });
  const missing = await findMissing({ store, deployment, client }, request, cloud).finally(cloud.close);
  if (missing.length === 0) return terminal.print("Every volume and load balancer that it refers to exists.");
  const rows = missing.map(({ kind, name, usedBy }) => [kind, name, usedBy]);
  const lines = [
    `These no longer exist in ${topology.region}:`,
    ...table(["KIND", "NAME", "USED BY"], rows),
    "",
    "Pods that claim a missing volume wait until you replace it. New load balancers have new addresses, so check your DNS.",
  ];
  terminal.print(printable(lines.join("\n")));
}

async function settledRequest(cluster: string, { store, deployment, waitMs }: Waiting): Promise<RestoreRequest> {
  const place = Place.ofOption(cluster);
  for (const deadline = performance.now() + waitMs; ; await setTimeout(POLL_MS)) {
    const last = await readRestore(store, deployment, Math.floor(Date.now() / 1000));
    if (!last) throw InputError.at(place, "no restore has been requested", "Add --yes to request one.");
    const { request, state } = last;
    if (await lacksReplacement(store, deployment, request)) {
      const message = "the recovery was interrupted before it had terminated every machine";
      throw InputError.at(place, message, "Repeat it, with --from-copy, --discard-data and --yes.");
    }
    if (state === "restored" && (await isSettled(store, deployment, request))) return request;
    if (state === "refused" || state === "expired") {
      throw InputError.at(place, `the request for ${request.snapshot.name} ${STATES[state]}`, "Make another.");
    }
    if (performance.now() >= deadline) {
      const what = state === "open" ? STATES.open : "was carried out, but no master has seen its API server ready";
      const remedy = `keelson status ${cluster} says why. To go on waiting, run this with --wait and without --yes.`;
      throw InputError.at(place, `the request for ${request.snapshot.name} ${what}`, remedy);
    }
  }
}
