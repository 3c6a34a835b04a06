import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { type Document, parseDocument } from "yaml";
import * as z from "zod";
import { InputError, Place } from "../../../base/problems.js";
import { chooseFrom } from "../../../base/suggest.js";
import { attempt } from "../../../workspace/system-error.js";

/** How to reach one cloud, by the keys of clouds.yaml, such as `auth_url`. */
export interface Settings {
  /** Where they come from, for messages. */
  readonly origin: string;
  /** The first of these keys that is set. A cloud's entry comes before the variable `OS_KEY`, as in Terraform. */
  get(...keys: string[]): string | undefined;
}

type Variables = Readonly<Record<string, string | undefined>>;
type Entry = Readonly<Record<string, unknown>>;

const mapping = z.record(z.string(), z.unknown());
const regionsSchema = z.array(z.union([z.string(), z.object({ name: z.string(), values: mapping.optional() })]));
const SIGN_IN = "Set OS_CLOUD to an entry of your clouds.yaml, or source your project's openrc file.";

/** `region` is empty to take the user's own. */
export function readSettings(region: string, variables: Variables = process.env): Settings {
  const { origin, entry } = chosenCloud(variables);
  const regions = (regionsSchema.safeParse(entry.regions).data ?? []).map((each) =>
    typeof each === "string" ? { name: each, values: {} } : each,
  );
  const chosen = region || variables.OS_REGION_NAME || textOf(entry.region_name) || regions[0]?.name;
  const own = flattened(regions.find(({ name }) => name === chosen)?.values);
  const values: Entry = { ...entry, ...own, region_name: chosen };
  return {
    origin,
    get: (...keys) =>
      [...keys.map((key) => textOf(values[key])), ...keys.map((key) => variables[`OS_${key.toUpperCase()}`])].find(
        Boolean,
      ),
  };
}

function chosenCloud(variables: Variables): { origin: string; entry: Entry } {
  const asked = variables.OS_CLOUD;
  if (!asked && variables.OS_AUTH_URL) return { origin: "the OS_* variables", entry: {} };
  const file = readClouds("clouds", variables, "OS_CLIENT_CONFIG_FILE");
  const secure = readClouds("secure", variables, "OS_CLIENT_SECURE_FILE");
  const names = Object.keys({ ...file?.clouds, ...secure?.clouds });
  const path = file?.path ?? secure?.path;
  const place = Place.ofOption("OS_CLOUD");
  if (!path || names.length === 0) {
    const where = path
      ? `${path} has no clouds`
      : "there is no clouds.yaml here, in ~/.config/openstack or in /etc/openstack";
    throw InputError.at(place, `found no credentials for OpenStack: ${where}`, SIGN_IN);
  }
  const name = asked || (names.length === 1 ? names[0] : undefined);
  if (name === undefined) throw InputError.at(place, `${path} has several clouds`, `Set it to ${names.join(" or ")}.`);
  if (!names.includes(name)) {
    throw InputError.at(place, `${path} has no cloud named ${JSON.stringify(name)}`, chooseFrom(name, names));
  }
  const own = { ...flattened(file?.clouds[name]), ...flattened(secure?.clouds[name]) };
  const profile = textOf(own.profile ?? own.cloud);
  const shared = profile === undefined ? {} : readClouds("clouds-public", variables)?.clouds[profile];
  return { origin: `the cloud ${name} in ${path}`, entry: { ...flattened(shared), ...own } };
}

/** The first file of that name on openstacksdk's search path. */
function readClouds(stem: string, variables: Variables, override = ""): { path: string; clouds: Entry } | undefined {
  const home = join(variables.HOME || homedir(), ".config");
  const folders = [variables.XDG_CONFIG_HOME || home, home, "/etc/xdg", "/etc"].map((each) => join(each, "openstack"));
  const usual = [".", ...folders].flatMap((folder) =>
    ["yaml", "yml", "json"].map((end) => join(folder, `${stem}.${end}`)),
  );
  const path = variables[override] || usual.find(existsSync);
  if (!path) return undefined;
  // Every value stays text, or a password such as 007 would become a number.
  const text = attempt(path, "read", () => readFileSync(path, "utf8"));
  const document = parseDocument(text, { schema: "failsafe", merge: true, uniqueKeys: false });
  const [fault] = document.errors;
  // The parser's own message quotes the line, which may hold a password.
  if (fault)
    throw InputError.at(Place.ofOption(path), `line ${fault.linePos?.[0].line ?? 1} is not valid YAML`, "Mend it.");
  const content = mapping.safeParse(contentOf(document, path)).data;
  return { path, clouds: mapping.safeParse(content?.clouds ?? content?.["public-clouds"]).data ?? {} };
}

function contentOf(document: Document, path: string): unknown {
  try {
    return document.toJS();
  } catch {
    // Its message names the alias, which may be a password that starts with an asterisk.
    const remedy = "Put any value that starts with * in quotes.";
    throw InputError.at(Place.ofOption(path), "an alias or a merge in it cannot be resolved", remedy);
  }
}

/** An entry with the keys of its `auth` beside the others, and underscores for hyphens. */
function flattened(entry: unknown): Entry {
  const { auth, ...rest } = mapping.safeParse(entry).data ?? {};
  const all = Object.entries({ ...rest, ...mapping.safeParse(auth).data });
  return Object.fromEntries(all.map(([key, value]) => [key.replaceAll("-", "_"), value]));
}

function textOf(value: unknown): string | undefined {
  return typeof value === "string" && !["", "~", "null"].includes(value) ? value : undefined;
}
