/** Each service, by its type in the catalogue. Its address ends in that path. */
export const services = {
  identity: { name: "keystone", port: 5001, path: "/v3" },
  network: { name: "neutron", port: 9696, path: "" },
  placement: { name: "placement", port: 8778, path: "" },
  image: { name: "glance", port: 9292, path: "" },
  compute: { name: "nova", port: 8774, path: "/v2.1" },
  "block-storage": { name: "cinder", port: 8776, path: "/v3" },
  "load-balancer": { name: "octavia", port: 9876, path: "" },
  dns: { name: "designate", port: 9001, path: "" },
  "object-store": { name: "swift", port: 8081, path: "/v1/AUTH_$(project_id)s" },
} as const;

export type ServiceType = keyof typeof services;
export const serviceTypes = Object.keys(services) as ServiceType[];

/** Test files run side by side, so each worker has an address of its own. */
export const host = `127.0.0.${process.env.VITEST_POOL_ID ?? 1}`;
export const loopback = `http://${host}`;
export const addressOf = (type: ServiceType, origin = loopback): string =>
  `${origin}:${services[type].port}${services[type].path}`;

/** Nova's metadata service. Neutron's proxy would name the calling server, and sign its ID with the secret. */
export const metadata = { port: services.compute.port + 1, secret: "testing" };

/** What the site's administrator offers to every project. */
export const offer = {
  region: "RegionOne",
  /** Each has two hypervisors and a volume back end. A volume attaches only in its own zone. */
  zones: ["zone-1", "zone-2", "zone-3"],
  externalNetwork: "public",
  externalSubnet: "public-subnet",
  floatingRange: "203.0.113.0/24",
  images: ["ubuntu-24.04", "debian-13"],
  flavors: [
    { name: "m1.small", vcpus: 1, ram: 2048, disk: 20 },
    { name: "m1.medium", vcpus: 2, ram: 4096, disk: 40 },
    { name: "m1.large", vcpus: 4, ram: 8192, disk: 80 },
  ],
  volumeTypes: ["standard", "fast"],
} as const;

/** Every user's. */
export const password = "testing";
