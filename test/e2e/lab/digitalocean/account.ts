import { randomUUID } from "node:crypto";
import { made } from "../cloud.js";
import { Disk } from "../disk.js";
import type { Machine } from "../machine.js";

/** Public addresses, from a range that is set aside for documentation. */
const PUBLIC_RANGE = "203.0.113.0/24";
/** The network's first addresses are the lab's own. */
const FIRST_HOST = 4;
/** A deleted droplet lets go of its volumes a little after it has left the listings. */
const DETACHING_MS = 3000;

export interface Addresses {
  readonly address: string;
  readonly publicAddress: string;
}

export interface Droplet extends Addresses {
  readonly id: number;
  readonly name: string;
  readonly region: string;
  readonly userData: string;
  readonly created: Date;
  tags: readonly string[];
  /** It is `new` until the lab starts its machine, and `deleted` from the request until the lab has ended that. */
  status: "new" | "active" | "deleted";
  machine?: Machine;
}

export interface Volume {
  readonly id: string;
  readonly name: string;
  readonly region: string;
  readonly size: number;
  readonly description: string;
  readonly tags: readonly string[];
  readonly disk: Disk;
  holder?: Droplet | undefined;
}

/** The droplets and volumes of a DigitalOcean team, whoever made them. */
export class Account {
  droplets: Droplet[] = [];
  volumes: Volume[] = [];
  private hosts = 0;

  /** No address is ever given twice. */
  newAddresses(range: string): Addresses {
    const host = String(FIRST_HOST + this.hosts++);
    return { address: range.replace(/\d+\/\d+$/, host), publicAddress: PUBLIC_RANGE.replace(/\d+\/\d+$/, host) };
  }

  createDroplet(settings: Pick<Droplet, "name" | "region" | "userData" | "tags">, range: string): Droplet {
    const addresses = this.newAddresses(range);
    const droplet: Droplet = {
      ...settings,
      ...addresses,
      id: 400_000_000 + this.hosts,
      created: new Date(),
      status: "new",
    };
    this.droplets.push(droplet);
    return droplet;
  }

  droplet(id: unknown): Droplet | undefined {
    return this.droplets.find((each) => each.id === Number(id));
  }

  deleteDroplet(droplet: Droplet): void {
    if (droplet.status === "new") this.forget(droplet);
    else droplet.status = "deleted";
  }

  /** For a droplet whose machine does not run. */
  forget(droplet: Droplet, detachingMs = droplet.status === "deleted" ? DETACHING_MS : 0): void {
    this.droplets = this.droplets.filter((each) => each !== droplet);
    for (const volume of this.volumesOf(droplet)) {
      volume.disk.detach();
      const release = () => {
        if (volume.holder === droplet) volume.holder = undefined;
      };
      if (detachingMs > 0) setTimeout(release, detachingMs);
      else release();
    }
  }

  createVolume(settings: Omit<Volume, "id" | "disk">): Volume {
    if (this.volumes.some(({ name, region }) => name === settings.name && region === settings.region)) {
      throw new Error(`A volume named ${settings.name} exists`);
    }
    const volume = { ...settings, id: randomUUID(), disk: new Disk() };
    this.volumes.push(volume);
    return volume;
  }

  volume(id: unknown): Volume | undefined {
    return this.volumes.find((each) => each.id === id);
  }

  volumesOf(droplet: Droplet): Volume[] {
    return this.volumes.filter(({ holder }) => holder === droplet);
  }

  attach(volumeId: unknown, dropletId: unknown): void {
    const volume = made(this.volume(volumeId), `the volume ${volumeId}`);
    if (volume.holder) throw new Error(`${volume.name} is still attached to the droplet ${volume.holder.id}`);
    volume.holder = made(this.droplet(dropletId), `the droplet ${dropletId}`);
  }

  /** False while it is attached. */
  deleteVolume(volume: Volume): boolean {
    if (!volume.holder) this.volumes = this.volumes.filter((each) => each !== volume);
    return !volume.holder;
  }
}
