import { join } from "node:path";
import { ChartRepository } from "./charts.js";
import type { Recipe } from "./images.js";
import type { Lab, Supplies } from "./lab.js";
import { built } from "./toolset.js";

const charts = new ChartRepository(built.cilium);
const files: Recipe = ["tree", join(built.cilium, "root")];

export const ciliumSupplies: Supplies = {
  images: ["cilium", "operator-generic"].map((name) => ({ name, layers: [files] })),
  programs: [charts.program],
};

/** The chart's own list, without those that reach the host's kernel: SYS_MODULE, SYS_RESOURCE and SYSLOG. */
const CAPABILITIES = "CHOWN KILL NET_ADMIN NET_RAW IPC_LOCK SYS_ADMIN DAC_OVERRIDE FOWNER SETGID SETUID".split(" ");

/** Serves Cilium's chart from the mirror, and gives it the values that the lab needs beside Keelson's. */
export async function useCilium(lab: Lab): Promise<void> {
  await charts.serve(lab);
  lab.edit({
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
