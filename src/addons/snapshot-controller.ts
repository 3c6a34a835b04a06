import * as z from "zod";
import { fields, ROUTINE } from "../manifest/effects.js";
import type { PortableAddon } from "../model/addons/definition.js";
import {
  controllerReplicas,
  customResource,
  ON_MASTERS,
  objectList,
  SYSTEM_NAMESPACE,
} from "../model/addons/objects.js";
import { enabled, flag } from "./fields.js";

export const SNAPSHOT_CONTROLLER = "snapshot-controller";
const IMAGE = "registry.k8s.io/sig-storage/snapshot-controller";
/** By the chart's version. */
const TAGS: Readonly<Record<string, string>> = { "5.2.0": "v8.6.0" };

const schema = z.object({
  enabled,
  installDefaultClass: flag("Adds a default VolumeSnapshotClass for the cloud's disk driver. Default: false."),
});

/** Kubernetes' storage group publishes no chart, so this is Piraeus's. `className` is kOps' for the driver. */
export function snapshotControllerFor(driver: string, className: string): PortableAddon<z.infer<typeof schema>> {
  const metadata = { name: className, annotations: { "snapshot.storage.kubernetes.io/is-default-class": "true" } };
  const defaultClass = customResource("snapshot.storage.k8s.io/v1", "VolumeSnapshotClass", metadata, {
    driver,
    deletionPolicy: "Delete",
  });
  return {
    name: SNAPSHOT_CONTROLLER,
    description: "Takes VolumeSnapshots of pods' volumes. Off by default.",
    releases: {
      source: "https://github.com/piraeusdatastore/helm-charts",
      versions: [{ since: 31, version: "5.2.0" }],
    },
    field: {
      parent: "spec",
      key: "snapshotController",
      schema: schema.describe("The add-on snapshot-controller."),
      effects: fields(ROUTINE, "enabled installDefaultClass"),
    },
    install: { when: "requested", switch: "snapshotController.enabled" },
    permissions: null,
    removal: { severity: "warning", rule: "capacity-removed", consequence: "Snapshots stay, but no more are taken." },
    objects: ({ settings }) => objectList(...(settings.installDefaultClass ? [defaultClass] : [])),
    chart: {
      repository: "https://piraeus.io/helm-charts",
      name: SNAPSHOT_CONTROLLER,
      versionPrefix: "",
      namespace: SYSTEM_NAMESPACE,
      values: ({ cluster, image }) => ({
        controller: {
          image: { repository: image(IMAGE) },
          replicaCount: controllerReplicas(cluster),
          priorityClassName: "system-cluster-critical",
          tolerations: ON_MASTERS.tolerations,
          resources: { requests: { cpu: "10m", memory: "32Mi" } },
        },
      }),
      meanings: [],
      images: (version) => ({ [IMAGE]: TAGS[version] }),
    },
  };
}
