import type { Described } from "../../../src/graph/provider.js";
import type { Text } from "../../../src/graph/value.js";
import { allow } from "../../../src/providers/grants.js";
import type { ProviderPack } from "../../../src/providers/provider.js";
import type { ResourceSpec } from "../../../src/providers/resource-spec.js";
import { unique } from "../../../src/providers/unique-names.js";

/** No name here says what the resource is, so a review that guessed from names would fail. */
export interface NimbusResources {
  nimbus_sky: Described<{ range: Text }, "id">;
  nimbus_layer: Described<{ sky: Text; range: Text }, "id">;
  nimbus_fence: Described<{ layer: Text; from: Text; ports: Text }, "id">;
  nimbus_jar: Described<{ name: Text }, "id">;
  nimbus_seal: Described<{ jar: Text }, "id">;
  nimbus_note: Described<{ jar: Text; key: Text; content: Text; contentType: Text }, "id">;
  nimbus_pass: Described<{ holder: Text; verbs: readonly Text[]; on: Text }, "id">;
  nimbus_hailstone: Described<{ zone: Text; size: number }, "id">;
  nimbus_perch: Described<{ layer: Text }, "address">;
  nimbus_flock: Described<
    { shape: Text; image: Text; disk: number; greeting?: Text | undefined; least: number; most: number },
    "id"
  >;
}

const resources: Record<keyof NimbusResources, ResourceSpec> = {
  nimbus_sky: { role: "network", plan: {} },
  nimbus_layer: { role: "subnet", plan: {} },
  nimbus_fence: { role: "firewall", plan: {}, openings: ({ from }) => [String(from)] },
  nimbus_jar: { role: "store", plan: {} },
  nimbus_seal: { role: "deployment-id", plan: {} },
  nimbus_note: { role: "none", plan: { inPlace: ["content"] } },
  nimbus_pass: {
    role: "grant",
    plan: { inPlace: ["verbs"] },
    grants: ({ holder, verbs, on }, { describe }) => [
      {
        ...allow(describe(holder), Array.isArray(verbs) ? verbs.map(String) : [], [describe(on)]),
        isPublic: holder === "anyone",
      },
    ],
  },
  nimbus_hailstone: { role: "etcd-volume", plan: { inPlace: ["size"] } },
  nimbus_perch: { role: "master-address", plan: {} },
  nimbus_flock: {
    role: "machine-group",
    machineArguments: ["disk", "greeting", "image", "shape"],
    plan: { inPlace: ["disk", "greeting", "image", "least", "most", "shape"] },
  },
};

const nameless = Object.fromEntries(Object.keys(resources).map((type) => [type, null]));

export const nimbus: ProviderPack = {
  name: "nimbus",
  source: "example/nimbus",
  version: ">= 1.0.0",
  schema: Object.fromEntries(["provider", ...Object.keys(resources)].map((type) => [type, {}])),
  cdktfPackage: null,
  pulumiPackage: null,
  pulumiModules: {},
  schemaSource: "binary",
  listAttributes: {},
  lookups: [],
  idArguments: /^(sky|layer)$/,
  jsonArguments: [],
  location: {},
  names: { resources: { ...nameless, nimbus_jar: ({ name }) => unique("jar", name, []) }, bucket: () => null },
  review: {
    resources,
    escalates: ({ actions }) => actions.includes("rule"),
    target: () => ({ account: undefined, identity: undefined }),
  },
};
