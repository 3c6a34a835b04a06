import type { Context } from "../../model/cloud.js";
import type { Cloud } from "../cloud.js";
import { noMachines, notDeployable, privateCloud } from "../not-deployable.js";

/** The fields under `cloudConfig`, all of them required, with what each names and the option that fills it. */
const SETTINGS = [
  ["vSphereServer", "a vCenter server", "vsphereServer"],
  ["vSphereDatacenter", "a datacenter", "vsphereDatacenter"],
  ["vSphereResourcePool", "a resource pool", "vsphereResourcePool"],
  ["vSphereDatastore", "a datastore", "vsphereDatastore"],
  ["vSphereCoreDNSServer", "a CoreDNS server", "vsphereCoreDnsServer"],
] as const;

export const vsphere: Cloud = {
  ...notDeployable,
  profile: {
    ...noMachines,
    ...privateCloud,
    name: "vsphere",
    title: "vSphere",
    exampleZone: "dc1",
    ids: {},
    fields: { cluster: SETTINGS.map(([field]) => `cloudConfig.${field}`), group: [] },
    newCluster: {
      cloudConfig: Object.fromEntries(SETTINGS.map(([field, , option]) => [option, field])),
      needsCloudConfig: true,
    },
    // kOps' placeholders: vSphere has no machine types.
    machineTypes: { master: "vsphere_master", node: "vsphere_node", bastion: "vsphere_bastion" },
    // kOps' last default, from before it dropped this cloud.
    images: { amd64: "kops_ubuntu_16_04.ova" },
    storeScheme: "s3",
    metadataAddresses: [],
  },
  clusterFacts: (_, context) => resolveSettings(context),
};

function resolveSettings({ spec, place, problems }: Context): Record<string, string> {
  const settings = SETTINGS.map(([field, what]) => {
    const value = spec.cloudConfig?.[field]?.trim() ?? "";
    if (value === "") problems.error(place.at("cloudConfig", field), `a cluster on vSphere needs ${what}`, "Name one.");
    return [field, value];
  });
  return Object.fromEntries(settings);
}
