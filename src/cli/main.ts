import { parentPort } from "node:worker_threads";
import { InputError } from "../base/problems.js";
import { note, printProblems } from "./terminal.js";

if (parentPort) void import("./threads/worker.js").then(({ serve }) => serve());
else void runCommand().catch(fail).then(exit);

async function runCommand(): Promise<void> {
  // A reader that has seen enough, as `head` has, is no failure, and the command still finishes its work.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    note(`error: the result cannot be printed: ${error.message}`);
    process.exitCode = 1;
  });
  process.stderr.on("error", () => {});
  const { createProgram } = await import("./program.js");
  await createProgram(process.argv[2]).parseAsync();
}

function fail(error: unknown): void {
  process.exitCode = 1;
  if (error instanceof InputError) printProblems(error.problems);
  else
    note(
      `This is a bug in Keelson. Please report it, with these lines:\n${error instanceof Error ? error.stack : error}`,
    );
}

/** Left to itself, Node would first collect a heap that nobody needs. A slow reader or a failed write is waited for. */
function exit(): void {
  const isFlushed = ({ writableLength, errored }: NodeJS.WriteStream): boolean => writableLength === 0 && !errored;
  if (isFlushed(process.stdout) && isFlushed(process.stderr)) process.exit();
}
