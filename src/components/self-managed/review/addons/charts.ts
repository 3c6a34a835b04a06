import { isRecord, isSame } from "../../../../base/record.js";
import { knownAddons } from "../../../../manifest/kops/addons.js";
import type { Addon, CustomAddon } from "../../../../model/addons/types.js";
import { harmless } from "../../../../model/meanings.js";
import { type Concern, unjudged } from "../concerns.js";
import { textAt } from "../documents.js";
import { judgeEntries } from "../settings/compare.js";
import { type Entry, fieldEntries } from "../settings/entries.js";

/** What charts name alike. */
const CONVENTIONS = harmless("resources.* *.resources.* *replicas *replicaCount *podLabels.* *logLevel");

/** Both sides' own values are laid over today's generated ones, so that only the user's edit is judged. */
export function judgeChart(was: Addon | undefined, { name, chart }: Addon): Concern[] {
  if (!chart) return [];
  const [generated, ...own] = chart.values;
  const [before = [], after = []] = [was?.chart?.values.slice(1) ?? [], own].map((layers) =>
    fieldEntries(layers.reduce<unknown>(overlay, generated)),
  );
  return judgeEntries(name, [...(knownAddons.get(name)?.chart?.meanings ?? []), CONVENTIONS], before, after);
}

/** What Keelson generates from fields that are judged in full, so only the meanings that are known count. */
export function judgeGenerated(was: Addon | undefined, now: Addon): Concern[] {
  const { name, chart } = now;
  const { install, chart: definition, objectMeanings = [] } = knownAddons.get(name) ?? {};
  const valuesOf = (generated: unknown): Entry[] =>
    fieldEntries(chart?.values.slice(1).reduce<unknown>(overlay, generated));
  const ofValues =
    was?.chart && definition && install?.when === "networking"
      ? judgeEntries(name, definition.meanings, valuesOf(was.chart.values[0]), valuesOf(chart?.values[0]))
      : [];

  const [before, after] = [objectEntries(was), objectEntries(now)];
  // An amendment that goes is undone, and an object that goes takes its settings with it.
  const keys = new Set([...after.keys(), ...objectEntries(was && { ...was, objects: [] }).keys()]);
  const ofObjects = [...keys].flatMap((key) =>
    judgeEntries(name, objectMeanings, before.get(key) ?? [], after.get(key) ?? []),
  );
  return [...ofValues, ...ofObjects].filter(({ rule }) => rule !== "not-judged");
}

function objectEntries(addon: Addon | undefined): Map<string, Entry[]> {
  const objects = knownAddons.get(addon?.name ?? "")?.objectMeanings && [addon?.objects, addon?.amends?.objects];
  return new Map(
    (objects ?? []).flat().flatMap((object) => {
      const kind = textAt(object, "kind");
      return object ? [[`${kind}/${textAt(object, "metadata", "name")}`, fieldEntries(object, [kind])]] : [];
    }),
  );
}

/** Keelson fetches no chart, so it cannot see what one installs. */
export function judgeCustomChart(was: CustomAddon | undefined, { name, chart }: CustomAddon): Concern[] {
  if (!chart || isSame(was?.chart, chart)) return [];
  const isSameRelease = isSame({ ...was?.chart, values: [] }, { ...chart, values: [] });
  if (!isSameRelease) return [unjudged(name, `the chart ${chart.name} ${chart.version}`, [name])];
  return judgeEntries(name, [CONVENTIONS], fieldEntries(was?.chart?.values[0]), fieldEntries(chart.values[0]));
}

/** As Helm does: mappings merge, and anything else replaces. */
function overlay(under: unknown, over: unknown): unknown {
  if (!isRecord(under) || !isRecord(over)) return over;
  const laid = Object.entries(over).map(([key, value]) => [key, overlay(under[key], value)]);
  return { ...under, ...Object.fromEntries(laid) };
}
