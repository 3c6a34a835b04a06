import type { PodCredentials } from "../../../model/addons/credentials.js";

const VERBS: Readonly<Record<string, string>> = {
  account: "read",
  actions: "read",
  block_storage: "create read delete",
  block_storage_action: "create read",
  block_storage_snapshot: "create read delete",
  certificate: "read",
  droplet: "read",
  image: "read",
  load_balancer: "create read update delete",
  regions: "read",
  sizes: "read",
  snapshot: "read delete",
  tag: "create read",
  vpc: "read",
};

/** The scopes for the calls of the cloud controller and the CSI driver, and those that DigitalOcean requires with them. */
export const TOKEN_SCOPES: readonly string[] = Object.entries(VERBS).flatMap(([resource, verbs]) =>
  verbs.split(" ").map((verb) => `${resource}:${verb}`),
);

export const TOKEN_VARIABLE = "DO_ACCESS_TOKEN";

/** The masters' boot program writes this Secret, and a pod waits for it. */
export const credentials: PodCredentials = {
  isOwn: true,
  objects: [],
  env: [{ name: TOKEN_VARIABLE, valueFrom: { secretKeyRef: { name: "digitalocean", key: "access-token" } } }],
  volumes: [],
  volumeMounts: [],
};
