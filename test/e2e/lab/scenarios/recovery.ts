import { expect } from "vitest";
import { attempt } from "../../support/command.js";
import { Terraform } from "../../support/terraform.js";
import type { Aws } from "../aws/cloud.js";
import { cluster, type Lab } from "../lab.js";
import { expectHealthy } from "./roll.js";
import { succeed } from "./secrets.js";

/** The cluster must have no deletion protection. */
export async function destroyEverything(lab: Lab<Aws>): Promise<void> {
  const { workspace, cloud } = lab;
  await lab.terminate(...lab.machines());
  await cloud.dropRoutes();
  const args = ["dist/keelson.js", "delete", "cluster", cluster, "--delete-volumes", "--delete-backups", "--yes"];
  const deleted = await attempt("node", args, {
    cwd: workspace.folder,
    env: { AWS_ENDPOINT_URL: cloud.moto.endpoint },
  });
  expect(deleted.status, deleted.stderr).toBe(0);
  const terraform = new Terraform(workspace.path("out/terraform", cluster), cloud.moto.env);
  expect(await terraform.destroy()).toMatchObject({ status: 0 });
  await expect(cloud.stored()).rejects.toThrow(/NoSuchBucket/);
}

/** Into a cluster that has booted empty. It gives what the command printed. */
export async function restoreFromCopy(lab: Lab<Aws>): Promise<string> {
  const restore = ["restore", "etcd", cluster, "--from-copy"];
  expect(await succeed(lab, ...restore)).toContain("Add --discard-data and --yes");
  const stopScaling = lab.keepScaling();
  try {
    const printed = await succeed(lab, ...restore, "--discard-data", "--yes", "--wait=5m");
    await expectHealthy(lab);
    return printed;
  } finally {
    await stopScaling();
  }
}
