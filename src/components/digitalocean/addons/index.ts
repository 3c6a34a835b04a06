import { flannelFor } from "../../../addons/flannel.js";
import { snapshotControllerFor } from "../../../addons/snapshot-controller.js";
import type { AddonDefinition } from "../../../model/addons/definition.js";
import { cloudController } from "./digitalocean-cloud-controller.js";
import { csiDriver, DRIVER, STORAGE_CLASS } from "./digitalocean-csi-driver.js";

export { TOKEN_SCOPES } from "./token.js";

/** In the order in which they are applied. */
export const addons: readonly AddonDefinition[] = [
  cloudController,
  flannelFor("internet"),
  csiDriver,
  snapshotControllerFor(DRIVER, STORAGE_CLASS),
];
