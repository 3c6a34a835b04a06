import { createHash } from "node:crypto";
import { createReadStream, statSync } from "node:fs";
import { run } from "../support/command.js";
import { type Handler, urlOf } from "./http.js";
import { type Image, make, type Recipe } from "./images.js";

const oci = "application/vnd.oci.image";

interface Descriptor {
  readonly mediaType: string;
  readonly digest: string;
  readonly size: number;
}

/** A registry that can only be pulled from, and answers for every host. */
export class Registry {
  /** What was asked for and is not here, as NAME:TAG. */
  readonly missed = new Set<string>();
  /** By digest: the content, or the file that holds it. */
  private readonly blobs = new Map<string, Buffer | string>();
  private readonly layers = new Map<string, Promise<Descriptor>>();
  private readonly manifests: { readonly image: Image; readonly content: Buffer }[] = [];

  async add(image: Image): Promise<void> {
    const layers = await Promise.all(image.layers.map((recipe) => this.layer(recipe)));
    const environment = { PATH: "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", ...image.environment };
    const settings = {
      architecture: "amd64",
      os: "linux",
      config: {
        Env: Object.entries(environment).map(([name, value]) => `${name}=${value}`),
        Entrypoint: image.entrypoint,
        Cmd: image.command,
        User: image.user,
      },
      rootfs: { type: "layers", diff_ids: layers.map(({ digest }) => digest) },
    };
    const content = Buffer.from(JSON.stringify(settings));
    const config = { mediaType: `${oci}.config.v1+json`, digest: digestOf(content), size: content.length };
    this.blobs.set(config.digest, content);
    const manifest = { schemaVersion: 2, mediaType: `${oci}.manifest.v1+json`, config, layers };
    this.manifests.push({ image, content: Buffer.from(JSON.stringify(manifest)) });
  }

  readonly handler: Handler = (request, response) => {
    const [name = "", kind, reference = ""] = urlOf(request).pathname.split("/").slice(-3);
    const found = kind === "blobs" ? this.blobs.get(reference) : this.manifest(name, reference);
    if (found === undefined) {
      if (kind === "manifests") this.missed.add(`${name}:${reference}`);
      response.writeHead(404).end();
    } else if (typeof found === "string") createReadStream(found).pipe(response);
    else {
      const headers = { "content-length": found.length, "docker-content-digest": digestOf(found) };
      response.writeHead(200, { "content-type": `${oci}.manifest.v1+json`, ...headers }).end(found);
    }
  };

  private manifest(name: string, reference: string): Buffer | undefined {
    return this.manifests.find(({ image, content }) =>
      reference.startsWith("sha256:")
        ? digestOf(content) === reference
        : image.name === name && reference.replace(/^v/, "").startsWith(image.tag ?? ""),
    )?.content;
  }

  private layer(recipe: Recipe): Promise<Descriptor> {
    const pack = async (): Promise<Descriptor> => {
      const folder = await make(recipe);
      const file = `${folder}.tar`;
      await run("tar", ["--create", "--file", file, "--directory", folder, "."]);
      const digest = `sha256:${await sha256Of(file)}`;
      this.blobs.set(digest, file);
      return { mediaType: `${oci}.layer.v1.tar`, digest, size: statSync(file).size };
    };
    const layer = this.layers.get(recipe.join(" ")) ?? pack();
    this.layers.set(recipe.join(" "), layer);
    return layer;
  }
}

export async function sha256Of(file: string): Promise<string> {
  return (await run("openssl", ["sha256", "-r", file])).slice(0, 64);
}

function digestOf(content: Buffer): string {
  return `sha256:${createHash("sha256").update(content).digest("hex")}`;
}
