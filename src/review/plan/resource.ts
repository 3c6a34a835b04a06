import { sortedSet } from "../../base/order.js";
import { isRecord } from "../../base/record.js";
import type { TypeSchema } from "../../graph/provider.js";
import type { Rules } from "../../providers/resource-spec.js";
import { type Arguments, asList, holdsUnknown, setMembers, UNKNOWN } from "../../providers/values.js";
import { providerOf, specOf } from "../roles.js";

export interface ProviderPlan {
  /** The top-level arguments that differ, in order. Empty when the provider plans nothing. */
  readonly arguments: readonly string[];
  /** Those of them that force a replacement. */
  readonly forcedBy: readonly string[];
  /** The computed attributes that an update in place leaves unknown. */
  readonly unknown: readonly string[];
}

/** What the provider plans for a resource that exists. Any change to a type that it has no rules for is a replacement. */
export function planResource(type: string, before: Arguments, after: Arguments): ProviderPlan {
  if (isSettled(before, after)) return { arguments: [], forcedBy: [], unknown: [] };
  const rules = { ...specOf(type)?.plan, sets: providerOf(type)?.schema[type]?.sets };
  const effects = namesIn(before, after).map((name) => ({
    name,
    effects: effectsAt(rules, name, "replace", before[name], after[name]),
  }));
  const changed = effects.filter(({ effects }) => effects.length > 0);
  return {
    arguments: changed.map(({ name }) => name),
    forcedBy: changed.filter(({ effects }) => effects.includes("replace")).map(({ name }) => name),
    unknown: changed.length > 0 ? (rules.unknownOnUpdate ?? []) : [],
  };
}

/** Whether the two are equal and wholly known, as most of a cluster's resources are. Then no rule need be asked. */
function isSettled(before: unknown, after: unknown): boolean {
  if (Array.isArray(before) && Array.isArray(after)) {
    return before.length === after.length && before.every((item, index) => isSettled(item, after[index]));
  }
  if (!isRecord(before) || !isRecord(after)) return before === after && after !== UNKNOWN;
  const [old, names] = [Object.keys(before), Object.keys(after)];
  return (
    old.length === names.length && names.every((name, at) => name === old[at] && isSettled(before[name], after[name]))
  );
}

/** The paths that `after` leaves out, and whose values from `before` the provider therefore keeps. */
export function keptArguments(type: string, before: Arguments, after: Arguments): string[] {
  const isDropped = ([name = "", ...rest]: readonly string[], old: unknown, now: unknown): boolean => {
    if (!isRecord(old) || !isRecord(now)) return false;
    if (rest.length === 0) return old[name] !== undefined && now[name] === undefined;
    return pairs(asList(old[name]), asList(now[name])).some((pair) => isDropped(rest, ...pair));
  };
  return (specOf(type)?.plan.keptIfOmitted ?? []).filter((path) => isDropped(path.split("."), before, after));
}

type Effect = "update" | "replace";

/** The effect of each difference at or below a path. `enclosing` is that of the block around it. */
function effectsAt(
  rules: Rules & Pick<TypeSchema, "sets">,
  path: string,
  enclosing: Effect,
  written: unknown,
  wanted: unknown,
): Effect[] {
  if (wanted === undefined && rules.keptIfOmitted?.includes(path)) return [];
  const [before, after] = [written, wanted].map((value) =>
    written === wanted ? value : understood(rules, path, value),
  );
  if (before === after && after !== UNKNOWN) return [];

  const isInPlace = rules.inPlace?.includes(path) || enclosing === "update";
  const replaces = entry(rules.replacesIf, path)?.(before, after) ?? !isInPlace;
  const effect = replaces ? "replace" : "update";
  if (rules.sets?.includes(path)) {
    return holdsUnknown(after) || setMembers(before).join() !== setMembers(after).join() ? [effect] : [];
  }
  return pairs(asList(before), asList(after)).flatMap(([old, now]): Effect[] => {
    if (!isRecord(now)) return old === now && now !== UNKNOWN ? [] : [effect];
    const members = isRecord(old) ? old : {};
    const within = namesIn(members, now).flatMap((name) =>
      effectsAt(rules, `${path}.${name}`, effect, members[name], now[name]),
    );
    return isRecord(old) ? within : [effect, ...within];
  });
}

function understood(rules: Rules, path: string, value: unknown): unknown {
  return typeof value === "string" ? (entry(rules.spelling, path)?.(value) ?? value) : value;
}

function entry<T>(table: Readonly<Record<string, T>> | undefined, path: string): T | undefined {
  return table && Object.hasOwn(table, path) ? table[path] : undefined;
}

function namesIn(before: Arguments, after: Arguments): string[] {
  return sortedSet([...Object.keys(before), ...Object.keys(after)]);
}

function pairs(before: readonly unknown[], after: readonly unknown[]): [unknown, unknown][] {
  return Array.from({ length: Math.max(before.length, after.length) }, (_, index) => [before[index], after[index]]);
}
