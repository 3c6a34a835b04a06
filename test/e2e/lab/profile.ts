import { spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { run } from "../support/command.js";
import { scratchFolder } from "../support/workspace.js";

const SAMPLES_A_SECOND = 499;

/** What the boot program decides and waits with. Its other programs install and configure the machine. */
const POLLING = ["bash", "sleep", "jq", "curl", "kubectl"];

/** Seconds of processor time, by program. */
export interface Profile {
  /** All that the boot program ran, except kubeadm, which any way of booting needs. */
  readonly own: Map<string, number>;
  /** Everything else on the machines. */
  readonly others: Map<string, number>;
}

/** Samples every processor while the work is done, and keeps the samples that fell in a lab machine. */
export async function profile(work: () => Promise<void>): Promise<Profile> {
  const file = join(scratchFolder("profile"), "perf.data");
  const options = `record --all-cpus --all-cgroups --no-buildid --no-bpf-event --event cpu-clock --freq ${SAMPLES_A_SECOND}`;
  // It records for as long as its command runs.
  const perf = spawn("perf", [...options.split(" "), "--output", file, "--", "sh", "-c", "echo; cat"]);
  const exited = once(perf, "exit");
  await Promise.race([once(perf.stdout, "data"), exited]);
  await work().finally(() => perf.stdin.end());
  await exited;

  const columns = "--stdio --quiet --field-separator ; --fields sample,cgroup,comm".split(" ");
  const result: Profile = { own: new Map(), others: new Map() };
  for (const line of (await run("perf", ["report", "--input", file, ...columns])).split("\n")) {
    const [samples, cgroup = "", program = ""] = line.split(";").map((field) => field.trim());
    if (!cgroup.includes(`/${basename(tmpdir())}-`)) continue;
    const side = cgroup.endsWith("/keelson.service") && program !== "kubeadm" ? result.own : result.others;
    side.set(program, (side.get(program) ?? 0) + Number(samples) / SAMPLES_A_SECOND);
  }
  return result;
}

export function tableOf({ own, others }: Profile): string {
  const sum = (side: Map<string, number>) => [...side.values()].reduce((total, seconds) => total + seconds, 0);
  const whole = sum(own) + sum(others);
  const row = (name: string, seconds: number) =>
    `${name.padEnd(24)}${seconds.toFixed(1).padStart(6)} s${((100 * seconds) / whole).toFixed(1).padStart(6)}%`;
  const section = (title: string, side: Map<string, number>) => {
    const largest = [...side].sort(([, a], [, b]) => b - a).slice(0, 14);
    return [row(title, sum(side)), ...largest.map(([name, seconds]) => row(`  ${name}`, seconds))];
  };
  const polling = new Map([...own].filter(([name]) => POLLING.includes(name)));
  return [
    ...section("The boot program", own),
    ...section("Everything else", others),
    `${row("Polling", sum(polling))}: the boot program's ${POLLING.join(", ")}`,
  ].join("\n");
}
