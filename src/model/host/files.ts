import { repeats, sortedBy } from "../../base/order.js";
import type { Place, Problems } from "../../base/problems.js";
import type { Placed } from "../../manifest/cluster-manifest.js";
import type { InstanceGroupSpec } from "../../manifest/kops/instance-group.js";
import type { Role } from "../topology.js";
import type { Layers } from "./layers.js";
import { CONTAINERD_CONFIG } from "./paths.js";
import type { FileAsset, UserDataPart } from "./types.js";

type Written = NonNullable<InstanceGroupSpec["fileAssets"]>[number];

const ROLES: Readonly<Record<NonNullable<Written["roles"]>[number], Role>> = {
  Master: "master",
  ControlPlane: "master",
  APIServer: "master",
  Node: "node",
  Bastion: "bastion",
};

export function isForRole({ roles = [] }: Pick<Written, "roles">, role: Role): boolean {
  return roles.length === 0 || roles.some((name) => ROLES[name] === role);
}

export function assetPath({ path, name = "" }: Written): string {
  return path || `/srv/kubernetes/assets/${name}`;
}

export function resolveFileAssets(layers: Layers<readonly Written[]>, role: Role, problems: Problems): FileAsset[] {
  const byPath = new Map<string, Placed<FileAsset>>();
  for (const { value: list, place } of layers) {
    const assets = list
      .map((written, index) => ({
        written,
        place: place.at(index),
        value: resolveAsset(written, place.at(index), problems),
      }))
      .filter(({ written }) => isForRole(written, role));
    for (const { value, place } of repeats(assets, ({ value }) => value.path)) {
      problems.error(place, `${value.path} is written twice`, "Keep one, or give them different roles.");
    }
    for (const asset of assets) byPath.set(asset.value.path, asset);
  }
  for (const [path, { place }] of byPath) {
    const steps = path.split("/");
    const file = steps
      .map((_, depth) => steps.slice(0, depth).join("/"))
      .find((folder) => folder && byPath.has(folder));
    if (file) problems.error(place, `${path} is inside ${file}, which is a file`, "Change one of the paths.");
  }
  return sortedBy(
    [...byPath.values()].map(({ value }) => value),
    ({ path }) => path,
  );
}

function resolveAsset(written: Written, place: Place, problems: Problems): FileAsset {
  const { name = "", isBase64 = false, mode = "0440" } = written;
  const path = assetPath(written);
  const at = place.at(written.path ? "path" : "name");
  if (!written.path && !name) {
    problems.error(place, "this file has neither a path nor a name", "Give it a path, like /etc/motd.");
  } else if (path.length > 4000 || !/^(\/(?!\.\.?(\/|$))[^/\p{Cc}]{1,255})+$/u.test(path)) {
    problems.error(at, `${JSON.stringify(path)} is not the plain, absolute path of a file`, "Write it like /etc/motd.");
  } else if (path === CONTAINERD_CONFIG) {
    problems.warn(
      at,
      "this replaces containerd's generated configuration",
      "Use containerd.configOverride, which is checked.",
    );
  }
  if (written.roles?.includes("Bastion")) {
    problems.warn(
      place.at("roles"),
      "bastions get no fileAssets",
      "Write the file from the bastion's additionalUserData.",
    );
  }
  const text = written.content ?? "";
  const content = isBase64 ? paddedBase64(text, place.at("content"), problems) : text;
  return { name: name || null, path, mode, content, isBase64 };
}

/** kOps expects base64 without padding, while the `base64` command wraps and pads it. Both are accepted. */
function paddedBase64(text: string, place: Place, problems: Problems): string {
  try {
    return btoa(atob(text));
  } catch {
    problems.error(place, "this is not base64", "Encode it with the base64 command, or remove isBase64.");
    return "";
  }
}

export function resolveUserData({ value: spec, place }: Placed<InstanceGroupSpec>, problems: Problems): UserDataPart[] {
  const parts = (spec.additionalUserData ?? []).map((part, index) => ({
    ...part,
    at: place.at("additionalUserData", index),
  }));
  for (const { name, at } of repeats(parts, ({ name }) => name)) {
    problems.error(at.at("name"), `two parts are named ${name}, and cloud-init would keep only one`, "Rename one.");
  }
  for (const { type, content, at } of parts) {
    if (type === "text/upstart-job") {
      problems.warn(at.at("type"), "Ubuntu 24.04 runs no Upstart jobs", "Write a systemd unit instead.");
    } else if (type === "text/x-shellscript" && !content.startsWith("#!")) {
      problems.warn(
        at.at("content"),
        "cloud-init cannot run a script that does not start with #!",
        "Make #!/bin/sh its first line.",
      );
    }
  }
  return parts.map(({ name, type, content }) => ({ name, type, content }));
}
