// The built command exits as soon as it is done, but not before its result is out.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { schemaText } from "../../src/cli/schema.js";

const SCHEMA = "node dist/keelson.cjs schema";
const shell = (line) => spawnSync("bash", ["-o", "pipefail", "-c", line], { encoding: "utf8", maxBuffer: Infinity });

test("a slow reader gets all of a result that is larger than a pipe", () => {
  const { status, stdout } = shell(`${SCHEMA} | { read -r first; sleep 0.5; echo "$first"; cat; }`);
  expect([status, JSON.parse(stdout)]).toEqual([0, JSON.parse(schemaText())]);
});

test("a reader that stops early is no failure", () => {
  expect(shell(`${SCHEMA} | head -n 1`)).toMatchObject({ status: 0, stdout: "{\n", stderr: "" });
});

test.skipIf(!existsSync("/dev/full"))("a result that cannot be written is an error (needs /dev/full)", () => {
  const { status, stderr } = shell(`${SCHEMA} >/dev/full`);
  expect([status, stderr]).toEqual([1, expect.stringContaining("the result cannot be printed: ENOSPC")]);
});
