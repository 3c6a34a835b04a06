import fc from "fast-check";
import { expect, test } from "vitest";
import { inKeyOrder } from "../../src/base/record.js";
import { asPrinted, printDocument } from "../../src/targets/terraform/print.js";

const text = fc.oneof(
  fc.constant("__proto__"),
  fc.string({ unit: "binary" }),
  fc.stringMatching(/^[\d"\\\n\ud800 a]{0,3}$/),
);
const { record } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, text, fc.integer(), fc.boolean(), tie("list"), tie("record")),
  list: fc.oneof(fc.array(tie("value"), { maxLength: 3 }), fc.array(text, { minLength: 20, maxLength: 22 })),
  record: fc.dictionary(text, fc.option(tie("value"), { nil: undefined }), { maxKeys: 4 }),
}));

test("a document is printed, and read back, as JSON.stringify and JSON.parse would with sorted keys", () => {
  const property = fc.property(record, (document) => {
    const expected = JSON.stringify(document, inKeyOrder, 2);
    expect(printDocument(document)).toBe(`${expected}\n`);
    expect(JSON.stringify(asPrinted(document), null, 2)).toBe(expected);
  });
  fc.assert(property, { seed: 16, numRuns: 300 });
});

test("a shared list gets the indentation of each place that has it", () => {
  const lines = Object.freeze([..."abcdefghijklmnopqrstuvwxyz"]);
  const document = { x: lines, y: { z: lines }, z: [[[lines, [lines, [lines]]]]] };
  expect(printDocument(document)).toBe(`${JSON.stringify(document, null, 2)}\n`);
});
