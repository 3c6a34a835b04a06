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

const CA_BUNDLE = "/etc/ssl/certs";

/** The credential is in cloud.conf. A site's own CA is trusted if the master trusts it. */
export const credentials: PodCredentials = {
  ...MACHINE_CREDENTIALS,
  volumes: [{ name: "trusted-cas", hostPath: { path: CA_BUNDLE, type: "Directory" } }],
  volumeMounts: [{ name: "trusted-cas", mountPath: CA_BUNDLE, readOnly: true }],
};

export const cloudController: AddonDefinition = cloudControllerFor({
  name: "openstack-cloud-controller",
  description: "On OpenStack, initialises nodes, and creates Services' load balancers in Octavia.",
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
