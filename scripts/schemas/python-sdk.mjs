// Reads a Pulumi SDK for Python into the shapes of declarations.mjs, for a provider whose npm package is out of date.
// Its classes give each property's type, and the name that the plug-in has for it.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { modulesIn } from "./declarations.mjs";

const GETTER = /@pulumi\.getter(?:\(name="(\w+)"\))?\n(?:\s+@.*\n)*\s+def (\w+)\(self\) -> (.*):/g;
const SCALARS = { str: "string", int: "number", float: "number", bool: "boolean" };

/** As `nodeSdk`. Its `facts` are what registering by token needs. */
export function pythonSdk(name, version) {
  const root = join(process.env.KEELSON_PYTHON_SDKS ?? ".", `pulumi_${name}`);
  const plugin = join(root, "pulumi-plugin.json");
  if (!existsSync(plugin) || JSON.parse(readFileSync(plugin, "utf8")).version !== version) {
    throw new Error(`Run pip install --target FOLDER pulumi-${name}==${version}, and set KEELSON_PYTHON_SDKS=FOLDER.`);
  }
  return {
    modules: () => modulesIn(root, /^(\w+\/)?[a-z]\w+(?=\.py$)/),
    declaration(module) {
      const text = readFileSync(join(root, `${module}.py`), "utf8");
      const find = (type) => {
        const file = join(root, dirname(module), type.startsWith("outputs.") ? "outputs.py" : "_inputs.py");
        return classIn(readFileSync(file, "utf8"), type.replace("outputs.", ""), find);
      };
      return text.includes("pulumi.runtime.invoke(") ? lookUp(text, find) : resource(text, find);
    },
  };
}

function resource(text, find) {
  const [, name] = text.match(/^class (\w+)\(pulumi\.\w+Resource\)/m);
  const attributes = classIn(text, name, find).fields();
  // Every resource inherits its ID.
  attributes.set("id", { shape: { kind: "string" }, required: true });
  const facts = {
    pulumiToken: text.match(/@pulumi\.type_token\("(.*)"\)/)[1],
    pulumiSecrets: JSON.parse(text.match(/additional_secret_outputs=(\[.*\])/)?.[1] ?? "[]"),
  };
  return { args: classIn(text, `${name}Args`, find), attributes, facts };
}

function lookUp(text, find) {
  const [, pulumiToken, result] = text.match(/pulumi\.runtime\.invoke\('(.*)', .* typ=(\w+)\)/);
  // The function's signature makes every parameter optional.
  const fields = [...text.matchAll(/__args__\['(\w+)'\] = (\w+)/g)].map(([, name, parameter]) => {
    const [, type] = text.match(new RegExp(`\\b${parameter}: (Optional.*) = None`));
    return [name, { shape: shapeOf(type, find), required: false }];
  });
  const args = { kind: "block", fields: () => new Map(fields) };
  return { args, attributes: classIn(text, result, find).fields(), facts: { pulumiToken } };
}

function classIn(text, name, find) {
  const body = text.split(/^class /m).find((each) => new RegExp(`^${name}[(:]`).test(each));
  const field = ([, inPlugin, inPython, type]) => [
    inPlugin ?? inPython,
    { shape: shapeOf(type, find), required: !/^(pulumi\.\w+\[)?Optional\[/.test(type) },
  ];
  return body && { kind: "block", fields: () => new Map([...body.matchAll(GETTER)].map(field)) };
}

function shapeOf(type, find) {
  const [, outer, inner] = type.match(/^([\w.]+)\[(.*)\]$/) ?? [];
  if (outer === "Sequence") return { kind: "list", item: shapeOf(inner, find) };
  if (outer === "Mapping") return { kind: "map" };
  if (outer) return shapeOf(inner, find);
  const [, struct] = type.match(/^'([\w.]+)'/) ?? [];
  return (struct && find(struct)) || { kind: SCALARS[type.replace("_builtins.", "")] ?? "other" };
}
