import { describe, expect, test } from "vitest";
import { nodesOn } from "./lab/inspect.js";
import { cluster, Lab } from "./lab/lab.js";
import { OpenStack } from "./lab/openstack/cloud.js";
import { Records } from "./lab/records.js";
import { onlyMastersReachEtcd, onlyTheOfficeGetsIn } from "./lab/scenarios/firewall.js";
import { deployWitnesses, kubeletsAnswer, podsReachOneAnother } from "./lab/scenarios/kubelets.js";
import { everyVolumeIsLost, snapshotNames } from "./lab/scenarios/restore.js";
import { expectHealthy, goneOf, roll, staleMachines } from "./lab/scenarios/roll.js";
import { succeed } from "./lab/scenarios/secrets.js";
import {
  everyKeyIsRotated,
  onlyMastersReadTheKeys,
  podsMissTheUserData,
  replacing,
  statusGivesTheRemedy,
} from "./lab/scenarios/standalone.js";
import { story } from "./lab/story.js";
import { labIsInstalled } from "./lab/toolset.js";
import { inventory } from "./openstack/inventory.js";
import { offer } from "./openstack/services.js";
import { openStackIsInstalled } from "./openstack/site.js";
import type { Terraform } from "./support/terraform.js";

const canRun = labIsInstalled && openStackIsInstalled;
const wholeRoll = { timeout: 1_500_000 };

// No command is given --apply-command, so Keelson runs Terraform itself.
describe.skipIf(!canRun)("servers that boot from OpenStack's real services (stage openstack)", () => {
  let lab: Lab<OpenStack>;
  let terraform: Terraform;
  let records: Records;

  story(async () => {
    lab = await Lab.create(OpenStack);
    records = new Records(lab);
    await lab.writeManifest();
    terraform = await lab.apply();
    return lab;
  });

  test("three masters and a node become Ready under their servers' IDs, and an exported kubeconfig works", async () => {
    await lab.boot();

    const objects = await nodesOn(lab.first("master"));
    expect(objects).toHaveLength(4);
    expect(objects.map(({ spec }) => spec.providerID).sort()).toEqual(
      lab.cloud.scaling.applied.servers.map(({ id }) => `openstack:///${id}`).sort(),
    );
    await deployWitnesses(lab);
    await records.write("first");
  });

  test("status finds it healthy", () => expectHealthy(lab));

  test("pods reach one another, and every master reaches every kubelet", async () => {
    await podsReachOneAnother(lab);
    await kubeletsAnswer(lab);
  });

  test("the controller's routes and address pairs leave the plan empty", async () => {
    expect(await terraform.plan()).toEqual([]);
  });

  test("the API and SSH answer the allowed range, and no other", () => onlyTheOfficeGetsIn(lab));

  test("only masters reach etcd", () => onlyMastersReachEtcd(lab));

  test("a backup is stored in Swift", async () => {
    const [name] = /\d{8}T\d{6}Z/.exec(await succeed(lab, "backup", cluster));

    expect(await snapshotNames(lab)).toContain(name);
  });

  test("none of that was refused by an access rule or a policy", () => {
    expect(lab.cloud.refusalsBeyondBooting).toEqual([]);
  });

  test("a master's credential reads the cluster's keys, and a node's neither reads them nor writes", async () => {
    await onlyMastersReadTheKeys(lab, "the store answered 401");
    lab.cloud.refusals.clear();
  });

  test("no credential's secret is in the store or a log, and a node has only its own", async () => {
    const credentials = await terraform.resources("openstack_identity_application_credential_v3");
    const secrets = credentials.map(({ secret }) => String(secret));
    const logs = await Promise.all(lab.machines().map((machine) => machine.journal()));
    const readable = [...(await lab.cloud.stored()).values(), ...logs].join();
    const ofNode = await lab.first("node").run("cat /etc/keelson/environment");

    expect(secrets.filter((secret) => readable.includes(secret))).toEqual([]);
    expect([secrets.length, secrets.filter((secret) => ofNode.includes(secret)).length]).toEqual([3, 1]);
  });

  test("pods cannot reach the user data in the metadata service", () =>
    podsMissTheUserData(lab, "/openstack/latest/user_data"));

  test("a deleted master comes back with its address and data, by the command that status gives", async () => {
    const old = lab.first("master");
    await lab.terminate(old);
    await lab.cloud.settled();

    const replacement = await statusGivesTheRemedy(lab, records, old);

    expect(replacement.launch.address).toBe(old.launch.address);
  });

  test("an apply of a new image and new credentials leaves every server running, and stale", async () => {
    const old = lab.cloud.scaling.applied.servers;
    for (const { name } of lab.cloud.groups) lab.workspace.editGroup(cluster, name, "spec.image", offer.images[1]);
    lab.edit({ "spec.keelson.credentialGenerations": [1, 2] });

    await lab.apply();

    expect(lab.cloud.scaling.applied.servers).toEqual(old);
    expect(await staleMachines(lab)).toHaveLength(4);
  });

  test("a rolling update replaces them all, and Terraform then plans no change", wholeRoll, async () => {
    const old = lab.machines();

    await replacing(lab, ...roll);

    expect([goneOf(lab, old), await staleMachines(lab)]).toEqual([4, []]);
    await records.expectIntact();
    await podsReachOneAnother(lab);
    expect(await terraform.plan()).toEqual([]);
  });

  test("the old credentials can then go", async () => {
    lab.edit({ "spec.keelson.credentialGenerations": [2] });

    await lab.apply();

    expect((await inventory(lab.cloud.project)).application_credentials).toHaveLength(3);
    await succeed(lab, "backup", cluster);
    await expectHealthy(lab);
    // The provider tries to delete each old access rule, and Keystone keeps those that the new credentials share.
    const refused = [...lab.cloud.refusals].filter(
      (call) => !/^operator DELETE identity .*\/access_rules\//.test(call),
    );
    expect([await staleMachines(lab), refused]).toEqual([[], []]);
  });

  test("with every etcd volume lost, a restore brings back what the last snapshot holds", () => everyVolumeIsLost(lab));

  test("its keys are rotated", wholeRoll, () => everyKeyIsRotated(lab));

  test("delete cluster and a destroy leave nothing but another cluster's volume", async () => {
    const { member } = lab.cloud.project;
    const deletion = ["delete", "cluster", cluster, "--delete-volumes", "--delete-backups", "--yes"];
    lab.edit({ "spec.keelson.deletionProtection": false });
    await lab.apply();
    // What the controllers would have made.
    const [subnet] = await member.list("network", "/v2.0/subnets?router:external=false");
    const service = `kube_service_${cluster}_default_shop`;
    const balancer = { name: service, tags: [service], vip_subnet_id: subnet.id };
    await member.create("load-balancer", "/v2/lbaas/loadbalancers", "loadbalancer", balancer);
    for (const owner of [cluster, `${cluster}.au`]) {
      const claim = { name: owner, size: 1, metadata: { "cinder.csi.openstack.org/cluster": owner } };
      await member.create("block-storage", "/volumes", "volume", claim);
    }

    await replacing(lab, ...deletion);
    expect(await terraform.destroy()).toMatchObject({ status: 0, stderr: "" });

    const left = Object.entries(await inventory(lab.cloud.project)).filter(([, names]) => names.length > 0);
    expect(Object.fromEntries(left)).toEqual({
      volumes: [`${cluster}.au`],
      // What a project and its zone have from the start.
      "security-groups": ["default"],
      "security-group-rules": Array(4).fill(expect.any(String)),
      recordsets: Array(2).fill(`${lab.cloud.project.dnsZone}.`),
    });
    expect(await succeed(lab, ...deletion)).toContain(`Nothing of ${cluster} is left`);
  });
});
