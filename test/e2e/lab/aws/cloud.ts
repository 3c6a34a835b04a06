import type { IncomingMessage, ServerResponse } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { CREDENTIAL_PROVIDERS } from "../../../../src/model/host/paths.js";
import { elements, Moto } from "../../support/moto.js";
import { Terraform } from "../../support/terraform.js";
import type { Workspace } from "../../support/workspace.js";
import { type Cloud, freeAddress, type Group, made, type Site } from "../cloud.js";
import { Disk } from "../disk.js";
import type { Firewall } from "../firewall.js";
import { type Service, serve, urlOf } from "../http.js";
import { type Image, programImage, type Recipe } from "../images.js";
import type { LoadBalancer } from "../load-balancer.js";
import type { Launch, Machine } from "../machine.js";
import { outside } from "../network.js";
import { built, isLongLab } from "../toolset.js";
import { type Applied, type Role, readApplied, type ScalingGroup } from "./applied.js";
import { Ec2 } from "./ec2.js";
import { type Caller, type Instance, metadataService, newInstance, newKeys } from "./instance.js";
import { type Authorize, permits } from "./policy.js";
import { errorBody } from "./query.js";
import { forward } from "./resources.js";
import { forwardToRoute53 } from "./route53.js";
import { type Answer, S3 } from "./s3.js";
import { Scaling } from "./scaling.js";
import { firewallOf } from "./security-groups.js";
import { type Call, isSigned, Refusal, verify } from "./signature.js";
import { callerIdentity, Sts } from "./sts.js";

const region = "us-east-1";
const endpoint = `https://${outside.services}`;

/** A bucket that answers only to calls that are signed for its own region. */
export const offsite = { bucket: "lab-offsite", region: "us-west-2" };

export const ecrLogin = join(built.addons, "ecr-credential-provider");

function almighty(role: string): Caller {
  const statements = [{ Effect: "Allow", Action: "*", Resource: "*" } as const];
  return { keys: newKeys(), identity: { arn: `arn:aws:iam::123456789012:role/${role}`, statements } };
}

const administrator = almighty("admin");
/** Only the bucket's policy keeps it from the cluster's keys. */
export const engineer = almighty("engineer");
const ANONYMOUS = { arn: "anonymous", statements: [] };

/** AWS for Terraform is moto. For machines and operators it is a front that checks what moto does not. */
export class Aws implements Cloud {
  static readonly range = "172.20.0.0/16";

  readonly flags = [`--zones=${region}a,${region}b,${region}c`, "--master-count=3"];
  readonly settings = {
    "spec.keelson.administrators": [administrator.identity.arn],
    // The short lab lacks the kubelet's helper for ECR.
    "spec.iam.allowContainerRegistry": isLongLab,
    // The lab has neither its chart nor its images.
    "spec.keelson.addons.aws-ebs-csi-driver.enabled": false,
  };
  readonly refusals = new Set<string>();
  readonly programs: Recipe[] = isLongLab ? [["programs", CREDENTIAL_PROVIDERS, ecrLogin]] : [];
  storeIsReachable = true;

  private readonly instances: Instance[] = [];
  readonly scaling = new Scaling(this.instances, () => this.applied.groups);
  readonly sts = new Sts(
    () => this.applied,
    (url) => this.readAnonymously(url),
  );
  /** Each call that was allowed, as its caller's ARN and its action. */
  readonly allowed = new Set<string>();
  private readonly ec2: Ec2;
  private running: { moto: Moto; s3: S3; front: Service; metadata: Service } | undefined;
  private lastApplied: Applied | undefined;

  constructor(private readonly site: Site) {
    this.ec2 = new Ec2(site.network, this.instances);
  }

  get controller(): Image | null {
    if (!isLongLab) return null;
    const name = "aws-cloud-controller-manager";
    return this.client(programImage("cloud-controller-manager", join(built.addons, name), `/bin/${name}`));
  }

  /** The image of a program that calls this cloud. */
  client(image: Image): Image {
    const trust: Recipe = ["program", this.site.certificateFile, "/etc/ssl/certs/ca-certificates.crt"];
    // Go's SDK does not give the general endpoint to the client with which it assumes a role.
    const environment = { ...this.environment, AWS_ENDPOINT_URL_STS: endpoint };
    return { ...image, layers: [trust, ...image.layers], environment };
  }

  get refusalsBeyondBooting(): string[] {
    return [...this.refusals].filter((call) => !/role\/nodes\.\S+ s3:ListBucket /.test(call));
  }

  get firewall(): Firewall {
    return firewallOf(this.applied, this.instances);
  }

  get groups(): readonly Group[] {
    return this.applied.groups;
  }

  get loadBalancer(): LoadBalancer {
    return this.applied.loadBalancer;
  }

  get moto(): Moto {
    return this.services.moto;
  }

  get operator(): Record<string, string> {
    return this.environmentOf(administrator);
  }

  environmentOf({ keys }: Caller): Record<string, string> {
    return {
      AWS_ENDPOINT_URL: endpoint,
      AWS_ACCESS_KEY_ID: keys.id,
      AWS_SECRET_ACCESS_KEY: keys.secret,
      AWS_SESSION_TOKEN: keys.token,
      NODE_EXTRA_CA_CERTS: this.site.certificateFile,
    };
  }

  async apply(workspace: Workspace, cluster: string): Promise<Terraform> {
    if (!this.running) {
      const images = workspace.images(cluster).map((image, index) => {
        const [owner = "", ...name] = image.split("/");
        return { id: `ami-${String(index).padStart(17, "0")}`, owner, name: name.join("/") };
      });
      const moto = await Moto.start({ images });
      const front = await serve(endpoint, (request, response) => this.front(request, response), this.site.tls);
      const metadata = await serve(this.environment.AWS_EC2_METADATA_SERVICE_ENDPOINT, metadataService(this.instances));
      this.running = { moto, s3: new S3(moto), front, metadata };
    }
    // moto forgets some rules' descriptions, and then refuses the update that a refresh would call for.
    const env = { ...this.running.moto.env, TF_CLI_ARGS_apply: "-refresh=false" };
    const terraform = new Terraform(workspace.path("out/terraform", cluster), env);
    await terraform.init();
    await terraform.apply();
    this.lastApplied = await readApplied(terraform);
    return terraform;
  }

  async launch(name: string, start: (launch: Launch) => Promise<Machine>): Promise<Machine> {
    const group = this.group(name);
    const address = group.address ?? this.freeAddress(group);
    if (this.instances.some((other) => other.address === address && other.state !== "terminated")) {
      throw new Error(`The network interface of ${name} is in use`);
    }
    const instance = newInstance(group, address);
    this.instances.push(instance);
    const { environment } = this;
    instance.machine = await start({ id: instance.id, group: name, address, userData: group.userData, environment });
    for (const device of group.devices) {
      const disk = new Disk();
      instance.disks.push(disk);
      await disk.attach(instance.machine, device);
    }
    return instance.machine;
  }

  terminated(machine: Machine): void {
    for (const instance of this.instances.filter((each) => each.machine === machine)) {
      instance.state = "terminated";
      this.ec2.volumes.detachAll(instance);
      for (const disk of instance.disks) disk.detach();
    }
  }

  async routePods(range: string, address: string): Promise<void> {
    for (const instance of this.instances.filter((each) => each.address === address)) instance.checksAddresses = false;
    await this.enforce();
    await this.site.network.route(range, address);
  }

  etcdDisk(group: string, etcdCluster: string): Disk {
    const { zone } = this.group(group);
    const volume = this.applied.volumes.find(
      (each) => each.availability_zone === zone && each.tags[`k8s.io/etcd/${etcdCluster}`],
    );
    return this.ec2.volumes.disk(made(volume, `a volume of ${etcdCluster} in ${zone}`).id);
  }

  async stored(): Promise<Map<string, string>> {
    const read = (path: string) => this.services.moto.request("s3", `/${this.applied.bucket}${path}`);
    const keys = elements(await read("?list-type=2"), "Key");
    return new Map(await Promise.all(keys.map(async (key) => [key, await read(`/${key}`)] as const)));
  }

  /** As the destroy of their route table does. */
  dropRoutes(): Promise<void> {
    return this.ec2.routes.clear();
  }

  /** Puts the store, the routes and the disks back as the apply left them. No machine may be running. */
  async erase(): Promise<void> {
    await this.ec2.routes.clear();
    for (const { id } of this.applied.volumes) this.ec2.volumes.disk(id).lose();
    for (const key of (await this.stored()).keys()) {
      if (key.startsWith("config/")) continue;
      await this.services.moto.request("s3", `/${this.applied.bucket}/${key}`, { method: "DELETE" });
    }
  }

  async stop(): Promise<void> {
    this.running?.front.stop();
    this.running?.metadata.stop();
    await this.running?.moto.stop();
  }

  private async front(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await buffer(request).catch(() => undefined);
    const url = urlOf(request);
    if (!body || (!this.storeIsReachable && url.pathname !== "/")) return void response.destroy();
    const call = { method: request.method ?? "", url, headers: request.headers, body };
    const answer = await this.answer(call).catch((error): Answer => {
      if (!(error instanceof Refusal)) throw error;
      // Masters read the discovery documents as anyone would, before they first write them.
      const isExpected = error.message.startsWith(`${ANONYMOUS.arn} `);
      if ((error.status === 403 && !isExpected) || /Mismatch|Malformed|InvalidIdentityToken/.test(error.code))
        this.refusals.add(error.message);
      return { status: error.status, body: errorBody(error, request.headers.authorization?.split("/")[3]) };
    });
    response.writeHead(answer.status, answer.headers).end(answer.body);
  }

  private async answer(call: Call): Promise<Answer> {
    const query = new URLSearchParams(String(call.body));
    if (!isSigned(call)) {
      if (call.url.pathname === "/") return { status: 200, body: await this.sts.answer(query) };
      return this.services.s3.answer(call, this.authorizer(ANONYMOUS, "s3"));
    }
    const isOffsite = call.url.pathname.startsWith(`/${offsite.bucket}/`);
    const { caller, service } = verify<Caller>(call, isOffsite ? offsite.region : region, [
      administrator,
      engineer,
      ...this.instances,
      ...this.sts.sessions,
    ]);
    if (service === "sts" && call.method === "GET") return { status: 200, body: callerIdentity(caller) };
    return this.answerAs(call, service, query, this.authorizer(caller.identity, service));
  }

  /** A role has the policies of the last apply, whenever its session began. */
  authorizer(identity: Role, service: string): Authorize {
    return (action, resource, tags = {}, keys = {}) => {
      const { arn, statements } = this.applied.roles.find(({ arn }) => arn === identity.arn) ?? identity;
      const context = {
        "aws:PrincipalArn": arn,
        "aws:SecureTransport": "true",
        ...keys,
        ...Object.fromEntries(Object.entries(tags).map(([key, value]) => [`aws:ResourceTag/${key}`, value])),
      };
      if (permits([...statements, ...this.applied.bucketPolicy], { action, resource, context })) {
        this.allowed.add(`${arn} ${action}`);
        return;
      }
      const by = permits(statements, { action, resource, context }) ? "the bucket's" : "its own";
      throw new Refusal(
        403,
        service === "s3" ? "AccessDenied" : "UnauthorizedOperation",
        `${arn} ${action} ${resource}: by ${by} policy`,
      );
    };
  }

  private async readAnonymously(address: string): Promise<string> {
    const { hostname, pathname } = new URL(address);
    const bucket = hostname.replace(`.s3.${region}.amazonaws.com`, "");
    const call = { method: "GET", url: new URL(`/${bucket}${pathname}`, endpoint), headers: {}, body: Buffer.of() };
    return String((await this.answer(call)).body);
  }

  private async answerAs(call: Call, service: string, query: URLSearchParams, authorize: Authorize): Promise<Answer> {
    if (service === "s3") return this.services.s3.answer(call, authorize);
    if (service === "route53") return forwardToRoute53(this.moto, call, authorize);
    if (service === "autoscaling") return { status: 200, body: this.scaling.answer(query, authorize) };
    const { moto, applied } = this;
    const account = { moto, applied, enforce: () => this.enforce() };
    const own = service === "ec2" ? await this.ec2.answer(query, account, authorize) : undefined;
    if (own !== undefined) return { status: 200, body: own };
    return forward(moto, service, query, authorize);
  }

  private enforce(): Promise<void> {
    return this.site.network.enforce(this.firewall);
  }

  /** Where a program on an instance finds the cloud. */
  private get environment(): Record<"AWS_ENDPOINT_URL" | "AWS_EC2_METADATA_SERVICE_ENDPOINT", string> {
    return { AWS_ENDPOINT_URL: endpoint, AWS_EC2_METADATA_SERVICE_ENDPOINT: `http://${this.site.network.gateway}` };
  }

  private freeAddress({ subnet }: ScalingGroup): string {
    const taken = [...this.instances, ...this.applied.groups].map(({ address }) => address);
    return freeAddress(subnet, taken);
  }

  private group(name: string): ScalingGroup {
    return made(
      this.applied.groups.find((group) => group.name === name),
      `the group ${name}`,
    );
  }

  private get applied(): Applied {
    return made(this.lastApplied, "anything");
  }

  private get services(): NonNullable<Aws["running"]> {
    return made(this.running, "anything");
  }
}
