import { expect } from "vitest";
import { InputError, Place } from "../../../src/base/problems.js";
import { Replacer } from "../../../src/operate/engine/replacer.js";

const OTHER_CHANGES = { reason: "the plan holds other changes", remedy: "Apply." };

/**
 * A simulation on a cloud without scaling groups: only the engine makes a machine, in two steps, between which it can
 * be killed. The real `Replacer` drives it.
 */
export const standalone = (Base) =>
  class extends Base {
    records = new Map();
    /** How many times the engine has been asked to apply. */
    applies = 0;
    hasOtherChanges = false;
    /** Whether the engine has been confirmed since it last applied. */
    #isConfirmed = false;

    constructor({ pools = [{}], ...shape } = {}) {
      super({ ...shape, inPlace: false, pools: pools.map(({ size }) => ({ size, surge: 0, unavailable: 1 })) });
      for (const group of this.groups) {
        Object.assign(group.policy, { maxSurge: { count: 0 }, maxUnavailable: { count: 1 } });
        const own = this.machines.filter((machine) => machine.group === group);
        for (const [index, machine] of own.entries()) machine.name = `${group.name}-${index + 1}`;
        group.names = own.map(({ name }) => name);
      }
    }

    /** As if someone had deleted it in the cloud's console. */
    lose(name) {
      this.machines = this.machines.filter((machine) => machine.name !== name);
    }

    settle() {
      for (const machine of this.machines) machine.hasSuccessor = true;
      super.settle();
      for (const machine of this.machines.filter(({ lacksVolumes }) => lacksVolumes)) {
        Object.assign(machine, { hasBooted: false, hasNode: false });
      }
    }

    view() {
      const view = super.view();
      const groups = view.groups.map((group) => ({
        ...group,
        machines: group.machines.map((shown) => {
          const { name, ended } = this.machines.find(({ id }) => id === shown.id);
          return { ...shown, name, state: ended ? "leaving" : shown.state };
        }),
        missing: group.names?.filter((name) => !this.machines.some((machine) => machine.name === name)),
      }));
      return { ...view, groups };
    }

    perform(kind, id) {
      if (kind !== "avoid") expect(this.#isConfirmed, `the engine was not checked before ${kind} ${id}`).toBe(true);
      super.perform(kind, id);
    }

    refuseOtherChanges() {
      if (this.hasOtherChanges) throw InputError.at(Place.ofOption("c"), OTHER_CHANGES.reason, OTHER_CHANGES.remedy);
    }

    apply({ missing, unfinished }) {
      this.refuseOtherChanges();
      this.applies += 1;
      this.#isConfirmed = false;
      for (const name of missing) {
        expect(this.machines.map((machine) => machine.name)).not.toContain(name);
        this.launch(
          this.groups.find(({ names }) => names.includes(name)),
          { name, lacksVolumes: true },
        );
        this.settle();
        this.burn();
      }
      const allowed = [...missing, ...unfinished];
      for (const machine of this.machines.filter(({ lacksVolumes }) => lacksVolumes)) {
        expect(allowed).toContain(machine.name);
        machine.lacksVolumes = false;
      }
      this.burn();
    }

    environment() {
      const { call } = this;
      const env = super.environment();
      const store = {
        url: String,
        read: call((key) => this.records.get(key)),
        write: call((key, text) => this.records.set(key, text)),
      };
      const engine = {
        blockers: call(() => (this.hasOtherChanges ? [OTHER_CHANGES] : [])),
        confirm: call(() => {
          this.refuseOtherChanges();
          this.#isConfirmed = true;
        }),
        apply: call((allowance) => this.apply(allowance)),
      };
      const machines = { groups: call(() => this.view().groups) };
      const deployed = { topology: { name: "c.example.com" }, store, deployment: { id: "d" }, machines };
      return { ...env, replacer: new Replacer(deployed, engine, env) };
    }
  };
