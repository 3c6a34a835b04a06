import { type Effects, effectsOf, fields, opaque, ROUTINE, risks, within } from "./effects.js";

// What changing the fields that several formats share can do.

export const envelopeEffects: Effects = fields(ROUTINE, "apiVersion kind");

export const acknowledgeEffects: Effects = within("acknowledge[]", fields(ROUTINE, "rule subject reason"));

export const versionPolicyEffects: Effects = effectsOf(
  within("versions[]", fields(ROUTINE, "version default type")),
  within("updates[]", fields(ROUTINE, "from to automatic automaticNodeUpdate type")),
);

export const etcdEffects: Effects = effectsOf(
  fields(risks("data-loss", "quorum-at-risk"), "diskSize"),
  fields(ROUTINE, "corruptionChecks"),
  within(
    "backup",
    fields(risks("protection-removed"), "enabled interval retention"),
    fields(risks("protection-removed", "access-widened"), "copyTo.url copyTo.folder"),
    fields(risks("protection-removed"), "copyTo.region"),
    fields(risks("protection-removed", "access-widened"), "copyTo.kmsKey"),
    fields(opaque("protection-removed"), "container initImage"),
    fields(opaque(), "cleanupContainer"),
  ),
);

export const monitoringEffects: Effects = effectsOf(
  fields(opaque(), "rules scrapeConfigs"),
  fields(ROUTINE, "defaultRules defaultScrapeConfigs annotationPrefix"),
);
