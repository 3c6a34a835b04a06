import * as pulumi from "@pulumi/pulumi";

/** As the generator reads it from an SDK. */
export type Shape =
  | { kind: "string" | "number" | "boolean" | "map" | "other" }
  | { kind: "list"; item: Shape }
  | { kind: "block"; fields: () => Map<string, { shape: Shape; required: boolean }> };

/** Where a value is not what the SDK declares. */
export function misfits(value: unknown, shape: Shape, path: string): string[] {
  const kind = pulumi.Output.isInstance(value) ? "string" : Array.isArray(value) ? "list" : typeof value;
  const wanted = shape.kind === "block" || shape.kind === "map" ? "object" : shape.kind;
  if (kind !== wanted) return [`${path}: ${kind} for ${shape.kind}`];
  if (shape.kind === "list") return (value as unknown[]).flatMap((item) => misfits(item, shape.item, path));
  if (shape.kind !== "block") return [];
  const given = new Map(Object.entries(value as object).filter(([, member]) => member !== undefined));
  const fields = shape.fields();
  return [...new Set([...given.keys(), ...fields.keys()])].flatMap((name) => {
    const field = fields.get(name);
    if (!field) return [`${path}.${name}: dropped`];
    if (!given.has(name)) return field.required ? [`${path}.${name}: missing`] : [];
    return misfits(given.get(name), field.shape, `${path}.${name}`);
  });
}
