import * as z from "zod";
import { isRecord } from "../base/record.js";
import { matching } from "../manifest/scalars.js";
import { lowerCaseHost, spelt } from "../manifest/spelling.js";
import type { ChartValues } from "../model/addons/definition.js";

// What the fields of several add-ons have in common.

export const imageOverride = spelt(
  matching(
    /^[\w.:-]+(\/[\w.-]+)*(:[\w.-]+)?(@sha256:[0-9a-f]{64})?$/,
    "an image",
    "Write it like example.com/name:1.2.3.",
  ),
  lowerCaseHost,
)
  .optional()
  .describe("Another image. assets.containerRegistry applies to it too.");

export const enabled = z.boolean().optional().describe("Default: false.");

export function flag(description: string): z.ZodOptional<z.ZodBoolean> {
  return z.boolean().optional().describe(description);
}

export const exactVersion = matching(
  /^v?\d+\.\d+\.\d+$/,
  "an exact version",
  "Give three numbers, such as v1.2.3.",
).optional();

export function withoutV(version: string | undefined): string | undefined {
  return version?.replace(/^v/, "");
}

/** A whole image name, as the values that most charts take. */
export function imageValues(image: string): { repository: string; tag?: string; digest?: string } {
  const [, repository = image, tag, digest] = /^(.+?)(?::([\w.-]+))?(?:@(sha256:\w+))?$/.exec(image) ?? [];
  return { repository, ...(tag && { tag }), ...(digest && { digest }) };
}

/** Without its unset keys, and so without any mapping that had only those. Helm would take a null to mean "delete". */
export function givenValues(values: ChartValues): ChartValues {
  const entries = Object.entries(values).flatMap(([key, value]): [string, unknown][] => {
    const kept = isRecord(value) ? givenValues(value) : value;
    return kept === undefined || (isRecord(kept) && Object.keys(kept).length === 0) ? [] : [[key, kept]];
  });
  return Object.fromEntries(entries);
}
