import { sortedSet } from "../../../../base/order.js";
import { isSame } from "../../../../base/record.js";
import type { UserDataPart } from "../../../../model/host/types.js";
import type { Harm } from "../../../../model/meanings.js";
import type { Topology } from "../../../../model/topology.js";
import { type Concern, concern, grave, unjudged } from "../concerns.js";
import { without } from "../documents.js";
import { fieldEntries } from "../settings/entries.js";
import { cloudConfigOf, userDataOf } from "./delivered.js";
import { addedLines } from "./files.js";

const LOGIN = grave("access-widened", "It changes who can log in to the machine, or become root.");
const touches = (what: string): Harm => grave("not-judged", `It mentions ${what}, and the review did not judge it.`);

/** The review cannot tell what a script does, only what it mentions. */
const MENTIONS: readonly (readonly [RegExp, Harm])[] = [
  [/\/mnt\/etcd-|\betcd(ctl|utl)\b/, touches("etcd")],
  [/\/etc\/kubernetes\/pki(\/(ca\.|sa\.|etcd|apiserver|front-proxy|\*)|\/?(?![\w/]))/, touches("the cluster's keys")],
  [/\/etc\/kubernetes\/(manifests|[\w-]+\.conf)\b|\bkubeadm\s+reset\b/, touches("what kubeadm writes")],
  [/\/var\/lib\/kubelet\/(config\.yaml|kubeadm-flags|pki)|\/etc\/default\/kubelet/, touches("the kubelet's settings")],
  [/authorized_keys|\/etc\/sudoers|\bchpasswd\b|\bssh-import-id\b/, LOGIN],
  [/skip_verify\s*=\s*true/, grave("protection-removed", "A registry's certificate is not verified.")],
];

const FORMATS_DISKS = /\b(mkfs|wipefs|blkdiscard|sgdisk|disk_setup|fs_setup)\b|\bof=\/dev\/(?!null)/;

/** cloud-config's keys that give someone a login. */
const LOGIN_KEYS = /(^|\.)(ssh[_-](authorized[_-]keys|import[_-]id|pwauth)|sudo|(plain_text_|hashed_)?passw(or)?d)$/;

export function judgeUserData(old: Topology, next: Topology, from: string | null, to: string): Concern[] {
  const isMaster = next.groups.some(({ name, role }) => name === to && role === "master");
  const judge = (subject: string, what: string, partsOf: typeof userDataOf): Concern[] => {
    const [before, after] = [partsOf(old, from), partsOf(next, to)];
    return sortedSet([...before, ...after].map(({ name }) => name)).flatMap((name) => {
      const [was, now] = [before, after].map((parts) => parts.find((part) => part.name === name));
      if (isSame(was, now)) return [];
      // An edit to a hook that has no name of its own goes by the list's.
      const written = name.startsWith("kops-hook-") ? ["hooks"] : [name, name.replace(/\.service$/, "")];
      const harm = now && harmOf(was, now, isMaster);
      if (!harm) return unjudged(subject, name, sortedSet(written));
      const event = `The ${what} ${name} is ${was ? "changed" : "new"}`;
      return concern(harm, `${subject}.${name.replaceAll("=", "-")}`, event, sortedSet(written));
    });
  };
  return [...judge("user-data", "user data", userDataOf), ...judge("hooks", "hook", hooksOf)];
}

/** A hook runs as root at boot, as a script does. A unit that is disabled runs nothing. */
function hooksOf({ hosts }: Topology, group: string | null): UserDataPart[] {
  const { hooks = [], disabled = [] } = (group !== null && hosts.groups[group]?.units) || {};
  const units = [...hooks, ...disabled.map((name) => ({ name, content: "" }))];
  return units.map(({ name, content }) => ({ name, type: "text/x-shellscript", content }));
}

function harmOf(was: UserDataPart | undefined, now: UserDataPart, isMaster: boolean): Harm | undefined {
  if (without(loginsOf(now), loginsOf(was)).length > 0) return LOGIN;
  const added = addedLines(was && commandsOf(was), commandsOf(now)).filter(
    (line) => !/^\s*(#|mkdir [\w /-]+$)/.test(line),
  );
  if (isMaster && added.some((line) => FORMATS_DISKS.test(line))) return touches("formatting a disk of a master");
  return MENTIONS.find(([pattern]) => added.some((line) => pattern.test(line)))?.[1];
}

function loginsOf(part: UserDataPart | undefined): string[] {
  return fieldEntries(part && cloudConfigOf(part))
    .filter(({ name, value }) => LOGIN_KEYS.test(name) && value !== "false")
    .flatMap(({ name, value }) => value.split(",").map((item) => `${name.replace(/\.\d+/g, "")} ${item}`));
}

/** Of a cloud-config, the sections and their values, but for `write_files`, which are judged as files. */
function commandsOf(part: UserDataPart): string {
  const config = cloudConfigOf(part);
  if (!config) return part.content;
  const textsIn = (value: unknown): string[] =>
    typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [String(value)];
  return [...Object.keys(config), ...textsIn({ ...config, write_files: null })].join("\n");
}
