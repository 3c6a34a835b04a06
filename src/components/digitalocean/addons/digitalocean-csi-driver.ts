import { CSI_SOCKET, type CsiDriver, csiObjects, type Sidecars } from "../../../addons/csi-driver.js";
import { minorOf } from "../../../catalog/kubernetes.js";
import type { AddonDefinition, AddonInput } from "../../../model/addons/definition.js";
import { claimTag } from "../names.js";
import { credentials, TOKEN_VARIABLE } from "./token.js";

export const DRIVER = "dobs.csi.digitalocean.com";
/** Upstream's name, which charts and guides for this cloud ask for. */
export const STORAGE_CLASS = "do-block-storage";

const UDEV_RULES = "/etc/udev/rules.d";

const sidecars = (
  provisioner: string,
  attacher: string,
  resizer: string,
  snapshotter: string,
  registrar: string,
): Sidecars => ({ provisioner, attacher, resizer, snapshotter, "node-driver-registrar": registrar });

/** Those that each release 4.N is deployed with. Another release gets the nearest's. */
const NEWEST_SIDECARS = sidecars("6.1.0", "4.10.0", "2.0.0", "8.4.0", "2.15.0");
const OLDER_SIDECARS: readonly (readonly [minor: number, Sidecars])[] = [
  [12, sidecars("5.0.2", "4.6.1", "1.11.2", "8.0.1", "2.11.1")],
  [13, sidecars("5.1.0", "4.8.0", "1.12.0", "8.2.0", "2.13.0")],
  [14, sidecars("5.2.0", "4.8.1", "1.13.2", "8.2.0", "2.13.0")],
  [15, sidecars("6.0.0", "4.10.0", "2.0.0", "8.4.0", "2.15.0")],
];

export const csiDriver: AddonDefinition = {
  name: "digitalocean-csi-driver",
  description: "On DigitalOcean, creates and attaches volumes, with a default storage class.",
  releases: {
    source: "https://github.com/digitalocean/csi-digitalocean",
    versions: [
      { since: 35, version: "4.16.0" },
      { since: 34, version: "4.15.0" },
      { since: 33, version: "4.14.0" },
      { since: 32, version: "4.13.0" },
      { since: 31, version: "4.12.0" },
    ],
  },
  field: null,
  install: { when: "always", without: null },
  permissions: null,
  objects: (input) => csiObjects(input, driverOf(input)),
  chart: null,
};

function driverOf({ cluster, version }: AddonInput): CsiDriver {
  const endpoint = `--endpoint=unix://${CSI_SOCKET}`;
  return {
    name: DRIVER,
    image: `docker.io/digitalocean/do-csi-plugin:v${version}`,
    command: "/bin/do-csi-plugin",
    sidecars: OLDER_SIDECARS.find(([minor]) => minorOf(version) <= minor)?.[1] ?? NEWEST_SIDECARS,
    defaultClass: { name: STORAGE_CLASS },
    controller: {
      workload: "do-csi-controller",
      // It takes the token in no other way, and having one is what makes it the controller.
      args: [
        endpoint,
        `--token=$(${TOKEN_VARIABLE})`,
        `--do-tag=${claimTag(cluster.name)}`,
        "--default-volumes-page-size=200",
      ],
      credentials,
    },
    node: {
      workload: "do-csi-node",
      args: [endpoint],
      hostFolders: { dev: "/dev", "udev-rules": UDEV_RULES },
      // DigitalOcean's images mount a volume as soon as it is attached, and the driver then finds it busy.
      prepare: ["rm", "-f", `${UDEV_RULES}/99-digitalocean-automount.rules`],
    },
  };
}
