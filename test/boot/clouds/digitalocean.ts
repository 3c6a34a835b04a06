import { createHash } from "node:crypto";
import { Refusal, verify } from "../../e2e/lab/aws/signature.js";
import type { Reply, Request } from "../harness/machine.js";
import { ADDRESS, BUCKET, ok, type StandIn, type World, xmlError } from "./stand-in.js";

const keys = { id: "DO00KEY", secret: "spaces/s3cret+", token: "" };
const idOf = (name: string): string => name.replace(/.*-/, "");

const METADATA: Record<string, string> = {
  id: "1001",
  hostname: "nodes-1",
  "interfaces/public/0/ipv4/address": "203.0.113.7",
  "interfaces/private/0/ipv4/address": ADDRESS,
};

const apiError = (status: number, id: string): Reply => ({ status, body: JSON.stringify({ id, message: id }) });

export const standIn: StandIn = {
  // This region has no Spaces, so the store is in nyc3.
  options: { cloud: "digitalocean", zones: ["nyc1"] },
  credentials: { KEELSON_SPACES_KEY: keys.id, KEELSON_SPACES_SECRET: keys.secret, KEELSON_DO_TOKEN: "api-s3cret" },
  names: ["nodes-1-1001", "nodes-2-1002"],
  providerId: (name) => `digitalocean://${idOf(name)}`,
  distantProviderId: "digitalocean://nyc1/1002",
  volume: { id: "etcd-main", device: "/dev/disk/by-id/scsi-0DO_Volume_etcd-main" },
  attaches: false,
  shield: /--insert FORWARD --destination 169\.254\.169\.254 --protocol tcp --jump DROP/,
  storeErrors: { "a missing bucket": xmlError(404, "NoSuchBucket"), throttling: xmlError(503, "SlowDown") },
  instanceErrors: { throttling: apiError(429, "too_many_requests"), "a revoked token": apiError(401, "unauthorized") },

  metadata({ url }) {
    if (!url.pathname.startsWith("/metadata/v1/")) return undefined;
    const value = METADATA[url.pathname.replace("/metadata/v1/", "")];
    return value ? ok(value) : { status: 404 };
  },

  api(request, world) {
    const { url, headers } = request;
    if (url.hostname !== "api.digitalocean.com") return spaces(request, world);
    if (headers.authorization !== "Bearer api-s3cret") return apiError(401, "unauthorized");
    const [, found] = [...world.instances].find(([name]) => url.pathname === `/v2/droplets/${idOf(name)}`) ?? [];
    if (!found || found.state === "deleted") return apiError(404, "not_found");
    const tags = found.group ? [`kops-instancegroup:${found.group.replaceAll(".", ":")}`] : [];
    return ok({ droplet: { status: found.state === "running" ? "active" : "off", tags: ["other", ...tags] } });
  },
};

function spaces(request: Request, world: World): Reply {
  const { method, url, body } = request;
  try {
    // curl signed the path that the harness sent it to.
    verify({ ...request, url: new URL(`/https/${url.host}${url.pathname}`, url) }, "nyc3", [{ keys }]);
  } catch (error) {
    if (error instanceof Refusal) return xmlError(error.status, error.code);
    throw error;
  }
  const [, bucket = ""] = /^([\w-]+)\.nyc3\.digitaloceanspaces\.com$/.exec(url.hostname) ?? [];
  const key = url.pathname.slice(1);
  const isForNodes = /(^|\/)(config\/nodes|join)\//.test(key);
  if (isForNodes ? !bucket.endsWith("-nodes") : bucket !== BUCKET) return xmlError(404, "NoSuchBucket");
  if (method === "DELETE") {
    world.objects.delete(key);
    return { status: 204 };
  }
  // Spaces documents no condition on a write.
  if (method === "PUT") world.put(key, body);
  const content = world.objects.get(key)?.content;
  if (!content) return xmlError(404, "NoSuchKey");
  const etag = `"${createHash("md5").update(content).digest("hex")}"`;
  return { status: 200, headers: { etag }, body: method === "GET" ? content : "" };
}
