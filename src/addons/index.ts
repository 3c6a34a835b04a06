import type { PortableAddon } from "../model/addons/definition.js";
import { calico } from "./calico/addon.js";
import { certManagerFor } from "./cert-manager.js";
import { ciliumFor } from "./cilium/addon.js";
import { flannelFor } from "./flannel.js";
import { metricsServer } from "./metrics-server.js";
import { nodeProblemDetector } from "./node-problem-detector.js";
import { nodeLocalDnsCache } from "./nodelocal-dns-cache.js";
import { nvidiaDevicePlugin } from "./nvidia-device-plugin.js";
import { prometheus } from "./prometheus/addon.js";

// What shared code needs of single add-ons: groups are resolved before add-ons, and a Platform has monitoring too.
export { resolveAutoscaling } from "./cluster-autoscaler/addon.js";
export { groupAutoscaling } from "./cluster-autoscaler/fields.js";
export { monitoring } from "./prometheus/fields.js";

/** The add-ons of every cloud. A cloud's profile may list its own version of one. */
export const portableAddons: readonly PortableAddon[] = [
  calico,
  ciliumFor<never>(null),
  flannelFor("network"),
  nvidiaDevicePlugin,
  nodeLocalDnsCache,
  metricsServer,
  prometheus,
  nodeProblemDetector,
  certManagerFor<never>(null),
];
