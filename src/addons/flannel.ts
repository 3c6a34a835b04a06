import * as z from "zod";
import { formatAddress, parseRange } from "../base/cidr.js";
import { fields, risks } from "../manifest/effects.js";
import type { PortableAddon } from "../model/addons/definition.js";
import { objectList, privilegedNamespace } from "../model/addons/objects.js";
import { dangerIf, POD_NETWORK, setting, turnsOff, UNENFORCED } from "../model/meanings.js";
import { udp } from "../model/traffic.js";

const NAMESPACE = "kube-flannel";
const CNI_PLUGIN_TAGS: Readonly<Record<string, string>> = { "0.28.9": "v1.9.1-flannel3" };

const schema = z
  .object({ backend: z.enum(["vxlan", "udp"]).optional().describe("The encapsulation. Default: vxlan.") })
  .describe("Flannel.");

/** `defaultRoute` is where a machine's leads. Flannel takes that interface unless it is told of another. */
export const flannelFor = (defaultRoute: "network" | "internet"): PortableAddon<z.infer<typeof schema>> => ({
  name: "flannel",
  description: "The plug-in for networking.flannel.",
  releases: {
    source: "https://github.com/flannel-io/flannel",
    versions: [{ since: 31, version: "0.28.9" }],
  },
  field: { parent: "spec.networking", key: "flannel", schema, effects: fields(risks("network-replaced"), "backend") },
  install: { when: "networking", routing: () => "overlay", ports: () => [udp(8472)] },
  permissions: null,
  check({ context, settings, place }) {
    if (settings.backend !== "udp") return;
    const message = "Flannel's chart does not give its pods the tunnel device that the udp backend needs";
    context.problems.warn(place.at("backend"), `${message}, so vxlan is used`, "Write vxlan.");
  },
  objects: () => objectList(privilegedNamespace(NAMESPACE)),
  chart: {
    repository: "https://flannel-io.github.io/flannel",
    name: "flannel",
    versionPrefix: "v",
    namespace: NAMESPACE,
    values: ({ cluster, image }) => ({
      podCidr: cluster.podNetwork.podCidr,
      flannel: {
        backend: "vxlan",
        ...(defaultRoute === "internet" && { args: argsWithin(cluster.network.cidr) }),
        image: { repository: image("ghcr.io/flannel-io/flannel") },
        flannel_cni: { image: { repository: image("ghcr.io/flannel-io/flannel-cni-plugin") } },
      },
      netpol: { image: { repository: image("registry.k8s.io/networking/kube-network-policies") } },
    }),
    meanings: [
      setting("podCidr flannel.backend", "", POD_NETWORK),
      setting("flannel.backendPort", "8472", POD_NETWORK),
      setting("flannel.vni", "1", POD_NETWORK),
      setting("netpol.enabled", "false", dangerIf(turnsOff, "protection-removed", UNENFORCED)),
    ],
    images: (version) => ({
      "ghcr.io/flannel-io/flannel": `v${version}`,
      "ghcr.io/flannel-io/flannel-cni-plugin": CNI_PLUGIN_TAGS[version],
    }),
  },
});

/** The chart's own arguments, and the interface that leads to that range. */
function argsWithin(cidr: string): string[] {
  return ["--ip-masq", "--kube-subnet-mgr", `--iface-can-reach=${formatAddress(parseRange(cidr).first + 1)}`];
}
