import { groupBy } from "../../../base/order.js";
import type { Place, Problems } from "../../../base/problems.js";
import type { Labels } from "../../../model/topology.js";
import { metadataKey, SERVER_METADATA } from "../names.js";

/** Of a key and of a value, in Nova and in Cinder. */
const LONGEST = 255;

/** `cloudLabels` become the metadata of servers and volumes. `all` has those that `own` is laid over. */
export function checkLabels(own: Labels, all: Labels, at: Place, problems: Problems): void {
  const reserved = Object.values(SERVER_METADATA).map(metadataKey);
  const alike = groupBy(Object.keys(all), metadataKey);
  for (const [key, value] of Object.entries(own)) {
    const [first = key] = alike.get(metadataKey(key))?.filter((other) => other !== key) ?? [];
    if (key === "" || key.length > LONGEST || [...value].length > LONGEST) {
      problems.error(
        at.at(key),
        `a key of metadata has 1 to ${LONGEST} characters, and a value no more`,
        "Shorten it.",
      );
    } else if (reserved.includes(metadataKey(key))) {
      problems.error(at.at(key), `Keelson finds its servers by the metadata ${key}`, "Use another key.");
    } else if (first !== key) {
      problems.error(at.at(key), `in Nova, ${key} and ${first} are both ${metadataKey(key)}`, "Keep one of the two.");
    }
  }
}
