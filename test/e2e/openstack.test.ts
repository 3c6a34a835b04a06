import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type AppliedCluster, applyCluster } from "./openstack/cluster.js";
import { inventory } from "./openstack/inventory.js";
import { Session } from "./openstack/session.js";
import { OpenStackSite, openStackIsInstalled, type Project } from "./openstack/site.js";
import { planInHcl } from "./support/hcl.js";

describe.skipIf(!openStackIsInstalled)("a private cluster on OpenStack's real services (stage openstack)", () => {
  let site: OpenStackSite;
  let project: Project;
  let applied: AppliedCluster;
  let name: string;
  let before: Record<string, string[]>;

  beforeAll(async () => {
    site = await OpenStackSite.start();
    project = await site.newProject("member");
    name = `private.${project.dnsZone}`;
    before = await inventory(project);
    applied = await applyCluster(project, name, "--bastion", `--dns-zone=${project.dnsZone}`);
  }, 900_000);

  afterAll(() => site?.stop());

  async function signInAs(holder: string): Promise<Session> {
    const credentials = await applied.terraform.resources("openstack_identity_application_credential_v3");
    const { id, secret } = credentials.find(({ description }) => String(description).includes(`the ${holder} of`));
    return Session.ofCredential(String(id), String(secret));
  }

  test("an ordinary member has made it", async () => {
    const counts = Object.entries(await inventory(project)).map(([kind, names]) => [
      kind,
      names.length - before[kind].length,
    ]);

    expect(project.member.token.roles.map((role) => role.name).sort()).toEqual(["member", "reader"]);
    expect(Object.fromEntries(counts)).toMatchObject({
      application_credentials: 3,
      networks: 1,
      routers: 1,
      "security-groups": 3,
      loadbalancers: 1,
      // The API's and the bastion's.
      floatingips: 2,
      containers: 1,
    });
  });

  test("each master is in a zone of its own, with its two volumes and behind the API's name", async () => {
    const { member } = project;
    const servers = await member.list("compute", "/servers/detail");
    const masters = servers.filter(({ metadata }) => metadata.KopsRole === "ControlPlane");
    const [pool] = await member.list("load-balancer", "/v2/lbaas/pools");
    const members = await member.list("load-balancer", `/v2/lbaas/pools/${pool.id}/members`);
    const [balancer] = await member.list("load-balancer", "/v2/lbaas/loadbalancers");
    const [floating] = await member.list("network", `/v2.0/floatingips?port_id=${balancer.vip_port_id}`);
    const volumes = await member.list("block-storage", "/volumes/detail");

    expect(new Set(servers.map(({ status }) => status))).toEqual(new Set(["ACTIVE"]));
    expect(masters.map((server) => server["OS-EXT-AZ:availability_zone"]).sort()).toEqual([
      "zone-1",
      "zone-2",
      "zone-3",
    ]);
    for (const { id } of masters) {
      const own = volumes.filter((volume) => volume.name.includes("etcd") && volume.attachments[0]?.server_id === id);
      expect(own).toHaveLength(2);
    }
    const addresses = masters.flatMap((server) => Object.values(server.addresses).flat());
    expect(members.map(({ address }) => address).sort()).toEqual(addresses.map(({ addr }) => addr).sort());
    expect(await member.list("dns", `/v2/recordsets?name=api.${name}.`)).toMatchObject([
      { status: "ACTIVE", records: [floating.floating_ip_address] },
    ]);
  });

  test("a second plan is empty, from JSON and from HCL", async () => {
    expect(await applied.terraform.plan()).toEqual([]);
    expect(await planInHcl(applied.workspace, applied.terraform)).toEqual([]);
  });

  describe("the machines' credentials", () => {
    let container: string;
    let at: Record<"keys" | "token" | "nodes" | "masters", string>;
    const statusOf = async (caller: Session, method: string, path: string) =>
      (await caller.call("object-store", method, path, method === "PUT" ? "text" : undefined)).status;

    beforeAll(async () => {
      container = `/${(await project.member.list("object-store", ""))[0].name}`;
      const objects = (await project.member.list("object-store", container)).map((each) => `${container}/${each.name}`);
      const inFolder = (folder: string) => objects.find((path) => path.includes(folder));
      at = {
        keys: `${container}/secrets/id/keys.json`,
        token: `${container}/join/id/token.json`,
        nodes: inFolder("/config/nodes/"),
        masters: inFolder("/config/masters/"),
      };
    });

    test("a master writes and reads the keys, but cannot change what the apply stored", async () => {
      const master = await signInAs("masters");

      for (const path of [at.keys, at.token]) expect(await statusOf(master, "PUT", path)).toBe(201);
      for (const path of Object.values(at)) expect(await statusOf(master, "GET", path), path).toBe(200);
      for (const path of [at.nodes, at.masters]) expect(await statusOf(master, "PUT", path), path).toBe(401);
      expect((await master.call("compute", "GET", "/servers")).status).toBe(401);
    });

    test("a node reads its configuration and the join token, and neither reads the keys nor writes", async () => {
      const node = await signInAs("nodes");

      for (const path of [at.nodes, at.token]) expect(await statusOf(node, "GET", path), path).toBe(200);
      for (const path of [at.keys, at.masters, container]) expect(await statusOf(node, "GET", path), path).toBe(401);
      for (const method of ["PUT", "POST", "DELETE"]) {
        for (const path of [...Object.values(at), container]) {
          expect(await statusOf(node, method, path), `${method} ${path}`).toBe(401);
        }
      }
      expect((await node.call("compute", "GET", "/servers")).status).toBe(401);
      expect((await node.call("network", "GET", "/v2.0/ports")).status).toBe(401);
    });

    test("Keystone gives a node nothing that is free of its rules", async () => {
      const node = await signInAs("nodes");
      const { user, project: own } = node.token;
      const trust = {
        trustor_user_id: user.id,
        trustee_user_id: user.id,
        project_id: own.id,
        impersonation: true,
        roles: [{ name: "member" }],
      };
      const requests = {
        [`/users/${user.id}/application_credentials`]: { application_credential: { name: "more" } },
        [`/users/${user.id}/credentials/OS-EC2`]: { tenant_id: own.id },
        "/credentials": { credential: { type: "ec2", user_id: user.id, project_id: own.id, blob: "{}" } },
        "/OS-TRUST/trusts": { trust },
      };

      for (const [path, body] of Object.entries(requests)) {
        expect([401, 403], path).toContain((await node.call("identity", "POST", path, body)).status);
      }
      await expect(node.exchangeToken()).rejects.toThrow("Failed to validate token");
      await expect(project.member.exchangeToken()).resolves.toBeInstanceOf(Session);
    });

    test("the controllers find a server and attach a volume to it, but cannot reach Swift or delete it", async () => {
      const controllers = await signInAs("controllers");
      const servers = await project.member.list("compute", "/servers/detail");
      const node = servers.find(({ metadata }) => metadata.KopsRole === "Node");
      const claim = { size: 1, availability_zone: node["OS-EXT-AZ:availability_zone"] };
      const volumeId = await controllers.create("block-storage", "/volumes", "volume", claim);
      const volume = `/volumes/${volumeId}`;
      const becomes = (status: string) =>
        expect
          .poll(() => controllers.send("block-storage", "GET", volume), { timeout: 120_000, interval: 500 })
          .toMatchObject({ volume: { status } });

      await becomes("available");
      const attachments = `/servers/${node.id}/os-volume_attachments`;
      await controllers.create("compute", attachments, "volumeAttachment", { volumeId });
      await becomes("in-use");
      await controllers.send("compute", "DELETE", `${attachments}/${volumeId}`);
      await becomes("available");
      await controllers.send("block-storage", "DELETE", volume);

      expect((await controllers.call("compute", "GET", `/servers/${node.id}`)).status).toBe(200);
      expect((await controllers.call("compute", "DELETE", `/servers/${node.id}`)).status).toBe(401);
      for (const path of [...Object.values(at), container]) expect(await statusOf(controllers, "GET", path)).toBe(401);
    });
  });

  test("a destroy is refused while the cluster is protected", async () => {
    const everything = await inventory(project);

    expect(await applied.terraform.destroy()).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("Instance cannot be destroyed"),
    });
    expect(await inventory(project)).toEqual(everything);
  });

  test("without protection, a destroy leaves the project as it was", async () => {
    const { workspace, terraform } = applied;
    workspace.editCluster(name, "spec.keelson.deletionProtection", false);
    await workspace.keelson("synth");
    await terraform.apply();

    expect(await terraform.destroy()).toMatchObject({ status: 0, stderr: "" });
    expect(await inventory(project)).toEqual(before);
  });
});
