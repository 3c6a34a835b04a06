import type { DiskSummary } from "../kind-review.js";
import type { Finding } from "../types.js";
import { type Comparison, danger } from "./comparison.js";

/** The disks of machines, which new machines get as the manifest says. etcd's volumes are judged by their kind. */
export function judgeDisks({ before, after }: Comparison): Finding[] {
  const old = new Map(before?.summary?.groups.map(({ name, disks }) => [name, disks]));
  return (after?.summary?.groups ?? []).flatMap(({ name: group, disks }) =>
    (old.get(group) ?? []).flatMap((was) =>
      judgeDisk(
        group,
        was,
        disks.find(({ name }) => name === was.name),
      ),
    ),
  );
}

function judgeDisk(group: string, was: DiskSummary, now: DiskSummary | undefined): Finding[] {
  const lessRoom = (what: string): Finding =>
    danger(
      "capacity-removed",
      group,
      `${what}. Check that what the machines store will fit, or they evict their pods.`,
    );
  if (!now) return [lessRoom(`New machines have no ${was.name}`)];
  return [
    now.sizeGiB < was.sizeGiB &&
      lessRoom(
        `New machines' ${was.name} shrinks from ${was.sizeGiB} ${now.sizeGiB > 0 ? `to ${now.sizeGiB} GiB` : "GiB to whatever their type has"}`,
      ),
    was.isEncrypted &&
      !now.isEncrypted &&
      danger("protection-removed", group, `New machines' ${was.name} is no longer encrypted.`),
    was.outlivesMachine &&
      !now.outlivesMachine &&
      danger("data-loss", group, `New machines' ${was.name} is deleted with them, where it used to be kept.`),
  ].filter((finding) => finding !== false);
}
