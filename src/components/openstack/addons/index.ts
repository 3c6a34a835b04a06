import { snapshotControllerFor } from "../../../addons/snapshot-controller.js";
import type { AddonDefinition } from "../../../model/addons/definition.js";
import { cinderCsiDriver, DRIVER } from "./cinder-csi-driver.js";
import { cloudController } from "./openstack-cloud-controller.js";

export { CONTROLLER_ACCESS_RULES } from "./access-rules.js";

/** In the order in which they are applied. */
export const addons: readonly AddonDefinition[] = [
  cloudController,
  cinderCsiDriver,
  snapshotControllerFor(DRIVER, "csi-cinder-snapclass"),
];
