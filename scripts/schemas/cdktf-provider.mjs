// Recovers a provider's schema from its CDKTF package, for a provider whose binary the tests cannot have.
// The package's classes note which attributes are required or computed, and its HCL printers which are blocks or sets.
// It does not say which are deprecated.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { cdktfModule } from "./declarations.mjs";
import { typeOf } from "./terraform.mjs";

const require = createRequire(import.meta.url);

const NOTED = /\/\/ (\w+) - computed: (\w+), optional: (\w+), required: (\w+)(?:\n.*\n.*get(String|Number)Attribute)?/g;
const PRINTED = /(\w+): \{\s+value: (.*),\s+isBlock: (\w+),\s+type: "(\w+)",\s+storageClassType: "(\w+)"/g;
const SCALARS = { string: "string", number: "number", boolean: "bool" };

/** As `readProvider`, with the version that the package was built from. */
export function readCdktfProvider(pack, keys) {
  const typeFor = (key) => {
    const entry = { block: readBlock(pack, key) };
    const section = { [key.replace(/^data\./, "")]: entry };
    const schema = { provider: entry, resource_schemas: section, data_source_schemas: section };
    const type = typeOf(schema, key, pack.listAttributes[key]);
    return { ...type, fields: withNumericIds(type.fields) };
  };
  const { version } = require(`${pack.cdktfPackage}/package.json`).cdktf.provider;
  return { version, types: keys.map(typeFor) };
}

/** A type's block, as `terraform providers schema -json` would give it. */
function readBlock(pack, key) {
  const definitions = sourceOf(cdktfModule(pack, key)).split(/^export /m);
  const definition = (pattern) => {
    const found = definitions.find((each) => new RegExp(`^${pattern}`, "i").test(each));
    if (!found) throw new Error(`${pack.cdktfPackage} has nothing like ${pattern} for ${key}.`);
    return found;
  };

  function block(members, printer) {
    const printed = new Map([...printer.matchAll(PRINTED)].map(([, name, ...facts]) => [name, facts]));
    const result = { attributes: {}, block_types: {} };
    for (const [, name, ...notes] of members.matchAll(NOTED)) {
      // CDKTF adds a provider's alias.
      if (key === "provider" && name === "alias") continue;
      const [computed, optional, required] = notes.map((note) => note === "true");
      const [value, isBlock, collection, storage] = printed.get(name) ?? [];
      if (isBlock !== "true") {
        const type = storage ? attributeType(collection, storage) : notes[3]?.toLowerCase();
        result.attributes[name] = { type, computed, optional, required };
        continue;
      }
      const struct = storage.replace(/List$/, "");
      result.block_types[name] = {
        block: block(definition(`class ${struct}OutputReference `), definition(`function ${struct}ToHclTerraform\\(`)),
        nesting_mode: value.includes("listMapperHcl") ? collection : "single",
        min_items: required ? 1 : 0,
      };
    }
    return result;
  }

  const main = definition("class \\w+ extends cdktf.Terraform");
  return block(main, main);
}

/** The compiler dropped most of the notes, but the source map has the whole source. */
function sourceOf(module) {
  const [, map] = readFileSync(require.resolve(`${module}.js`), "utf8").match(/sourceMappingURL=data:.*base64,(.*)/);
  return JSON.parse(Buffer.from(map, "base64").toString()).sourcesContent[0];
}

/** `storage` is such as `string`, `numberList` or `stringMap`. */
function attributeType(collection, storage) {
  const scalar = SCALARS[storage.replace(/(List|Map)$/, "")];
  return scalar && (collection === "simple" ? scalar : [collection, scalar]);
}

/** A resource's ID is a string, which Terraform converts for an argument that takes it as a number. */
function withNumericIds(fields) {
  const converted = (name, shape) => {
    if (shape.kind === "list") return { ...shape, item: converted(name, shape.item) };
    if (shape.kind === "block") return { ...shape, fields: withNumericIds(shape.fields) };
    return shape.kind === "number" && /_ids?$/.test(name) ? { kind: "id" } : shape;
  };
  return fields.map((field) => ({ ...field, shape: converted(field.name, field.shape) }));
}
