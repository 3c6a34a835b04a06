import { parentPort } from "node:worker_threads";
import { reviewTask } from "../diff/task.js";
import { planTask, writeTask } from "../synth-tasks.js";
import { resolveTask } from "./batch.js";
import { outcomeOf, type Request, type Task } from "./task.js";

const TASKS: Readonly<Record<Request["name"], Task<unknown, unknown, unknown>>> = {
  resolve: resolveTask,
  plan: planTask,
  write: writeTask,
  review: reviewTask,
};

/** Does what a `Pool` sends, until it ends this thread. */
export function serve(): void {
  parentPort?.on("message", ({ name, sent }: Request) => {
    const task = TASKS[name];
    parentPort?.postMessage(outcomeOf(() => task.run(task.transfer?.unpack(sent) ?? sent)));
  });
}
