import { expect } from "vitest";
import { made } from "../cloud.js";
import { etcdMembers } from "../inspect.js";
import { cluster, type Lab } from "../lab.js";
import type { Machine } from "../machine.js";
import type { Records } from "../records.js";
import { knockFrom } from "./firewall.js";
import { witnessOn } from "./kubelets.js";
import { expectHealthy } from "./roll.js";
import { expectSecret, succeed, writeSecret } from "./secrets.js";

// For clouds without scaling groups or machine identity. `flags` tell a command how to apply.

/** Runs a command that deletes machines and applies. The lab only stops and starts them. */
export function replacing(lab: Lab, ...args: string[]): Promise<string> {
  const stopScaling = lab.keepScaling();
  return succeed(lab, ...args).finally(stopScaling);
}

/** Of etcd main, and of events. */
export function memberIds(master: Machine): Promise<string[][]> {
  const clusters = ["main", "events"] as const;
  return Promise.all(clusters.map(async (name) => (await etcdMembers(master, name)).map(({ ID }) => ID).sort()));
}

/** `refusal` is what the boot program then says. */
export async function onlyMastersReadTheKeys(lab: Lab, refusal: string): Promise<void> {
  const stored = [...(await lab.cloud.stored())];
  const find = (name: string) =>
    made(
      stored.find(([key]) => key.endsWith(`/${name}`)),
      name,
    );
  const [[key, keys], [tokenKey]] = [find("keys.json"), find("token.json")];
  const setUp = `set -a; source /etc/keelson/environment; cd /var/lib/keelson/boot/program
    source common.sh; source cloud/store.sh; cd "$RUN_DIR"`;
  const read = `${setUp}; store_find "$1" test; cat test`;
  const denied = { status: 1, stderr: expect.stringContaining(refusal) };

  expect(await lab.first("master").run(read, key)).toBe(keys);
  expect(await lab.first("node").attempt(read, key)).toMatchObject(denied);
  expect(await lab.first("node").attempt(`${setUp}; store_put "$1" token.json`, tokenKey)).toMatchObject(denied);
}

/** `path` is where the metadata service has it. It holds the machine's credentials. */
export async function podsMissTheUserData(lab: Lab, path: string): Promise<void> {
  const { gateway } = lab.testbed.site.network;
  for (const machine of [lab.first("master"), lab.first("node")]) {
    const wget = ["wget", "-qO-", "-T3", `http://${gateway}${path}`];

    await expect(lab.kubectl("exec", await witnessOn(lab, machine), "--", ...wget)).rejects.toThrow("timed out");
    expect(await knockFrom(machine, gateway, 80)).toBe("accepted");
  }
}

/** The first master has been terminated. It gives the replacement, which has the same members of etcd. */
export async function statusGivesTheRemedy(
  lab: Lab,
  records: Records,
  lost: Machine,
  ...flags: string[]
): Promise<Machine> {
  const members = await memberIds(lab.first("master"));
  await records.write("without-a-master");

  const { status, stdout } = await lab.operate(["status", cluster]);
  const [, command = ""] = /keelson (rolling-update \S+ --yes)/.exec(stdout) ?? [];
  expect([status, command], stdout).toEqual([2, expect.stringContaining(cluster)]);
  expect(stdout).toContain(`${lost.launch.hostname} is missing`);
  await replacing(lab, ...command.split(" "), ...flags);

  const replacement = lab.first("master");
  expect(replacement.launch).toMatchObject({ group: lost.launch.group, hostname: lost.launch.hostname });
  expect(replacement.launch.id).not.toBe(lost.launch.id);
  await records.write("after-a-master");
  await records.expectIntact();
  expect(await memberIds(replacement)).toEqual(members);
  expect(await replacement.journal("keelson")).not.toContain("Formatting");
  await expectHealthy(lab);
  return replacement;
}

export async function everyKeyIsRotated(lab: Lab, ...flags: string[]): Promise<void> {
  await writeSecret(lab, "first");
  // A restore's scenario leaves it, and a drain would not evict it.
  await lab.kubectl("delete", "pod", "restored", "--ignore-not-found");
  await expectHealthy(lab);

  await replacing(lab, "rotate", "all", cluster, "--yes", "--skip-backup", "--validation-timeout=5m", ...flags);

  await expect(lab.kubectl("get", "--raw", "/api")).rejects.toThrow(/Unauthorized|logged in|tls: /);
  await lab.exportKubeconfig();
  await expectSecret(lab, "first");
  await expectHealthy(lab);
}
