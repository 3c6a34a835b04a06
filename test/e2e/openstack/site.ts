import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { run } from "../support/command.js";
import { scratchFolder } from "../support/workspace.js";
import { makeOffer, makeProject, writeCatalogue } from "./administrator.js";
import { configuration } from "./configuration.js";
import { addressOf, host, loopback, offer, password, type ServiceType, services, serviceTypes } from "./services.js";
import { Session } from "./session.js";

/** Only the stage `openstack` installs the services, so their absence is no fault in CI either. */
const installed = process.env.KEELSON_OPENSTACK;
export const openStackIsInstalled = installed !== undefined;

/** A project, as its one user sees it. That user is an ordinary member. */
export interface Project {
  /** Signs Terraform and Keelson in. */
  readonly env: Readonly<Record<string, string>>;
  readonly member: Session;
  /** A zone in Designate that the project owns, with no final dot. */
  readonly dnsZone: string;
}

/** OpenStack's real services with an empty site. CONTRIBUTING.md says what is fake. */
export class OpenStackSite {
  readonly folder = scratchFolder("openstack");
  private readonly servers = new Map<ServiceType, ChildProcess>();

  private constructor(private readonly origin: string) {}

  /** The catalogue sends users to that origin, where the caller must then relay each service's port to loopback. */
  static async start(origin = loopback): Promise<OpenStackSite> {
    const site = new OpenStackSite(origin);
    try {
      await site.configure();
      // Nova's hypervisors register with Placement as they start, which needs the catalogue.
      for (const type of serviceTypes) if (type !== "compute") site.serve(type);
      await site.answers("identity");
      await writeCatalogue(origin);
      await site.answers("placement");
      site.serve("compute");
      for (const type of serviceTypes) await site.answers(type);
      await makeOffer();
    } catch (error) {
      await site.stop();
      throw error;
    }
    return site;
  }

  async newProject(name: string): Promise<Project> {
    await makeProject(name);
    const member = await Session.ofUser(name);
    const dnsZone = `${name}.example.com`;
    await member.send("dns", "POST", "/v2/zones", { name: `${dnsZone}.`, email: "hostmaster@example.com" });
    const env = {
      OS_AUTH_URL: addressOf("identity", this.origin),
      OS_REGION_NAME: offer.region,
      OS_USERNAME: name,
      OS_PASSWORD: password,
      OS_PROJECT_NAME: name,
      OS_USER_DOMAIN_ID: "default",
      OS_PROJECT_DOMAIN_ID: "default",
    };
    return { env, member, dnsZone };
  }

  async stop(): Promise<void> {
    const running = [...this.servers.values()].filter((server) => server.kill("SIGKILL"));
    await Promise.all(running.map((server) => once(server, "exit")));
  }

  private async configure(): Promise<void> {
    const { folder } = this;
    cpSync(`${installed}/state`, folder, { recursive: true });
    for (const { name } of Object.values(services)) mkdirSync(join(folder, "etc", name), { recursive: true });
    for (const [path, text] of Object.entries(configuration(folder))) writeFileSync(join(folder, "etc", path), text);
    const authority = `req -x509 -newkey rsa:2048 -passout pass:${password} -keyout amphorae.key -out amphorae.crt`;
    await run("openssl", [...authority.split(" "), "-subj", "/CN=amphorae"], { cwd: folder });
  }

  private serve(type: ServiceType): void {
    const { name, port } = services[type];
    const log = openSync(this.logFile(type), "a");
    const env = {
      PATH: process.env.PATH,
      ZONES: offer.zones.join(" "),
      [`OS_${name.toUpperCase()}_CONFIG_DIR`]: join(this.folder, "etc", name),
      [`OS_${name.toUpperCase()}_DISABLE_EVENTLET_PATCHING`]: "true",
    };
    const args = [join(import.meta.dirname, "serve.py"), name, host, String(port)];
    const python = `${installed}/conda/bin/python`;
    this.servers.set(type, spawn(python, args, { cwd: this.folder, env, stdio: ["ignore", log, log] }));
  }

  private async answers(type: ServiceType): Promise<void> {
    while (!(await fetch(`${loopback}:${services[type].port}`).catch(() => undefined))) {
      if (this.servers.get(type)?.exitCode !== null) {
        throw new Error(
          `${services[type].name} has stopped:\n${readFileSync(this.logFile(type), "utf8").slice(-4000)}`,
        );
      }
      await sleep(250);
    }
  }

  private logFile(type: ServiceType): string {
    return join(this.folder, `${services[type].name}.log`);
  }
}
