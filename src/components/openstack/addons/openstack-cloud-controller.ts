import { cloudControllerFor } from "../../../addons/cloud-controller.js";
import { minorOf } from "../../../catalog/kubernetes.js";
import { MACHINE_CREDENTIALS, type PodCredentials } from "../../../model/addons/credentials.js";
import type { AddonDefinition, Releases } from "../../../model/addons/definition.js";

/** Each release has both the controller and the Cinder driver. */
export const RELEASES: Releases = {
  source: "https://github.com/kubernetes/cloud-provider-openstack",
  versions: [
    { since: 36, version: "1.36.0" },
    { since: 35, version: "1.35.0" },
    { since: 34, version: "1.34.1" },
    { since: 33, version: "1.33.1" },
    { since: 32, version: "1.32.1" },
    { since: 31, version: "1.31.4" },
  ],
};

const SYSTEM_CAS = "/etc/ssl/certs";
/** Every master has it, and cloud.conf names it if it is not empty. */
const SITE_CA = "/etc/kubernetes/cloud-ca.crt";

/** The credential is in cloud.conf. The pods trust the CAs that their master does. */
export const credentials: PodCredentials = {
  ...MACHINE_CREDENTIALS,
  volumes: [
    { name: "system-cas", hostPath: { path: SYSTEM_CAS, type: "Directory" } },
    { name: "site-ca", hostPath: { path: SITE_CA, type: "File" } },
  ],
  volumeMounts: [
    { name: "system-cas", mountPath: SYSTEM_CAS, readOnly: true },
    { name: "site-ca", mountPath: SITE_CA, readOnly: true },
  ],
};

export const cloudController: AddonDefinition = cloudControllerFor({
  name: "openstack-cloud-controller",
  description: "On OpenStack, initialises nodes, and creates routes and Services' load balancers.",
  releases: RELEASES,
  permissions: null,
  builtFor: minorOf,
  workload: "openstack-cloud-controller-manager",
  image: "registry.k8s.io/provider-os/openstack-cloud-controller-manager",
  command: ["/bin/openstack-cloud-controller-manager"],
  provider: "openstack",
  clusterName: (cluster) => cluster,
  credentials: () => credentials,
});
