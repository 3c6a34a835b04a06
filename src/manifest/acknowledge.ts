import * as z from "zod";
import { matching } from "./scalars.js";

/** The rules by which a review judges a change. `review/rules/` must describe every rule of these lists. */
export const CHANGE_RULES = [
  "data-loss",
  "quorum-at-risk",
  "network-replaced",
  "access-widened",
  "version-skew",
  "version-not-allowed",
  "machines-replaced",
  "capacity-removed",
  "protection-removed",
  "endpoint-changed",
  "edit-ignored",
  "apply-may-fail",
  "locked-out",
  "target-changed",
  "state-moved",
  "not-judged",
  "not-compared",
] as const;

/** The rules by which a cluster is checked as it stands. */
export const STANDING_RULES = [
  "ssh-open",
  "api-open",
  "no-administrator",
  "masters-in-one-zone",
  "volume-unencrypted",
  "machine-too-small",
  "subnet-too-small",
  "pod-range-too-small",
  "too-many-routes",
  "end-of-life",
  "ranges-overlap",
  "quota-exceeded",
] as const;

/** The rules of findings about the review and the Terraform files. They are never dangers, so none is acknowledged. */
export const REPORT_RULES = ["terraform-changed", "acknowledgement-unused"] as const;

/** Those that can be acknowledged. */
export const RULES = [...CHANGE_RULES, ...STANDING_RULES] as const;

export type Rule = (typeof RULES | typeof REPORT_RULES)[number];

/** What a provider or a kind of cluster adds to the descriptions in `review/rules/`, in Markdown. */
export type RuleNotes = Readonly<Partial<Record<Rule, string>>>;

const entry = z.object({
  rule: z.enum(RULES).describe("The finding's rule."),
  subject: z.string().min(1).optional().describe("The finding's subject. Default: every finding of the rule."),
  reason: matching(/\S/, "a reason", "Say why this is acceptable. The review shows it.").describe(
    "Why it is acceptable. The review shows it.",
  ),
});

export const acknowledge = z
  .array(entry)
  .describe("Findings that you accept. An entry for a change counts only in the change that adds it.");
