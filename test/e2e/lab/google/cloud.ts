import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { GoogleStandIn } from "../../google/stand-in.js";
import { Terraform } from "../../support/terraform.js";
import type { Workspace } from "../../support/workspace.js";
import { type Cloud, freeAddress, type Group, made, type Site } from "../cloud.js";
import { Disk } from "../disk.js";
import type { Firewall } from "../firewall.js";
import { type Service, serve, urlOf } from "../http.js";
import type { LoadBalancer } from "../load-balancer.js";
import type { Launch, Machine } from "../machine.js";
import { outside } from "../network.js";
import { type Applied, readApplied } from "./applied.js";
import { answerCompute } from "./compute.js";
import { firewallOf } from "./firewall.js";
import { type Authorize, Denial, permits } from "./iam.js";
import { type Caller, type Instance, metadataServer, project } from "./instance.js";
import { Managers } from "./managers.js";
import { type Answer, Bucket, storageError } from "./storage.js";

const endpoint = `https://${outside.services}`;
const computeEndpoint = `${endpoint}/compute/v1/`;
const newToken = () => randomBytes(48).toString("base64url");
const administrator: Caller = { account: "administrator", token: newToken() };

/** Google for Terraform is the stand-in. For machines and operators it is a front that checks tokens and bindings. */
export class Google implements Cloud {
  static readonly range = "10.0.0.0/16";

  readonly flags = [
    "--cloud=gce",
    `--project=${project}`,
    "--zones=us-central1-a,us-central1-b,us-central1-c",
    "--master-count=3",
  ];
  readonly settings = {
    // The lab has none of its images.
    "spec.keelson.addons.gcp-pd-csi-driver.enabled": false,
  };
  /** A bucket that no apply makes. */
  readonly offsite = new Bucket("lab-offsite");
  readonly refusals = new Set<string>();
  /** The lab does not build Google's. */
  readonly controller = null;
  readonly programs = [];
  readonly scaling = new Managers(() => this.applied.managers);
  storeIsReachable = true;

  private readonly disks = new Map<string, Disk>();
  private running: { standIn: GoogleStandIn; front: Service; metadata: Service } | undefined;
  private result: { applied: Applied; bucket: Bucket } | undefined;

  constructor(private readonly site: Site) {}

  get groups(): readonly Group[] {
    const byName = new Map(this.applied.managers.map(({ group, role }) => [group, { name: group, role }]));
    return [...byName.values()];
  }

  get refusalsBeyondBooting(): string[] {
    const { account } = made(
      this.applied.managers.find(({ role }) => role === "node"),
      "a group of nodes",
    );
    return [...this.refusals].filter((call) => !call.startsWith(`${account} storage.objects.list `));
  }

  get firewall(): Firewall {
    return firewallOf(this.applied, this.scaling.instances);
  }

  get loadBalancer(): LoadBalancer {
    return this.applied.loadBalancer;
  }

  get operator(): Record<string, string> {
    return {
      STORAGE_EMULATOR_HOST: endpoint,
      GOOGLE_COMPUTE_CUSTOM_ENDPOINT: computeEndpoint,
      GOOGLE_OAUTH_ACCESS_TOKEN: administrator.token,
      NODE_EXTRA_CA_CERTS: this.site.certificateFile,
    };
  }

  async apply(workspace: Workspace, cluster: string): Promise<Terraform> {
    this.running ??= {
      standIn: await this.startStandIn(),
      front: await serve(endpoint, (request, response) => this.front(request, response), this.site.tls),
      metadata: await serve(
        `http://${this.site.network.gateway}`,
        metadataServer(() => this.scaling.instances),
      ),
    };
    const terraform = new Terraform(workspace.path("out/terraform", cluster), this.running.standIn.env);
    await terraform.init();
    await terraform.apply();
    const applied = await readApplied(terraform);
    const bucket = this.result?.bucket ?? new Bucket(applied.bucket);
    for (const [path, content] of this.running.standIn.objects()) {
      bucket.put(path.slice(bucket.name.length + 1), Buffer.from(content));
    }
    this.result = { applied, bucket };
    return terraform;
  }

  async launch(group: string, start: (launch: Launch) => Promise<Machine>): Promise<Machine> {
    const { manager, member } = this.scaling.vacancyIn(group);
    const { name } = member;
    const address = manager.address ?? this.freeAddress(manager.subnet);
    const instance: Instance = {
      name,
      address,
      manager,
      account: manager.account,
      token: newToken(),
      created: new Date(),
    };
    member.instance = instance;
    const environment = {
      GCE_METADATA_HOST: this.site.network.gateway,
      STORAGE_EMULATOR_HOST: endpoint,
      CLOUDSDK_API_ENDPOINT_OVERRIDES_COMPUTE: computeEndpoint,
    };
    const userData = made(manager.metadata["user-data"], `user data for ${group}`);
    instance.machine = await start({ id: name, group, address, userData, environment });
    member.action = "NONE";
    // Google's guest agent does this on the backends of a passthrough load balancer.
    if (this.loadBalancer.targets.some(({ host }) => host === address)) {
      await instance.machine.atEveryBoot('ip route add local "$1" dev eth0', this.loadBalancer.address);
    }
    for (const { source, deviceName } of manager.disks) {
      const disk = this.disks.get(source) ?? new Disk();
      this.disks.set(source, disk);
      await disk.attach(instance.machine, `/dev/disk/by-id/google-${deviceName}`);
    }
    return instance.machine;
  }

  terminated(machine: Machine): void {
    const instance = this.instanceOf(machine);
    this.scaling.vacate(instance);
    for (const { source, autoDelete } of instance.manager.disks) {
      this.disks.get(source)?.detach();
      if (autoDelete) this.disks.delete(source);
    }
  }

  routePods(range: string, address: string): Promise<void> {
    return this.site.network.route(range, address);
  }

  etcdDisk(group: string, etcdCluster: string): Disk {
    const manager = this.applied.managers.find((each) => each.group === group);
    const disk = manager?.disks.find(({ deviceName }) => deviceName === `etcd-${etcdCluster}`);
    return made(disk && this.disks.get(disk.source), `a disk of ${etcdCluster} for ${group}`);
  }

  async stored(): Promise<Map<string, string>> {
    return new Map(
      [...made(this.result, "anything").bucket.objects].map(([key, { content }]) => [key, String(content)]),
    );
  }

  async stop(): Promise<void> {
    this.running?.front.stop();
    this.running?.metadata.stop();
    this.running?.standIn.stop();
  }

  private async startStandIn(): Promise<GoogleStandIn> {
    const standIn = await GoogleStandIn.start();
    standIn.addBucket(this.offsite.name);
    return standIn;
  }

  private async front(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await buffer(request).catch(() => undefined);
    const isCutOff = !this.storeIsReachable && !request.url?.startsWith("/compute/");
    if (body === undefined || isCutOff) return void response.destroy();
    let answer: Answer;
    try {
      answer = await this.answer(request, body);
    } catch (error) {
      if (!(error instanceof Denial)) throw error;
      this.refusals.add(error.message);
      answer = storageError(403, "AccessDenied");
    }
    response.writeHead(answer.status, answer.headers).end(answer.body);
  }

  private async answer(request: IncomingMessage, body: Buffer): Promise<Answer> {
    const path = decodeURIComponent(urlOf(request).pathname);
    const caller = [administrator, ...this.scaling.instances].find(
      ({ token }) => request.headers.authorization === `Bearer ${token}`,
    );
    if (!caller) throw new Denial(`no valid token for ${path}`);
    const authorize: Authorize = (permission, resource) => {
      if (caller === administrator) return;
      if (permits(this.applied.bindings, `serviceAccount:${caller.account}`, permission, resource)) return;
      throw new Denial(`${caller.account} ${permission} ${resource}`);
    };
    if (path.startsWith("/compute/v1/")) {
      const call = { path: path.replace("/compute/v1/", ""), query: urlOf(request).searchParams, body: String(body) };
      return answerCompute(this.scaling, { ...call, isDeletion: request.method === "DELETE" }, authorize);
    }

    // `export kubeconfig` downloads through the JSON API.
    const [, name, key = ""] = /^\/storage\/v1\/b\/([^/]+)\/o\/(.+)/.exec(path) ?? /^\/([^/]+)\/(.+)/.exec(path) ?? [];
    const bucket = [made(this.result, "anything").bucket, this.offsite].find((each) => each.name === name);
    return bucket ? bucket.answer(request, key, body, authorize) : storageError(404, "NoSuchBucket");
  }

  private freeAddress(subnet: string): string {
    const taken = [...this.scaling.instances, ...this.applied.managers].map(({ address }) => address);
    return freeAddress(subnet, taken);
  }

  private instanceOf(machine: Machine): Instance {
    return made(
      this.scaling.instances.find((each) => each.machine === machine),
      machine.launch.id,
    );
  }

  private get applied(): Applied {
    return made(this.result, "anything").applied;
  }
}
