import { createHash } from "node:crypto";
import type { Reply, Request } from "../harness/machine.js";
import { ADDRESS, BUCKET, ok, type StandIn, type World } from "./stand-in.js";

const SERVERS: Record<string, string> = {
  "nodes-1-0a1b2c3d": "0a1b2c3d-0000-4000-8000-000000000001",
  "nodes-2-4e5f6a7b": "4e5f6a7b-0000-4000-8000-000000000002",
};
const SECRETS: Record<string, string> = { machine: "machine-s3cret", controllers: "controllers-s3cret" };
const CONTAINER = `/v1/AUTH_project/${BUCKET}`;

const METADATA: Record<string, unknown> = {
  "/openstack/latest/meta_data.json": { name: "nodes-1", uuid: SERVERS["nodes-1-0a1b2c3d"] },
  "/latest/meta-data/local-ipv4": ADDRESS,
};

/** Only the last endpoint is both public and in the cluster's region. */
const service = (type: string, host: string, path: string) => ({
  type,
  endpoints: [
    { interface: "internal", region_id: "Region One", url: `https://${host}.internal.example.com${path}` },
    { interface: "public", region_id: "Region Two", url: `https://${host}.two.example.com${path}` },
    { interface: "public", region_id: "Region One", url: `https://${host}.example.com${path}` },
  ],
});
const catalog = [service("compute", "nova", "/v2.1/"), service("object-store", "swift", "/v1/AUTH_project")];

const swiftNotFound: Reply = {
  status: 404,
  body: "<html><h1>Not Found</h1><p>The resource could not be found.</p></html>",
};
const novaNotFound = (message: string): Reply => ({
  status: 404,
  body: JSON.stringify({ itemNotFound: { code: 404, message } }),
});

export const standIn: StandIn = {
  options: {
    cloud: "openstack",
    zones: ["nova"],
    networkCidr: "10.0.0.0/16",
    image: "ubuntu",
    masterSize: "m1.medium",
    nodeSize: "m1.medium",
  },
  credentials: {
    KEELSON_OS_AUTH_URL: "https://keystone.example.com/identity/",
    KEELSON_OS_REGION: "Region One",
    KEELSON_OS_CREDENTIAL_ID: "machine",
    KEELSON_OS_CREDENTIAL_SECRET: "machine-s3cret",
    KEELSON_OS_CONTROLLERS_ID: "controllers",
    KEELSON_OS_CONTROLLERS_SECRET: "controllers-s3cret",
  },
  names: ["nodes-1-0a1b2c3d", "nodes-2-4e5f6a7b"],
  providerId: (name) => `openstack:///${SERVERS[name]}`,
  distantProviderId: `openstack://RegionTwo/${SERVERS["nodes-2-4e5f6a7b"]}`,
  volume: { id: "9c8d7e6f-1111-4222-8333-444455556666", device: "/dev/disk/by-id/virtio-9c8d7e6f-1111-4222-8" },
  attaches: false,
  shield: /--insert FORWARD --destination 169\.254\.169\.254 --protocol tcp --jump DROP/,
  storeErrors: {
    "a missing container": swiftNotFound,
    "an access rule's refusal": { status: 401 },
    "a write that a later one has overtaken": { status: 202 },
    "too few replicas": { status: 503 },
  },
  instanceErrors: { "a wrong endpoint": novaNotFound("The resource could not be found.") },

  metadata({ url, body }) {
    if (url.href === "https://keystone.example.com/identity/v3/auth/tokens") return keystone(body);
    if (url.hostname !== "169.254.169.254") return undefined;
    return url.pathname in METADATA ? ok(METADATA[url.pathname]) : { status: 404 };
  },

  api(request, world) {
    const { url, headers } = request;
    const token = headers["x-auth-token"];
    if (url.hostname === "swift.example.com" && token === "token-of-machine") return swift(request, world);
    if (url.hostname !== "nova.example.com" || token !== "token-of-controllers") return { status: 401 };
    const [name = "", id] = Object.entries(SERVERS).find(([, uuid]) => url.pathname === `/v2.1/servers/${uuid}`) ?? [];
    const { state = "deleted", group } = world.instances.get(name) ?? {};
    if (state === "deleted") return novaNotFound(`Instance ${id} could not be found.`);
    const status = state === "running" ? "ACTIVE" : "SHUTOFF";
    return ok({ server: { id, status, metadata: { KopsInstanceGroup: group } } });
  },
};

function keystone(body: Buffer): Reply {
  const { id, secret } = JSON.parse(body.toString()).auth.identity.application_credential;
  if (SECRETS[id] !== secret) return { status: 401 };
  return {
    status: 201,
    headers: { "x-subject-token": `token-of-${id}` },
    body: JSON.stringify({ token: { catalog } }),
  };
}

function swift({ method, url, headers, body }: Request, world: World): Reply {
  if (url.pathname === CONTAINER && method === "HEAD") {
    return { status: 204, headers: { "X-Container-Object-Count": String(world.objects.size) } };
  }
  if (!url.pathname.startsWith(`${CONTAINER}/`)) return swiftNotFound;
  const key = url.pathname.slice(CONTAINER.length + 1);
  const object = world.objects.get(key);
  if (method === "PUT") {
    // Every upload may have overlapped another, so If-None-Match stops none here.
    world.put(key, body);
    return { status: 201 };
  }
  if (method === "DELETE") return world.objects.delete(key) ? { status: 204 } : swiftNotFound;
  // The first replica to answer may have missed the write.
  if (!object || headers["x-newest"] !== "true") return swiftNotFound;
  return {
    status: 200,
    headers: { etag: createHash("md5").update(object.content).digest("hex") },
    body: object.content,
  };
}
