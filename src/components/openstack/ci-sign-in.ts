import type { CiSignIn } from "../cloud.js";

/** A whole clouds.yaml, since sites differ in what signing in takes. The variable names one of its clouds. */
export const ciSignIn: CiSignIn = {
  variable: (stage) => `OPENSTACK_${stage}_CLOUD`,
  identityIn: "OS_CLOUD",
  secrets: (stage) => [{ name: `OPENSTACK_${stage}_CLOUDS_YAML`, variable: "OS_CLIENT_CONFIG_FILE", as: "file" }],
  sensitiveInputs: [],
};
