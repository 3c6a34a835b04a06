import * as z from "zod";
import { parseJson } from "../../../base/json.js";
import { sortedSet } from "../../../base/order.js";
import { InputError, Place } from "../../../base/problems.js";
import type { HttpRequest, HttpResponse, Tls } from "../../../operate/http.js";
import { exchange, messageOf } from "./exchange.js";
import { readSettings, type Settings } from "./settings.js";
import { type Session, signIn, type Trust, tlsOf } from "./sign-in.js";

/** Each one's types in the catalog, the preferred first, and the version to add to a URL that has none. */
const SERVICES = {
  Nova: { types: ["compute"], version: "/v2.1" },
  Neutron: { types: ["network"], version: "/v2.0" },
  Cinder: { types: ["block-storage", "volumev3", "block-store", "volume"], version: "/v3" },
  Octavia: { types: ["load-balancer"], version: "/v2" },
  Swift: { types: ["object-store"], version: "" },
} as const;

export type Service = keyof typeof SERVICES;

export interface Call extends Pick<HttpRequest, "method" | "headers"> {
  readonly service: Service;
  readonly path: string;
  readonly query?: Readonly<Record<string, string>>;
  /** An object is sent as JSON. */
  readonly body?: string | object;
  /** The policy rule that allows it, which a refusal names. */
  readonly rule?: string;
}

/** What a service lists at `path`, under `key`. */
export interface Collection<T> extends Pick<Call, "service" | "path" | "rule"> {
  readonly key: string;
  readonly item: z.ZodType<T>;
  /** What other projects share with this one counts too. */
  readonly includesShared?: true;
}

export interface Site {
  /** Empty for the user's own. */
  readonly region: string;
  readonly cloudFacts: Trust;
}

const linksSchema = z.array(z.object({ rel: z.string(), href: z.string() })).default([]);

/** The services of one project in one region. Failures are an `InputError`. */
export class OpenStack {
  private constructor(
    private readonly settings: Settings,
    private readonly tls: Tls,
    private session: Session,
  ) {}

  static async open({ region, cloudFacts }: Site): Promise<OpenStack> {
    const settings = readSettings(region);
    const tls = tlsOf(settings, cloudFacts);
    return new OpenStack(settings, tls, await signIn(settings, tls));
  }

  get user(): string {
    return this.session.user.name;
  }

  get project(): Session["project"] {
    return this.session.project;
  }

  /** Whether the site has it at all. One that is missing only from the chosen interface is an error when it is called. */
  has(service: Service): boolean {
    return this.overrideOf(service) !== undefined || this.endpointsOf(service).length > 0;
  }

  /** A status other than success or one of `tolerated` is an error. */
  async call(call: Call, ...tolerated: number[]): Promise<HttpResponse> {
    let response = await this.attempt(call);
    // A token lasts an hour by default, and a rolling update may take longer.
    if (response.status === 401) {
      this.session = await signIn(this.settings, this.tls);
      response = await this.attempt(call);
    }
    const { status } = response;
    if ((status >= 200 && status < 300) || tolerated.includes(status)) return response;
    const needed = call.rule ? `a role that the policy rule ${call.rule} admits` : "a role that Swift admits";
    const remedy = [401, 403].includes(status)
      ? `${this.user} needs ${needed} in the project ${this.project.name}, and a credential whose access rules allow this.`
      : `Try again. If it persists, give the site's operators the request ID ${response.headers["x-openstack-request-id"] ?? "from its logs"}.`;
    throw InputError.at(
      Place.ofOption(call.service),
      `${call.method} ${call.path} failed: ${messageOf(response)}`,
      remedy,
    );
  }

  parse<T>({ service, path }: Pick<Call, "service" | "path">, value: unknown, schema: z.ZodType<T>): T {
    const result = schema.safeParse(value);
    if (result.success) return result.data;
    const field = result.error.issues[0]?.path.join(".") || "content";
    const remedy = `Check that ${this.urlOf(service)} is this site's ${service}.`;
    throw InputError.at(Place.ofOption(service), `the answer for ${path} has no valid ${field}`, remedy);
  }

  /** Every page's items. An administrator is shown every project's by Neutron and Octavia, so those are told which. */
  async list<T>(collection: Collection<T>, filter: Call["query"] = {}): Promise<T[]> {
    const { service, key, item } = collection;
    const isOwn = ["Neutron", "Octavia"].includes(service) && !collection.includesShared;
    const query = isOwn ? { project_id: this.project.id, ...filter } : filter;
    const found: T[] = [];
    for (let from = {}; ; ) {
      const { text } = await this.call({ ...collection, method: "GET", query: { ...query, ...from } });
      const page = this.parse(collection, parseJson(text), z.record(z.string(), z.unknown()));
      const items = this.parse(collection, page[key], z.array(item));
      found.push(...items);
      // Only the link's marker is used: Octavia's drops the filters, and behind a proxy any may name another host.
      const next = this.parse(collection, page[`${key}_links`], linksSchema).find(({ rel }) => rel === "next");
      const marker = new URLSearchParams(next?.href.split("?")[1]).get("marker");
      if (!marker || items.length === 0) return found;
      from = { marker };
    }
  }

  private attempt({ service, method, path, query, headers, body }: Call): Promise<HttpResponse> {
    const url = new URL(`${this.urlOf(service)}${path}`);
    url.search = String(new URLSearchParams(query)).replaceAll("+", "%20");
    const type: Call["headers"] = body === undefined ? {} : { "content-type": "application/json" };
    const all = { "x-auth-token": this.session.token, ...type, ...headers };
    return exchange({
      method,
      url,
      tls: this.tls,
      headers: all,
      body: typeof body === "object" ? JSON.stringify(body) : body,
    });
  }

  private urlOf(service: Service): string {
    const url = (this.overrideOf(service) ?? this.catalogUrlOf(service)).replace(/\/+$/, "");
    if (!URL.canParse(url)) {
      const remedy = `Set ${overrideKey(SERVICES[service].types[0])} in ${this.settings.origin}.`;
      throw InputError.at(Place.ofOption(service), `its endpoint ${JSON.stringify(url)} is not a URL`, remedy);
    }
    return /\/v\d[\d.]*(\/|$)/.test(new URL(url).pathname) ? url : `${url}${SERVICES[service].version}`;
  }

  private overrideOf(service: Service): string | undefined {
    const written = this.settings.get(...SERVICES[service].types.map(overrideKey));
    return written?.replace(/[%$]\((project|tenant)_id\)s/g, this.project.id);
  }

  private catalogUrlOf(service: Service): string {
    const { get, origin } = this.settings;
    const wanted = (get("interface", "endpoint_type") ?? "public").toLowerCase().replace(/url$/, "");
    const found = this.endpointsOf(service).filter((endpoint) => endpoint.interface === wanted);
    const regions = sortedSet(found.map(({ region_id }) => region_id ?? ""));
    if (found[0] && regions.length === 1) return found[0].url;
    const place = Place.ofOption(service);
    if (found[0])
      throw InputError.at(place, "the site has several regions", `Set OS_REGION_NAME to ${regions.join(" or ")}.`);
    const region = get("region_name");
    const known = sortedSet(
      this.session.catalog.flatMap(({ endpoints }) => endpoints.flatMap((each) => each.region_id ?? [])),
    );
    const message = `the catalog has no ${wanted} endpoint of the type ${SERVICES[service].types[0]}${region ? ` in ${region}` : ""}`;
    throw InputError.at(
      place,
      message,
      `Check the region and the interface in ${origin}. The site's regions: ${known.join(", ")}.`,
    );
  }

  private endpointsOf(service: Service): Session["catalog"][number]["endpoints"] {
    const region = this.settings.get("region_name");
    const ofType = (type: string): Session["catalog"][number]["endpoints"] =>
      this.session.catalog
        .flatMap((entry) => (entry.type === type ? entry.endpoints : []))
        .filter(({ region_id }) => !region || region_id === region);
    return SERVICES[service].types.map(ofType).find((endpoints) => endpoints.length > 0) ?? [];
  }
}

function overrideKey(type: string): string {
  return `${type.replaceAll("-", "_")}_endpoint_override`;
}
