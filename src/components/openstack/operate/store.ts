import * as z from "zod";
import { parseJson } from "../../../base/json.js";
import type { Versions } from "../../../operate/delete/leftover.js";
import { eachOf } from "../../../operate/delete/sweep.js";
import type { Store } from "../../../operate/store.js";
import type { StoreAddress } from "../../library-support.js";
import { containerName } from "../names.js";
import { type Call, OpenStack, type Site } from "./client.js";

type SwiftAddress = StoreAddress<Site["cloudFacts"]>;
type Located = Pick<SwiftAddress, "name" | "store">;

/** Swift otherwise answers from any one replica, which may be behind. */
const NEWEST = { "x-newest": "true" };
const listingSchema = z.array(z.object({ name: z.string() }));

export async function openSwiftStore(address: SwiftAddress): Promise<Store> {
  const region = address.store.region || address.region;
  return swiftStore(await OpenStack.open({ ...address, region }), address);
}

function swiftStore(cloud: OpenStack, address: Located): Store {
  return {
    caller: cloud.user,
    whyEmpty: `check that it is in the project ${cloud.project.name}, which your credentials are for`,
    url: (key) => `swift://${containerName(address)}/${address.store.prefix}${key}`,
    async read(key) {
      const { status, text } = await cloud.call({ ...objectAt(address, key), method: "GET", headers: NEWEST }, 404);
      return status === 404 ? undefined : text;
    },
    async write(key, body) {
      await cloud.call({ ...objectAt(address, key), method: "PUT", body });
    },
    close: () => {},
  };
}

/** The container keeps no old versions, so each object is its only one. */
export function swiftObjects(cloud: OpenStack, address: Located): Versions<{ readonly key: string }> {
  const { prefix } = address.store;
  const container = { service: "Swift", path: `/${encodeURIComponent(containerName(address))}` } as const;
  return {
    async list(folder) {
      const names: string[] = [];
      for (;;) {
        const query = { format: "json", prefix: prefix + folder, marker: names.at(-1) ?? "" };
        const { status, text } = await cloud.call({ ...container, method: "GET", query, headers: NEWEST }, 404);
        const page = status === 200 ? cloud.parse(container, parseJson(text), listingSchema) : [];
        if (page.length === 0) return names.map((name) => ({ key: name.slice(prefix.length) }));
        for (const { name } of page) names.push(name);
      }
    },
    remove: (objects) => eachOf(objects, ({ key }) => cloud.call({ ...objectAt(address, key), method: "DELETE" }, 404)),
  };
}

function objectAt(address: Located, key: string): Pick<Call, "service" | "path"> {
  const steps = `${containerName(address)}/${address.store.prefix}${key}`.split("/");
  return { service: "Swift", path: `/${steps.map(encodeURIComponent).join("/")}` };
}
