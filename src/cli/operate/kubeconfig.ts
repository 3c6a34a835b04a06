import { printable } from "../../base/escape.js";
import { parseDuration } from "../../base/go-values.js";
import { Place, Problems } from "../../base/problems.js";
import { applicable } from "../../components/commands.js";
import { checkServer, type LoginOptions } from "../../operate/commands.js";
import { mergeKubeconfig } from "../../operate/kubeconfig.js";
import { defaultKubeconfig, updateKubeconfig } from "../../operate/kubeconfig-file.js";
import type { LoadOptions } from "../../workspace/load.js";
import { note, print } from "../terminal.js";
import { DEFAULT_LIFETIME } from "./command.js";
import { commandsFor } from "./run.js";

export interface KubeconfigOptions extends LoadOptions {
  readonly admin: string;
  readonly oidc?: boolean;
  readonly iam?: boolean;
  readonly server?: string;
  readonly kubeconfig?: string;
}

export async function exportKubeconfig(name: string, paths: string[], options: KubeconfigOptions): Promise<void> {
  const asked = checkFlags(options);
  const way = options.oidc ? "oidc" : options.iam ? "iam" : "admin";
  const commands = commandsFor(name, paths, options);
  const login = applicable(commands[`${way}Login`], Place.ofOption(way === "admin" ? name : `--${way}`));
  const { access, summary, notes } = await login(asked);
  const user = `${name}-${way}`;
  const file = options.kubeconfig ?? defaultKubeconfig();
  await updateKubeconfig(file, (text) => mergeKubeconfig(file, text, name, access, user));

  print(printable(`The current context of ${file} is now ${name}, at ${access.server}.`));
  print(summary);
  for (const text of notes) note(text);
}

function checkFlags({ admin, server, kubeconfig }: KubeconfigOptions): LoginOptions {
  const problems = new Problems();
  const lifetimeMs = (parseDuration(admin) ?? 0) * 1000;
  if (lifetimeMs < 1000) {
    const remedy = "Give hours, minutes or seconds, such as --admin=8h or --admin=1h30m.";
    problems.error(Place.ofOption("--admin"), `${JSON.stringify(admin)} is not a lifetime`, remedy);
  }
  checkServer(server, problems);
  if (kubeconfig === "") problems.error(Place.ofOption("--kubeconfig"), "the path is empty", "Name a file.");
  problems.throwIfFailed();
  return { lifetimeMs, isLifetimeChosen: admin !== DEFAULT_LIFETIME, server };
}
