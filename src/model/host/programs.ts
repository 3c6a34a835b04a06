import type { Place } from "../../base/problems.js";
import { nvidiaToolkit } from "../../catalog/nvidia.js";
import { DEFAULT_CONTAINERD, DEFAULT_RUNC, type ProgramName, type Release, releaseOf } from "../../catalog/programs.js";
import type { Placed } from "../../manifest/cluster-manifest.js";
import type { ContainerdSpec } from "../../manifest/kops/host-containerd.js";
import type { Context } from "../cloud.js";
import type { Architecture } from "../topology.js";
import { type Layers, winning, within } from "./layers.js";
import type { Program } from "./types.js";

const FOLDERS: Partial<Record<ProgramName, string>> = { runc: "/usr/local/sbin", "cni-plugins": "/opt/cni/bin" };

/** As in kOps, a file repository holds each file under the path that it has upstream. */
export function mirrored(url: string, fileRepository: string | null): string {
  return fileRepository === null ? url : url.replace(/^https?:\/\/[^/]+/, () => fileRepository);
}

export function fileRepositoryOf({ spec }: Context): string | null {
  return spec.assets?.fileRepository?.replace(/\/+$/, "") ?? null;
}

export function runtimeVersions(
  { place }: Context,
  layers: Layers<ContainerdSpec>,
): Record<"containerd" | "runc", Placed<string>> {
  const version = (written: Placed<string> | undefined, fallback: string): Placed<string> =>
    written ? { ...written, value: written.value.replace(/^v/, "") } : { value: fallback, place };
  return {
    containerd: version(winning(layers, "version"), DEFAULT_CONTAINERD),
    runc: version(winning(within(layers, "runc"), "version"), DEFAULT_RUNC),
  };
}

export function releasedProgram(
  context: Context,
  name: ProgramName,
  version: Placed<string>,
  architecture: Architecture,
  writtenHash?: string,
): Program {
  const download = verifiedDownload(context, releaseOf(name, version.value, architecture), version.place, writtenHash);
  // V8 is slow at a second spread, and each group has several programs.
  return Object.assign(placement(name), download);
}

/** Where machines download a release from, and what they check it against. `place` is where its version was chosen. */
export function verifiedDownload(
  context: Context,
  release: Release,
  place: Place,
  writtenHash?: string,
): Pick<Program, "version" | "url" | "sha256" | "checksumUrl"> {
  const { spec, problems } = context;
  const { name, version } = release;
  const repository = fileRepositoryOf(context);
  const sha256 = (writtenHash ?? spec.keelson?.checksums?.[release.url] ?? release.sha256)?.toLowerCase() ?? null;
  const checksumUrl = sha256 === null ? mirrored(release.checksumUrl, repository) : null;
  const remedy = `Give the SHA-256 of ${release.url} under that URL in spec.keelson.checksums.`;
  if (checksumUrl?.startsWith("http:")) {
    problems.error(
      place,
      `${name} ${version} has no known checksum, and a mirror without TLS cannot be trusted to supply one`,
      remedy,
    );
  } else if (checksumUrl) {
    problems.warn(
      place,
      `${name} ${version} has no known checksum, so machines will trust the one published beside it`,
      remedy,
    );
  }
  return { version, url: mirrored(release.url, repository), sha256, checksumUrl };
}

export function runtimePrograms(
  context: Context,
  layers: Layers<ContainerdSpec>,
  architecture: Architecture,
): Program[] {
  const versions = runtimeVersions(context, layers);
  const builds = { containerd: winning(layers, "packages"), runc: winning(within(layers, "runc"), "packages") };
  const suffix = architecture === "amd64" ? "Amd64" : "Arm64";
  return (["containerd", "runc"] as const).map((name) => {
    const build = builds[name];
    const url = build?.value[`url${suffix}`];
    const hash = build?.value[`hash${suffix}`];
    if (!build || url === undefined) return releasedProgram(context, name, versions[name], architecture, hash);
    if (hash === undefined) {
      context.problems.error(
        build.place.at(`url${suffix}`),
        `${url} has no checksum`,
        `Give its SHA-256 as hash${suffix}.`,
      );
    }
    return { ...placement(name), version: null, url, sha256: hash?.toLowerCase() ?? null, checksumUrl: null };
  });
}

export function gpuToolkit(context: Context, architecture: Architecture): { url: string; sha256: string } {
  const { url, sha256 } = nvidiaToolkit(architecture);
  const written = context.spec.keelson?.checksums?.[url]?.toLowerCase();
  return { url: mirrored(url, fileRepositoryOf(context)), sha256: written ?? sha256 };
}

function placement(name: ProgramName): Pick<Program, "name" | "archive" | "into"> {
  return { name, archive: name === "containerd" || name === "cni-plugins", into: FOLDERS[name] ?? "/usr/local/bin" };
}
