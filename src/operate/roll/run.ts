import { type Environment, type Lock, whileLocked } from "./environment.js";
import { attachedIn } from "./health.js";
import { endedAmong, hasSuccessor, withForce } from "./outdated.js";
import { Patience } from "./patience.js";
import { type Action, nextStep, type Step } from "./plan.js";
import { findBlockers, throwIfBlocked } from "./preflight.js";
import { unappliedNotice } from "./skew.js";
import { type GroupView, idOf, type Journal, keyOf, type MachineView, type Request, type View } from "./view.js";

/** Time for the cloud to list a master as terminated, or for the load balancer to deregister it. */
const GRACE_MS = 30_000;

/** One run of a rolling update. It keeps only enough state to avoid repeating its own actions. */
export class Run {
  readonly #done = {
    avoid: new Set<string>(),
    detach: new Set<string>(),
    drain: new Set<string>(),
    terminate: new Set<string>(),
  };
  /** The standalone machines for whose replacement the engine was checked, by key. */
  readonly #confirmed = new Set<string>();
  /** The standalone machines that this run has made again, by name. */
  readonly #made = new Set<string>();
  readonly #patience: Patience;
  #isBackedUp = false;

  constructor(
    private readonly cluster: string,
    private readonly env: Environment,
    private readonly request: Request,
    private readonly validationTimeoutMs: number,
  ) {
    this.#patience = new Patience(cluster, env, validationTimeoutMs, "the rolling update has stopped");
  }

  /** Returns the number of machines that it terminated, or that it made again. */
  async complete(): Promise<number> {
    await this.awaitApi();
    await whileLocked(this.env, (lock) => this.proceed(lock));
    return Math.max(this.#done.terminate.size, this.#made.size);
  }

  /**
   * The API, and so the journal, is unreachable while a single master is replaced. Only the cloud can distinguish that
   * from an outage.
   */
  private async awaitApi(): Promise<void> {
    const graceEnds = this.env.now() + GRACE_MS;
    for (;;) {
      const view = await this.observe();
      const { apiProblem, groups } = view;
      if (apiProblem === undefined) return;
      const masters = groups.filter(({ role }) => role === "master");
      if (await this.makeMissing(view, masters)) continue;
      const isNew = ({ launched, isStale }: MachineView): boolean =>
        !isStale && (launched === undefined || this.env.now() - launched.getTime() < this.validationTimeoutMs);
      const isComing = masters.some((group) => group.desired > 0 && attachedIn(group).every(isNew));
      if (!isComing && this.env.now() >= graceEnds) {
        throwIfBlocked(this.cluster, await findBlockers(this.env, view, { retiring: [] }, this.request));
      }
      await this.#patience.wait([apiProblem]);
    }
  }

  private async proceed(lock: Lock): Promise<void> {
    const { env, request } = this;
    let view = await this.awaitMasters(lock);
    const notice = unappliedNotice(view, request);
    if (notice) env.say(notice);
    let journal = withForce(lock.journal, this.withoutMade(view), request);
    throwIfBlocked(this.cluster, await findBlockers(env, view, journal, request));
    for (; ; view = await this.observe()) {
      if (view.apiProblem === undefined) journal = await this.removeEndedNodes(view, journal, lock);
      if (await this.makeMissing(view, view.groups)) continue;
      let step = nextStep({ view, journal, request, done: this.#done });
      if (await this.confirmEngine(step, view)) continue;
      if ("group" in step && step.group.role === "master" && !this.#isBackedUp) {
        await env.backUp();
        this.#isBackedUp = true;
        continue;
      }
      if (step.kind === "terminate" && step.group.role === "master") {
        view = await this.observe("confirm");
        step = nextStep({ view, journal, request, done: this.#done });
      }
      const booting = step.kind === "done" ? this.problemsOfMade(view.groups) : [];
      if (booting.length > 0) step = { kind: "wait", reasons: booting };
      if (step.kind === "done") return lock.save(afterRun(journal, request));
      if (step.kind === "wait") {
        await this.#patience.wait(step.reasons);
        continue;
      }
      journal = withAction(journal, step);
      await lock.save(journal);
      // The masters' reports are seconds old by now. Nothing that can take time comes between this and the cloud's call.
      const failing =
        step.kind === "terminate" && step.group.role === "master" ? await env.probe(othersThan(step, view)) : [];
      if (failing.length > 0) {
        await this.#patience.wait(failing);
        continue;
      }
      this.#patience.reset();
      await env.perform(step);
      for (const machine of step.machines) this.#done[step.kind].add(keyOf(machine));
    }
  }

  /** A master that was missing would block the run, so it is made and waited for before anything is judged. */
  private async awaitMasters({ journal }: Lock): Promise<View> {
    for (;;) {
      const view = await this.observe("confirm");
      if (await this.makeMissing(view, view.groups)) continue;
      // The planner waits for the master that an earlier run disrupted.
      const masters = view.groups.filter(({ role, name }) => role === "master" && name !== journal.group);
      const reasons = view.apiProblem === undefined ? this.problemsOfMade(masters) : [view.apiProblem];
      if (reasons.length === 0) return view;
      await this.#patience.wait(reasons);
    }
  }

  /** Has the engine make every pending machine, if one of them is in these groups. Says whether it did. */
  private async makeMissing(view: View, groups: readonly GroupView[]): Promise<boolean> {
    const { replacer } = this.env;
    const pending = (await replacer?.pending(view.groups)) ?? [];
    const names = groups.flatMap(({ machines, missing = [] }) => [...missing, ...machines.map(({ name }) => name)]);
    if (!replacer || !pending.some((name) => names.includes(name))) return false;
    await replacer.make(view.groups);
    for (const name of pending) this.#made.add(name);
    this.#patience.reset();
    return true;
  }

  /** Says whether it had to, in which case the view is old. */
  private async confirmEngine(step: Step, view: View): Promise<boolean> {
    const { replacer } = this.env;
    const keys = step.kind === "drain" || step.kind === "terminate" ? step.machines.map(keyOf) : [];
    if (!replacer || keys.every((key) => this.#confirmed.has(key))) return false;
    await replacer.confirm(view.groups);
    for (const key of keys) this.#confirmed.add(key);
    return true;
  }

  private problemsOfMade(groups: readonly GroupView[]): string[] {
    return groups
      .flatMap(attachedIn)
      .flatMap(({ id, name = "", group, problem }) =>
        problem && this.#made.has(name) ? `${id} of ${group} ${problem}` : [],
      );
  }

  /** What this run has just made is not forced. */
  private withoutMade(view: View): View {
    const others = ({ machines }: GroupView): MachineView[] =>
      machines.filter(({ name = "" }) => !this.#made.has(name));
    return { ...view, groups: view.groups.map((group) => ({ ...group, machines: others(group) })) };
  }

  /** Until its machine has ended, a Node keeps its pods' volumes attached and its kubelet from registering anew. */
  private async removeEndedNodes(view: View, journal: Journal, lock: Lock): Promise<Journal> {
    const ended = endedAmong(journal.retiring, view);
    if (ended.length === 0) return journal;
    for (const key of ended) await this.env.removeNode(idOf(key), hasSuccessor(key, view));
    const rest = { ...journal, retiring: journal.retiring.filter((key) => !ended.includes(key)) };
    await lock.save(rest);
    return rest;
  }

  /** The cloud's listings are eventually consistent, so this run's own actions are applied on top of them. */
  private async observe(how: "observe" | "confirm" = "observe"): Promise<View> {
    const view = await this.env[how]();
    const { detach, terminate } = this.#done;
    const amend = (machine: MachineView): MachineView => {
      const key = keyOf(machine);
      return {
        ...machine,
        state: terminate.has(key) ? "leaving" : machine.state,
        isDetached: machine.isDetached || detach.has(key),
      };
    };
    return { ...view, groups: view.groups.map((group) => ({ ...group, machines: group.machines.map(amend) })) };
  }
}

/** Saved before the action, so that the next run knows of everything that was started. */
function withAction(journal: Journal, { kind, group, machines }: Action): Journal {
  const added = kind === "drain" || kind === "terminate" ? machines.map(keyOf) : [];
  const retiring = [...new Set([...journal.retiring, ...added])];
  return { ...journal, group: group.name, retiring };
}

/** Keeps the entries of groups that were not requested, for a later run. */
function afterRun(journal: Journal, { groups }: Request): Journal {
  const isSettled = groups.length === 0 || groups.includes(journal.group ?? "");
  return { group: isSettled ? undefined : journal.group, retiring: journal.retiring };
}

function othersThan({ group }: Action, { groups }: View): MachineView[] {
  return groups.filter(({ role, name }) => role === "master" && name !== group.name).flatMap(attachedIn);
}
