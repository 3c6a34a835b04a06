// For a provider whose binary the tests cannot have: all of its Terraform, the guards too, against its CDKTF package.
import { describe, expect, it } from "vitest";
import { readCdktfProvider } from "../../scripts/schemas/cdktf-provider.mjs";
import { providers } from "../../src/providers/index.js";
import { examples } from "./support/examples.js";
import { misfits, type Shape } from "./support/misfits.js";

const packs = providers.filter(({ schemaSource }) => schemaSource === "cdktf");

/** Terraform converts a reference to an ID into the number that such an argument takes. */
function shapeOf(shape): Shape {
  if (shape.kind === "list") return { kind: "list", item: shapeOf(shape.item) };
  if (shape.kind !== "block") return shape.kind === "id" ? { kind: "string" } : shape;
  const fields = shape.fields.map((field) => [field.name, { required: field.required, shape: shapeOf(field.shape) }]);
  return { kind: "block", fields: () => new Map(fields) };
}

function faultsOf(pack, { provider, resource = {}, data = {}, ...rest }): string[] {
  const bodies = (section, prefix) =>
    Object.entries(section).flatMap(([type, byName]) => Object.values(byName).map((body) => [prefix + type, body]));
  const typeOf = (key) => readCdktfProvider(pack, [key]).types[0];
  const blocks = [["provider", provider[pack.name][0]], ...bodies(resource, ""), ...bodies(data, "data.")];
  const ofArguments = blocks.flatMap(([key, { count, depends_on, lifecycle, ...args }]) => {
    const { fields } = typeOf(key);
    const unknown = (lifecycle?.ignore_changes ?? []).filter((name) => !fields.some((field) => field.name === name));
    return [
      ...misfits(args, shapeOf({ kind: "block", fields }), key),
      ...unknown.map((name) => `${key}.${name}: ignored`),
    ];
  });
  const reference = new RegExp(`\\$\\{((?:data\\.)?${pack.name}_\\w+)\\.[\\w-]+\\.(\\w+)\\}`, "g");
  const ofReferences = [...JSON.stringify([resource, data, rest]).matchAll(reference)].flatMap(([, key, attribute]) =>
    typeOf(key).attributes.includes(attribute) ? [] : `${key}.${attribute}: no such attribute`,
  );
  return [...ofArguments, ...ofReferences];
}

describe.each(packs)("the declared types of $name", (pack) => {
  it("have every argument and attribute that the examples use", () => {
    const own = examples.filter(({ graph }) => graph.providers[0].name === pack.name);
    expect(own).not.toEqual([]);
    expect(own.flatMap(({ terraform }) => faultsOf(pack, terraform))).toEqual([]);
  });
});

it("the check finds each kind of fault", () => {
  const firewall = { inbound_rule: [{ protocol: 6, ports: "22" }], lifecycle: { ignore_changes: ["labels"] } };
  const document = {
    provider: { digitalocean: [{ region: "ams3" }] },
    resource: { digitalocean_firewall: { a: firewall } },
    output: { a: { value: "${digitalocean_firewall.a.address}" } },
  };
  expect(faultsOf(packs[0], document)).toEqual([
    "provider.region: dropped",
    "digitalocean_firewall.inbound_rule.protocol: number for string",
    "digitalocean_firewall.inbound_rule.ports: dropped",
    "digitalocean_firewall.name: missing",
    "digitalocean_firewall.labels: ignored",
    "digitalocean_firewall.address: no such attribute",
  ]);
});
