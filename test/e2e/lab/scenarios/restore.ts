import { expect } from "vitest";
import { run } from "../../support/command.js";
import { eventually } from "../eventually.js";
import { allReady, etcdHolds, etcdMembers, kubectlOn } from "../inspect.js";
import { cluster, type Lab } from "../lab.js";

const container = (name: string, script: string) => ({ name, image: "busybox:1", command: ["sh", "-c", script] });

/** For `spec.keelson.etcd`. A test brings snapshots forward, so that none takes the processors at another time. */
export const etcdSettings = {
  corruptionChecks: true,
  backup: {
    interval: "24h",
    retention: "1m",
    initImage: "gcr.io/etcd-development/etcd",
    container: {
      ...container("ship", "[ -s /backup/snapshot.db ] && echo shipped $CLUSTER"),
      volumeMounts: [{ name: "etcd-backup", mountPath: "/backup" }],
    },
    cleanupContainer: container("clean", "echo cleaned $CLUSTER"),
  },
};

export function restore(lab: Lab, ...flags: string[]): Promise<string> {
  const args = ["dist/keelson.js", "restore", "etcd", cluster, ...flags];
  return run("node", args, { cwd: lab.workspace.folder, env: lab.cloud.operator });
}

export async function snapshotNames(lab: Lab): Promise<string[]> {
  return (await restore(lab)).match(/^\d{8}T\d{6}Z(?= +\S+ +\d+ MiB)/gm) ?? [];
}

const write = (lab: Lab, name: string) => eventually(() => lab.kubectl("create", "secret", "generic", name));

async function expectOnly(lab: Lab, kept: string, undone: string): Promise<void> {
  const masters = lab.machines("master");
  for (const master of masters) {
    await eventually(async () => {
      const names = await kubectlOn(master, "get", "secrets", "-o", "name");
      expect(names).toContain(`secret/${kept}\n`);
      expect(names).not.toContain(`secret/${undone}\n`);
    });
    await allReady(master, lab.machines());
    for (const name of ["main", "events"] as const) {
      await eventually(async () => {
        const voters = (await etcdMembers(master, name)).filter(({ isLearner }) => !isLearner);
        expect(voters.map(({ name }) => name).sort()).toEqual(masters.map(({ launch }) => launch.group).sort());
      });
    }
  }
  expect(await restore(lab)).toContain("was carried out");
}

export async function snapshotsAreTaken(lab: Lab): Promise<void> {
  await eventually(async () => expect(await snapshotNames(lab)).not.toEqual([]));
  const log = (job: string) => lab.kubectl("-n", "kube-system", "logs", `job/${job}`);
  await eventually(async () => expect(await log("etcd-backup")).toBe(`shipped ${cluster}\n`));
  await lab.kubectl("-n", "kube-system", "create", "job", "cleanup", "--from=cronjob/etcd-backup-cleanup");
  await eventually(async () => expect(await log("cleanup")).toBe(`cleaned ${cluster}\n`));
}

export async function everyVolumeIsLost(lab: Lab): Promise<void> {
  await write(lab, "before-snapshot");
  expect(await lab.operate(["backup", cluster])).toMatchObject({ status: 0 });
  await write(lab, "after-snapshot");
  const lost = lab.machines("master");
  await lab.terminate(...lost);
  for (const { launch } of lost) for (const name of ["main", "events"]) lab.cloud.etcdDisk(launch.group, name).lose();
  const blank = await lab.replaceLost();
  for (const master of blank) await master.hasLogged("keelson", "has formed before but has no quorum");

  expect(await restore(lab, "--yes")).toContain("Requested.");

  await expectOnly(lab, "before-snapshot", "after-snapshot");
  for (const master of blank) expect(await etcdHolds(master, "events", "/registry/events/default/first")).toBe(false);
  // The node outlived the loss, and must notice new work although it had seen later revisions.
  const overrides = JSON.stringify({ spec: { nodeName: lab.machines("node")[0]?.launch.id } });
  const pod = ["restored", "--image=busybox:1", "--restart=Never", `--overrides=${overrides}`];
  await eventually(() => lab.kubectl("run", ...pod, "--command", "--", "hostname"));
  await eventually(async () => expect(await lab.kubectl("logs", "restored")).toBe("restored\n"));
}

/** After `everyVolumeIsLost`, whose snapshot it uses. */
export async function aRunningClusterIsTakenBack(lab: Lab): Promise<void> {
  await write(lab, "mistake");
  await restore(lab, "--yes");
  await eventually(async () => expect(await restore(lab)).toContain("was refused"));
  await lab.kubectl("get", "secret", "mistake");

  await restore(lab, "--discard-data", "--yes");

  await expectOnly(lab, "before-snapshot", "mistake");
  for (const master of lab.machines("master")) await master.run("ls /mnt/etcd-main/before-*/member/snap/db");
}
