import { listed } from "../../base/listed.js";
import { sortedSet } from "../../base/order.js";
import { isSame } from "../../base/record.js";
import { providers } from "../../providers/index.js";
import type { ProviderPack } from "../../providers/provider.js";
import { block, type JsonObject, members } from "../../providers/values.js";
import type { Finding } from "../types.js";
import { danger, note, warning } from "./comparison.js";

/** One side's Terraform files, parsed. */
export interface TerraformFiles {
  readonly applied: JsonObject;
  /** The same as a root module. A module leaves out the providers and backend, which other engines still use. */
  readonly root: JsonObject;
}

/** The backend's arguments that say where the state is. The others say how it is reached. */
const STATE_ADDRESS = ["bucket", "key", "prefix"];

/** What differs between two of Keelson's Terraform files besides the resources, which a plan's list leaves out. */
export function judgeRootSettings(old: TerraformFiles, next: TerraformFiles): Finding[] {
  return [
    ...judgeLayout(old.applied, next.applied),
    ...judgeBackend(old.root, next.root),
    ...providers.flatMap((pack) => judgeTarget(pack, old.root, next.root)),
    ...judgeInterface(old.applied, next.applied),
  ];
}

function judgeLayout(old: JsonObject, next: JsonObject): Finding[] {
  if ((old.provider === undefined) === (next.provider === undefined)) return [];
  const form = next.provider === undefined ? "a module, with no provider or backend" : "a root of its own";
  const message = `The output becomes ${form}, so every resource gets another address or another state. Move them with terraform state mv first, or Terraform destroys the cluster or plans a second one.`;
  return [danger("state-moved", "module", message)];
}

function judgeBackend(old: JsonObject, next: JsonObject): Finding[] {
  const [was, now] = [backendOf(old), backendOf(next)];
  if (was.address !== now.address) {
    const message = `Terraform's state moves from ${was.address} to ${now.address}. Run terraform init -migrate-state first, or it will plan a second cluster.`;
    return [danger("state-moved", "state", message)];
  }
  const changed = differingNames(was.args, now.args);
  const message = `The state stays, but its backend's ${listed(changed)} changes. Run terraform init -reconfigure.`;
  return changed.length > 0 ? [warning("state-moved", "state", message)] : [];
}

function backendOf({ terraform }: JsonObject): { address: string; args: JsonObject } {
  const [[type, body] = []] = Object.entries(members(members(terraform).backend));
  const args = block(body);
  const place = STATE_ADDRESS.flatMap((name) => args[name] ?? []).join("/");
  return { address: type === undefined ? "a local file" : `${type}://${place}`, args };
}

function judgeTarget({ name, review, location }: ProviderPack, old: JsonObject, next: JsonObject): Finding[] {
  const [from, to] = [old, next].map(({ provider }) => members(provider)[name]);
  if (from === undefined || to === undefined) return [];
  const [was, now] = [review.target(block(from)), review.target(block(to))];
  const say = (what: string): Finding[] => [
    danger(
      "target-changed",
      "account",
      `${what} Terraform would find nothing there, build a second cluster and forget this one.`,
    ),
  ];
  const isKnown = was.account !== undefined && now.account !== undefined;
  if (isKnown && was.account !== now.account) return say(`The cluster moves from ${was.account} to ${now.account}.`);
  if (was.identity !== now.identity) {
    const [before, after] = [was, now].map(({ identity }) => identity ?? "the caller's own credentials");
    const what = `Terraform signs in with ${after} instead of ${before}`;
    return isKnown
      ? [note("terraform-changed", "provider", `${what}. Check that it has the same permissions.`)]
      : say(`${what}, which may be in another account.`);
  }
  const guard = location.account?.argument;
  if (guard === undefined || block(from)[guard] === undefined || block(to)[guard] !== undefined) return [];
  return [warning("protection-removed", "account", "Terraform no longer refuses to run in another account.")];
}

function judgeInterface(old: JsonObject, next: JsonObject): Finding[] {
  const [was = {}, now = {}] = [old, next].map(({ terraform }) => members(members(terraform).required_providers));
  const upgrades = differingNames(was, now).flatMap((name) => {
    const [from, to] = [was, now].map((required) => members(required[name]).version);
    const message = `The ${name} provider goes from ${from} to ${to}. Run terraform init -upgrade, and read the plan.`;
    return from && to ? note("terraform-changed", "provider", message) : [];
  });
  const lost = Object.keys(members(old.output)).filter((name) => !Object.hasOwn(members(next.output), name));
  const message = `These outputs are removed: ${lost.join(", ")}. Check that nothing reads them.`;
  return [...upgrades, ...(lost.length > 0 ? [note("terraform-changed", "outputs", message)] : [])];
}

/** For a file that differs although no resource changes and nothing else is found, so that it never passes as unchanged. */
export function noteOtherChanges(old: JsonObject, next: JsonObject): Finding[] {
  const sections = differingNames(old, next).map((name) => (name === "//" ? "comment" : name));
  const message = `The Terraform file changes in its ${listed(sections)} section, but Terraform will change no resource.`;
  return sections.length > 0 ? [note("terraform-changed", "file", message)] : [];
}

function differingNames(a: JsonObject, b: JsonObject): string[] {
  return sortedSet([...Object.keys(a), ...Object.keys(b)]).filter((name) => !isSame(a[name], b[name]));
}
