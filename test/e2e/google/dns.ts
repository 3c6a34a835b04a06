// Cloud DNS: record sets in zones that a test has made.
import { type Api, demand, type Json } from "./api.js";
import { policyCall } from "./iam.js";

export const dns: Api = ({ method, path, query, body }, store) => {
  const [, zone = "", part] = /^(projects\/[^/]+\/managedZones\/[^/:]+)(?:[/:](\w+))?/.exec(path) ?? [];
  if (!zone) return undefined;
  const found = store.get(zone);
  if (part?.endsWith("IamPolicy")) return policyCall(store, zone, part, body);
  if (part === undefined) return found;
  if (part === "rrsets" && method === "GET") {
    const matches = (record: Json) =>
      ["name", "type"].every((key) => !query.has(key) || query.get(key) === record[key]);
    return { rrsets: store.under(`${zone}/rrsets`).filter(matches) };
  }
  if (part !== "changes") return undefined;
  const pathOf = ({ name, type }: Json) => `${zone}/rrsets/${name}${type}`;
  for (const record of body.deletions ?? []) store.delete(pathOf(record));
  for (const record of body.additions ?? []) {
    demand(`.${record.name}`.endsWith(`.${found.dnsName}`), `${record.name} is not in ${found.dnsName}`);
    store.create(pathOf(record), record);
  }
  return { id: "1", status: "done" };
};
