import { CLOUD_CONFIG, cloudConfigFile } from "../../../addons/cloud-controller.js";
import { CSI_SOCKET, type CsiDriver, csiObjects, type Sidecars } from "../../../addons/csi-driver.js";
import { minorOf } from "../../../catalog/kubernetes.js";
import type { AddonDefinition, AddonInput } from "../../../model/addons/definition.js";
import { credentials, RELEASES } from "./openstack-cloud-controller.js";

export const DRIVER = "cinder.csi.openstack.org";

/** An older node plug-in asks Cinder about each volume that it mounts, and nodes have no credential for that. */
const OLDEST_MINOR = 32;

/** Those that its releases are deployed with, before 1.34 and since. */
const OLDER_SIDECARS: Sidecars = {
  provisioner: "5.1.0",
  attacher: "4.7.0",
  resizer: "1.12.0",
  snapshotter: "8.1.0",
  "node-driver-registrar": "2.12.0",
};
const SIDECARS: Sidecars = {
  provisioner: "5.3.0",
  attacher: "4.10.0",
  resizer: "1.14.0",
  snapshotter: "8.4.0",
  "node-driver-registrar": "2.15.0",
};

export const cinderCsiDriver: AddonDefinition = {
  name: "cinder-csi-driver",
  description: "On OpenStack, creates and attaches Cinder volumes, with a default storage class.",
  releases: {
    source: RELEASES.source,
    versions: [
      { since: 36, version: "1.36.0" },
      { since: 35, version: "1.35.0" },
      { since: 34, version: "1.34.1" },
      { since: 33, version: "1.33.1" },
      { since: 31, version: "1.32.1" },
    ],
  },
  field: null,
  install: { when: "always", without: null },
  permissions: null,
  check,
  objects: (input) => csiObjects(input, driverOf(input)),
  chart: null,
};

function check({ context: { problems }, version, place }: AddonInput): void {
  if (minorOf(version) >= OLDEST_MINOR) return;
  const message = `the driver's release ${version} needs a credential for Cinder on every node`;
  problems.error(place.at("version"), message, `Use 1.${OLDEST_MINOR} or later.`);
}

function driverOf({ context, cluster, version }: AddonInput): CsiDriver {
  const written = context.spec.cloudConfig?.openstack?.blockStorage ?? {};
  const availability = written["ignore-volume-az"] ? written["override-volume-az"] : undefined;
  // With topology and no zone in its class, the driver asks Cinder for the zone of the pod's node.
  const hasTopology = written.csiTopologySupport ?? (!written["ignore-volume-az"] || availability !== undefined);
  const defaultClass = { name: "default", ...(availability && { parameters: { availability } }) };
  const endpoint = `--endpoint=unix://${CSI_SOCKET}`;
  return {
    name: DRIVER,
    image: written.csiPluginImage ?? `registry.k8s.io/provider-os/cinder-csi-plugin:v${version}`,
    command: "/bin/cinder-csi-plugin",
    sidecars: minorOf(version) < 34 ? OLDER_SIDECARS : SIDECARS,
    defaultClass: written.createStorageClass === false ? null : defaultClass,
    controller: {
      workload: "cinder-csi-controller",
      args: [
        endpoint,
        "--provide-node-service=false",
        `--cloud-config=${CLOUD_CONFIG}`,
        `--cluster=${cluster.name}`,
        // Nodes report their zones in any case, since the volumes that exist may be tied to them.
        `--with-topology=${hasTopology}`,
      ],
      credentials: {
        ...credentials,
        volumes: [...cloudConfigFile.volumes, ...credentials.volumes],
        volumeMounts: [...cloudConfigFile.volumeMounts, ...credentials.volumeMounts],
      },
    },
    node: {
      workload: "cinder-csi-node",
      args: [endpoint, "--provide-controller-service=false"],
      hostFolders: { dev: "/dev" },
    },
  };
}
