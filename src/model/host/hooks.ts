import { sortedBy } from "../../base/order.js";
import type { Place, Problems } from "../../base/problems.js";
import type { InstanceGroupSpec } from "../../manifest/kops/instance-group.js";
import { qualified, relocated } from "../images/references.js";
import type { Role } from "../topology.js";
import { isForRole } from "./files.js";
import type { Layers } from "./layers.js";
import { REGISTRY_HOSTS } from "./paths.js";
import type { Units } from "./types.js";

type Hook = NonNullable<InstanceGroupSpec["hooks"]>[number];

const UNIT_TYPE = /\.(automount|device|mount|path|scope|service|slice|socket|swap|target|timer)$/;
const OWN_UNITS = ["containerd.service", "keelson.service", "kubelet.service"];

/** A group's hook replaces the cluster's of the same name. `ofCluster` is the place of the cluster's list. */
export function resolveHooks(
  layers: Layers<readonly Hook[]>,
  ofCluster: Place,
  role: Role,
  registry: string | null,
  problems: Problems,
): Units | undefined {
  const byName = new Map<string, { hook: Hook; at: Place }>();
  for (const { value, place } of layers) {
    const suffix = place.path.join() === ofCluster.path.join() && place.source === ofCluster.source ? "" : "-ig";
    for (const [index, hook] of value.entries()) {
      const name = hook.name ?? `kops-hook-${index}${suffix}`;
      if (isForRole(hook, role))
        byName.set(UNIT_TYPE.test(name) ? name : `${name}.service`, { hook, at: place.at(index) });
    }
  }
  const usable = [...byName].filter(([name, { hook, at }]) => isUsable(name, hook, at, problems));
  if (usable.length === 0) return undefined;
  return {
    hooks: usable.flatMap(([name, { hook }]) => {
      const source = hook.execContainer && !hook.useRawManifest ? tagged(hook.execContainer.image) : null;
      const image = source && relocated(source, registry);
      return hook.disabled
        ? []
        : { name, source, content: hook.useRawManifest ? (hook.manifest ?? "") : unitOf(name, hook, image) };
    }),
    disabled: usable.flatMap(([name, { hook }]) => (hook.disabled ? name : [])),
  };
}

function isUsable(name: string, hook: Hook, place: Place, problems: Problems): boolean {
  const { disabled, manifest, execContainer, useRawManifest } = hook;
  const skip = (message: string, remedy: string): false => {
    problems.warn(place, `${message}, so it is left out`, remedy);
    return false;
  };
  if (OWN_UNITS.includes(name))
    return skip(`the machine cannot boot without its own ${name}`, "Add a drop-in with fileAssets.");
  if (disabled) return true;
  if (!manifest && (!execContainer || useRawManifest))
    return skip("this hook runs nothing", "Give it a manifest or an execContainer.");
  if (manifest && execContainer) {
    problems.warn(place, `only this hook's ${useRawManifest ? "manifest" : "execContainer"} is run`, "Make two hooks.");
  }
  if ([...(hook.requires ?? []), ...(hook.before ?? [])].includes("docker.service")) {
    problems.warn(place, "the machines have no docker.service", "Name containerd.service.");
  }
  return true;
}

/** ctr completes no name. */
function tagged(image: string): string {
  return qualified(/[:@][^/]*$/.test(image) ? image : `${image}:latest`);
}

function unitOf(
  name: string,
  { requires = [], before = [], manifest = "", execContainer }: Hook,
  image: string | null,
): string {
  const needs = image === null ? requires : [...requires, "containerd.service"];
  const unit = [
    `Description=Hook ${name.replaceAll("\\", "")}`,
    ...needs.map((other) => `Requires=${other}`),
    // A unit cannot come both before and after another.
    ...needs.filter((other) => !before.includes(other)).map((other) => `After=${other}`),
    ...before.map((other) => `Before=${other}`),
  ];
  const service = image === null || !execContainer ? manifest.trimEnd() : containerService(name, image, execContainer);
  return `[Unit]\n${unit.join("\n")}\n\n[Service]\n${service}\n`;
}

function containerService(
  name: string,
  image: string,
  { command = [], environment = {} }: NonNullable<Hook["execContainer"]>,
): string {
  const ctr = (...words: readonly string[]): string =>
    ["ctr", ...["--namespace", "k8s.io", ...words].map(unitWord)].join(" ");
  const mounts = [
    "type=bind,src=/,dst=/rootfs,options=rbind:rslave",
    ...["/var/run/dbus", "/run/systemd"].map((path) => `type=bind,src=${path},dst=${path},options=rbind:rprivate`),
  ];
  const options = [
    ...mounts.flatMap((mount) => ["--mount", mount]),
    ...sortedBy(Object.entries(environment), ([key]) => key).flatMap(([key, value]) => ["--env", `${key}=${value}`]),
  ];
  const id = name
    .replace(/[^A-Za-z0-9]+/g, "-")
    .slice(-64)
    .replace(/^-/, "");
  return [
    "Type=oneshot",
    `ExecStartPre=${ctr("images", "pull", "--hosts-dir", REGISTRY_HOSTS, image)}`,
    `ExecStart=${ctr("run", "--rm", "--net-host", "--privileged", ...options, image, id, ...command)}`,
  ].join("\n");
}

/** One argument of a systemd command line, in which neither specifiers nor variables are expanded. */
function unitWord(text: string): string {
  if (/^[\w.,:/=@-]+$/.test(text)) return text;
  const escaped = text.replace(
    /[\\"\p{Cc}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return `"${escaped.replace(/[%$]/g, "$&$&")}"`;
}
