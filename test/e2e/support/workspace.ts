import { generateKeyPairSync } from "node:crypto";
import {
  appendFileSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { type Document, parseAllDocuments } from "yaml";
import { inspectResources } from "../../../src/targets/terraform/inspect.js";
import { run } from "./command.js";

export const repository = resolve(import.meta.dirname, "../../..");

export function scratchFolder(purpose: string): string {
  return mkdtempSync(join(tmpdir(), `${purpose}-`));
}

/** A built copy of this project with no clusters yet, and a home folder that holds an SSH key. */
export class Workspace {
  readonly folder = scratchFolder("workspace");
  private readonly home = scratchFolder("home");

  constructor() {
    this.useBuild(repository);
    mkdirSync(join(this.home, ".ssh"));
    writeFileSync(join(this.home, ".ssh/id_ed25519.pub"), newSshPublicKey());
  }

  /** Makes it a copy of the Keelson that is built in that folder. Its manifests and output stay. */
  useBuild(project: string): void {
    for (const path of ["package.json", "Pulumi.yaml", "cdktf.json", "dist", "node_modules"]) {
      rmSync(this.path(path), { recursive: true, force: true });
      if (path === "node_modules") symlinkSync(join(project, path), this.path(path));
      else cpSync(join(project, path), this.path(path), { recursive: true });
    }
  }

  path(...parts: string[]): string {
    return join(this.folder, ...parts);
  }

  keelson(...args: string[]): Promise<string> {
    return run("node", ["dist/keelson.js", ...args], { cwd: this.folder, env: { HOME: this.home } });
  }

  /** How many resources the cluster's Terraform creates. */
  resourceCount(cluster: string): number {
    return (
      inspectResources(readFileSync(this.path("out/terraform", cluster, "main.tf.json"), "utf8"))?.addresses.length ?? 0
    );
  }

  /** The images that a cluster's instance groups name, each as `owner/name`. */
  images(cluster: string): string[] {
    const images = this.documents(cluster).map((document) => document.getIn(["spec", "image"]));
    return [...new Set(images.filter((image) => typeof image === "string"))];
  }

  clusterField(cluster: string, path: string): unknown {
    const documents = this.documents(cluster);
    return documents.find((document) => document.get("kind") === "Cluster")?.getIn(path.split("."));
  }

  /** Changes a field of the Cluster document, as its owner would in an editor. */
  editCluster(cluster: string, path: string, value: unknown): void {
    const documents = this.documents(cluster);
    documents.find((document) => document.get("kind") === "Cluster")?.setIn(path.split("."), value);
    writeFileSync(this.manifest(cluster), documents.map(String).join(""));
  }

  /** Changes a field of an InstanceGroup document. */
  editGroup(cluster: string, group: string, path: string, value: unknown): void {
    const documents = this.documents(cluster);
    documents.find((document) => document.getIn(["metadata", "name"]) === group)?.setIn(path.split("."), value);
    writeFileSync(this.manifest(cluster), documents.map(String).join(""));
  }

  /** Gives a master a new subnet of its own, in the same zone, or another range for that subnet. */
  moveMaster(cluster: string, zone: string, cidr: string): void {
    const subnets: { name: string }[] = JSON.parse(String(this.clusterField(cluster, "spec.subnets")));
    const own = { name: "second", zone, type: "Private", cidr };
    this.editCluster(cluster, "spec.subnets", [...subnets.filter(({ name }) => name !== own.name), own]);
    this.editGroup(cluster, `master-${zone}`, "spec.subnets", [own.name]);
  }

  /** Adds documents to the end of a cluster's file. */
  addDocuments(cluster: string, text: string): void {
    appendFileSync(this.manifest(cluster), `---\n${text}`);
  }

  private documents(cluster: string): Document[] {
    return parseAllDocuments(readFileSync(this.manifest(cluster), "utf8"));
  }

  private manifest(cluster: string): string {
    return this.path("stacks", `${cluster}.yaml`);
  }
}

export function newSshPublicKey(): string {
  const key = generateKeyPairSync("ed25519").publicKey.export({ format: "der", type: "spki" }).subarray(-32);
  const blob = Buffer.concat([Buffer.from("\0\0\0\x0bssh-ed25519\0\0\0\x20"), key]);
  return `ssh-ed25519 ${blob.toString("base64")} e2e\n`;
}
