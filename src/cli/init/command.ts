import { type Command, Option } from "commander";
import { examples } from "../declare.js";
import { collect } from "../go-flags.js";
import { ENGINES, type Engine } from "./files.js";
import type { InitFlags } from "./run.js";
import { DEFAULT_STAGES, STAGE_LABEL } from "./stages.js";

export function addInit(parent: Command): void {
  parent
    .command("init")
    .description("make a workspace for an engine; files that exist are kept")
    .argument("[dir]", "where to make it", ".")
    .addOption(
      new Option("--target <engine>", "what deploys the clusters; terraform and hcl are the same")
        .choices([...ENGINES, "hcl"])
        .default("terraform"),
    )
    .option(
      "--cloud <clouds>",
      "the clouds that its workflows sign in to (default: those that take GitHub's OIDC token)",
      collect,
    )
    .option(
      "--stages <names>",
      `deploy clusters in this order of their label "${STAGE_LABEL}" (default: ${DEFAULT_STAGES.join(",")})`,
      collect,
    )
    .option("--roll [stages]", "replace stale instances after the apply, in these stages or in all")
    .addHelpText("after", examples("init", "init clusters --target pulumi", "init --stages canary,prod --roll canary"))
    .action(async (dir: string, options: InitFlags & { target: Engine | "hcl" }) =>
      (await import("./run.js")).init(dir, options.target === "hcl" ? "terraform" : options.target, options),
    );
}
