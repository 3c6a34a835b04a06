import { gunzipSync } from "node:zlib";
import { expect } from "vitest";
import { elements } from "../../support/moto.js";
import { type Aws, offsite } from "../aws/cloud.js";
import { eventually } from "../eventually.js";
import { cluster, type Lab } from "../lab.js";

export const copySettings = {
  "spec.keelson.etcd.backup": { copyTo: { url: `s3://${offsite.bucket}/etcd`, region: offsite.region } },
};

export async function createSecondBucket(lab: Lab<Aws>): Promise<void> {
  await lab.cloud.moto.request("s3", `/${offsite.bucket}`, { method: "PUT" });
}

/** Its value is `the value of NAME`. */
export async function writeSecret(lab: Lab, name: string): Promise<void> {
  const data = { value: btoa(`the value of ${name}`) };
  await lab.applyObjects({ apiVersion: "v1", kind: "Secret", metadata: { name }, data });
}

export async function expectSecret(lab: Lab, name: string): Promise<void> {
  const value = await eventually(() => lab.kubectl("get", "secret", name, "-o", "jsonpath={.data.value}"));
  expect(atob(value)).toBe(`the value of ${name}`);
}

export async function succeed(lab: Lab, ...args: string[]): Promise<string> {
  const outcome = await lab.operate(args);
  expect(outcome, outcome.stderr).toMatchObject({ status: 0 });
  return outcome.stdout + outcome.stderr;
}

/** Takes one now, and gives its copy in the second bucket. */
export async function snapshotNow(lab: Lab<Aws>): Promise<Buffer> {
  const [name] = /\d{8}T\d{6}Z/.exec(await succeed(lab, "backup", cluster)) ?? [];
  const keys = elements(await lab.cloud.moto.request("s3", `/${offsite.bucket}?list-type=2`), "Key");
  const part = keys.find((key) => key.endsWith(`/${name}/snapshot.db.gz.000`));
  return gunzipSync(await (await lab.cloud.moto.call("s3", `/${offsite.bucket}/${part}`)).arrayBuffer());
}

/** The files under that path of every master's volume that hold the text. */
export async function filesHolding(lab: Lab, text: string, path = "data"): Promise<string[]> {
  const search = 'grep -rlaF "$1" "/mnt/etcd-main/$2" || (($? == 1))';
  const found = await Promise.all(lab.machines("master").map((master) => master.run(search, text, path)));
  return found.join("").split("\n").filter(Boolean);
}

export async function statusJson(lab: Lab) {
  return JSON.parse((await lab.operate(["status", cluster, "-o", "json"])).stdout);
}
