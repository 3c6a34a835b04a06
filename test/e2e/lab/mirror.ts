import { createReadStream } from "node:fs";
import { join } from "node:path";
import {
  companionsOf,
  DEFAULT_CONTAINERD,
  DEFAULT_RUNC,
  type ProgramName,
  releaseOf,
} from "../../../src/catalog/programs.js";
import { run } from "../support/command.js";
import { scratchFolder } from "../support/workspace.js";
import { type Handler, urlOf } from "./http.js";
import { sha256Of } from "./registry.js";
import { type Release, runtime } from "./toolset.js";

/** A file repository: each file under the path that it has upstream. */
export class Mirror {
  /** The paths that have been downloaded, in order. */
  readonly downloaded: string[] = [];
  /** For `spec.keelson.checksums`, since the lab's builds are not their makers'. */
  readonly checksums: Record<string, string> = {};
  private readonly files = new Map<string, string>();

  async publish(upstream: string, file: string): Promise<void> {
    this.files.set(new URL(upstream).pathname, file);
    this.checksums[upstream] = await sha256Of(file);
  }

  /** What a machine of that release installs, packed as its makers pack it. */
  async publishPrograms({ version, programs }: Release): Promise<void> {
    const publish = (name: ProgramName, version: string, file: string) =>
      this.publish(releaseOf(name, version, "amd64").url, file);
    const { cniPlugins } = companionsOf(Number(version.split(".")[1]));
    await Promise.all([
      ...(["kubeadm", "kubelet", "kubectl"] as const).map((name) => publish(name, version, join(programs, name))),
      publish("runc", DEFAULT_RUNC, join(runtime, "usr/local/sbin/runc")),
      publish("containerd", DEFAULT_CONTAINERD, await archive(join(runtime, "usr/local"), "bin")),
      publish("cni-plugins", cniPlugins, await archive(join(runtime, "opt/cni/bin"), ".")),
    ]);
  }

  readonly handler: Handler = (request, response) => {
    const { pathname } = urlOf(request);
    const file = this.files.get(pathname);
    if (file === undefined) return void response.writeHead(404).end();
    this.downloaded.push(pathname);
    createReadStream(file).pipe(response);
  };
}

async function archive(folder: string, member: string): Promise<string> {
  const file = join(scratchFolder("archive"), "archive.tar.gz");
  await run("tar", ["--create", "--use-compress-program=gzip -1", "--file", file, "--directory", folder, member]);
  return file;
}
