import { expect } from "vitest";
import { eventually } from "./eventually.js";
import { allReady, etcdHolds, etcdMembers, kubectlOn } from "./inspect.js";
import type { Lab } from "./lab.js";

/** Data that a test writes before it does harm: each record is a ConfigMap in etcd main and an Event in etcd events. */
export class Records {
  private readonly names: string[] = [];

  constructor(private readonly lab: Lab) {}

  async write(name: string): Promise<void> {
    const metadata = { name, namespace: "default" };
    const items = [
      { apiVersion: "v1", kind: "ConfigMap", metadata, data: { name } },
      { apiVersion: "v1", kind: "Event", metadata, involvedObject: { kind: "ConfigMap", ...metadata } },
    ];
    await this.lab.applyObjects(...items);
    this.names.push(name);
  }

  /** Waits until every machine is Ready, both etcds have a vote in each slot, and every master has every record. */
  async expectIntact(): Promise<void> {
    const masters = this.lab.machines("master");
    const slots = masters.map(({ launch }) => launch.group).sort();
    for (const master of masters) {
      await allReady(master, this.lab.machines());
      for (const cluster of ["main", "events"] as const) {
        const voters = (await etcdMembers(master, cluster)).map(({ name, isLearner }) =>
          isLearner ? "learner" : name,
        );
        expect(voters.sort()).toEqual(slots);
      }
      for (const name of this.names) {
        expect(await etcdHolds(master, "main", `/registry/configmaps/default/${name}`), name).toBe(true);
        expect(await etcdHolds(master, "events", `/registry/events/default/${name}`), name).toBe(true);
      }
      const served = await eventually(() =>
        kubectlOn(master, "get", "configmaps", "-o", "jsonpath={.items[*].data.name}"),
      );
      expect(served.split(" ").sort()).toEqual([...this.names].sort());
    }
  }
}
