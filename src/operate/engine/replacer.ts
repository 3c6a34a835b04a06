import * as z from "zod";
import { InputError, Place } from "../../base/problems.js";
import { isStandalone } from "../../model/standalone.js";
import { storeAreas } from "../../model/store.js";
import type { Role, Topology } from "../../model/topology.js";
import { TERRAFORM_OUT } from "../../workspace/layout.js";
import type { ApplyOptions } from "../commands.js";
import { type Deployment, readJson } from "../deployment.js";
import type { Machine, Machines } from "../machines.js";
import type { Blocker, Clock } from "../roll/environment.js";
import { type Store, writeJson } from "../store.js";
import { commandEngine } from "./command.js";
import type { Allowance, Engine } from "./engine.js";
import { TerraformEngine } from "./terraform.js";

/** As the cloud or a rolling update sees them. */
export type Groups = readonly {
  readonly machines: readonly (Machine & { readonly node?: unknown })[];
  readonly missing?: readonly string[] | undefined;
  readonly role: Role;
}[];

export interface Deployed {
  readonly topology: Topology;
  readonly store: Store;
  readonly deployment: Deployment;
  readonly machines: Pick<Machines, "groups" | "releaseMissing">;
}

const recordSchema = z.object({ format: z.literal(1), machines: z.array(z.string()) });
/** A cloud's listing can lag behind the apply. */
const LISTING = { pauseMs: 3000, timeoutMs: 60_000 };

/** Undefined on a cloud whose scaling groups replace machines. */
export function replacerFor(deployed: Deployed, options: ApplyOptions, clock: Clock): Replacer | undefined {
  const { applyCommand, out = TERRAFORM_OUT } = options;
  if (!isStandalone(deployed.topology)) return undefined;
  const engine = applyCommand ? commandEngine(applyCommand, clock) : new TerraformEngine(deployed.topology, out, clock);
  return new Replacer(deployed, engine, clock);
}

/**
 * Has the engine make standalone machines again. It records each apply in the store, and not in the cluster, whose API
 * is down while an only master is missing.
 */
export class Replacer {
  readonly #key: string;

  constructor(
    private readonly deployed: Deployed,
    private readonly engine: Engine,
    private readonly clock: Clock,
  ) {
    this.#key = `${storeAreas.state.folder}${deployed.deployment.id}/replacing.json`;
  }

  /** The names of the machines that are missing, or whose apply did not finish. */
  async pending(groups: Groups): Promise<string[]> {
    const { missing, unfinished } = await this.allowance(groups);
    return [...missing, ...unfinished];
  }

  /** Why a machine that is deleted now could not be made again. Changes nothing. */
  async blockers(groups: Groups): Promise<Blocker[]> {
    return this.engine.blockers(await this.allowance(groups));
  }

  /** Throws unless a machine that is deleted now can be made again. */
  async confirm(groups: Groups): Promise<void> {
    await this.engine.confirm(await this.allowance(groups));
  }

  /** Makes all that are pending, since an apply cannot choose among them. */
  async make(groups: Groups): Promise<void> {
    const allowance = await this.allowance(groups);
    const names = [...allowance.missing, ...allowance.unfinished];
    await this.record(names);
    await this.deployed.machines.releaseMissing?.(groups);
    this.clock.say(`Applying, to ${purposeOf(names, groups)}.`);
    await this.engine.apply(allowance);
    await this.record([]);
    await this.verify(allowance.missing);
  }

  private async allowance(groups: Groups): Promise<Allowance> {
    const recorded = (await readJson(this.deployed.store, this.#key, recordSchema))?.machines ?? [];
    const present = groups.flatMap(({ machines }) => machines).filter(({ state }) => state !== "leaving");
    const unfinished = present.filter(({ name = "" }) => recorded.includes(name));
    const expendable = present.filter((each) => each.failure || (unfinished.includes(each) && !each.node));
    const namesOf = (machines: readonly Machine[]): string[] => machines.flatMap(({ name }) => name ?? []);
    return { missing: missingIn(groups), unfinished: namesOf(unfinished), expendable: namesOf(expendable) };
  }

  private record(machines: readonly string[]): Promise<void> {
    return writeJson(this.deployed.store, this.#key, { format: 1, machines });
  }

  /** Otherwise an apply of the wrong thing would be repeated for ever, or delete one machine after another. */
  private async verify(names: readonly string[]): Promise<void> {
    const { clock, deployed } = this;
    const fault = (message: string): InputError =>
      InputError.at(
        Place.ofOption(deployed.topology.name),
        `the apply succeeded, but ${message}`,
        "Check that it applies all of this cluster's present output, then run this again.",
      );
    for (const deadline = clock.now() + LISTING.timeoutMs; ; await clock.sleep(LISTING.pauseMs)) {
      const groups = await deployed.machines.groups();
      const made = groups.flatMap(({ machines }) => machines).filter(({ name = "" }) => names.includes(name));
      const stale = made.find(({ isStale, state }) => isStale && state !== "leaving");
      const absent = missingIn(groups).filter((name) => names.includes(name));
      if (!stale && absent.length === 0) return;
      if (clock.now() < deadline) continue;
      throw fault(stale ? `the new ${stale.id} is already stale` : `it did not make ${absent.join(" or ")}`);
    }
  }
}

/** What an apply is for, as in "Add --yes to ...". */
export function purposeOf(pending: readonly string[], groups: Groups): string {
  const missing = missingIn(groups);
  const unfinished = pending.filter((name) => !missing.includes(name));
  return [
    ...(missing.length > 0 ? [`make ${missing.join(", ")} again`] : []),
    ...(unfinished.length > 0 ? [`finish an earlier run's apply of ${unfinished.join(", ")}`] : []),
  ].join(" and ");
}

function missingIn(groups: Groups): string[] {
  return groups.flatMap(({ missing = [] }) => missing);
}
