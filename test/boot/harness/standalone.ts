import { adapter as digitalocean } from "../../../src/components/digitalocean/boot/adapter.js";
import { adapter as openstack } from "../../../src/components/openstack/boot/adapter.js";
import { standIn as droplets } from "../clouds/digitalocean.js";
import { standIn as servers } from "../clouds/openstack.js";
import { BUCKET, World } from "../clouds/stand-in.js";
import type { Machine, Options, Reply, Request } from "./machine.js";
import { master, SLOTS } from "./master.js";

const STORE = { KEELSON_STORE_BUCKET: BUCKET, KEELSON_STORE_PREFIX: "" };

export const standaloneClouds = {
  openstack: { adapter: openstack, cloud: servers, env: { ...STORE, ...servers.credentials } },
  digitalocean: {
    adapter: digitalocean,
    cloud: droplets,
    env: { ...STORE, ...droplets.credentials, KEELSON_STORE_REGION: "nyc3", KEELSON_NODES_BUCKET: "demo-nodes" },
  },
};

/** One cloud's store, with the deployment d in it, and masters that reach it through that cloud's real adapter. */
export class Site {
  readonly world = new World();
  readonly requests: Request[] = [];
  /** Sees each request first. It may delay it, or answer it. */
  intercept: (slot: string, request: Request) => Promise<Reply | undefined> | Reply | undefined = () => undefined;

  constructor(private readonly name: keyof typeof standaloneClouds) {
    this.deploy(SLOTS);
  }

  deploy(slots: readonly object[], more: object = {}): void {
    this.put("config/nodes/deployment.json", { id: "d", slots, ...more });
  }

  put(key: string, value: unknown): void {
    this.world.put(key, Buffer.from(JSON.stringify(value)));
  }

  text(key: string): string | undefined {
    return this.world.objects.get(key)?.content.toString();
  }

  master(slot: string, options: Options = {}): Promise<Machine> {
    const { adapter, cloud, env } = standaloneClouds[this.name];
    return master({
      ...options,
      adapter,
      env: { ...env, ...options.env },
      setUp: `GROUP=${slot} DEPLOYMENT_ID=d\n${options.setUp ?? ""}`,
      serve: async (request) => {
        this.requests.push(request);
        return (await this.intercept(slot, request)) ?? cloud.metadata(request) ?? cloud.api(request, this.world);
      },
    });
  }
}
