import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { Worker } from "node:worker_threads";
import { InputError, Place } from "../../base/problems.js";
import { type Outcome, outcomeOf, outputOf, type Request, type Task } from "./task.js";

/** A thread with fewer clusters than this does not repay its start. */
const CLUSTERS_FOR_A_THREAD = 40;
/** By the time that this many are parsed, the first worker has loaded its code, though no answer can be received yet. */
const CLUSTERS_BEFORE_TUNING = 200;
/** Enough to keep a worker busy while this thread does a cluster of its own. */
const BACKLOG = 4;
/** Each has a heap of its own, and beyond this many the reading of the manifests is what takes the time. */
const MOST_THREADS = 8;

/** The command's own file, which serves tasks in a worker. The build fills it in, so the sources have only one thread. */
declare const WORKER_SCRIPT: string | undefined;

/** Shares a fleet's clusters between this thread and workers. The results are the same with any number of them. */
export class Pool {
  readonly #workers: WorkerThread[] = [];

  /** Like `start`, once the number of clusters is final. */
  expect(clusters: number): boolean {
    const hasWorkers = this.start(clusters);
    if (typeof WORKER_SCRIPT === "string" && !hasWorkers && clusters >= CLUSTERS_FOR_A_THREAD) tuneForFleet();
    return hasWorkers;
  }

  /** Starts the workers that this many clusters repay, and says whether there are any. */
  start(clusters: number): boolean {
    const threads = threadsFor(clusters);
    if (typeof WORKER_SCRIPT !== "string") return false;
    if (this.#workers.length > 0 && clusters >= CLUSTERS_BEFORE_TUNING) tuneForFleet();
    while (this.#workers.length < threads - 1) this.#workers.push(new WorkerThread(WORKER_SCRIPT));
    return this.#workers.length > 0;
  }

  /** In the order of the inputs. After a failure no more are begun, and the earliest is thrown once the rest end. */
  async map<Input, Output, Sent>(task: Task<Input, Output, Sent>, inputs: Iterable<Input>): Promise<Output[]> {
    const outcomes: (Outcome<Output> | Promise<Outcome<Output>>)[] = [];
    let hasFailed = false;
    const watch = (outcome: Outcome<Output>): Outcome<Output> => {
      hasFailed ||= !("output" in outcome);
      return outcome;
    };
    for (const input of inputs) {
      const worker = task.isLight?.(input) ? undefined : await this.#freeWorker();
      if (hasFailed) break;
      if (worker) {
        outcomes.push(worker.run(task, input).then(watch));
      } else {
        outcomes.push(watch(outcomeOf(() => task.run(input))));
      }
    }
    return (await Promise.all(outcomes)).map(outputOf);
  }

  /** Hands the input to a worker however busy they are, so that this thread is free for something else. */
  async delegate<Input, Output, Sent>(task: Task<Input, Output, Sent>, input: Input): Promise<Output> {
    const idlest = this.#workers.reduce((one, other) => (other.backlog < one.backlog ? other : one));
    return outputOf(await idlest.run(task, input));
  }

  async close(): Promise<void> {
    await Promise.all(this.#workers.splice(0).map((worker) => worker.stop()));
  }

  async #freeWorker(): Promise<WorkerThread | undefined> {
    // Lets the workers' answers in.
    if (this.#workers.length > 0) await setImmediate();
    return this.#workers.find(({ backlog }) => backlog < BACKLOG);
  }
}

export async function withPool<Result>(work: (pool: Pool) => Promise<Result>): Promise<Result> {
  const pool = new Pool();
  try {
    return await work(pool);
  } finally {
    await pool.close();
  }
}

/** V8 refuses compiled code after a flag changes. So one cluster is spared this, and a worker starts before it. */
function tuneForFleet(): void {
  // On a large machine a heap would grow to four times what is in use before it is collected: most of a gigabyte.
  setFlagsFromString("--heap-growing-percent=100");
  // Every core has a thread at work, so helpers would only make the one that collects wait for them.
  setFlagsFromString("--no-parallel-scavenge");
  // V8 optimises each thread's code on other threads, and with every core busy only the hottest functions repay that.
  // Later versions lack the flag, and would complain.
  if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=1000000");
}

function threadsFor(clusters: number): number {
  const written = process.env.KEELSON_THREADS?.trim();
  if (!written) return Math.min(availableParallelism(), MOST_THREADS, Math.floor(clusters / CLUSTERS_FOR_A_THREAD));
  if (/^[1-9]\d*$/.test(written)) return Math.min(Number(written), clusters);
  const message = `${JSON.stringify(written)} is not a number of threads`;
  throw InputError.at(Place.ofOption("KEELSON_THREADS"), message, "Give 1 or more, or unset it to use every core.");
}

/** A worker, which answers requests in their order. */
class WorkerThread {
  readonly #worker: Worker;
  readonly #waiting: ((outcome: Outcome<never>) => void)[] = [];
  #death: Outcome<never> | undefined;

  constructor(script: string) {
    this.#worker = new Worker(script, { resourceLimits: { maxYoungGenerationSizeMb: 96 } })
      .once("message", tuneForFleet)
      .on("message", (outcome) => this.#waiting.shift()?.(outcome))
      .on("error", (bug) => {
        this.#death = { bug };
        for (const answer of this.#waiting.splice(0)) answer(this.#death);
      });
  }

  get backlog(): number {
    return this.#waiting.length;
  }

  async run<Input, Output, Sent>(task: Task<Input, Output, Sent>, input: Input): Promise<Outcome<Output>> {
    const request: Request = { name: task.name, sent: task.transfer?.pack(input) ?? input };
    this.#worker.postMessage(request);
    return this.#death ?? new Promise((answer) => this.#waiting.push(answer));
  }

  async stop(): Promise<void> {
    await this.#worker.terminate();
  }
}
