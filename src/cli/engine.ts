import { InputError, Place } from "../base/problems.js";
import { runEngine, terraformPrograms } from "../operate/engine/process.js";
import { reasonFor } from "../workspace/system-error.js";

export interface Outcome {
  readonly program: string;
  /** As a shell gives it: 128 and the signal's number after a signal. */
  readonly status: number;
}

/** Runs `init` and `apply` in the folder with the user's Terraform or OpenTofu, and stops at the first failure. */
export async function applyFolder(folder: string): Promise<Outcome> {
  const chosen = process.env.KEELSON_TERRAFORM;
  const inFolder = (...words: string[]): string[] => [`-chdir=${folder}`, ...words, "-input=false"];
  const faults: string[] = [];
  for (const program of terraformPrograms()) {
    let status: number;
    try {
      status = await run(program, inFolder("init"));
    } catch (error) {
      faults.push(`${program} cannot be run: ${reasonFor(error)}`);
      continue;
    }
    return { program, status: status || (await run(program, inFolder("apply", "-auto-approve"))) };
  }
  const remedy = "Install Terraform or OpenTofu, or set KEELSON_TERRAFORM to its path. Then repeat this command.";
  throw InputError.at(Place.ofOption(chosen ? "KEELSON_TERRAFORM" : "--yes"), faults.join("; "), remedy);
}

async function run(program: string, args: readonly string[]): Promise<number> {
  return (await runEngine(program, args, { stdio: "inherit" })).status;
}
