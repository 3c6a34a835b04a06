import * as z from "zod";
import { CSI_SOCKET, type CsiDriver, csiObjects, type Sidecars } from "../../../addons/csi-driver.js";
import { exactVersion, flag, withoutV } from "../../../addons/fields.js";
import { SNAPSHOT_CONTROLLER } from "../../../addons/snapshot-controller.js";
import { effectsOf, fields, ROUTINE, risks } from "../../../manifest/effects.js";
import { dnsName } from "../../../manifest/scalars.js";
import type { AddonInput } from "../../../model/addons/definition.js";
import type { Narrowing } from "../facts.js";
import { claimLabel } from "../tags.js";
import { credentialsOf } from "./credentials.js";
import { type ConditionalBinding, type GceAddon, nameStartsWith, permissionNames, type Verbs } from "./permissions.js";

export const DRIVER = "pd.csi.storage.gke.io";
const CONTROLLER = "gcp-pd-csi-controller";

/** The sidecars that release 1.26.0 is deployed with. */
const SIDECARS: Sidecars = {
  provisioner: "6.0.0",
  attacher: "4.8.1",
  resizer: "2.0.0",
  snapshotter: "8.2.1",
  "node-driver-registrar": "2.13.0",
};

/** What the node plug-in needs to find a disk, and to have the host's udev look again. */
const DEVICES = { dev: "/dev", sys: "/sys", "udev-etc": "/etc/udev", "udev-lib": "/lib/udev", "udev-run": "/run/udev" };

/** The driver's calls for disks. Its guide asks for roles/compute.storageAdmin, which adds images and snapshots. */
const PERMISSIONS: Verbs = {
  disks: "create get list resize setLabels update use useReadOnly",
  instances: "attachDisk detachDisk get list",
  regionOperations: "get",
  zoneOperations: "get",
  zones: "list",
};

const SNAPSHOT_PERMISSIONS: Verbs = {
  disks: `${PERMISSIONS.disks} createSnapshot`,
  globalOperations: "get",
  snapshots: "create delete get list setLabels useReadOnly",
};

const schema = z.object({
  enabled: flag("False leaves the driver to you. Default: true."),
  version: exactVersion.describe("The same as spec.keelson.addons.gcp-pd-csi-driver.version."),
  defaultStorageClassName: dnsName.optional().describe("The name of the default StorageClass. Default: pd-balanced."),
});

type Settings = z.infer<typeof schema>;

/** The driver names each disk after its PersistentVolume. So etcd's disks, and any made by hand, cannot be deleted. */
const DELETE_PROVISIONED_DISKS: ConditionalBinding = {
  name: "volumes",
  permissions: ["compute.disks.delete"],
  condition: {
    title: "provisioned-disks",
    expression: nameStartsWith("disks", "pvc-"),
  },
};

/** Without these, whoever controls a master could attach any free disk of the project, or read a snapshot of one in use. */
function narrowed({ additionalDisks }: Narrowing): ConditionalBinding[] {
  return [
    {
      name: "disks",
      permissions: permissionNames({ disks: "create createSnapshot resize setLabels update use useReadOnly" }),
      condition: { title: "claimed-disks", expression: nameStartsWith("disks", "pvc-", ...additionalDisks) },
    },
    {
      name: "snapshots",
      permissions: permissionNames({ snapshots: "create delete setLabels useReadOnly" }),
      condition: {
        title: "volume-snapshots",
        expression: nameStartsWith("snapshots", "snapshot-", ...additionalDisks),
      },
    },
  ];
}

/** Plain objects, since the project publishes no chart. */
export const pdCsiDriver: GceAddon<Settings> = {
  name: "gcp-pd-csi-driver",
  description: "On Compute Engine, creates and attaches disks, with a default storage class.",
  releases: {
    source: "https://github.com/kubernetes-sigs/gcp-compute-persistent-disk-csi-driver",
    versions: [{ since: 31, version: "1.26.0" }],
  },
  field: {
    parent: "spec.cloudConfig",
    key: "gcpPDCSIDriver",
    schema: schema.describe("The add-on gcp-pd-csi-driver."),
    effects: effectsOf(
      fields(risks("capacity-removed"), "enabled"),
      fields(ROUTINE, "version defaultStorageClassName"),
    ),
  },
  switchedBy: ({ enabled }) => (enabled === false ? "user" : undefined),
  versionIn: ({ version }) => withoutV(version),
  install: { when: "always", without: null },
  permissions: {
    serviceAccount: CONTROLLER,
    project: ({ addons }) => {
      const hasSnapshots = addons.installed.some(({ name }) => name === SNAPSHOT_CONTROLLER);
      return { ...PERMISSIONS, ...(hasSnapshots && SNAPSHOT_PERMISSIONS) };
    },
    conditional: DELETE_PROVISIONED_DISKS,
    narrowed,
  },
  objects: (input) => csiObjects(input, driverOf(input)),
  chart: null,
};

function driverOf(input: AddonInput<Settings>): CsiDriver {
  const { cluster, settings, version } = input;
  const endpoint = `--endpoint=unix:${CSI_SOCKET}`;
  return {
    name: DRIVER,
    image: `registry.k8s.io/cloud-provider-gcp/gcp-compute-persistent-disk-csi-driver:v${version}`,
    command: "/gce-pd-csi-driver",
    sidecars: SIDECARS,
    defaultClass: { name: settings.defaultStorageClassName ?? "pd-balanced", parameters: { type: "pd-balanced" } },
    controller: {
      workload: CONTROLLER,
      args: [endpoint, "--run-node-service=false", `--extra-labels=${claimLabel(cluster.name).join("=")}`],
      credentials: credentialsOf(input),
    },
    node: {
      workload: "gcp-pd-csi-node",
      args: [endpoint, "--run-controller-service=false", "--node-name=$(NODE_NAME)"],
      readsNode: true,
      hostFolders: DEVICES,
    },
  };
}
