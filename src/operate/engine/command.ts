import { InputError, Place } from "../../base/problems.js";
import type { Clock } from "../roll/environment.js";
import { type Engine, ON_STDERR } from "./engine.js";
import { runEngine } from "./process.js";

/** The user's own command. It cannot be asked what it would do, so it is tried once while nothing is missing. */
export function commandEngine(command: string, { say }: Pick<Clock, "say">): Engine {
  let hasWorked = false;

  async function run(consequence: string): Promise<void> {
    const { status } = await runEngine(command, [], { ...ON_STDERR, shell: true });
    hasWorked = status === 0;
    if (hasWorked) return;
    // The command is not quoted, since it may hold a secret.
    const message = `the command failed with exit code ${status}, ${consequence}`;
    throw InputError.at(Place.ofOption("--apply-command"), message, "Mend that, and run this again to resume.");
  }

  return {
    blockers: async () => [],
    async confirm() {
      if (hasWorked) return;
      say("Running --apply-command, to see that it works before a machine depends on it.");
      await run("so no machine was drained or deleted");
    },
    apply: ({ missing, unfinished }) => run(`so ${[...missing, ...unfinished].join(" and ")} may still be missing`),
  };
}
