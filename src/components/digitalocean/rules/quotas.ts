import { sum } from "../../../base/sum.js";
import type { QuotaUse } from "../../../model/checks/quotas.js";
import { generationsOf } from "../../../model/standalone.js";
import type { DigitalOceanTopology } from "../facts.js";

/** A team's limit on droplets grows with its history. This is that of the second tier. */
const DROPLETS = 10;
const SPACES_KEYS = 200;

export function quotaUses(topology: DigitalOceanTopology): QuotaUse[] {
  const droplets = sum(topology.groups, ({ minSize }) => minSize);
  const keys = generationsOf(topology).length * (topology.backup?.copy ? 3 : 2);
  return [
    { subject: "droplets", what: "droplets in a team", needed: droplets, usual: DROPLETS },
    { subject: "spaces-keys", what: "Spaces access keys in a team", needed: keys, usual: SPACES_KEYS },
  ];
}
