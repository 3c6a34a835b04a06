import type { Place, Problems } from "../../../base/problems.js";
import type { Labels } from "../../../model/topology.js";
import { metadataKey, SERVER_METADATA } from "../names.js";

/** Of a key and of a value, in Nova and in Cinder. */
const LONGEST = 255;

/** Those of `cloudLabels` that can be the metadata of a server or a volume. */
export function usableLabels(labels: Labels): [key: string, value: string][] {
  return Object.entries(labels).filter(([key]) => !faultOf(key, labels));
}

/** `all` has those that `own` is laid over too. */
export function checkLabels(own: Labels, all: Labels, at: Place, problems: Problems): void {
  for (const key of Object.keys(own)) {
    const fault = faultOf(key, all);
    if (fault) problems.warn(at.at(key), `this is left out, since ${fault}`, "Change it, or remove it.");
  }
}

function faultOf(key: string, labels: Labels): string | undefined {
  const isAlike = (other: string): boolean => metadataKey(other) === metadataKey(key);
  if (key === "" || key.length > LONGEST) return `a key of metadata has 1 to ${LONGEST} characters`;
  if ([...(labels[key] ?? "")].length > LONGEST) return `a value of metadata has at most ${LONGEST} characters`;
  if (Object.values(SERVER_METADATA).some(isAlike)) return "Keelson finds its servers by that key";
  const twin = Object.keys(labels).find((other) => other !== key && isAlike(other));
  return twin && `Nova cannot tell it from ${twin}`;
}
