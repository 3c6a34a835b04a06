import { expect } from "vitest";
import { Run } from "../../../src/operate/roll/run.js";

export const [OLD, NEW] = ["1.33.5", "1.34.3"];
export class Killed extends Error {}

const minor = (version) => Number(version.split(".")[1]);
const amount = (written) =>
  typeof written === "number" ? { count: written } : { percent: Number.parseInt(written, 10) };

/**
 * A cloud and a cluster on a clock of their own, just after an upgrade has been applied. It holds each action to the
 * rules, against what is true rather than what it has shown.
 */
export class Simulation {
  time = 1e9;
  version = NEW;
  template = 2;
  brokenTemplates = new Set();
  journal = { retiring: [] };
  machines = [];
  /** Such as `terminate nodes-0`. */
  log = [];
  said = [];
  /** How many more calls a run may make. */
  fuse = Infinity;
  isLocked = false;
  afterAction = (_kind) => {};
  afterSave = () => {};
  /** How long the log was at each snapshot. */
  backups = [];
  /** The Nodes of terminated machines. */
  leftNodes = new Set();
  #made = 0;

  constructor({ masters = 3, pools = [{}], bastion = false, inPlace = false, lagMs = 0, bootMs = 60_000 } = {}) {
    Object.assign(this, { inPlace, lagMs, bootMs });
    const group = (name, role, { size = 3, surge = 1, unavailable = 0, drainAndTerminate = true }) => ({
      ...{ name, role, desired: size },
      policy: { maxSurge: amount(surge), maxUnavailable: amount(unavailable), drainAndTerminate },
    });
    this.groups = [
      ...pools.map((pool, index) => group(`nodes-${index}`, "node", pool)),
      ...[..."abcde"].slice(0, masters).map((zone) => group(`master-${zone}`, "master", { size: 1, surge: 0 })),
      ...(bastion ? [group("bastions", "bastion", { size: 1 })] : []),
    ];
    for (const each of this.groups) {
      for (let index = 0; index < each.desired; index++) this.launch(each, { template: 1, version: OLD, launched: 1 });
    }
    this.settle();
  }

  launch(group, fields = {}) {
    const { template, version, time: launched } = this;
    const machine = { id: `i-${this.#made++}`, group, template, version, launched, ...fields };
    this.machines.push(machine);
    return machine;
  }

  alive = (name) => this.machines.filter(({ group, ended }) => !ended && group.name.startsWith(name));
  serving = (name) => this.alive(name).filter((each) => each.hasBooted && !each.isDown);
  hasQuorum = () => this.serving("master").length > this.groups.filter(({ role }) => role === "master").length / 2;
  terminations = () => this.log.filter((line) => line.startsWith("terminate")).map((line) => line.split(" ")[1]);

  settle() {
    for (const machine of this.machines.filter((each) => (each.ended ?? each.detached) + this.lagMs <= this.time)) {
      const keepsId = this.inPlace && !machine.detached;
      if (!machine.hasSuccessor) this.launch(machine.group, keepsId ? { id: machine.id } : {});
      machine.hasSuccessor = true;
    }
    this.machines = this.machines.filter(({ ended }) => !(ended + this.lagMs <= this.time));
    for (const machine of this.machines.filter((each) => !each.hasBooted && !this.brokenTemplates.has(each.template))) {
      const { group, version, launched } = machine;
      const isEarly =
        group.role === "node" && this.alive("master").some((each) => minor(each.version) < minor(version));
      machine.hasBooted = !isEarly && launched + this.bootMs <= this.time;
      machine.hasNode = machine.hasBooted && group.role !== "bastion";
    }
  }

  view() {
    const isUp = this.hasQuorum();
    const shown = ({
      id,
      group,
      template,
      version,
      launched,
      detached,
      hasBooted,
      hasNode,
      isDown,
      needsUpdate,
      keys,
    }) => {
      const node = isUp && hasNode ? { name: id, isReady: !isDown, version, needsUpdate } : undefined;
      const isReady = group.role === "bastion" ? hasBooted : node?.isReady;
      const [isStale, isDetached] = [template !== this.template, detached + this.lagMs <= this.time];
      const problem = isReady ? undefined : node ? "is not ready" : "has not joined";
      return {
        id,
        group: group.name,
        launched: new Date(launched),
        state: "running",
        isStale,
        isDetached,
        node,
        keys,
        problem,
      };
    };
    const members = (name) =>
      this.groups
        .filter(({ role }) => role === "master")
        .map((group) => ({
          name: group.name,
          problem: this.serving(group.name).some(({ lost }) => lost !== name) ? undefined : "does not answer",
        }));
    return {
      apiProblem: isUp ? undefined : "the API does not answer",
      etcd: ["main", "events"].map((name) => ({ name, members: members(name) })),
      groups: this.groups.map((group) => ({
        ...group,
        machines: this.machines.filter((machine) => machine.group === group).map(shown),
      })),
    };
  }

  /** Makes it one of the calls at which a run can be killed. */
  call =
    (act) =>
    async (...args) => {
      this.burn();
      return act(...args);
    };

  environment() {
    const { call } = this;
    return {
      now: () => this.time,
      say: (line) => this.said.push(line),
      sleep: call((ms) => {
        this.time += ms;
        this.settle();
      }),
      observe: call(() => this.view()),
      confirm: call(() => this.view()),
      explain: call(() =>
        this.alive("").flatMap(({ id, hasBooted }) => (hasBooted ? [] : `${id} waits for its image`)),
      ),
      drainBlockers: call(() => []),
      backUp: call(() => this.backups.push(this.log.length)),
      probe: call((masters) =>
        masters.flatMap(({ id }) =>
          this.serving("").some((each) => each.id === id) ? [] : `${id} failed the last check`,
        ),
      ),
      removeNode: call((id, hasSuccessor) => {
        expect(
          this.machines.some((each) => each.id === id && each.isDrained),
          `${id} has not ended`,
        ).toBe(false);
        expect(hasSuccessor).toBe(this.machines.some((each) => each.id === id));
        this.leftNodes.delete(id);
      }),
      perform: call(({ kind, machines }) => {
        for (const { id } of machines) this.perform(kind, id);
        this.settle();
        this.afterAction(kind);
      }),
      lock: call(() => {
        expect(this.hasQuorum()).toBe(true);
        this.isLocked = true;
        const save = call((journal) => {
          this.journal = JSON.parse(JSON.stringify(journal));
          this.afterSave();
        });
        const release = call(() => {
          this.isLocked = false;
        });
        return { journal: this.journal, save, release };
      }),
    };
  }

  run(request = {}) {
    const defaults = { groups: [], force: false, allowOutage: false, kubernetesVersion: this.version };
    return new Run("c.example.com", this.environment(), { ...defaults, ...request }, 600_000).complete();
  }

  burn() {
    if (this.fuse-- <= 0) throw new Killed();
  }

  perform(kind, id) {
    const machine = this.machines.find((each) => each.id === id);
    const { group } = machine;
    this.burn();
    if (kind === "avoid" || machine.ended || (kind === "detach" && machine.detached)) return;
    if (kind === "detach") machine.detached = this.time;
    else if (kind === "drain") machine.isDrained = true;
    else {
      expect(machine.hasNode && !machine.isDrained, `${id} was not drained`).toBeFalsy();
      if (machine.hasNode) this.leftNodes.add(id);
      machine.ended = this.time;
    }
    this.log.push(`${kind} ${group.name}`);
    if (machine.hasBooted && !machine.isDown) this.check(group);
  }

  check({ name, role, desired, policy }) {
    const masters = this.groups.filter((group) => group.role === "master");
    if (role === "master") {
      expect(this.serving("master").length).toBeGreaterThanOrEqual(masters.length - 1);
      return;
    }
    const limit = ({ count, percent }, round) => count ?? Math.max(1, round((desired * percent) / 100));
    const working = this.serving(name).filter(({ isDrained }) => !isDrained);
    expect(working.length).toBeGreaterThanOrEqual(desired - limit(policy.maxUnavailable, Math.floor));
    expect(this.alive(name).filter(({ detached }) => detached).length).toBeLessThanOrEqual(
      limit(policy.maxSurge, Math.ceil),
    );
    if (role === "node")
      expect(this.serving("master").map(({ version }) => version)).toEqual(masters.map(() => this.version));
  }
}
