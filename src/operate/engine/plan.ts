import { isIP } from "node:net";
import * as z from "zod";
import { specOf } from "../../review/roles.js";
import type { Allowance } from "./engine.js";

// Judges what `terraform show -json` prints for a plan.

const values = z.record(z.string(), z.unknown());
const changeSchema = z.object({
  address: z.string(),
  mode: z.string(),
  type: z.string(),
  name: z.string(),
  change: z.object({
    actions: z.array(z.string()),
    before: values.nullish(),
    after: values.nullish(),
    after_unknown: z.unknown().optional(),
    replace_paths: z.array(z.array(z.unknown())).default([]),
    importing: z.unknown().optional(),
  }),
});
const declarationSchema = z.looseObject({ address: z.string(), expressions: values.default({}) });

export const planSchema = z.object({
  format_version: z.string().regex(/^[01]\./),
  variables: z.unknown().optional(),
  resource_changes: z.array(changeSchema).default([]),
  configuration: z.looseObject({ root_module: z.looseObject({ resources: z.array(declarationSchema).default([]) }) }),
});

export type Plan = z.infer<typeof planSchema>;
type Change = z.infer<typeof changeSchema>;

/** An apply that was asked only for a machine never touches these, whatever they refer to. */
const PROTECTED_ROLES = ["machine", "etcd-volume", "store", "deployment-id"];

/** The changes that neither make an allowed machine nor follow from one, each as `ACTION ADDRESS`. */
export function otherChanges(plan: Plan, { missing, expendable, unfinished }: Allowance): string[] {
  const declared = new Map(plan.configuration.root_module.resources.map((each) => [each.address, each.expressions]));
  const managed = plan.resource_changes.filter(({ mode }) => mode === "managed");
  const machines = (action: string, names: readonly string[]): Change[] =>
    managed.filter((each) => roleOf(each) === "machine" && actionOf(each) === action && isNamed(each, names));
  const made = [...machines("create", missing), ...machines("replace", expendable)];
  const kept = machines("no-op", unfinished);
  const allowed = new Set([...made, ...kept].map(({ address }) => address));

  /** A part that is deleted with its machine, such as its network port, has that machine's name in the graph. */
  const isPart = ({ name, address }: Change): boolean =>
    made.some((owner) => owner.name === name && referencesIn(declared.get(owner.address)).includes(address));

  function follows(resource: Change): boolean {
    const { before, after, after_unknown: unknown, replace_paths: causes } = resource.change;
    const expressions = declared.get(resource.address) ?? {};
    const refers = (key: string): boolean => referencesIn(expressions[key]).some((each) => allowed.has(each));
    const differing = keysOf(before, after).filter((key) => differs(at(before, key), at(after, key), at(unknown, key)));
    if (PROTECTED_ROLES.includes(roleOf(resource) ?? "")) return false;
    switch (actionOf(resource)) {
      case "create":
        return isPart(resource) || Object.keys(expressions).some(refers);
      case "replace":
        return Object.keys(expressions).some(refers) && causes.every(([key]) => refers(String(key)));
      case "update":
        // A plan does not show what a local refers to, and long text, such as the list of masters, is in one.
        return (
          (differing.length > 0 || made.length > 0 || Object.keys(expressions).some(refers)) &&
          differing.every((key) => refers(key) || gainsAddress(kept, at(before, key), at(after, key)))
        );
      default:
        return false;
    }
  }

  const rest = (): Change[] => managed.filter((each) => actionOf(each) !== "no-op" && !allowed.has(each.address));
  for (let next = rest().filter(follows); next.length > 0; next = rest().filter(follows)) {
    for (const { address } of next) allowed.add(address);
  }
  return rest().map((each) => `${actionOf(each)} ${each.address}`);
}

function roleOf({ type }: Change): string | undefined {
  return specOf(type)?.role;
}

function isNamed({ change }: Change, names: readonly string[]): boolean {
  return names.some((name) => name === change.after?.name);
}

function actionOf({ change: { actions, importing } }: Change): string {
  if (importing) return "import";
  return actions.includes("create") && actions.includes("delete") ? "replace" : actions.join(" and ");
}

/** Terraform lists each reference with all of its prefixes, so a resource's address is among them. */
function referencesIn(expression: unknown): string[] {
  return keysOf(expression).flatMap((key) => {
    const part = at(expression, key);
    if (key === "constant_value") return [];
    return key === "references" && Array.isArray(part) ? part.map(String) : referencesIn(part);
  });
}

/** Whether a text comes to hold an IP address of one of these machines. */
function gainsAddress(machines: readonly Change[], before: unknown, after: unknown): boolean {
  const addressesIn = (text: unknown): string[] => (typeof text === "string" ? text.split(/[^\d.]+/).filter(isIP) : []);
  const own = machines.flatMap(({ change }) => Object.values(change.after ?? {}).filter((each) => isIP(String(each))));
  return addressesIn(after).some((address) => own.includes(address) && !addressesIn(before).includes(address));
}

/** A value that is unknown until the apply is computed, or comes from another change, which is judged by itself. */
function differs(before: unknown, after: unknown, unknown: unknown): boolean {
  if (unknown === true) return false;
  const keys = keysOf(before, after);
  if (keys.length > 0) return keys.some((key) => differs(at(before, key), at(after, key), at(unknown, key)));
  // Providers turn an absent value into an empty one, and back.
  const plain = (value: unknown): unknown => (typeof value === "object" ? null : value || null);
  return plain(before) !== plain(after);
}

function keysOf(...containers: unknown[]): string[] {
  return [...new Set(containers.flatMap((each) => (typeof each === "object" && each ? Object.keys(each) : [])))];
}

function at(container: unknown, key: string): unknown {
  return typeof container === "object" && container ? Reflect.get(container, key) : undefined;
}
