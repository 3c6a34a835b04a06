import type { IContainer, IPodSpec } from "kubernetes-models/v1";
import * as z from "zod";
import { effectsOf, fields, opaque, ROUTINE } from "../manifest/effects.js";
import { resourceFields } from "../manifest/resource-fields.js";
import type { AddonInput, PortableAddon } from "../model/addons/definition.js";
import { daemonSet, objectList, rule, serviceAccount } from "../model/addons/objects.js";
import { checkResources, resourcesOf } from "../model/addons/resources.js";
import { enabled, imageOverride } from "./fields.js";

const NAME = "node-problem-detector";
const RESOURCES = { cpuRequest: "10m", cpuLimit: undefined, memoryRequest: "80Mi", memoryLimit: "80Mi" };

const schema = z.object({ enabled, image: imageOverride, ...resourceFields(RESOURCES) });

type Settings = z.infer<typeof schema>;

const RULES = [rule("", "nodes", "get"), rule("", "nodes/status", "patch"), rule("", "events", "create patch update")];

/** Plain objects, since the project publishes no chart. */
export const nodeProblemDetector: PortableAddon<Settings> = {
  name: NAME,
  description: "Reports kernel faults and read-only disks as Node conditions and events. Off by default.",
  releases: {
    source: "https://github.com/kubernetes/node-problem-detector",
    versions: [{ since: 31, version: "1.36.0" }],
  },
  field: {
    parent: "spec",
    key: "nodeProblemDetector",
    schema: schema.describe("The add-on node-problem-detector."),
    effects: effectsOf(
      fields(opaque(), "image"),
      fields(ROUTINE, "enabled cpuRequest cpuLimit memoryRequest memoryLimit"),
    ),
  },
  install: { when: "requested", switch: "nodeProblemDetector.enabled" },
  permissions: null,
  check: checkResources,
  objects: (input) =>
    objectList(
      ...serviceAccount(NAME, RULES),
      daemonSet(NAME, pod(input), {
        updateStrategy: { type: "RollingUpdate", rollingUpdate: { maxUnavailable: "10%" } },
      }),
    ),
  chart: null,
};

function pod({ settings, version, image }: AddonInput<Settings>): IPodSpec {
  const container: IContainer = {
    name: NAME,
    image: image(settings.image ?? `registry.k8s.io/node-problem-detector/node-problem-detector:v${version}`),
    // Both are in the image, and read only the kernel's log.
    command: [`/${NAME}`, "--config.system-log-monitor=/config/kernel-monitor.json,/config/readonly-monitor.json"],
    env: [{ name: "NODE_NAME", valueFrom: { fieldRef: { fieldPath: "spec.nodeName" } } }],
    resources: resourcesOf(settings, RESOURCES),
    // No capability alone lets a container open that device.
    securityContext: { privileged: true },
    volumeMounts: [{ name: "kmsg", mountPath: "/dev/kmsg", readOnly: true }],
  };
  return {
    priorityClassName: "system-node-critical",
    tolerations: [{ operator: "Exists" }],
    containers: [container],
    volumes: [{ name: "kmsg", hostPath: { path: "/dev/kmsg" } }],
  };
}
