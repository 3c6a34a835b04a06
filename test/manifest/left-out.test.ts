import { describe, expect, test } from "vitest";
import { KINDS } from "../../src/manifest/kinds.js";
import { OWN_NAME } from "../../src/manifest/left-out.js";
import { childShape, shapeOf } from "../../src/manifest/shape.js";
import { read, SAMPLE } from "./sample.js";

const stepsOf = (pattern) => pattern.replaceAll("[]", ".0").split(".");

/** What is said of the sample once each pattern has its value. */
function saidWith(kind, values) {
  const documents = read(SAMPLE).documents.map(({ value }) => value);
  const document = documents.find((each) => each.kind === kind);
  for (const [pattern, value] of values) {
    const steps = stepsOf(pattern);
    let mapping = document;
    for (const step of steps.slice(0, -1)) mapping = mapping[step] ??= {};
    mapping[steps.at(-1)] = value === OWN_NAME ? document.metadata.name : value;
  }
  return read(JSON.stringify(documents)).said.join("\n");
}

const warningAt = (pattern) => `warning: ${pattern.replaceAll("[]", "[0]")}: Keelson does not act on`;

describe.each(["Cluster", "InstanceGroup"])("the fields of %s that are left out", (kind) => {
  const { schema, leftOut } = KINDS[kind].format;
  const entries = [...leftOut];

  test("are those that the schema lacks, under a mapping that it has", () => {
    for (const [pattern, { only }] of entries) {
      const shapeAt = (steps) => steps.reduce(childShape, shapeOf(schema));
      expect(shapeAt(stepsOf(pattern).slice(0, -1))?.type, pattern).toBe("object");
      expect(shapeAt(stepsOf(pattern)) !== undefined, pattern).toBe(only !== undefined);
    }
  });

  test("each say what the user loses, unless that is nothing", () => {
    const said = saidWith(
      kind,
      entries.map(([pattern, { only }]) => [pattern, only?.[0] ?? "x"]),
    );
    for (const [pattern, { loss, only }] of entries) {
      if (loss === null) expect(said).not.toContain(warningAt(pattern));
      else expect(said).toContain(`${warningAt(pattern)} this ${only ? "value" : "field"}, so ${loss}`);
    }
  });

  test("draw no warning with a value that restates what Keelson does", () => {
    const parsed = (text) => (/^[[{]|^(true|false)$/.test(text) ? JSON.parse(text) : text);
    const restated = entries.flatMap(([pattern, { restating }]) =>
      restating ? [[pattern, parsed(restating.at(-1))]] : [],
    );
    expect(restated.length).toBeGreaterThan(5);
    expect(saidWith(kind, restated)).not.toContain("does not act on");
  });
});

test("the zero values that an older kOps wrote for Cilium count as unset", () => {
  const zeroes = { bpfCTGlobalAnyMax: 0, clusterName: "", monitorAggregation: "", tunnel: "", ipam: "", version: "" };
  const values = Object.entries(zeroes).map(([name, value]) => [`spec.networking.cilium.${name}`, value]);
  expect(saidWith("Cluster", values)).not.toContain("cilium");
  expect(saidWith("Cluster", [["spec.networking.cilium.tunnel", "gre"]])).toContain(
    "error: spec.networking.cilium.tunnel",
  );
});
