import type { CloudProfile } from "../../../model/cloud.js";
import { STANDALONE_FIELDS } from "../../../model/foreign-fields.js";
import { addons } from "../addons/index.js";
import { dropletSize } from "../catalog/sizes.js";
import { RESOURCE_ID } from "../names.js";

/** A datacenter such as nyc3, which serves as both zone and region. */
const REGION = /^[a-z]{3}\d$/;

export const profile: CloudProfile = {
  name: "digitalocean",
  title: "DigitalOcean",
  regionOf: (zone) => REGION.exec(zone)?.[0],
  isRegion: (text) => REGION.test(text),
  exampleZone: "nyc3",
  subnetSpan: "region",
  // The size that DigitalOcean gives a VPC by default, and the sizes that it allows.
  addressing: { pool: "10.0.0.0/8", bits: 20, isWholeNetwork: true },
  prefixLengths: { shortest: 16, longest: 28 },
  ids: {
    network: {
      pattern: RESOURCE_ID,
      what: "a VPC's ID",
      remedy: "Give the UUID that doctl vpcs list shows, in lower case.",
    },
  },
  hostedZoneId: null,
  fields: {
    cluster: ["cloudConfig.manageStorageClasses", "cloudControllerManager", "snapshotController", STANDALONE_FIELDS],
    group: [],
  },
  providerFields: [],
  newCluster: {},
  machineTypes: { master: "s-2vcpu-4gb-amd", node: "s-2vcpu-4gb-amd" },
  images: { amd64: "ubuntu-24-04-x64" },
  // A slug has a dash in the release's number, which the shared check does not expect.
  unsupportedImages: /^ubuntu-(?!24-04)\d\d-\d\d-/,
  architectureOf: () => "amd64",
  machineSize: dropletSize,
  localRootDiskGiB: (machineType) => dropletSize(machineType)?.diskGiB,
  gpus: null,
  // The first and the last. DigitalOcean keeps a few more, and does not say how many.
  reservedAddresses: 2,
  podRoutes: null,
  alwaysPublic: true,
  needsOverlay: true,
  proxiesServices: () => true,
  podCapacity: () => undefined,
  volumeTypeFor: () => "default",
  loadBalancersKeepPort: false,
  storeScheme: "do",
  hasS3Regions: false,
  metadataAddresses: ["169.254.169.254"],
  registryLogin: null,
  secrets: null,
  standaloneMachines: true,
  addons,
};
