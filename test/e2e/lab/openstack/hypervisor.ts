import { expect } from "vitest";
import type { Session } from "../../openstack/session.js";
import { made, type Scaling } from "../cloud.js";
import { Disk } from "../disk.js";
import { eventually } from "../eventually.js";
import type { Launch, Machine } from "../machine.js";
import { type Applied, addressesOf, readApplied, type Server } from "./applied.js";
import { askMetadata, type Caller } from "./front.js";

interface Guest extends Caller {
  readonly group: string;
  /** The IDs of those that it has been given. */
  readonly volumes: Set<string>;
  machine?: Machine;
}

export const groupOf = ({ metadata }: Server): string => made(metadata.KopsInstanceGroup, "a server's group");

/** Nova's own hypervisors run nothing. This runs a lab machine for each of its servers, with its volumes. */
export class Hypervisor implements Scaling {
  applied: Applied = { servers: [], ports: [], rules: [], volumes: [] };
  readonly guests = new Set<Guest>();
  private readonly disks = new Map<string, Disk>();

  constructor(private readonly member: Session) {}

  get leaving(): Machine[] {
    return [...this.guests].flatMap(({ serverId, machine }) =>
      machine && !this.active.some(({ id }) => id === serverId) ? [machine] : [],
    );
  }

  get lacking(): string[] {
    return this.unstarted.map(groupOf);
  }

  /** Catches up with the services. */
  async refresh(): Promise<void> {
    this.applied = await readApplied(this.member);
    for (const guest of this.guests) await this.attachVolumes(guest);
  }

  async launch(
    group: string,
    environment: Launch["environment"],
    start: (launch: Launch) => Promise<Machine>,
  ): Promise<Machine> {
    const server = made(
      this.unstarted.find((each) => groupOf(each) === group),
      `a server of ${group} that does not run yet`,
    );
    const address = this.addressOf(server);
    const guest: Guest = {
      serverId: server.id,
      projectId: this.member.token.project.id,
      address,
      group,
      volumes: new Set(),
    };
    this.guests.add(guest);
    const answer = await askMetadata(guest, "/openstack/latest/user_data");
    expect(answer.status).toBe(200);
    const id = `${server.name}-${server.id.slice(0, 8)}`;
    const userData = await answer.text();
    guest.machine = await start({ id, group, address, hostname: server.name, userData, environment });
    await this.attachVolumes(guest);
    return guest.machine;
  }

  /** Forgets a machine that has stopped. The result is the deletion of its server, if nobody else has done that. */
  async lose(machine: Machine): Promise<void> {
    const guest = made(
      [...this.guests].find((each) => each.machine === machine),
      machine.launch.id,
    );
    this.guests.delete(guest);
    for (const id of guest.volumes) this.disk(id).detach();
    if (!this.active.some(({ id }) => id === guest.serverId)) return;
    this.applied = { ...this.applied, servers: this.applied.servers.filter(({ id }) => id !== guest.serverId) };
    const path = `/servers/${guest.serverId}`;
    await this.member.send("compute", "DELETE", path);
    await eventually(async () => expect((await this.member.call("compute", "GET", path)).status).toBe(404));
  }

  disk(volumeId: string): Disk {
    const disk = this.disks.get(volumeId) ?? new Disk();
    this.disks.set(volumeId, disk);
    return disk;
  }

  private get active(): Server[] {
    return this.applied.servers.filter(
      (server) => server.status === "ACTIVE" && server["OS-EXT-STS:task_state"] !== "deleting",
    );
  }

  /** A master's successor has its address, so it waits until the old machine has stopped. */
  private get unstarted(): Server[] {
    return this.active.filter((server) => ![...this.guests].some(({ address }) => address === this.addressOf(server)));
  }

  private addressOf({ id, name }: Server): string {
    const ports = this.applied.ports.filter(({ device_id }) => device_id === id);
    return made(ports.flatMap(addressesOf)[0], `a port for ${name}`);
  }

  /** As on KVM, a disk's serial number is the start of its volume's ID. */
  private async attachVolumes({ serverId, machine, volumes }: Guest): Promise<void> {
    for (const { id, attachments } of this.applied.volumes) {
      if (!machine || volumes.has(id) || !attachments.some(({ server_id }) => server_id === serverId)) continue;
      volumes.add(id);
      await this.disk(id).attach(machine, `/dev/disk/by-id/virtio-${id.slice(0, 20)}`);
    }
  }
}
