import type { Options } from "../support/clusters.js";

/** What `create cluster` must be told on each cloud that has standalone machines. */
export const standaloneOptions = {
  openstack: {
    cloud: "openstack",
    zones: ["nova"],
    image: "ubuntu-24.04",
    masterSize: "m1.medium",
    nodeSize: "m1.medium",
    osExtNet: "public",
    networkCidr: "10.0.0.0/16",
  },
  digitalocean: { cloud: "digitalocean", zones: ["nyc3"] },
} satisfies Record<string, Options>;
