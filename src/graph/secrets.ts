import { sortedBy } from "../base/order.js";
import type { Graph } from "./graph.js";
import { SecretInput, visitDeferred } from "./value.js";

/**
 * Every engine holds a secret to this. It is put into text such as user data unescaped, and a machine that got an empty
 * one, or one with a line break, would have to be replaced. The pattern reads the same in RE2 and JavaScript.
 */
export const SECRET_SHAPE = {
  pattern: "^[A-Za-z0-9._~+/=-]+$",
  remedy: "Give the secret alone, with no quotes, spaces or line break.",
};

/** The secrets that deploying the graph asks for, sorted by name. */
export function secretInputsOf({ providers, nodes }: Graph): SecretInput[] {
  const found = new Map<string, SecretInput>();
  for (const { args } of [...providers, ...nodes]) {
    visitDeferred(args, (each) => each instanceof SecretInput && found.set(each.name, each));
  }
  return sortedBy(found.values(), ({ name }) => name);
}
