import type { Backup } from "../../../model/topology.js";
import { type Comparison, danger, warning } from "../../../review/findings/comparison.js";
import type { Finding } from "../../../review/types.js";
import { selfManaged } from "./summary.js";

const HOUR = 3600;
/** Beyond these, a cut is sharp. */
const LEAST_SHARE_KEPT = 0.5;
const MOST_STRETCH = 4;

export function judgeBackups({ before, after }: Comparison): Finding[] {
  const [old, cluster] = [selfManaged(before)?.backup, selfManaged(after)];
  if (!old || !cluster) return [];
  const next = cluster.backup;
  if (!next) {
    const message =
      "etcd's backups are switched off. If the masters' volumes are lost, so is all that came after the last one.";
    return [danger("protection-removed", "backups", message)];
  }
  const isShipped = old.jobs.ship === null || next.jobs.ship !== null;
  const unshipped = "The container that copies each snapshot elsewhere is removed, so the store has the only copies.";
  return [
    ...shorterRetention(old, next),
    ...longerInterval(old, next),
    ...otherSnapshotImage(old, next),
    ...otherCopy(old, next),
    ...(isShipped ? [] : [danger("protection-removed", "backups", unshipped)]),
  ];
}

function otherCopy({ copy: was }: Backup, { copy: now }: Backup): Finding[] {
  const [from, to] = [was, now].map((copy) => copy && `${copy.bucket}/${copy.prefix}`);
  if (from !== undefined && to === undefined) {
    const message = `Snapshots are no longer copied to ${from}, so no new one survives the loss of the store.`;
    return [danger("protection-removed", "backups", message)];
  }
  if (from !== to) {
    const message = `Snapshots and the keys for their Secrets are copied to ${to}. Whoever can read it has every Secret, so check whose it is.`;
    return [(from === undefined ? warning : danger)("access-widened", "backups", message)];
  }
  if (was?.region === now?.region && (was?.kmsKey === undefined || was.kmsKey === now?.kmsKey)) return [];
  const message = `The region or the key of ${to} changes, and copies fail unless the bucket agrees. Run keelson backup afterwards.`;
  return [warning("protection-removed", "backups", message)];
}

function shorterRetention({ retentionSeconds: was }: Backup, { retentionSeconds: now }: Backup): Finding[] {
  if (now >= was) return [];
  const message = `Snapshots are kept for ${asDuration(now)} instead of ${asDuration(was)}, and the older ones are deleted.`;
  return [(now < was * LEAST_SHARE_KEPT ? danger : warning)("protection-removed", "backups", message)];
}

function longerInterval({ intervalSeconds: was }: Backup, { intervalSeconds: now }: Backup): Finding[] {
  if (now <= was) return [];
  const message = `A snapshot is taken every ${asDuration(now)} instead of every ${asDuration(was)}, so a restore can lose that much.`;
  return [(now > Math.max(was * MOST_STRETCH, HOUR) ? danger : warning)("protection-removed", "backups", message)];
}

function otherSnapshotImage(old: Backup, next: Backup): Finding[] {
  const [was, now] = [old, next].map(({ jobs }) => (jobs.snapshot ? jobs.upstreamImages[0] : undefined));
  if (now === undefined || now === was || now.includes("etcd")) return [];
  const message = `Snapshots are taken with ${now}, which may have no etcdctl. Backups would then stop.`;
  return [danger("protection-removed", "backups", message)];
}

function asDuration(seconds: number): string {
  if (seconds % HOUR === 0) return `${seconds / HOUR}h`;
  return seconds % 60 === 0 ? `${seconds / 60}m` : `${seconds}s`;
}
