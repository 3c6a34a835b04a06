import type { Answer } from "../aws/s3.js";
import type { Call } from "../aws/signature.js";
import { type Handler, urlOf } from "../http.js";
import type { Account, Droplet } from "./account.js";
import type { Resources } from "./provider.js";

/** Smaller than the real API's largest, so that every listing of a cluster has several. */
const PAGE = 3;

const json = (status: number, value: object): Answer => ({
  status,
  headers: { "content-type": "application/json" },
  body: JSON.stringify(value),
});
export const apiError = (status: number, id: string, message: string): Answer => json(status, { id, message });
const notFound = (): Answer => apiError(404, "not_found", "The resource you requested could not be found.");

/** As much of DigitalOcean's API as machines and operators call, after its OpenAPI specification. */
export function answerApi(
  account: Account,
  loadBalancers: readonly Resources["digitalocean_loadbalancer"][],
  { method, url }: Call,
): Answer {
  const [, , name = "", id] = url.pathname.split("/");
  const query = url.searchParams;
  if (method === "DELETE") return name === "droplets" ? deleteDroplet(account, id) : deleteVolume(account, id);
  const one = name === "droplets" && account.droplet(id);
  if (one) return json(200, { droplet: describeDroplet(account, one) });
  const tagged = (tags: readonly string[]) => !query.has("tag_name") || tags.includes(query.get("tag_name") ?? "");
  const collections: Record<string, readonly object[]> = {
    droplets: account.droplets
      .filter(({ tags }) => query.get("type") !== "gpus" && tagged(tags))
      .map((droplet) => describeDroplet(account, droplet)),
    volumes: account.volumes
      .filter(({ region }) => (query.get("region") ?? region) === region)
      .map(({ id, name, description, size, tags, region, holder }) => ({
        ...{ id, name, description, size_gigabytes: size, tags, region: { slug: region } },
        droplet_ids: holder ? [holder.id] : null,
      })),
    load_balancers: loadBalancers.map(({ id, name, ip, region, droplet_tag: tag }) => ({
      ...{ id, name, ip, tag, region: { slug: region } },
      droplet_ids: account.droplets.filter(({ tags }) => tags.includes(tag)).map((droplet) => droplet.id),
    })),
    snapshots: [],
  };
  const items = collections[name];
  if (method !== "GET" || id !== undefined || !items) return notFound();
  const page = Number(query.get("page") ?? 1);
  const next = new URL(url);
  next.searchParams.set("page", String(page + 1));
  const links = page * PAGE < items.length ? { pages: { next } } : {};
  return json(200, { [name]: items.slice((page - 1) * PAGE, page * PAGE), links, meta: { total: items.length } });
}

function describeDroplet(account: Account, droplet: Droplet): object {
  const { id, name, status, created, region, tags, address, publicAddress } = droplet;
  const v4 = [
    { ip_address: publicAddress, type: "public" },
    { ip_address: address, type: "private" },
  ];
  return {
    ...{ id, name, tags, created_at: created, region: { slug: region }, networks: { v4, v6: [] } },
    // The API has no status for a droplet that is being deleted.
    status: status === "new" ? "new" : "active",
    volume_ids: account.volumesOf(droplet).map((volume) => volume.id),
  };
}

function deleteDroplet(account: Account, id: string | undefined): Answer {
  const droplet = account.droplet(id);
  if (droplet) account.deleteDroplet(droplet);
  return droplet ? { status: 204 } : notFound();
}

function deleteVolume(account: Account, id: string | undefined): Answer {
  const volume = account.volume(id);
  if (!volume) return notFound();
  return account.deleteVolume(volume) ? { status: 204 } : apiError(409, "conflict", "The volume is attached.");
}

/** It asks for no token or header, and knows a droplet by the address that it calls from. */
export function metadataService(account: Account): Handler {
  return (request, response) => {
    const from = request.socket.remoteAddress;
    const caller = account.droplets.find(({ address, publicAddress }) => from === address || from === publicAddress);
    const answer = caller && metadataOf(caller)[urlOf(request).pathname.replace("/metadata/", "")];
    response.writeHead(answer === undefined ? 404 : 200).end(answer);
  };
}

function metadataOf({ id, name, region, tags, address, publicAddress, userData }: Droplet): Record<string, string> {
  const interfaces = {
    public: [{ ipv4: { ip_address: publicAddress }, type: "public" }],
    private: [{ ipv4: { ip_address: address }, type: "private" }],
  };
  return {
    "v1.json": JSON.stringify({ droplet_id: id, hostname: name, region, tags, interfaces, user_data: userData }),
    "v1/id": String(id),
    "v1/hostname": name,
    "v1/region": region,
    "v1/user-data": userData,
    "v1/interfaces/public/0/ipv4/address": publicAddress,
    "v1/interfaces/private/0/ipv4/address": address,
  };
}
