import { insideString } from "../graph/json.js";
import { concat, type Text } from "../graph/value.js";
import { deployValue, splitAtDeployValues } from "../model/addons/deploy-values.js";
import { BUILT_IN_GROUPS, DATA_KINDS } from "../model/addons/kept.js";
import { storeAreas } from "../model/store.js";
import type { Topology } from "../model/topology.js";
import { asciiJson, bundle, jsonFile } from "./bundle.js";

export const ADDONS_KEY = `${storeAreas.masterConfig.folder}addons.txt`;

/** By the names in `model/addons/deploy-values.ts`. */
export type DeployValues = ReadonlyMap<string, Text>;

/** No user data covers this bundle, and running masters reread it, so an edit to it replaces no machine. */
export function addonsText({ name, kubernetesVersion, addons }: Topology, values: DeployValues): Text {
  const file = jsonFile("addons/addons.json", {
    format: 1,
    cluster: name,
    deployment: deployValue("deployment"),
    kubernetesVersion,
    dataKinds: DATA_KINDS,
    builtInGroups: BUILT_IN_GROUPS,
    ...addons,
    installed: addons.installed.map((addon) => ({ ...addon, facts: undefined })),
  });
  const parts = splitAtDeployValues(bundle(ADDONS_KEY, [file]).content).flatMap(({ text, name }) => {
    const value = name === null ? undefined : values.get(name);
    if (value === undefined) return text;
    return insideString(value).map((part) => (typeof part === "string" ? asciiJson(part) : part));
  });
  return concat(...parts);
}
