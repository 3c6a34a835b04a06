import type { IncomingMessage } from "node:http";
import { siteFlags } from "../../openstack/cluster.js";
import type { ServiceType } from "../../openstack/services.js";
import { OpenStackSite, type Project } from "../../openstack/site.js";
import { Terraform } from "../../support/terraform.js";
import type { Workspace } from "../../support/workspace.js";
import { type Cloud, type Group, made, type Site } from "../cloud.js";
import type { Disk } from "../disk.js";
import type { Firewall } from "../firewall.js";
import { serve } from "../http.js";
import type { LoadBalancer } from "../load-balancer.js";
import type { Launch, Machine } from "../machine.js";
import { repeat } from "../repeat.js";
import { isInProgress, type Octavia, readOctavia } from "./applied.js";
import { firewallOf, loadBalancerOf } from "./firewall.js";
import { metadataProxy, origin, serveFront } from "./front.js";
import { groupOf, Hypervisor } from "./hypervisor.js";
import { routeAsController } from "./routes.js";

interface Running {
  readonly project: Project;
  readonly hypervisor: Hypervisor;
  stop(): Promise<void>;
}

/** OpenStack's real services. The lab is their hypervisors, switches and amphorae. */
export class OpenStack implements Cloud {
  static readonly range = "10.0.0.0/16";

  readonly flags = [...siteFlags, "--networking=kubenet"];
  readonly settings = {
    // The lab has none of its images.
    "spec.keelson.addons.cinder-csi-driver.enabled": false,
  };
  readonly hasStandaloneMachines = true;
  readonly controller = null;
  readonly controllerName = "openstack-cloud-controller-manager";
  readonly programs = [];
  readonly refusals = new Set<string>();
  groups: readonly Group[] = [];
  storeIsReachable = true;

  private running: Running | undefined;
  private octavia: Octavia | undefined;
  /** Whether a request may have changed a server, port or volume since the last look. */
  private hasChanged = false;
  /** By pods' range, the address of their machine. */
  private readonly routes = new Map<string, string>();
  private lastTurn: Promise<unknown> = Promise.resolve();

  constructor(private readonly site: Site) {}

  get project(): Project {
    return made(this.running, "anything").project;
  }

  get scaling(): Hypervisor {
    return made(this.running, "anything").hypervisor;
  }

  get operator(): Record<string, string> {
    return { ...this.project.env, OS_CACERT: this.site.certificateFile };
  }

  get firewall(): Firewall {
    return firewallOf(this.scaling.applied, made(this.octavia, "a load balancer"));
  }

  get loadBalancer(): LoadBalancer {
    return loadBalancerOf(made(this.octavia, "a load balancer"));
  }

  /** Swift answers 404 for a join token that is not there yet, so booting meets no refusal. */
  get refusalsBeyondBooting(): string[] {
    return [...this.refusals];
  }

  async apply(workspace: Workspace, cluster: string): Promise<Terraform> {
    this.running ??= await this.start();
    await this.settled();
    const terraform = new Terraform(workspace.path("out/terraform", cluster), this.operator);
    await terraform.init();
    await terraform.apply();
    this.octavia = await readOctavia(this.project.member);
    await this.inTurn(() => this.refresh());
    const roles = this.scaling.applied.servers.map(
      (server) => [groupOf(server), server.metadata.KopsRole === "Node" ? "node" : "master"] as const,
    );
    this.groups = [...new Map(roles.sort())].map(([name, role]) => ({ name, role }));
    return terraform;
  }

  launch(group: string, start: (launch: Launch) => Promise<Machine>): Promise<Machine> {
    return this.scaling.launch(group, { OPENSTACK_METADATA_URL: this.metadataUrl }, start);
  }

  terminated(machine: Machine): void {
    const deletion = this.scaling.lose(machine);
    void this.inTurn(() => deletion.then(() => this.refresh()));
  }

  /** Waits until Nova has deleted the servers of the machines that have been terminated. */
  async settled(): Promise<void> {
    await this.lastTurn;
  }

  /** Each master's controller asks, and asks again if Neutron is slow, so a route that is there costs nothing. */
  routePods(destination: string, nexthop: string): Promise<void> {
    return this.inTurn(async () => {
      if (this.routes.get(destination) === nexthop) return;
      const machines = [...this.scaling.guests].flatMap(({ machine }) => machine ?? []);
      for (const replaced of await routeAsController(machines, { destination, nexthop })) {
        this.routes.delete(replaced.destination);
        await this.site.network.route(replaced.destination, null);
      }
      await this.refresh();
      await this.site.network.route(destination, nexthop);
      this.routes.set(destination, nexthop);
    });
  }

  etcdDisk(group: string, etcdCluster: string): Disk {
    const volume = this.scaling.applied.volumes.find(({ metadata }) =>
      group.endsWith(`-${metadata[`k8s.io/etcd/${etcdCluster}`]}`),
    );
    return this.scaling.disk(made(volume, `a volume of ${etcdCluster} for ${group}`).id);
  }

  async stored(): Promise<Map<string, string>> {
    const { member } = this.project;
    const stored = new Map<string, string>();
    for (const container of await member.list("object-store", "")) {
      for (const { name } of await member.list("object-store", `/${container.name}`)) {
        stored.set(name, await (await member.call("object-store", "GET", `/${container.name}/${name}`)).text());
      }
    }
    return stored;
  }

  async stop(): Promise<void> {
    await this.running?.stop();
  }

  private async start(): Promise<Running> {
    const services = await OpenStackSite.start(origin);
    const project = await services.newProject("lab");
    const hypervisor = new Hypervisor(project.member);
    const guestAt = (address: string) => [...hypervisor.guests].find((guest) => guest.address === address);
    const answered = (type: ServiceType, { method, url, socket }: IncomingMessage, status: number) => {
      const caller = guestAt(socket.remoteAddress ?? "")?.group ?? "operator";
      if (status === 401 || status === 403) this.refusals.add(`${caller} ${method} ${type} ${url}`);
      if (method !== "GET" && (type === "compute" || type === "network")) this.hasChanged = true;
    };
    const isReachable = (type: ServiceType) => type !== "object-store" || this.storeIsReachable;
    const fronts = [
      ...(await serveFront(this.site, { answered, isReachable })),
      await serve(this.metadataUrl, metadataProxy(guestAt)),
    ];
    const stopWatching = repeat(async () => {
      if (this.octavia && (this.hasChanged || isInProgress(hypervisor.applied)))
        await this.inTurn(() => this.refresh());
    });
    const stop = async () => {
      await Promise.all([stopWatching(), this.settled()]);
      for (const front of fronts) front.stop();
      await services.stop();
    };
    return { project, hypervisor, stop };
  }

  private get metadataUrl(): string {
    return `http://${this.site.network.gateway}`;
  }

  private async refresh(): Promise<void> {
    this.hasChanged = false;
    await this.scaling.refresh();
    await this.site.network.enforce(this.firewall);
  }

  /** One after another, so that no older view of the services replaces a newer one. */
  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.lastTurn.then(work);
    this.lastTurn = done.catch(() => undefined);
    return done;
  }
}
