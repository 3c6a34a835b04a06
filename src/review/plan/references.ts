import type { Address } from "../../graph/value.js";
import { type Arguments, type JsonObject, UNKNOWN } from "../../providers/values.js";
import { type Declaration, mapStrings } from "./configuration.js";

/** Gives an attribute's value, or a text that is the same wherever the value is. */
export type Resolve = (address: Address, attribute: string) => string | typeof UNKNOWN;

/** The first branch steps over an escape, which is the user's own text. The last group leads into a list. */
const REFERENCE = /\$\$\{|\$\{(?:\[for item in )*((?:data\.)?\w+\.[\w-]+)\.(\w+)((?:\[0\]| : item if )[^}]*)?\}/g;

/** The arguments with their references resolved. As in Terraform, one unknown part makes a whole string unknown. */
export function evaluate(written: JsonObject, resolve: Resolve): Arguments {
  return mapStrings(written, (template) => {
    if (!template.includes("${")) return template;
    let isKnown = true;
    const text = template.replace(REFERENCE, (whole, address: Address | undefined, attribute: string, steps = "") => {
      const value = address === undefined ? whole : resolve(address, attribute);
      if (value !== UNKNOWN) return value + steps;
      isKnown = false;
      return whole;
    });
    return isKnown ? text : UNKNOWN;
  });
}

/** What a declaration refers to or waits for, with repeats. */
export function dependenciesOf(declaration: Declaration): Address[] {
  const found = [...declaration.dependsOn];
  evaluate(declaration.arguments, (address) => {
    found.push(address);
    return UNKNOWN;
  });
  return found;
}
