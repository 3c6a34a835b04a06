import { repeats, sortedBy } from "../../base/order.js";
import type { Problems } from "../../base/problems.js";
import type { Placed } from "../../manifest/cluster-manifest.js";
import type { InstanceGroupSpec } from "../../manifest/kops/instance-group.js";
import type { Group } from "../topology.js";
import type { Mount } from "./types.js";

/** A mount here would hide the system, or the boot program's own files, from under it. */
const IN_USE =
  /^\/(bin|boot|dev|etc|lib|proc|run|sbin|sys|usr|mnt\/etcd-\w+|var\/lib\/keelson)(\/|$)|^\/(var|var\/lib|mnt)$/;

/** In the order of their paths, so that a folder is mounted before any within it. */
export function resolveMounts(
  { role, volumes }: Group,
  { value: spec, place }: Placed<InstanceGroupSpec>,
  problems: Problems,
): Mount[] {
  const mounts = (spec.volumeMounts ?? []).map((written, index) => {
    const { device, filesystem = "ext4", formatOptions = [], mountOptions = [] } = written;
    return {
      at: place.at("volumeMounts", index),
      device,
      path: written.path.replace(/\/$/, ""),
      filesystem,
      formatOptions,
      mountOptions,
    };
  });
  for (const field of ["device", "path"] as const) {
    for (const mount of repeats(mounts, (mount) => mount[field])) {
      problems.error(mount.at.at(field), `${mount[field]} is in two mounts`, "Keep one.");
    }
  }
  for (const { at, device, path } of mounts) {
    if (IN_USE.test(path) && !(path === "/mnt" && role !== "master")) {
      problems.error(
        at.at("path"),
        `a mount at ${path} would hide files that the machine needs`,
        "Mount a folder such as /var/lib/containerd or /data.",
      );
    }
    if (volumes.some((volume) => volume.device === device)) continue;
    if (role === "master") {
      problems.error(
        at.at("device"),
        `${device} is none of this master's volumes, and could be one of etcd's`,
        "Name the device as volumes does.",
      );
    } else if (volumes.length > 0 && device.startsWith("/dev/nvme")) {
      problems.warn(
        at.at("device"),
        "NVMe devices are numbered in no fixed order",
        "Name the device as volumes does, and it is found under any number.",
      );
    }
  }
  return sortedBy(mounts, ({ path }) => path).map(({ at: _, ...mount }) => mount);
}
