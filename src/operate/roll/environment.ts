import type { Replacer } from "../engine/replacer.js";
import type { Action } from "./plan.js";
import type { Journal, MachineView, View } from "./view.js";

/**
 * All of a run's side effects, so that tests can simulate them. Failures are an `InputError`, and an interruption is
 * thrown by whichever call was waiting.
 */
export interface Environment extends Clock {
  observe(): Promise<View>;
  /** Like `observe` but slower: it waits for etcd health checks that were made after the call. */
  confirm(): Promise<View>;
  /** What the machines that have not joined are waiting for. Slow. */
  explain(): Promise<string[]>;
  lock(): Promise<Lock>;
  /** The pods that a drain of these machines may not evict, each with the flag that would allow it. */
  drainBlockers(machines: readonly MachineView[]): Promise<Blocker[]>;
  /** Takes a snapshot of etcd, unless it was told not to or the masters cannot. */
  backUp(): Promise<void>;
  /** Asks these masters at this moment, and gives the reason of each that is not ready. */
  probe(masters: readonly MachineView[]): Promise<string[]>;
  /** Idempotent. */
  perform(action: Action): Promise<void>;
  /** Of a machine that has ended. A successor of the same name may have adopted it, and then keeps it. */
  removeNode(name: string, hasSuccessor: boolean): Promise<void>;
  /** Only for standalone machines, which no scaling group replaces. */
  readonly replacer?: Pick<Replacer, "pending" | "blockers" | "confirm" | "make"> | undefined;
}

type Test = (machine: MachineView) => boolean;

/**
 * The same cluster, in which exactly the chosen machines are due for replacement, whatever their groups' policies. The
 * excused ones count as healthy.
 */
export function replacingOnly(env: Environment, isChosen: Test, isExcused: Test = () => false): Environment {
  const narrow = (view: View): View => ({
    ...view,
    groups: view.groups.map((group) => ({
      ...group,
      policy: { ...group.policy, drainAndTerminate: group.policy.drainAndTerminate || group.machines.some(isChosen) },
      machines: group.machines.map((machine) => ({
        ...machine,
        isStale: isChosen(machine),
        problem: isExcused(machine) ? undefined : machine.problem,
        node: machine.node && { ...machine.node, needsUpdate: false },
      })),
    })),
  });
  return { ...env, observe: () => env.observe().then(narrow), confirm: () => env.confirm().then(narrow) };
}

export async function whileLocked<T>(env: Environment, work: (lock: Lock) => Promise<T>): Promise<T> {
  const lock = await env.lock();
  try {
    return await work(lock);
  } finally {
    await lock.release();
  }
}

export interface Clock {
  /** Milliseconds since 1970. */
  now(): number;
  sleep(ms: number): Promise<void>;
  /** Reports progress. */
  say(line: string): void;
}

export interface Lock {
  /** As the last run left it. */
  readonly journal: Journal;
  /** Fails if the lock has passed to another run. */
  save(journal: Journal): Promise<void>;
  release(): Promise<void>;
}

export interface Blocker {
  readonly reason: string;
  readonly remedy: string;
}
