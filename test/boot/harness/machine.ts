import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, dirname, join } from "node:path";
import { buffer, text } from "node:stream/consumers";
import { afterAll, beforeAll, beforeEach, onTestFinished } from "vitest";
import { type Adapter, programParts } from "../../../src/boot/program.js";
import fakeCloud from "./fake-cloud.sh";
import fakeStore from "./fake-store.sh";
import standIns from "./stand-ins.sh";
import { missingTools, temporaryFolder, toolPaths, user } from "./tools.js";

export interface Request {
  readonly method: string;
  /** Where the script meant it to go. */
  readonly url: URL;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
}

export interface Reply {
  /** 0 hangs up without an answer. */
  readonly status: number;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string | Buffer;
}

export interface Options {
  readonly adapter?: Adapter;
  /** By path under the root. Anything but a string or bytes is written as JSON. */
  readonly files?: Readonly<Record<string, unknown>>;
  readonly env?: Readonly<Record<string, string>>;
  /** Shell that runs before each command, for the test's own stand-ins. */
  readonly setUp?: string;
  /** Answers every request that curl makes. */
  readonly serve?: (request: Request) => Reply | Promise<Reply>;
}

export const BOOT = "var/lib/keelson/boot";
export const fakeAdapter: Adapter = {
  store: fakeStore,
  machine: fakeCloud,
  master: "",
  secret: "",
  discovery: "",
  volumes: "",
  warmPool: "",
  environment: () => ({}),
};

let scratch: string;

/** Call it at the top of a test file. Without the tools, its tests are skipped, or fail in CI. */
export function useMachines(): void {
  beforeEach(({ skip }) => {
    if (missingTools.length === 0) return;
    const reason = `The boot program's tests need ${missingTools.join(", ")}.`;
    if (process.env.CI === "true") throw new Error(reason);
    skip(reason);
  });
  beforeAll(() => {
    scratch = fs.mkdtempSync(join(temporaryFolder, "keelson-boot-"));
    own(scratch);
    for (const name of ["bin", "jq"]) makeFolder(join(scratch, name));
    for (const path of toolPaths) fs.symlinkSync(path, join(scratch, "bin", basename(path)));
  });
  afterAll(() => fs.rmSync(scratch, { recursive: true }));
}

/** Moves the script's absolute paths under the root. A plain file there stands for a block device. */
export function rooted(script: string, root: string): string {
  return script
    .replace(/(?<=(^|[\s=(<>])["']?)\/(?=(etc|mnt|opt|proc|run|sys|usr|var)\b|\$path)/g, `${root}/`)
    .replace(/ -b (?=\$)/g, ` -e ${root}`);
}

/** A machine whose root is a scratch folder. It runs the real scripts, with the stand-ins of stand-ins.sh. */
export async function machine({ adapter = fakeAdapter, files = {}, env = {}, setUp = "", serve }: Options = {}) {
  const root = fs.mkdtempSync(join(scratch, "root-"));
  own(root);
  const path = (name: string): string => join(root, name);
  const has = (name: string): boolean => fs.existsSync(path(name));
  const read = (name: string, encoding: BufferEncoding = "utf8"): string | undefined =>
    has(name) ? fs.readFileSync(path(name), encoding) : undefined;
  const write = (name: string, value: unknown): void => {
    makeFolder(dirname(path(name)));
    const content = typeof value === "string" || Buffer.isBuffer(value) ? value : JSON.stringify(value);
    fs.writeFileSync(path(name), content, { mode: 0o755 });
    own(path(name));
  };

  const parts = programParts(adapter)
    .flatMap((part) => part.files)
    .filter((file) => !file.path.endsWith("/main.sh"));
  parts.sort((a, b) => Number(b.path.endsWith("/common.sh")) - Number(a.path.endsWith("/common.sh")));
  write("program.sh", rooted(parts.map(({ content }) => content).join(""), root));
  write("stand-ins.sh", standIns);
  for (const name of ["run/keelson", "var/lib/keelson", "etc/kubernetes/manifests"]) makeFolder(path(name));
  for (const [name, value] of Object.entries(files)) write(name, value);

  const environment = {
    PATH: [path("usr/local/sbin"), path("usr/local/bin"), join(scratch, "bin")].join(":"),
    BASH_ENV: path("stand-ins.sh"),
    HOME: root,
    TMPDIR: root,
    ROOT: root,
    JQ_CACHE: join(scratch, "jq"),
    ...(serve && { SERVER: await listen(serve) }),
    ...env,
  };
  /** Runs a command with nothing of the program loaded. */
  const bash = async (command: string) => {
    const options = { cwd: root, env: environment, ...user };
    const child = spawn("bash", ["--norc", "-c", command], { ...options, stdio: ["ignore", "pipe", "pipe"] });
    const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    return { status: child.exitCode, stdout, stderr };
  };
  return {
    root,
    path,
    has,
    read,
    write,
    bash,
    run: (command: string) => bash(`source ./program.sh\n${setUp}\n${command}`),
    json: (name: string) => JSON.parse(read(name) ?? "null"),
    /** What the stand-ins were asked, a call a line. */
    calls: (): string => read("calls")?.replaceAll(root, "") ?? "",
  };
}

export type Machine = Awaited<ReturnType<typeof machine>>;

async function listen(serve: NonNullable<Options["serve"]>): Promise<string> {
  const server = createServer(async (request, response) => {
    const { method = "", url = "", headers } = request;
    // The curl stand-in puts the whole URL in the path.
    const meant = new URL(url.replace(/^.*?\/(https?)\//, "$1://"));
    const reply = await serve({ method, url: meant, headers, body: await buffer(request) });
    if (reply.status === 0) response.destroy();
    else response.writeHead(reply.status, reply.headers).end(reply.body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

function own(path: string): void {
  if (user) fs.chownSync(path, user.uid, user.gid);
}

function makeFolder(path: string): void {
  if (fs.existsSync(path)) return;
  makeFolder(dirname(path));
  fs.mkdirSync(path);
  own(path);
}
