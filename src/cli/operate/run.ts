import { InputError, Place, Problems } from "../../base/problems.js";
import { chooseFrom } from "../../base/suggest.js";
import { applicable, type Commands } from "../../components/commands.js";
import { kindOf } from "../../components/kinds.js";
import {
  type BackupOptions,
  checkServer,
  type DeleteOptions,
  durationOf,
  type InstanceOptions,
  type RestoreOptions,
  type RollOptions,
  type RotateOptions,
  type StatusOptions,
} from "../../operate/commands.js";
import { type LoadOptions, loadTopologies } from "../../workspace/load.js";
import * as terminal from "../terminal.js";

export interface StatusFlags extends LoadOptions {
  readonly wait?: string;
  readonly server?: string;
  readonly output: "table" | "json";
}

export interface InstanceFlags extends InstanceOptions, LoadOptions {
  /** The cluster's. */
  readonly name: string;
}

const UNHEALTHY = 2;

export async function status(name: string, paths: string[], flags: StatusFlags): Promise<void> {
  const options = checkStatusFlags(flags);
  const run = applicable(commandsFor(name, paths, flags).status, Place.ofOption(name));
  const isHealthy = await run(options, terminal);
  if (!isHealthy) process.exitCode = UNHEALTHY;
}

export async function rollingUpdate(words: readonly string[], options: RollOptions & LoadOptions): Promise<void> {
  // kOps has `rolling-update cluster NAME`.
  const [name = "", ...paths] = words[0] === "cluster" && words.length > 1 ? words.slice(1) : words;
  await applicable(commandsFor(name, paths, options).rollingUpdate, Place.ofOption(name))(options, terminal);
}

export async function deleteInstance(paths: string[], options: InstanceFlags): Promise<void> {
  const { name } = options;
  await applicable(commandsFor(name, paths, options).deleteInstance, Place.ofOption(name))(options, terminal);
}

export async function rotate(name: string, paths: string[], options: RotateOptions & LoadOptions): Promise<void> {
  await applicable(commandsFor(name, paths, options).rotate, Place.ofOption(name))(options, terminal);
}

export async function backUp(name: string, paths: string[], options: BackupOptions & LoadOptions): Promise<void> {
  await applicable(commandsFor(name, paths, options).backUp, Place.ofOption(name))(options, terminal);
}

export async function restoreEtcd(name: string, paths: string[], options: RestoreOptions & LoadOptions): Promise<void> {
  await applicable(commandsFor(name, paths, options).restoreEtcd, Place.ofOption(name))(options, terminal);
}

export async function deleteCluster(
  name: string,
  paths: string[],
  options: DeleteOptions & LoadOptions,
): Promise<void> {
  await applicable(commandsFor(name, paths, options).deleteCluster, Place.ofOption(name))(options, terminal);
}

/** The commands of the one cluster that has this name. */
export function commandsFor(name: string, paths: readonly string[], options: LoadOptions): Commands {
  const { topologies } = loadTopologies(paths, options);
  const topology = topologies.find((candidate) => candidate.name === name);
  if (topology) return kindOf(topology).commands(topology);
  const names = topologies.map((candidate) => candidate.name);
  throw InputError.at(Place.ofOption(name), "no manifest describes this cluster", chooseFrom(name, names));
}

function checkStatusFlags({ wait = "0", server, output }: StatusFlags): StatusOptions {
  const problems = new Problems();
  const waitMs = durationOf("--wait", wait, problems);
  checkServer(server, problems);
  problems.throwIfFailed();
  return { waitMs, server, output };
}
