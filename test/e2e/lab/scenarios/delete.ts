import { expect } from "vitest";
import { attempt } from "../../support/command.js";
import { actAsControllers, ask } from "../../support/controllers.js";
import { inventory } from "../../support/inventory.js";
import { elements, type Moto } from "../../support/moto.js";
import { Terraform } from "../../support/terraform.js";
import { Workspace } from "../../support/workspace.js";
import type { Aws } from "../aws/cloud.js";
import { cluster, type Lab } from "../lab.js";

/** Its name, its tags and its groups' names all start with the lab cluster's. */
const neighbour = `${cluster}.au`;
/** What moto's account has from the start, or never deletes after a machine. */
const NEVER_EMPTY = ["vpcs", "subnets", "routeTables", "securityGroups", "interfaces", "volumes", "snapshotsOf"];

export async function deleteAndDestroy(lab: Lab<Aws>): Promise<void> {
  const { workspace } = lab;
  const { moto } = lab.cloud;
  const terraform = new Terraform(workspace.path("out/terraform", cluster), moto.env);
  const place = { cwd: workspace.folder, env: { AWS_ENDPOINT_URL: moto.endpoint } };
  const keelson = (...flags: string[]) =>
    attempt("node", ["dist/keelson.js", "delete", "cluster", cluster, ...flags], place);
  const zone = await moto.createHostedZone("example.org");
  const listResources = async (): Promise<Record<string, string[]>> => ({
    ...(await inventory(moto, zone)),
    ...(await controllersResources(moto)),
  });
  const ownState = [...(await terraform.resourcesByType()).values()].flat();
  const own = await actAsControllers(moto, terraform, cluster, "own");
  const alone = await listResources();

  async function liftProtection() {
    expect(await keelson("--yes")).toMatchObject({ status: 1, stderr: expect.stringContaining("protection is on") });
    workspace.editCluster(cluster, "spec.keelson.deletionProtection", false);
    expect(await keelson("--yes")).toMatchObject({ status: 1, stderr: expect.stringContaining("still on") });
    await workspace.keelson("synth");
    await terraform.apply("aws_s3_object.deployment_lab-k8s-local");
  }
  const [theirs] = await Promise.all([applyNeighbour(moto, workspace), liftProtection()]);
  const both = await listResources();
  const versionsIn = async (bucket: string) => elements(await moto.request("s3", `/${bucket}?versions`), "Key");
  const theirObjects = await versionsIn(theirs.bucket);

  const preview = await keelson();
  expect(preview.stdout).toMatch(new RegExp(`^remove +instance +${own.machine}`, "m"));
  expect(preview.stdout).toMatch(new RegExp(`^keep.* volume +${own.volume}`, "m"));
  expect(await listResources()).toEqual(both);

  // The lab's machines are not moto's, so they are switched off just before the command ends moto's own.
  await lab.terminate(...lab.machines());
  const deleted = await keelson("--yes");
  expect(deleted, deleted.stderr).toMatchObject({ status: 0, stdout: expect.stringContaining("DESTROY DELETES") });
  const afterwards = await listResources();
  expect(afterwards.volumes).toContain(own.volume);
  // The destroy would hide these, by deleting the table and the group that hold them.
  for (const kind of ["podRoutes", "loadBalancerRules"]) {
    expect(both[kind]).not.toEqual([]);
    expect(afterwards[kind]).toEqual(both[kind]?.filter((item) => !alone[kind]?.includes(item)));
  }
  const written = (await versionsIn(own.bucket)).filter((key) => !key.startsWith("config/"));
  expect(written.filter((key) => !/^secrets\/backups\/|\/(backups|encryption)\.json$/.test(key))).toEqual([]);
  expect(written).not.toEqual([]);

  expect(await terraform.destroy()).toMatchObject({ status: 0, stderr: "" });
  const again = await keelson("--delete-volumes", "--delete-backups", "--yes");
  expect(again.status, again.stderr).toBe(0);

  const left = await listResources();
  const ownIds = new Set([...ownState.flatMap(({ id, name }) => [id, name]), ...Object.values(own), "k8s-elb-own"]);
  // Every VPC has a security group of this name, which goes with it.
  ownIds.delete("default");
  for (const [kind, items] of Object.entries(both)) {
    const neighbours = items.filter((item) => !alone[kind]?.includes(item));
    if (kind === "records") continue;
    if (!NEVER_EMPTY.includes(kind)) expect(left[kind], kind).toEqual(neighbours);
    expect(left[kind], kind).toEqual(expect.arrayContaining(neighbours));
    expect(
      left[kind]?.filter((item) => ownIds.has(item)),
      kind,
    ).toEqual([]);
  }
  expect(await versionsIn(theirs.bucket)).toEqual(theirObjects);
  expect((await keelson()).stdout).toContain(`Nothing of ${cluster} is left`);
}

async function applyNeighbour(moto: Moto, beside: Workspace) {
  const workspace = new Workspace();
  const flags = ["--zones=us-east-1a", "--dns=none", "--node-count=1", `--image=${beside.images(cluster)[0]}`];
  await workspace.keelson("create", "cluster", neighbour, ...flags);
  await workspace.keelson("synth");
  const terraform = new Terraform(workspace.path("out/terraform", neighbour), moto.env);
  await terraform.init();
  await terraform.apply();
  return actAsControllers(moto, terraform, neighbour, "theirs");
}

async function controllersResources(moto: Moto): Promise<Record<string, string[]>> {
  const running = { "Filter.1.Name": "instance-state-name", "Filter.1.Value.1": "running" };
  const idsOf = (xml: string, element: string) => [...new Set(elements(xml, element))].sort();
  const rules = (await ask(moto, "ec2", "DescribeSecurityGroupRules")).split("<item>");
  return {
    machines: idsOf(await ask(moto, "ec2", "DescribeInstances", running), "instanceId"),
    classicLoadBalancers: idsOf(await ask(moto, "classic", "DescribeLoadBalancers"), "LoadBalancerName"),
    podRoutes: idsOf(await ask(moto, "ec2", "DescribeRouteTables"), "instanceId"),
    loadBalancerRules: idsOf(rules.filter((rule) => rule.includes("<fromPort>31000<")).join(), "securityGroupRuleId"),
  };
}
