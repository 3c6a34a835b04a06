import { readFileSync } from "node:fs";
import { rootCertificates } from "node:tls";
import * as z from "zod";
import { parseJson } from "../../../base/json.js";
import { InputError, Place } from "../../../base/problems.js";
import type { HttpRequest, Tls } from "../../../operate/http.js";
import { attempt } from "../../../workspace/system-error.js";
import type { OpenStackFacts } from "../facts.js";
import { exchange, messageOf } from "./exchange.js";
import type { Settings } from "./settings.js";

const named = z.object({ id: z.string(), name: z.string() });
const endpointSchema = z.object({ interface: z.string(), region_id: z.string().nullish(), url: z.string() });
const tokenSchema = z.object({
  token: z.object({
    user: named,
    project: named.optional(),
    catalog: z.array(z.object({ type: z.string(), endpoints: z.array(endpointSchema).default([]) })).default([]),
  }),
});

type Token = z.infer<typeof tokenSchema>["token"];

export interface Session extends Token {
  readonly project: z.infer<typeof named>;
  readonly token: string;
}

const METHODS = ["password", "applicationcredential", "token"];

/** Gets a token for a project from Keystone. */
export async function signIn(settings: Settings, tls: Tls): Promise<Session> {
  const url = new URL(`${keystoneOf(settings)}/auth/tokens`);
  const response = await exchange({ url, tls, ...tokenRequest(settings) });
  const place = Place.ofOption(url.origin);
  if (response.status >= 300) {
    const remedy = `Check ${settings.origin}: openstack token issue should work with the same.`;
    throw InputError.at(place, `could not sign in to OpenStack: ${messageOf(response)}`, remedy);
  }
  const answer = tokenSchema.safeParse(parseJson(response.text)).data?.token;
  const token = response.headers["x-subject-token"];
  if (!answer || typeof token !== "string") {
    throw InputError.at(place, "this did not answer as Keystone v3 does", `Check auth_url in ${settings.origin}.`);
  }
  if (!answer.project) throw lacking(settings, "project_name or project_id");
  return { ...answer, project: answer.project, token };
}

/** What the manifest says of the site's certificates. */
export type Trust = Partial<Pick<OpenStackFacts, "insecure" | "caBundle">>;

export function tlsOf(settings: Settings, { insecure, caBundle }: Trust): Tls {
  // Terraform also takes a certificate itself in place of its path.
  const pem = (key: string): string | undefined => {
    const path = settings.get(key);
    return !path || path.includes("-----BEGIN") ? path : attempt(path, "read", () => readFileSync(path, "utf8"));
  };
  const isOff =
    /^(true|yes|1)$/i.test(settings.get("insecure") ?? "") || /^(false|no|0)$/i.test(settings.get("verify") ?? "");
  const cert = pem("cert");
  const ca = pem("cacert") ?? (caBundle ? [...rootCertificates, caBundle] : undefined);
  return { ca, cert, key: pem("key") ?? cert, rejectUnauthorized: !(insecure || isOff) };
}

function keystoneOf(settings: Settings): string {
  const written = settings.get("auth_url")?.trim();
  if (!written) throw lacking(settings, "auth_url");
  if (/^https?:\/\//i.test(written) && URL.canParse(written))
    return `${written.replace(/(\/v[23](\.0)?)?\/*$/, "")}/v3`;
  const remedy = `Write it like https://keystone.example.com:5000/v3 in ${settings.origin}.`;
  throw InputError.at(Place.ofOption("auth_url"), `${JSON.stringify(written)} is not a URL`, remedy);
}

function tokenRequest(settings: Settings): Omit<HttpRequest, "url"> {
  const { get } = settings;
  const need = (...keys: string[]): string => {
    const value = get(...keys);
    if (value === undefined) throw lacking(settings, keys[0] ?? "");
    return value;
  };
  const post = (method: string, proof: object, scope?: object): Omit<HttpRequest, "url"> => ({
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ auth: { identity: { methods: [method], [method]: proof }, scope } }),
  });
  const user = (): object =>
    get("user_id") ? { id: get("user_id") } : { name: need("username"), domain: domainOf(settings, "user") };

  const method = methodOf(settings);
  const scope = scopeOf(settings);
  if (method === "password") return post(method, { user: { ...user(), password: need("password") } }, scope);
  if (method === "token") {
    const id = need("token", "auth_token");
    // With no project to exchange it for, the token is used as it is.
    return scope
      ? post(method, { id }, scope)
      : { method: "GET", headers: { "x-auth-token": id, "x-subject-token": id } };
  }
  // It belongs to one project, and Keystone refuses a scope with it.
  const name = get("application_credential_id") ? undefined : get("application_credential_name");
  const which = name ? { name, user: user() } : { id: need("application_credential_id") };
  return post("application_credential", { ...which, secret: need("application_credential_secret") });
}

function methodOf({ get, origin }: Settings): string {
  const stated = get("auth_type")?.toLowerCase().replace(/^v3|_/g, "");
  // Downloaded files say `password` whatever else they hold.
  if (stated !== "password" && stated && METHODS.includes(stated)) return stated;
  if (stated === "password" && get("password")) return stated;
  if (get("token", "auth_token")) return "token";
  if (get("application_credential_id", "application_credential_name")) return "applicationcredential";
  if (stated === undefined || stated === "password") return "password";
  const remedy =
    "Use an application credential, or set OS_TOKEN to the result of openstack token issue -f value -c id.";
  throw InputError.at(
    Place.ofOption("auth_type"),
    `Keelson cannot sign in with ${get("auth_type")}, as ${origin} would`,
    remedy,
  );
}

function scopeOf(settings: Settings): object | undefined {
  const { get } = settings;
  const [trust, id, name] = [get("trust_id"), get("project_id", "tenant_id"), get("project_name", "tenant_name")];
  if (trust) return { "OS-TRUST:trust": { id: trust } };
  if (id) return { project: { id } };
  return name ? { project: { name, domain: domainOf(settings, "project") } } : undefined;
}

function domainOf({ get }: Settings, owner: "user" | "project"): object {
  const stated = (prefix: string): object | undefined => {
    const [id, name] = [get(`${prefix}domain_id`), get(`${prefix}domain_name`)];
    return id ? { id } : name ? { name } : undefined;
  };
  // An openrc file often gives only the user's, which is then the project's too.
  return (
    stated(`${owner}_`) ??
    stated("") ??
    stated("default_") ??
    stated("user_") ?? { id: get("default_domain") ?? "default" }
  );
}

function lacking({ origin }: Settings, key: string): InputError {
  const variable = `OS_${key.split(" ")[0]?.toUpperCase()}`;
  return InputError.at(Place.ofOption(variable), `there is no ${key} in ${origin}`, `Add it, or set ${variable}.`);
}
