import { randomBytes } from "node:crypto";
import { made, type Scaling } from "../cloud.js";
import type { Machine } from "../machine.js";
import type { Manager } from "./applied.js";
import type { Instance } from "./instance.js";

/** A place in a managed instance group. It keeps its name when its instance is recreated. */
export interface Member {
  readonly name: string;
  /** Its manager's name. */
  readonly of: string;
  action: "NONE" | "CREATING" | "RECREATING" | "DELETING";
  instance: Instance | undefined;
  /** Its instance runs on outside the group. */
  isAbandoned?: boolean;
}

/** Managed instance groups under an opportunistic policy: they replace an instance only if it goes, or on request. */
export class Managers implements Scaling {
  /** Those that a call has set. */
  readonly labels = new Map<Instance, object>();
  private members: Member[] = [];
  /** By manager: how far calls have moved its target size from the applied one. */
  private readonly resized = new Map<string, number>();

  constructor(readonly all: () => readonly Manager[]) {}

  get instances(): Instance[] {
    return this.members.flatMap(({ instance }) => instance ?? []);
  }

  get leaving(): Machine[] {
    return this.members.flatMap(({ action, instance }) => (/^RE|^DEL/.test(action) && instance?.machine) || []);
  }

  get lacking(): string[] {
    return this.vacancies().map(({ manager }) => manager.group);
  }

  /** The place that a group's next instance takes. */
  vacancyIn(group: string): { manager: Manager; member: Member } {
    return made(
      this.vacancies().find(({ manager }) => manager.group === group),
      `room in the group ${group}`,
    );
  }

  membersOf({ name }: Manager): Member[] {
    return this.members.filter(({ of, isAbandoned }) => of === name && !isAbandoned);
  }

  targetSize({ name, size }: Manager): number {
    return size + (this.resized.get(name) ?? 0);
  }

  resize(manager: Manager, size: number): void {
    this.resized.set(manager.name, size - manager.size);
  }

  create(manager: Manager, name: string): void {
    this.resize(manager, this.targetSize(manager) + 1);
    this.members.push({ name, of: manager.name, action: "CREATING", instance: undefined });
  }

  delete(manager: Manager, member: Member): void {
    this.resize(manager, this.targetSize(manager) - 1);
    member.action = "DELETING";
  }

  abandon(manager: Manager, member: Member): void {
    this.resize(manager, this.targetSize(manager) - 1);
    member.isAbandoned = true;
  }

  deleteAbandoned(instance: Instance): void {
    const member = this.members.find((each) => each.instance === instance && each.isAbandoned);
    made(member, `an abandoned instance ${instance.name}`).action = "DELETING";
  }

  /** Records that an instance is gone. */
  vacate(instance: Instance): void {
    const member = made(
      this.members.find((each) => each.instance === instance),
      instance.name,
    );
    if (member.action === "DELETING") this.members = this.members.filter((each) => each !== member);
    member.instance = undefined;
    member.action = "RECREATING";
  }

  private vacancies(): { manager: Manager; member: Member }[] {
    return this.all().flatMap((manager) => {
      const staying = () => this.membersOf(manager).filter(({ action }) => action !== "DELETING");
      while (staying().length < this.targetSize(manager)) {
        const name = `${manager.baseName}-${randomBytes(2).toString("hex")}`;
        this.members.push({ name, of: manager.name, action: "CREATING", instance: undefined });
      }
      return staying().flatMap((member) => (member.instance ? [] : { manager, member }));
    });
  }
}
