import { writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { siteFlags } from "./openstack/cluster.js";
import { routePods, serveAndRemove } from "./openstack/controller-calls.js";
import { offer } from "./openstack/services.js";
import { Session } from "./openstack/session.js";
import { OpenStackSite, openStackIsInstalled } from "./openstack/site.js";
import { compareDiffsWithPlans } from "./plans/compare.js";
import { newSshPublicKey } from "./support/workspace.js";

const project = "plans";
const cluster = `shop.${project}.example.com`;
const OTHER_KEY = "other.pub";

const appliedFlags = [
  ...siteFlags,
  `--dns-zone=${project}.example.com`,
  ..."--topology=private --networking=calico --bastion --node-count=2 --kubernetes-version=1.35.7".split(" "),
];

/** Each changes what machines are launched with, and so must reach them only through a rolling update. */
const LAUNCH_EDITS = {
  "another image": `--image=${offer.images[1]}`,
  "larger flavors": "--master-size=m1.large --node-size=m1.large",
  "other root volumes": "--master-volume-size=30 --node-volume-size=50",
  "another SSH key": `--ssh-public-key=${OTHER_KEY}`,
  "a newer Kubernetes": "--kubernetes-version=1.36.3",
  "a config drive": "--set=spec.cloudConfig.openstack.metadata.configDrive=true",
};

const OTHER_EDITS = {
  "more nodes": "--node-count=4",
  "fewer nodes": "--node-count=1",
  "labels on everything": "--cloud-labels=team=shop",
  "narrower access": "--admin-access=198.51.100.0/24",
  "a larger etcd volume": "--set=spec.etcdClusters[0].etcdMembers[0].volumeSize=30",
  "another type of etcd volume": `--set=spec.etcdClusters[0].etcdMembers[0].volumeType=${offer.volumeTypes[1]}`,
  "other DNS servers": "--os-dns-servers=192.0.2.53",
  "another way to balance, and a slower monitor":
    "--set=spec.cloudConfig.openstack.loadbalancer.method=LEAST_CONNECTIONS --set=spec.cloudConfig.openstack.monitor.delay=1m",
  "an internal API": "--api-loadbalancer-type=internal",
  "no bastion": "--bastion=false",
  "another network plug-in": "--networking=cilium",
  "one more add-on": "--set=spec.metricsServer.enabled=true",
  "a second generation of credentials":
    "--set=spec.keelson.credentialGenerations[0]=1 --set=spec.keelson.credentialGenerations[1]=2",
  "another range for the network": "--network-cidr=10.9.0.0/16",
};

async function startCloud() {
  const site = await OpenStackSite.start();
  const { env } = await site.newProject(project).catch(async (error) => {
    await site.stop();
    throw error;
  });
  return { env, stop: () => site.stop() };
}

describe.skipIf(!openStackIsInstalled)("keelson diff equals Terraform's plan on OpenStack (needs its services)", () => {
  const { planOf, applied } = compareDiffsWithPlans<string>({
    cluster,
    startCloud,
    manifest(workspace, edit) {
      if (edit?.includes(OTHER_KEY)) writeFileSync(workspace.path(OTHER_KEY), newSshPublicKey());
      const flags = [...appliedFlags, ...(edit?.split(" ") ?? [])];
      return workspace.keelson("create", "cluster", cluster, ...flags, "--dry-run", "-o", "yaml");
    },
    edits: { ...LAUNCH_EDITS, ...OTHER_EDITS },
    // Swift cannot rename a container, and a review must say that the cluster loses its store.
    falseUpdates: ["openstack_objectstorage_container_v1.probe-name"],
  });

  test.each(Object.keys(LAUNCH_EDITS))("%s marks machines as stale, and touches none", (edit) => {
    const addresses = Object.keys(planOf(edit));
    expect(addresses).toContainEqual(expect.stringMatching(/^openstack_objectstorage_object_v1\.machines_/));
    const ofMachines = /^openstack_(compute_(instance|volume_attach)|blockstorage_volume|networking_port)_/;
    expect(addresses.filter((address) => ofMachines.test(address))).toEqual([]);
  });

  test("the controllers' access rules admit the calls for a Service's load balancer and a node's route", async () => {
    const named = (type: string, start: string) => applied(type).find(({ name }) => name.startsWith(start));
    const { id, secret } = named("openstack_identity_application_credential_v3", "controllers");
    const controllers = await Session.ofCredential(id, secret);
    const port = named("openstack_networking_port_v2", "port-nodes-1");
    const [router] = applied("openstack_networking_router_v2");

    await serveAndRemove(controllers, port.id);
    await routePods(controllers, router.id, port.id);
    for (const path of [`/v2.0/ports/${port.id}`, `/v2.0/routers/${router.id}`]) {
      expect((await controllers.call("network", "DELETE", path)).status).toBe(401);
    }
  });
});
