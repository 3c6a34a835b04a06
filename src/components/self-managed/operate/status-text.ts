import { printable } from "../../../base/escape.js";
import { table } from "../../../base/table.js";
import type { Topology } from "../../../model/topology.js";
import { waitOf } from "../../../operate/status/observer.js";
import type { ClusterStatus, GroupStatus, MachineStatus } from "../../../operate/status/types.js";

/** The verdict comes last, where it stays in view. */
export function statusText(status: ClusterStatus, topology: Pick<Topology, "backup">): string {
  const machines = status.groups.flatMap((group) => group.machines);
  const stale = machines.filter(isToReplace).length;
  const waits = machines.flatMap((machine) => waitOf(machine) ?? []);
  const sections = [
    groupTable(status),
    machineTable(machines, status),
    etcdTable(status),
    addonTable(status),
    certificateTable(status),
    [backupLine(status, topology), ...keyLines(status)],
    listed(
      "Warnings:",
      status.warnings.map(({ message }) => message),
    ),
    listed("Problems:", [...status.problems.map(({ message }) => message), ...waits]),
    [
      `${status.name} is ${status.isHealthy ? "healthy" : "not healthy"}.`,
      ...(stale > 0
        ? [`${stale} ${stale === 1 ? "machine is" : "machines are"} stale: see keelson rolling-update ${status.name}`]
        : []),
    ],
  ];
  return printable(
    sections
      .filter((lines) => lines.length > 0)
      .map((lines) => lines.join("\n"))
      .join("\n\n"),
  );
}

function isToReplace({ isStale, state }: MachineStatus): boolean {
  return isStale && state !== "leaving";
}

function groupTable({ groups, api }: ClusterStatus): string[] {
  const row = ({ name, role, desired, min, max, machines }: GroupStatus): string[] => {
    const ready = machines.filter(({ isReady, isDetached }) => isReady && !isDetached).length;
    const shown = api.isReachable || role === "bastion" ? ready : "?";
    return [name, role, `${shown}/${desired}`, `${machines.filter(isToReplace).length}`, `${min}`, `${max}`];
  };
  return table(["GROUP", "ROLE", "READY", "STALE", "MIN", "MAX"], groups.map(row));
}

function machineTable(machines: readonly MachineStatus[], { time, api }: ClusterStatus): string[] {
  const stateOf = ({ state, isReady, node }: MachineStatus): string => {
    if (isReady) return "ready";
    if (state !== "running" || !api.isReachable) return state;
    return node ? "not ready" : "not joined";
  };
  const rows = machines.map((machine) => {
    const { id, group, zone, address, node, launched, isStale, isDetached } = machine;
    const notes = [isStale && "stale", isDetached && "detached", node?.isCordoned && "cordoned"].filter(Boolean);
    const age = launched ? span(launched, time) : null;
    return [
      id,
      group,
      zone,
      address ?? null,
      stateOf(machine),
      node?.kubeletVersion ?? null,
      age,
      notes.join(", ") || null,
    ];
  });
  return table(["MACHINE", "GROUP", "ZONE", "ADDRESS", "STATE", "KUBELET", "AGE", "NOTES"], rows);
}

function etcdTable({ etcd }: ClusterStatus): string[] {
  const rows = etcd.flatMap(({ name: cluster, members }) =>
    members.map(({ name, membership, isLeader, isHealthy, version }) => [
      cluster,
      name,
      isLeader ? "leader" : membership,
      isHealthy ? "yes" : "no",
      version ?? null,
    ]),
  );
  return table(["ETCD", "MEMBER", "ROLE", "HEALTHY", "VERSION"], rows);
}

/** Errors are long, so they are among the warnings. */
function addonTable({ addons, time: now }: ClusterStatus): string[] {
  if (addons.every(({ state }) => state === "unknown")) return [];
  const rows = addons.map(({ name, state, version, time }) => [
    name,
    state,
    version ?? null,
    time ? span(time, now) : null,
  ]);
  return table(["ADD-ON", "STATE", "VERSION", "AGE"], rows);
}

function certificateTable({ certificates, time }: ClusterStatus): string[] {
  const rows = certificates.map(({ name, group, expires }) => [
    name,
    group ?? "all masters",
    expires.toISOString().slice(0, 10),
    expires > time ? span(time, expires) : "expired",
  ]);
  return table(["CERTIFICATE", "ON", "EXPIRES", "LEFT"], rows);
}

function backupLine({ backup, time }: ClusterStatus, { backup: schedule }: Pick<Topology, "backup">): string {
  const last = backup ? `${backup.name}, ${span(backup.time, time)} ago` : "none";
  return `Last backup: ${last}.${schedule ? "" : " Backups are off."}`;
}

function keyLines({ secrets, keys, time, groups }: ClusterStatus): string[] {
  const ago = (seconds: number): string => `${span(new Date(seconds * 1000), time)} ago`;
  const { rotation, rotated = {}, generation } = keys ?? {};
  const masters = groups.flatMap(({ role, machines }) => (role === "master" ? machines : []));
  const current = masters.filter((master) => master.keys?.generation === generation);
  const past = Object.entries(rotated).map(([kind, at]) => `${kind} ${ago(at)}`);
  return [
    ...(secrets === "unknown" ? [] : [`Secrets in etcd: ${secrets}.`]),
    ...(past.length > 0 ? [`Last rotated: ${past.join(", ")}.`] : []),
    ...(rotation
      ? [
          `Rotation of ${rotation.subject}: the phase "${rotation.phase}" began ${ago(rotation.since)}, and has reached ${current.length} of ${masters.length} masters.`,
        ]
      : []),
  ];
}

function listed(heading: string, items: readonly string[]): string[] {
  return items.length === 0 ? [] : [heading, ...items.map((item) => `  ${item.replace(/\s*\n\s*/g, " ")}`)];
}

/** In the largest unit of which there are two. */
function span(from: Date, to: Date): string {
  const seconds = Math.max(0, (to.getTime() - from.getTime()) / 1000);
  const [unit, size] = Object.entries({ d: 86_400, h: 3600, m: 60 }).find(([, each]) => seconds >= 2 * each) ?? [
    "s",
    1,
  ];
  return `${Math.floor(seconds / size)}${unit}`;
}
