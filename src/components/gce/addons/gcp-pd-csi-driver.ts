import type { ICSIDriver, IStorageClass } from "kubernetes-models/storage.k8s.io/v1";
import type { IContainer, IPodSpec, IResourceRequirements, IVolume, IVolumeMount } from "kubernetes-models/v1";
import * as z from "zod";
import { exactVersion, flag, withoutV } from "../../../addons/fields.js";
import { SNAPSHOT_CONTROLLER } from "../../../addons/snapshot-controller.js";
import { effectsOf, fields, ROUTINE, risks } from "../../../manifest/effects.js";
import { dnsName } from "../../../manifest/scalars.js";
import type { AddonInput } from "../../../model/addons/definition.js";
import {
  controllerReplicas,
  daemonSet,
  deployment,
  type KubernetesObject,
  MASTER_LABEL,
  namespacedRole,
  objectList,
  proxyVariables,
  rule,
  serviceAccount,
  UNPRIVILEGED,
} from "../../../model/addons/objects.js";
import type { Narrowing } from "../facts.js";
import { claimLabel } from "../tags.js";
import { credentialsOf } from "./credentials.js";
import { type ConditionalBinding, type GceAddon, nameStartsWith, permissionNames, type Verbs } from "./permissions.js";

export const DRIVER = "pd.csi.storage.gke.io";
const CONTROLLER = "gcp-pd-csi-controller";
const NODE = "gcp-pd-csi-node";
const STORAGE = "storage.k8s.io";
const KUBELET = "/var/lib/kubelet";
const SOCKET = "/csi/csi.sock";
const socketMount: IVolumeMount = { name: "socket", mountPath: "/csi" };
const resources: IResourceRequirements = { requests: { cpu: "10m", memory: "32Mi" } };

/** The sidecars that release 1.26.0 is deployed with. */
const SIDECARS = {
  "csi-provisioner": "6.0.0",
  "csi-attacher": "4.8.1",
  "csi-resizer": "2.0.0",
  "csi-snapshotter": "8.2.1",
  "csi-node-driver-registrar": "2.13.0",
} as const;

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
  objects: (input) =>
    objectList(
      registration,
      ...(input.context.spec.cloudConfig?.manageStorageClasses === false ? [] : [defaultClass(input.settings)]),
      ...rbac(input.has(SNAPSHOT_CONTROLLER)),
      ...credentialsOf(input).objects,
      deployment(CONTROLLER, controllerPod(input), { replicas: controllerReplicas(input.cluster) }),
      daemonSet(NODE, nodePod(input)),
    ),
  chart: null,
};

const registration: ICSIDriver = {
  apiVersion: `${STORAGE}/v1`,
  kind: "CSIDriver",
  metadata: { name: DRIVER },
  spec: { attachRequired: true, podInfoOnMount: false },
};

const defaultClass = ({ defaultStorageClassName: name = "pd-balanced" }: Settings): IStorageClass => ({
  apiVersion: `${STORAGE}/v1`,
  kind: "StorageClass",
  metadata: { name, annotations: { "storageclass.kubernetes.io/is-default-class": "true" } },
  provisioner: DRIVER,
  volumeBindingMode: "WaitForFirstConsumer",
  allowVolumeExpansion: true,
  parameters: { type: "pd-balanced" },
});

const SNAPSHOT_RULES = [
  rule(`snapshot.${STORAGE}`, "volumesnapshotclasses volumesnapshots", "get list watch"),
  rule(`snapshot.${STORAGE}`, "volumesnapshotcontents", "get list watch update patch"),
  rule(`snapshot.${STORAGE}`, "volumesnapshotcontents/status", "update patch"),
];

const rbac = (hasSnapshots: boolean): KubernetesObject[] => [
  ...serviceAccount(CONTROLLER, [
    rule("", "persistentvolumes", "get list watch create update patch delete"),
    rule("", "persistentvolumeclaims", "get list watch update"),
    rule("", "persistentvolumeclaims/status", "update patch"),
    rule("", "nodes pods", "get list watch"),
    rule("", "events", "list watch create update patch"),
    rule(STORAGE, "csinodes storageclasses volumeattributesclasses", "get list watch"),
    rule(STORAGE, "volumeattachments", "get list watch update patch"),
    rule(STORAGE, "volumeattachments/status", "patch"),
    ...(hasSnapshots ? SNAPSHOT_RULES : []),
  ]),
  ...namespacedRole(CONTROLLER, [rule("coordination.k8s.io", "leases", "get list watch create update")]),
  ...serviceAccount(NODE, [rule("", "nodes", "get")]),
];

function sidecar({ image }: AddonInput, name: keyof typeof SIDECARS, args: readonly string[]): IContainer {
  return {
    name,
    image: image(`registry.k8s.io/sig-storage/${name}:v${SIDECARS[name]}`),
    args: [`--csi-address=${SOCKET}`, ...args],
    resources,
    securityContext: UNPRIVILEGED,
    volumeMounts: [socketMount],
  };
}

function driver({ image, version }: AddonInput, args: readonly string[]): IContainer {
  return {
    name: "driver",
    image: image(`registry.k8s.io/cloud-provider-gcp/gcp-compute-persistent-disk-csi-driver:v${version}`),
    command: ["/gce-pd-csi-driver"],
    args: [`--endpoint=unix:${SOCKET}`, ...args],
    resources,
  };
}

function controllerPod(input: AddonInput): IPodSpec {
  const { cluster } = input;
  const credentials = credentialsOf(input);
  const shared = ["--leader-election", "--timeout=250s"];
  return {
    priorityClassName: "system-cluster-critical",
    // It asks the metadata server where it is, and for the masters' credentials unless it has its own.
    hostNetwork: true,
    nodeSelector: { [MASTER_LABEL]: "" },
    tolerations: [{ operator: "Exists", effect: "NoSchedule" }],
    containers: [
      {
        ...driver(input, ["--run-node-service=false", `--extra-labels=${claimLabel(cluster.name).join("=")}`]),
        env: [...credentials.env, ...proxyVariables(cluster)],
        securityContext: UNPRIVILEGED,
        volumeMounts: [socketMount, ...credentials.volumeMounts],
      },
      sidecar(input, "csi-provisioner", [...shared, "--extra-create-metadata", "--default-fstype=ext4"]),
      sidecar(input, "csi-attacher", shared),
      sidecar(input, "csi-resizer", [...shared, "--handle-volume-inuse-error=false"]),
      ...(input.has(SNAPSHOT_CONTROLLER) ? [sidecar(input, "csi-snapshotter", shared)] : []),
    ],
    volumes: [{ name: socketMount.name, emptyDir: {} }, ...credentials.volumes],
  };
}

/** Where the plug-in mounts disks for the kubelet to see. */
const MOUNT_POINTS = { staging: `${KUBELET}/plugins/kubernetes.io/csi`, pods: `${KUBELET}/pods` };
/** What it needs to find a disk, and to have the host's udev look again. */
const DEVICES = { dev: "/dev", sys: "/sys", "udev-etc": "/etc/udev", "udev-lib": "/lib/udev", "udev-run": "/run/udev" };

function nodePod(input: AddonInput): IPodSpec {
  const mounts = (paths: Record<string, string>, settings: Partial<IVolumeMount> = {}): IVolumeMount[] =>
    Object.entries(paths).map(([name, mountPath]): IVolumeMount => ({ name, mountPath, ...settings }));
  const home = `${KUBELET}/plugins/${DRIVER}`;
  const folders = { socket: home, registration: `${KUBELET}/plugins_registry`, ...MOUNT_POINTS, ...DEVICES };
  return {
    priorityClassName: "system-node-critical",
    hostNetwork: true,
    tolerations: [{ operator: "Exists" }],
    containers: [
      {
        ...driver(input, ["--run-controller-service=false", "--node-name=$(NODE_NAME)"]),
        env: [{ name: "NODE_NAME", valueFrom: { fieldRef: { fieldPath: "spec.nodeName" } } }],
        securityContext: { privileged: true },
        volumeMounts: [socketMount, ...mounts(MOUNT_POINTS, { mountPropagation: "Bidirectional" }), ...mounts(DEVICES)],
      },
      {
        ...sidecar(input, "csi-node-driver-registrar", [`--kubelet-registration-path=${home}/csi.sock`]),
        volumeMounts: [socketMount, { name: "registration", mountPath: "/registration" }],
      },
    ],
    volumes: Object.entries(folders).map(
      ([name, path]): IVolume => ({ name, hostPath: { path, type: "DirectoryOrCreate" } }),
    ),
  };
}
