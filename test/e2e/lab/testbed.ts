import { readFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../support/command.js";
import { scratchFolder } from "../support/workspace.js";
import type { Site } from "./cloud.js";
import { type Service, serve } from "./http.js";
import { commonImages, type Image, make, type Recipe, releaseImages } from "./images.js";
import { type Launch, Machine, type MachineImage } from "./machine.js";
import { Mirror } from "./mirror.js";
import { Network, outside } from "./network.js";
import { Registry } from "./registry.js";
import { type Release, runtime, system } from "./toolset.js";

/** For a program that takes no other endpoint than the real one. Only a machine's hosts file can lead there. */
export const STS_HOST = "sts.us-east-1.amazonaws.com";

/** What machines need on any cloud, or on none: a network, disk images, a registry and a mirror. */
export class Testbed {
  readonly registry = new Registry();
  readonly mirror = new Mirror();
  readonly registryUrl = `http://${outside.services}:5000`;
  readonly mirrorUrl = `https://${outside.services}:8443`;
  private readonly started: Machine[] = [];
  private readonly services: Service[] = [];
  /** The /var/lib/containerd of a machine that has pulled every image. */
  private unpacked: string | undefined;

  private constructor(readonly site: Site) {}

  static async create(range: string): Promise<Testbed> {
    const network = await Network.create(range);
    const testbed = new Testbed({ network, ...(await certify(outside.services, scratchFolder("site"))) });
    testbed.services.push(
      await serve(testbed.registryUrl, testbed.registry.handler),
      await serve(testbed.mirrorUrl, testbed.mirror.handler, testbed.site.tls),
    );
    return testbed;
  }

  /** Fills the registry, where `others` come first. Unpacking is slow, so one machine does it for all, whose pulls then find every layer. */
  async publishImages(releases: readonly Release[], others: readonly Image[]): Promise<void> {
    const images = [...others, ...releases.flatMap(releaseImages), ...commonImages];
    for (const image of images) await this.registry.add(image);
    const { network } = this.site;
    const address = network.gateway.replace(/\d+$/, "2");
    const launch = { id: "builder", group: "builder", address, userData: "", environment: {} };
    const machine = await Machine.start(launch, await this.diskOf([["tree", runtime]]), network);
    try {
      const script = `containerd &>/var/log/containerd.log &
        until ctr version &>/dev/null; do sleep 0.2; done
        printf '%s\\n' "$@" | xargs -n 1 -P 2 ctr --namespace k8s.io images pull --plain-http >/dev/null
        kill $!; wait`;
      const { host } = new URL(this.registryUrl);
      await machine.run(script, ...new Set(images.map(({ name, tag = "lab" }) => `${host}/${name}:${tag}`)));
    } finally {
      await machine.powerOff();
    }
    this.unpacked = join(machine.folder, "containerd");
  }

  /** Starts a machine whose disk already holds the runtime, these other layers and every image. */
  async start(launch: Launch, layers: readonly Recipe[]): Promise<Machine> {
    const disk = await this.diskOf([...layers, ["tree", runtime]]);
    return this.startFrom(launch, { ...disk, ...(this.unpacked && { containerd: this.unpacked }) });
  }

  /** Starts a machine with nothing of Kubernetes on its disk, as in a cloud. */
  async startStock(launch: Launch): Promise<Machine> {
    return this.startFrom(launch, await this.diskOf([]));
  }

  async clear(): Promise<void> {
    await Promise.all(this.started.map((machine) => machine.powerOff()));
    for (const service of this.services) service.stop();
    await this.site.network.remove();
  }

  private async startFrom(launch: Launch, image: MachineImage): Promise<Machine> {
    const machine = await Machine.start(launch, image, this.site.network);
    this.started.push(machine);
    return machine;
  }

  private async diskOf(recipes: readonly Recipe[]): Promise<MachineImage> {
    const files = {
      "/etc/ssl/certs/ca-certificates.crt": this.site.tls.cert,
      "/etc/resolv.conf": `nameserver ${this.site.network.gateway}\n`,
    };
    return { layers: [...(await Promise.all([...recipes, ["machine"] as const].map(make))), system], files };
  }
}

/** kubeadm, the kubelet and kubectl, where the boot program would install them. */
export function programsLayer({ programs }: Release): Recipe {
  return ["programs", "/usr/local/bin", ...["kubeadm", "kubelet", "kubectl"].map((name) => join(programs, name))];
}

export async function certify(host: string, folder: string, name = "lab"): Promise<Omit<Site, "network">> {
  const [keyFile, certificateFile] = [join(folder, "site.key"), join(folder, "site.crt")];
  const request = `req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=${name} -addext subjectAltName=IP:${host},DNS:${STS_HOST}`;
  await run("openssl", [...request.split(" "), "-keyout", keyFile, "-out", certificateFile]);
  return { certificateFile, tls: { key: readFileSync(keyFile, "utf8"), cert: readFileSync(certificateFile, "utf8") } };
}
