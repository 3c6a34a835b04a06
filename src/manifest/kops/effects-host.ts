import { type Effects, effectsOf, fields, freeForm, opaque, ROUTINE, risks, within } from "../effects.js";

/** The fields of a machine's software that a Cluster and an InstanceGroup share. */
export const hostEffects: Effects = effectsOf(
  within(
    "containerd",
    fields(ROUTINE, "version runc.version logLevel"),
    // It taints the nodes that have GPUs.
    fields(risks("capacity-removed"), "nvidiaGPU.enabled"),
    fields(
      opaque(),
      "packages runc.packages nvidiaGPU.package nvidiaGPU.image skipInstall registryMirrors sandboxImage root state",
    ),
    fields(freeForm("access-widened", "protection-removed"), "configOverride configAdditions"),
  ),
  fields(freeForm("access-widened", "protection-removed", "data-loss", "locked-out", "not-judged"), "fileAssets"),
  fields(freeForm("protection-removed"), "sysctlParameters"),
  fields(opaque(), "packages"),
  fields(freeForm("access-widened", "protection-removed", "data-loss", "locked-out", "not-judged"), "hooks"),
  fields(ROUTINE, "updatePolicy"),
);
