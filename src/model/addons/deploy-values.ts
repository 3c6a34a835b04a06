import type { Place, Problems } from "../../base/problems.js";
import { nearMiss } from "../../base/suggest.js";

// An add-on's text can name a value that may be known only at deploy time. The engine fills it in.

const PLACEHOLDER = /(\$\(keelson:[\w.*-]+\))/;

export const CLUSTER_VALUES: readonly string[] = ["cluster.name", "cluster.region", "network.id", "network.cidr"];

export function deployValue(name: string): string {
  return `$(keelson:${name})`;
}

/** The name of the value that identifies a service account to the cloud. A namespace has no dot. */
export function roleValueName({ namespace, name }: { namespace: string; name: string }): string {
  return `role.${namespace}.${name}`;
}

/** `name` is null for the text between placeholders. */
export function splitAtDeployValues(text: string): { text: string; name: string | null }[] {
  return text.split(PLACEHOLDER).map((part, index) => ({
    text: part,
    name: index % 2 === 1 ? part.slice("$(keelson:".length, -1) : null,
  }));
}

/** Warns of each placeholder, at any depth, that would stay as it is. */
export function checkDeployValues(value: unknown, known: readonly string[], place: Place, problems: Problems): void {
  if (typeof value === "object" && value !== null) {
    for (const [key, child] of Object.entries(value)) {
      checkDeployValues(child, known, place.at(Array.isArray(value) ? Number(key) : key), problems);
    }
  }
  if (typeof value !== "string") return;
  for (const { text, name } of splitAtDeployValues(value)) {
    if (name === null || known.includes(name)) continue;
    const meant = nearMiss(name, known);
    const remedy = meant ? `Did you mean ${deployValue(meant)}?` : `This cluster has ${known.join(", ")}.`;
    problems.warn(place, `${text} names no value, so it stays as it is written`, remedy);
  }
}
