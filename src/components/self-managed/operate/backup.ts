import { InputError, Place, Problems } from "../../../base/problems.js";
import type { Topology } from "../../../model/topology.js";
import { backUpNow } from "../../../operate/backup-now.js";
import { snapshotsUrl } from "../../../operate/backups.js";
import { type BackupOptions, checkServer, durationOf, type Terminal } from "../../../operate/commands.js";
import { interruptibly } from "./session.js";

export async function backUp(
  topology: Topology,
  { timeout, server }: BackupOptions,
  terminal: Terminal,
): Promise<void> {
  const problems = new Problems();
  const timeoutMs = durationOf("--timeout", timeout, problems);
  checkServer(server, problems);
  problems.throwIfFailed();
  await interruptibly(topology, { what: "the wait for the backup", server, terminal }, async (observer, clock) => {
    // Without the API no master's report is fresh, which would hide the cause.
    await observer.client.expect({ method: "GET", path: "/version" });
    const { snapshot, failure, isPossible } = await backUpNow(observer, clock, timeoutMs);
    if (snapshot) terminal.print(`Stored ${snapshotsUrl(observer.store, observer.deployment)}${snapshot.name}.`);
    if (failure === undefined) return;
    const remedy = isPossible
      ? "On a master, journalctl -u keelson has more."
      : "With spec.keelson.etcd.backup.enabled on, apply and run keelson rolling-update.";
    throw InputError.at(Place.ofOption(topology.name), `the backup failed: ${failure}`, remedy);
  });
}
