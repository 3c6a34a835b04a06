import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { afterAll, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { parseAllDocuments } from "yaml";
import { sshKey } from "../../fields/clusters.js";
import { enter, keelson } from "../../support/cli.js";

const VPC = "5a4981aa-9653-4bd1-bef5-d6bff52042e4";
let requests: string[] = [];

const server = createServer((request, response) => {
  requests.push(request.url ?? "");
  response.end(JSON.stringify({ vpcs: [{ id: VPC, region: "ams3", ip_range: "10.110.0.0/20" }], links: {} }));
});

beforeAll(() => once(server.listen(0, "127.0.0.1"), "listening"));
afterAll(() => void server.close());
beforeEach(() => {
  enter();
  requests = [];
  vi.stubEnv("HOME", process.cwd());
  vi.stubEnv("DIGITALOCEAN_API_URL", `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  vi.stubEnv("DIGITALOCEAN_TOKEN", "token");
});

async function create(zone: string, ...flags: string[]) {
  const { code, stdout, stderr, refusal } = await keelson(
    ...["create", "cluster", "demo.k8s.local", "--dry-run", "-o", "yaml", "--zones", zone, "--vpc", VPC, ...flags],
  );
  return { code, said: stderr + refusal, spec: parseAllDocuments(stdout)[0]?.toJS().spec };
}

test("an existing VPC's range is looked up", async () => {
  const { spec } = await create("ams3");
  expect(spec).toMatchObject({ networkID: VPC, networkCIDR: "10.110.0.0/20", subnets: [{ cidr: "10.110.0.0/20" }] });
});

test("a range that is given needs no request", async () => {
  const { spec } = await create("ams3", "--network-cidr", "10.9.0.0/24");
  expect([spec.networkCIDR, requests]).toEqual(["10.9.0.0/24", []]);
});

test("a VPC of another region is refused", async () => {
  expect(await create("fra1")).toMatchObject({ code: 1, said: expect.stringContaining(`no network ${VPC} in fra1`) });
});

test("subnets are refused, and not looked for", async () => {
  const { code, said } = await create("ams3", "--subnets", "mine");
  expect([code, said, requests]).toEqual([1, expect.stringContaining("a network on DigitalOcean has no subnets"), []]);
});

test("two clusters that would share a name are not told to state their accounts", async () => {
  await keelson("create", "cluster", "a.b-c.k8s.local", "--zones", "ams3");
  const { stderr, refusal } = await keelson("create", "cluster", "a-b.c.k8s.local", "--zones", "ams3");
  expect(stderr + refusal).toMatch(/is also that of a.b-c.*Rename the one that is not yet deployed\.$/ms);
});

test("without a token, it says how to do without the look-up", async () => {
  vi.stubEnv("DIGITALOCEAN_TOKEN", "");
  vi.stubEnv("DIGITALOCEAN_ACCESS_TOKEN", "");
  expect((await create("ams3")).said).toMatch(/vpc:read.*give --vpc and --network-cidr\./s);
});

test("the next steps name the token, and the SSH key that the team may have", async () => {
  writeFileSync("key.pub", sshKey(1));
  const stepsOf = async (name: string, ...flags: string[]) =>
    (await keelson("create", "cluster", name, "--zones", "ams3", ...flags)).stdout.split("Next:")[1];
  expect(await stepsOf("a.k8s.local", "--ssh-public-key", "key.pub")).toMatch(
    /sshKeyName.*digitalocean_cluster_token/s,
  );
  expect(await stepsOf("b.k8s.local")).not.toContain("sshKeyName");
});

test.each([
  ["prod", false],
  ["test", true],
])("the key in ~/.ssh is taken only if the Platform names none: stage=%s", async (stage, isTaken) => {
  const defaults = [{ selector: { stage: "prod" }, cluster: { sshKeyName: "team" } }];
  for (const folder of [".ssh", "stacks"]) mkdirSync(folder, { recursive: true });
  writeFileSync(".ssh/id_rsa.pub", sshKey(1));
  writeFileSync(
    "stacks/platform.yaml",
    JSON.stringify({ apiVersion: "keelson/v1", kind: "Platform", spec: { defaults } }),
  );
  const flags = ["--zones=ams3", `--labels=stage=${stage}`, "--dry-run", "-o", "yaml"];
  const { code, stdout } = await keelson("create", "cluster", "a.k8s.local", ...flags);
  expect([code, stdout.includes("SSHCredential")]).toEqual([0, isTaken]);
});
