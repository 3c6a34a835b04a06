import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { run } from "../support/command.js";
import { scratchFolder } from "../support/workspace.js";
import type { Recipe } from "./images.js";
import type { Lab, Supplies } from "./lab.js";
import { built } from "./toolset.js";

const helm = join(built.cilium, "conda/bin/helm");
const files: Recipe = ["tree", join(built.cilium, "root")];

export const ciliumSupplies: Supplies = {
  images: ["cilium", "operator-generic"].map((name) => ({ name, layers: [files] })),
  // The boot program accepts no download of Helm but its makers' own.
  programs: [["programs", "/usr/local/bin", helm]],
};

/** The chart's own list, without those that reach the host's kernel: SYS_MODULE, SYS_RESOURCE and SYSLOG. */
const CAPABILITIES = "CHOWN KILL NET_ADMIN NET_RAW IPC_LOCK SYS_ADMIN DAC_OVERRIDE FOWNER SETGID SETUID".split(" ");

/** Serves Cilium's chart from the mirror, and gives it the values that the lab needs beside Keelson's. */
export async function useCilium(lab: Lab): Promise<void> {
  const { mirror, mirrorUrl } = lab.testbed;
  const folder = scratchFolder("charts");
  cpSync(join(built.cilium, "charts"), folder, { recursive: true });
  await run(helm, ["repo", "index", folder]);
  for (const file of readdirSync(folder)) await mirror.publish(`${mirrorUrl}/charts/${file}`, join(folder, file));
  lab.edit({
    "spec.keelson.chartMirror": `${mirrorUrl}/charts`,
    "spec.keelson.addons.cilium.values": {
      // The lab's images have other digests.
      image: { useDigest: false },
      operator: { image: { useDigest: false } },
      // Envoy is C++, and is not built here.
      envoy: { enabled: false },
      l7Proxy: false,
      securityContext: { capabilities: { ciliumAgent: CAPABILITIES, cleanCiliumState: ["NET_ADMIN", "SYS_ADMIN"] } },
    },
  });
}
