import { printable } from "../../../base/escape.js";
import { InputError, Place, Problems } from "../../../base/problems.js";
import { chooseFrom } from "../../../base/suggest.js";
import { table } from "../../../base/table.js";
import { isStandalone } from "../../../model/standalone.js";
import type { BackupCopy, Topology } from "../../../model/topology.js";
import { readRestore, readSnapshots, requestRestore, type Snapshot, snapshotsUrl } from "../../../operate/backups.js";
import {
  checkApplyOptions,
  checkServer,
  durationOf,
  type RestoreOptions,
  type Terminal,
} from "../../../operate/commands.js";
import { type Deployment, readDeployment, refuseKopsStore } from "../../../operate/deployment.js";
import { writeEncryption } from "../../../operate/keys/encryption.js";
import { operatorOf } from "../../../operate/operator.js";
import { keysToRestore } from "../../../operate/restore/keys.js";
import { recordReplacement } from "../../../operate/restore/missing.js";
import { chooseCopy, type Origin, readCopies } from "../../../operate/restore/origin.js";
import type { Store, StoreReader } from "../../../operate/store.js";
import { awaitRestore, replaceEveryMachine, STATES } from "./restore-outcome.js";
import { withMachines } from "./with-machines.js";

export async function restoreEtcd(topology: Topology, options: RestoreOptions, terminal: Terminal): Promise<void> {
  const problems = new Problems();
  const waitMs = durationOf("--wait", options.wait ?? "0", problems);
  checkApplyOptions(topology, options, problems);
  checkServer(options.server, problems);
  const copy = options.fromCopy ? topology.backup?.copy : undefined;
  if (options.fromCopy && !copy) {
    const remedy = "Set spec.keelson.etcd.backup.copyTo as the lost cluster had it, and apply.";
    problems.error(Place.ofOption("--from-copy"), "the manifest names no second bucket", remedy);
  }
  if (options.deployment !== undefined && !options.fromCopy) {
    problems.error(Place.ofOption("--deployment"), "only the second bucket has other deployments", "Add --from-copy.");
  }
  problems.throwIfFailed();

  const operator = operatorOf(topology);
  const store = await operator.openStore();
  let copies: StoreReader | undefined;
  try {
    const deployment = await readDeployment(store, topology);
    await refuseKopsStore(store, topology.name, deployment);
    if (options.yes || options.wait === undefined) {
      copies = copy && (await operator.openCopy(copy));
      const origin =
        copy && copies
          ? await copiedOrigin(copies, copy, deployment, options, terminal)
          : { store, id: deployment.id, snapshots: await readSnapshots(store, deployment) };
      await request(topology, { store, deployment, origin }, options, terminal);
    }
    if (options.wait === undefined) return;
    await awaitRestore(topology, { store, deployment, waitMs, server: options.server }, terminal);
  } finally {
    store.close();
    copies?.close();
  }
}

async function copiedOrigin(
  store: StoreReader,
  copy: BackupCopy,
  own: Deployment,
  options: RestoreOptions,
  terminal: Terminal,
): Promise<Origin> {
  const copies = await readCopies(store, copy, own);
  const rows = copies.map(({ id, cluster, region, snapshots }) => [
    id === own.id ? `${id} (this one)` : id,
    cluster ?? null,
    region ?? null,
    snapshots[0]?.name ?? null,
  ]);
  if (rows.length > 0)
    terminal.print(printable([...table(["DEPLOYMENT", "CLUSTER", "REGION", "NEWEST"], rows), "\n"].join("\n")));
  return chooseCopy(store, copies, options.deployment);
}

async function request(
  topology: Topology,
  { store, deployment, origin }: { readonly store: Store; readonly deployment: Deployment; readonly origin: Origin },
  options: RestoreOptions,
  terminal: Terminal,
): Promise<void> {
  const { name } = topology;
  const { discardData = false } = options;
  const { snapshots, source } = origin;
  const isForeign = source?.deployment !== undefined;
  const now = Math.floor(Date.now() / 1000);
  const snapshot = choose(topology, snapshots, options.snapshot);
  const last = await readRestore(store, deployment, now);

  if (!options.yes)
    terminal.print([printable(`In ${snapshotsUrl(origin.store, origin)}:`), ...listing(snapshots), "\n"].join("\n"));
  if (last) terminal.print(`The last request, for ${last.request.snapshot.name}, ${STATES[last.state]}.`);
  terminal.print(isForeign ? recoveryPreview(name, snapshot) : preview(name, snapshot, discardData));
  if (snapshot.kubernetesVersion !== topology.kubernetesVersion) {
    terminal.note(
      printable(`The snapshot is of Kubernetes ${snapshot.kubernetesVersion}, not ${topology.kubernetesVersion}.`),
    );
  }
  const keys = await keysToRestore(topology, store, deployment, origin, snapshot);
  const consent = isForeign && !discardData ? "--discard-data and --yes" : "--yes";
  if (!options.yes) return terminal.print(`Nothing was changed. Add ${consent} to make the request.`);
  if (isForeign && !discardData) {
    const message = "another deployment's snapshot replaces all that this cluster holds";
    throw InputError.at(Place.ofOption(name), message, "Add --discard-data to accept that.");
  }
  // Masters that have begun hold that request's data, and would not give it up for another.
  if (last?.state === "open" && !discardData) {
    const remedy = "On a master, journalctl -u keelson says why it waits. To start over, add --discard-data.";
    throw InputError.at(Place.ofOption(name), "a restore is already under way", remedy);
  }
  if (isForeign && isStandalone(topology)) {
    await withMachines(topology, options, terminal, async (cloud, replacer) => replacer?.confirm(await cloud.groups()));
  }
  if (keys) await writeEncryption(store, deployment, keys);
  const made = await requestRestore(store, deployment, { snapshot, discardData, source }, now);
  const next = options.wait === undefined ? " Run this with --wait in place of --yes to see the outcome." : "";
  terminal.print(`Requested. Masters act on it until ${timeOf(made.expires)}.${next}`);
  if (!isForeign) return;
  await withMachines(topology, options, terminal, (cloud, replacer) => replaceEveryMachine(cloud, replacer, terminal));
  await recordReplacement(store, deployment, made);
}

function choose({ name, backup }: Topology, snapshots: readonly Snapshot[], wanted: string | undefined): Snapshot {
  const [newest] = snapshots;
  if (!newest) {
    const remedy = backup
      ? "Masters take the first once the API answers. On one, journalctl -u keelson says why a backup failed."
      : "Backups are off: see spec.keelson.etcd.backup.enabled.";
    const elsewhere = backup?.copy ? " For a lost cluster's, add --from-copy." : "";
    throw InputError.at(Place.ofOption(name), "the store has no snapshot of this cluster", remedy + elsewhere);
  }
  const snapshot = wanted === undefined ? newest : snapshots.find((each) => each.name === wanted);
  if (snapshot) return snapshot;
  const names = snapshots.map((each) => each.name);
  const message = `there is no snapshot named ${JSON.stringify(wanted)}`;
  throw InputError.at(Place.ofOption("--snapshot"), message, chooseFrom(wanted ?? "", names));
}

function listing(snapshots: readonly Snapshot[]): string[] {
  const rows = snapshots.map(({ name, time, bytes, revision, kubernetesVersion }) => [
    name,
    timeOf(time),
    `${Math.ceil(bytes / 2 ** 20)} MiB`,
    String(revision),
    kubernetesVersion,
  ]);
  return table(["SNAPSHOT", "TAKEN", "SIZE", "REVISION", "KUBERNETES"], rows);
}

function preview(cluster: string, { name, time }: Snapshot, discardData: boolean): string {
  const who = discardData
    ? "Every master stops its control plane and sets its data aside, and events start empty."
    : "Only masters with a blank volume take part, and only if etcd has no quorum.";
  return `Restoring ${name} takes ${cluster} back to ${timeOf(time)}, and later changes are lost.\n${who}`;
}

function recoveryPreview(cluster: string, { name, time }: Snapshot): string {
  return [
    `Restoring ${name} makes ${cluster} what another deployment was at ${timeOf(time)}. It keeps its own CAs.`,
    "Every master and node is terminated without a drain, and their replacements start from the snapshot.",
    "If the other cluster still runs, stop it first: both would run the same workloads.",
  ].join("\n");
}

function timeOf(seconds: number): string {
  return new Date(seconds * 1000).toISOString().replace(".000Z", "Z");
}
