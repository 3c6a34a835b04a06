import { memoised } from "../../base/memo.js";
import { InputError, Place } from "../../base/problems.js";
import type { Setting } from "../../graph/provider.js";
import type { Address } from "../../graph/value.js";
import { providers } from "../../providers/index.js";
import type { ProviderPack } from "../../providers/provider.js";
import {
  block,
  isJsonList,
  isJsonObject,
  items,
  type Json,
  type JsonObject,
  members,
  texts,
} from "../../providers/values.js";
import { isStandIn } from "../../targets/terraform/guards.js";
import { asPrinted } from "../../targets/terraform/print.js";
import { isGeneratedComment, type TerraformDocument } from "../../targets/terraform/render.js";

/** A resource or a look-up. */
export interface Declaration {
  readonly address: Address;
  readonly type: string;
  /** Under Terraform's names. Each string is a template; one that was a local's lines is whole again, and not encoded. */
  readonly arguments: JsonObject;
  readonly dependsOn: readonly Address[];
  readonly lifecycle: {
    readonly preventDestroy: boolean;
    /** Arguments, and keys of maps as in `tags["team"]`. */
    readonly ignoreChanges: readonly string[];
    /** The resources whose replacement replaces this one too. */
    readonly replaceWith: readonly Address[];
  };
}

/** What a cluster's `main.tf.json` declares. */
export interface Configuration {
  readonly resources: ReadonlyMap<Address, Declaration>;
  /** Their addresses begin with `data.`. */
  readonly lookups: ReadonlyMap<Address, Declaration>;
  /** By provider's name. For a module, what it demands of its caller's providers. */
  readonly locations: Readonly<Record<string, Location>>;
  /** The whole file. */
  readonly document: JsonObject;
}

/** Where a provider puts its resources, as far as the configuration says. */
export interface Location {
  readonly account: string | undefined;
  readonly region: string | undefined;
}

/** Throws an `InputError`, placed at `file`, if the text is not what Keelson renders. */
export function readConfiguration(text: string, file = "main.tf.json"): Configuration {
  const document = members(parse(text, file));
  if (!isGeneratedComment(document["//"])) throw refusal(file, "Keelson did not generate this file");
  return configurationIn(document);
}

/** The same as reading the printed document gives. */
export function configurationOf(document: TerraformDocument): Configuration {
  // A document holds only what JSON can.
  return configurationIn(asPrinted(document) as JsonObject);
}

function configurationIn(document: JsonObject): Configuration {
  const { resource, data, locals, provider } = document;
  return {
    document,
    resources: declarations(resource, "", members(locals)),
    lookups: declarations(data, "data.", members(locals)),
    locations: Object.fromEntries(
      providers.map((pack) => [pack.name, locationOf(pack, members(provider), members(data))]),
    ),
  };
}

function parse(text: string, file: string): Json {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch {
    throw refusal(file, /^<{7} /m.test(text) ? "this file holds a merge conflict" : "this file is not valid JSON");
  }
}

function refusal(file: string, message: string): InputError {
  return InputError.at(Place.ofOption(file), message, "Run keelson synth, and commit what it writes.");
}

function declarations(section: Json | undefined, prefix: string, locals: JsonObject): Map<Address, Declaration> {
  const found = new Map<Address, Declaration>();
  for (const [type, byName] of Object.entries(members(section))) {
    for (const [name, body] of Object.entries(members(byName))) {
      if (isStandIn(body)) continue;
      const address = `${prefix}${type}.${name}`;
      const { lifecycle, depends_on, ...own } = members(body);
      const { prevent_destroy, ignore_changes, replace_triggered_by } = members(lifecycle);
      found.set(address, {
        address,
        type,
        arguments: mapStrings(own, (template) => joinLines(template, locals)),
        dependsOn: items(depends_on).map(String),
        lifecycle: {
          preventDestroy: prevent_destroy === true,
          ignoreChanges: items(ignore_changes).map(String),
          replaceWith: items(replace_triggered_by).map((trigger) => String(trigger).replace(/\.id$/, "")),
        },
      });
    }
  }
  return found;
}

const JOINED_LINES = /^\$\{(?:base64encode\()?join\("\\n", local\.([\w-]+)\)\)?\}$/;

function joinLines(template: string, locals: JsonObject): string {
  const name = JOINED_LINES.exec(template)?.[1];
  return name !== undefined && Object.hasOwn(locals, name) ? joined(items(locals[name])) : template;
}

/** Rendered clusters share the lines of their scripts. */
const joined = memoised((lines: readonly Json[]) => lines.join("\n"), 24);

function locationOf({ name, location }: ProviderPack, blocks: JsonObject, lookups: JsonObject): Location {
  const read = (setting: Setting | undefined): string | undefined => {
    if (!setting) return undefined;
    if (blocks[name]) return texts(block(blocks[name])[setting.argument])[0];
    // A module has no provider block, but postconditions hold its caller's provider to the manifest.
    const { lifecycle } = members(members(lookups[setting.lookup]).provider_check);
    return /== "([^"]+)"/.exec(String(block(members(lifecycle).postcondition).condition))?.[1];
  };
  return { account: read(location.account), region: read(location.region) };
}

/** With `change` applied to every string, however deep. A block in which none changes is shared with the original. */
export function mapStrings(object: JsonObject, change: (text: string) => string): JsonObject;
export function mapStrings(object: JsonObject, change: (text: string) => unknown): Record<string, unknown>;
export function mapStrings(object: JsonObject, change: (text: string) => unknown): Record<string, unknown> {
  const map = (value: Json): unknown => {
    if (typeof value === "string") return change(value);
    if (!isJsonList(value)) return isJsonObject(value) ? mapStrings(value, change) : value;
    const mapped = value.map(map);
    return mapped.every((item, index) => item === value[index]) ? value : mapped;
  };
  let copy: Record<string, unknown> | undefined;
  for (const name of Object.keys(object)) {
    const value = object[name];
    const mapped = value === undefined ? value : map(value);
    if (mapped === value) continue;
    copy ??= { ...object };
    copy[name] = mapped;
  }
  return copy ?? object;
}
