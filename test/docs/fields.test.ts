import { expect, test } from "vitest";
import { manifestJsonSchema } from "../../src/manifest/json-schema.js";
import { fieldReference } from "./fields.js";

test("docs/reference/fields.md is current", async () => {
  await expect(fieldReference()).toMatchFileSnapshot("../../docs/reference/fields.md");
});

test("the JSON Schema describes each kind, and leaves room for fields that only warn", () => {
  const schema = manifestJsonSchema();
  const group = schema.allOf.find((branch) => branch.if.properties.kind.const === "InstanceGroup").then;
  expect(group.properties.spec.properties.role.enum).toContain("Bastion");
  expect(JSON.stringify(schema)).not.toMatch(/"additionalProperties":false|"\$ref"/);
});
