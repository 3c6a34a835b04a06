// The operating commands against OpenStack's real services. No machine boots, so none of them reaches Kubernetes.
import { writeFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { operatorOf } from "../../src/operate/operator.js";
import { loadTopologies } from "../../src/workspace/load.js";
import { inventory } from "./openstack/inventory.js";
import { offer } from "./openstack/services.js";
import { OpenStackSite, openStackIsInstalled, type Project } from "./openstack/site.js";
import { attempt } from "./support/command.js";
import { Terraform } from "./support/terraform.js";
import { Workspace } from "./support/workspace.js";

const NAME = "operated.k8s.local";
const NEIGHBOUR = `${NAME}.org`;
const [ZONE] = offer.zones;
const MASTER = `master-${ZONE}`;
const SLOWLY = { timeout: 120_000, interval: 500 };

describe.skipIf(!openStackIsInstalled)("operating a cluster on OpenStack's real services (stage openstack)", () => {
  let site: OpenStackSite;
  let project: Project;
  let workspace: Workspace;
  let terraform: Terraform;
  let before: Record<string, string[]>;

  const keelsonWith = (env: Project["env"], ...words: string[]) =>
    attempt("node", ["dist/keelson.js", ...words], { cwd: workspace.folder, env });
  const keelson = (...words: string[]) => keelsonWith(project.env, ...words);
  const replaceMaster = (...flags: string[]) =>
    keelson("rolling-update", NAME, "--cloudonly", `--instance-group=${MASTER}`, "--allow-outage", "--yes", ...flags);
  const serverOf = async (group: string) =>
    (await project.member.list("compute", "/servers/detail")).find(({ name }) => name.startsWith(`${group}-1-`));
  const portOf = async ({ id }) => (await project.member.list("network", `/v2.0/ports?device_id=${id}`))[0];

  beforeAll(async () => {
    site = await OpenStackSite.start();
    project = await site.newProject("operator");
    before = await inventory(project);
    workspace = new Workspace();
    await workspace.keelson(
      ...["create", "cluster", NAME, "--cloud=openstack", `--zones=${ZONE}`, "--topology=public", "--node-count=1"],
      ...[`--image=${offer.images[0]}`, "--master-size=m1.medium", "--node-size=m1.medium", "--networking=kubenet"],
      ...[`--os-ext-net=${offer.externalNetwork}`, "--network-cidr=10.40.0.0/16"],
      "--set=spec.keelson.deletionProtection=false",
    );
    await workspace.keelson("synth");
    terraform = new Terraform(workspace.path("out/terraform", NAME), project.env);
    await terraform.init();
    await terraform.apply();
  }, 900_000);

  afterAll(() => site?.stop());

  test("status finds the machines with a password, an application credential and a token", async () => {
    const { member, env } = project;
    const credentials = `/users/${member.token.user.id}/application_credentials`;
    const id = await member.create("identity", credentials, "application_credential", { name: "ci", secret: "007" });
    const auth = `{auth_url: "${env.OS_AUTH_URL}", application_credential_id: ${id}, application_credential_secret: 007}`;
    writeFileSync(workspace.path("mine.yaml"), `clouds: {ci: {auth_type: v3applicationcredential, auth: ${auth}}}`);
    const token = { OS_AUTH_URL: env.OS_AUTH_URL, OS_TOKEN: member.secret };
    const master = await serverOf(MASTER);
    const address = (await portOf(master)).fixed_ips[0].ip_address;

    for (const way of [
      env,
      { OS_CLOUD: "ci", OS_CLIENT_CONFIG_FILE: "mine.yaml" },
      token,
      { ...token, OS_PROJECT_ID: member.token.project.id },
    ]) {
      const { stdout, stderr } = await keelsonWith(way, "status", NAME, "-o", "json");
      expect(stderr).toBe("");
      const { groups, warnings } = JSON.parse(stdout);
      expect(groups.find(({ name }) => name === MASTER).machines).toMatchObject([
        { providerId: `openstack:///${master.id}`, address, state: "running", stale: false },
      ]);
      expect(warnings.filter(({ kind }) => kind === "machine")).toEqual([]);
    }
    expect((await keelsonWith({ ...env, OS_PASSWORD: "wrong" }, "status", NAME)).stderr).toContain("HTTP 401");
    await member.send("identity", "DELETE", `${credentials}/${id}`);
  });

  test("a stale master is replaced only once the edit is applied, and keeps its address and volumes", async () => {
    const old = await serverOf(MASTER);
    const port = await portOf(old);
    workspace.editGroup(NAME, MASTER, "spec.image", offer.images[1]);
    await workspace.keelson("synth");
    expect((await replaceMaster("--force")).stderr).toContain("an apply would do more than make missing machines");
    expect((await serverOf(MASTER)).id).toBe(old.id);

    await terraform.apply();
    expect((await keelson("rolling-update", NAME, "--list")).stdout).toBe(
      `${MASTER} ${old.name}-${old.id.slice(0, 8)}\n`,
    );
    expect(await replaceMaster()).toMatchObject({ status: 0, stdout: expect.stringContaining("has been replaced") });
    const master = await serverOf(MASTER);
    const volumes = await project.member.list("block-storage", "/volumes/detail");
    expect(master.id).not.toBe(old.id);
    expect((await portOf(master)).id).toBe(port.id);
    expect(
      volumes.filter(({ name }) => name.includes("etcd")).map(({ attachments }) => attachments[0].server_id),
    ).toEqual([master.id, master.id]);
    expect((await keelson("rolling-update", NAME, "--list")).stdout).toBe("");
  });

  test("a stopped node is deleted with its port, and the next run makes both again", async () => {
    const old = await serverOf("nodes");
    const port = await portOf(old);
    await project.member.send("compute", "POST", `/servers/${old.id}/action`, { "os-stop": null });
    await expect.poll(() => serverOf("nodes"), SLOWLY).toMatchObject({ status: "SHUTOFF" });
    expect((await keelson("status", NAME)).stdout).toMatch(
      /is stopped. Nothing replaces it .* delete instance nodes-1-/,
    );
    expect(await terraform.plan()).toEqual([]);

    for (const [name, value] of Object.entries(project.env)) vi.stubEnv(name, value);
    const machines = await operatorOf(loadTopologies([workspace.path("stacks")]).topologies[0]).openMachines();
    await machines.terminate((await machines.groups()).find(({ role }) => role === "node").machines[0]);
    vi.unstubAllEnvs();
    expect((await keelson("status", NAME)).stdout).toMatch(/nodes-1-\S+ is missing/);

    expect(await replaceMaster()).toMatchObject({ status: 0, stdout: expect.stringMatching(/Made nodes-1-\S+ again/) });
    expect((await portOf(await serverOf("nodes"))).id).not.toBe(port.id);
    expect(await terraform.plan()).toEqual([]);
  });

  test("delete cluster removes what its controllers made and no other cluster's, and the destroy does the rest", async () => {
    const { member } = project;
    const port = await portOf(await serverOf("nodes"));
    const [{ subnet_id, ip_address }] = port.fixed_ips;
    const [external] = await member.list("network", `/v2.0/networks?name=${offer.externalNetwork}`);
    const [router] = await member.list("network", "/v2.0/routers");
    const settles = (type, path: string, state: object) =>
      expect.poll(() => member.send(type, "GET", path), SLOWLY).toMatchObject(state);

    async function imitateControllers(cluster: string) {
      const metadata = { "cinder.csi.openstack.org/cluster": cluster };
      const volume = await member.create("block-storage", "/volumes", "volume", { size: 1, name: "pvc", metadata });
      await settles("block-storage", `/volumes/${volume}`, { volume: { status: "available" } });
      const snapshot = await member.create("block-storage", "/snapshots", "snapshot", { volume_id: volume, metadata });
      await settles("block-storage", `/snapshots/${snapshot}`, { snapshot: { status: "available" } });
      const address = await member.create("network", "/v2.0/floatingips", "floatingip", {
        floating_network_id: external.id,
        description: `Floating IP for Kubernetes external service shop/web from cluster ${cluster}`,
      });
      const group = await member.create("network", "/v2.0/security-groups", "security_group", {
        name: "lb-sg",
        description: `Security Group for shop/web Service LoadBalancer in cluster ${cluster}`,
      });
      return { volume, snapshot, address, group };
    }
    const own = await imitateControllers(NAME);
    const theirs = await imitateControllers(NEIGHBOUR);
    const balancer = { name: `kube_service_${NAME}_shop_web`, vip_subnet_id: subnet_id };
    const path = `/v2/lbaas/loadbalancers/${await member.create("load-balancer", "/v2/lbaas/loadbalancers", "loadbalancer", balancer)}`;
    await settles("load-balancer", path, { loadbalancer: { provisioning_status: "ACTIVE" } });
    await member.send("network", "PUT", `/v2.0/ports/${port.id}`, {
      port: { security_groups: [...port.security_groups, own.group] },
    });
    await member.send("network", "PUT", `/v2.0/routers/${router.id}`, {
      router: { routes: [{ destination: "100.96.1.0/24", nexthop: ip_address }] },
    });

    const outcome = await keelson("delete", "cluster", NAME, "--delete-volumes", "--delete-backups", "--yes");
    expect(outcome).toMatchObject({ status: 0, stdout: expect.stringContaining("is left to remove") });
    expect(await member.list("network", "/v2.0/routers")).toMatchObject([{ routes: [] }]);
    expect(await terraform.destroy()).toMatchObject({ status: 0, stderr: "" });

    await member.send("network", "DELETE", `/v2.0/floatingips/${theirs.address}`);
    await member.send("network", "DELETE", `/v2.0/security-groups/${theirs.group}`);
    await member.send("block-storage", "DELETE", `/volumes/${theirs.volume}?cascade=true`);
    await expect.poll(() => inventory(project), SLOWLY).toEqual(before);
  });
});
