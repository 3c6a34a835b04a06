import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { run } from "../support/command.js";
import { scratchFolder } from "../support/workspace.js";
import type { Recipe } from "./images.js";
import type { Lab } from "./lab.js";

/** A group of tools that has Helm, and packaged charts in its folder `charts`. */
export class ChartRepository {
  private readonly helm: string;
  private folder: string | undefined;

  constructor(private readonly tools: string) {
    this.helm = join(tools, "conda/bin/helm");
  }

  /** The boot program accepts no download of Helm but its makers' own. */
  get program(): Recipe {
    return ["programs", "/usr/local/bin", this.helm];
  }

  /** Serves the group's charts and these unpacked ones from the mirror, in place of every built-in add-on's. */
  async serve(lab: Lab, ...charts: string[]): Promise<string> {
    const { mirror, mirrorUrl } = lab.testbed;
    const url = `${mirrorUrl}/charts`;
    this.folder ??= scratchFolder("charts");
    cpSync(join(this.tools, "charts"), this.folder, { recursive: true });
    for (const chart of charts) await run(this.helm, ["package", chart, "--destination", this.folder]);
    await run(this.helm, ["repo", "index", this.folder]);
    for (const file of readdirSync(this.folder)) await mirror.publish(`${url}/${file}`, join(this.folder, file));
    lab.edit({ "spec.keelson.chartMirror": url });
    return url;
  }
}
