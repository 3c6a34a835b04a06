import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { text } from "node:stream/consumers";
import { isatty } from "node:tty";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export interface Exit {
  /** As a shell gives it: 128 and the signal's number after a signal. */
  readonly status: number;
  /** Empty unless the stream was piped. */
  readonly stdout: string;
  readonly stderr: string;
}

/** The names to try for Terraform, in order. */
export function terraformPrograms(): string[] {
  const chosen = process.env.KEELSON_TERRAFORM;
  return chosen ? [chosen] : ["terraform", "tofu"];
}

/**
 * Terraform saves its state after one interrupt and abandons it after two, so each signal must reach it once. A
 * console sends Ctrl-C to both processes. Without one, Terraform gets a process group of its own and hears only from us.
 * Throws the system's error if the program cannot be started.
 */
export async function runEngine(
  program: string,
  args: readonly string[],
  options: Pick<SpawnOptions, "stdio" | "shell">,
): Promise<Exit> {
  const sharesConsole = process.platform === "win32" || [0, 1, 2].some(isatty);
  const child = spawn(program, args, { ...options, detached: !sharesConsole });
  let received: NodeJS.Signals | undefined;
  const relay = (signal: NodeJS.Signals): void => {
    received = signal;
    // A shell does not pass a signal on to the command that it is waiting for.
    if (options.shell && !sharesConsole) signalGroup(child, signal);
    else if (!(sharesConsole && signal === "SIGINT")) child.kill(signal);
  };
  for (const signal of SIGNALS) process.on(signal, relay);
  try {
    const [stdout, stderr] = await Promise.all([
      child.stdout ? text(child.stdout) : "",
      child.stderr ? text(child.stderr) : "",
      once(child, "exit"),
    ]);
    const signal = child.signalCode ?? received;
    return { status: child.exitCode || (signal ? 128 + constants.signals[signal] : 0), stdout, stderr };
  } finally {
    for (const signal of SIGNALS) process.off(signal, relay);
  }
}

function signalGroup({ pid, exitCode, signalCode }: ChildProcess, signal: NodeJS.Signals): void {
  if (pid !== undefined && exitCode === null && signalCode === null) process.kill(-pid, signal);
}
