import { parseDuration } from "../base/go-values.js";
import { Place, type Problem, type Problems } from "../base/problems.js";
import { isStandalone } from "../model/standalone.js";
import type { Topology } from "../model/topology.js";
import type { Access, AccessOptions, Plugin } from "./access.js";
import type { Credential } from "./credential.js";
import type { Phase, Subject } from "./keys/progress.js";

/** Where a command reports. The command line passes it in, since a pack never prints by itself. */
export interface Terminal {
  /** A result, for standard output. */
  print(text: string): void;
  /** Progress and remarks, for standard error. */
  note(text: string): void;
  printProblems(problems: readonly Problem[]): void;
}

export interface StatusOptions {
  /** How long to wait for the cluster to become healthy. */
  readonly waitMs: number;
  readonly server: string | undefined;
  readonly output: "table" | "json";
}

/** How to make a standalone machine again. */
export interface ApplyOptions {
  /** For a shell. By default, Terraform is run in the cluster's folder under `out`. */
  readonly applyCommand?: string | undefined;
  readonly out?: string | undefined;
}

/** For every command that replaces machines. */
export interface ReplaceOptions extends ApplyOptions {
  readonly yes?: boolean;
  readonly allowOutage?: boolean;
  readonly skipBackup?: boolean;
  readonly deleteEmptydirData?: boolean;
  readonly deleteUnmanagedPods?: boolean;
  readonly validationTimeout: string;
  readonly drainTimeout: string;
  readonly postDrainDelay: string;
  readonly server?: string;
}

export interface RollOptions extends ReplaceOptions {
  readonly instanceGroup?: readonly string[];
  readonly group?: readonly string[];
  readonly instanceGroupRoles?: readonly string[];
  readonly force?: boolean;
  readonly cloudonly?: boolean;
  readonly list?: boolean;
}

export interface InstanceOptions extends ReplaceOptions {
  readonly instance: string;
}

export interface RotateOptions extends ReplaceOptions {
  readonly subject: Subject;
  readonly until?: Phase;
}

export interface BackupOptions {
  readonly timeout: string;
  readonly server?: string;
}

export interface RestoreOptions extends ApplyOptions {
  readonly snapshot?: string;
  readonly discardData?: boolean;
  readonly fromCopy?: boolean;
  readonly deployment?: string;
  readonly wait?: string;
  readonly server?: string;
  readonly yes?: boolean;
}

export interface DeleteOptions {
  readonly deleteVolumes?: boolean;
  readonly deleteBackups?: boolean;
  readonly yes?: boolean;
}

export interface LoginOptions extends AccessOptions {
  /** False when `--admin` was left at its default. */
  readonly isLifetimeChosen: boolean;
}

/** What `export kubeconfig` writes, and what it then tells the user. */
export interface Login {
  readonly access: Access<Credential | Plugin>;
  readonly summary: string;
  readonly notes: readonly string[];
}

export function checkServer(server: string | undefined, problems: Problems): void {
  if (server !== undefined && !(/^https:\/\/\S+$/.test(server) && URL.canParse(server))) {
    const remedy = "Write it like https://localhost:8443.";
    problems.error(Place.ofOption("--server"), `${JSON.stringify(server)} is not an https URL`, remedy);
  }
}

export function checkApplyOptions(topology: Topology, { applyCommand, out }: ApplyOptions, problems: Problems): void {
  for (const [flag, value] of Object.entries({ "--apply-command": applyCommand, "--out": out })) {
    const place = Place.ofOption(flag);
    if (value === undefined) continue;
    if (!isStandalone(topology)) {
      problems.error(place, "this cluster's scaling groups replace its machines without an apply", "Leave this out.");
    } else if (value.trim() === "") problems.error(place, "this is empty", "Give a value, or leave it out.");
  }
}

/** In milliseconds. */
export function durationOf(flag: string, text: string, problems: Problems): number {
  const seconds = parseDuration(text) ?? -1;
  if (seconds < 0) {
    problems.error(
      Place.ofOption(flag),
      `${JSON.stringify(text)} is not a length of time`,
      "Write it like 90s or 15m.",
    );
  }
  return seconds * 1000;
}
