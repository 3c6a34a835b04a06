import { once } from "node:events";
import { request } from "node:https";
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";
import type { Network } from "./network.js";
import { repeat } from "./repeat.js";

export interface Target {
  readonly host: string;
  readonly port: number;
}

export interface LoadBalancer {
  /** The DNS name or address that the cloud gave it. */
  readonly name: string;
  /** What clients connect to. */
  readonly address: string;
  readonly port: number;
  /** Where its health checks come from, and its connections if it makes its own. */
  readonly source: string;
  /** Whether clients' packets reach the targets unchanged. */
  readonly isPassthrough: boolean;
  readonly targets: readonly Target[];
  readonly healthPath: string;
}

/** Serves the load balancer, whose targets may change. Returns a way to stop. */
export async function serveLoadBalancer(network: Network, current: () => LoadBalancer): Promise<() => unknown> {
  const { address, port, isPassthrough } = current();
  if (isPassthrough) return passThrough(network, current);
  await network.claim(address);
  const server = createServer(async (client) => {
    client.on("error", () => client.destroy());
    const target = await firstHealthy(current());
    if (target)
      pipeline(client, connect({ ...target, localAddress: current().source }), client, () => client.destroy());
    else client.destroy();
  });
  await once(server.listen(port, address), "listening");
  return () => server.close();
}

/** Routes its address to one healthy target, for as long as that stays healthy. */
function passThrough(network: Network, current: () => LoadBalancer): () => Promise<void> {
  let chosen: Target | undefined;
  return repeat(async () => {
    if (chosen && (await firstHealthy({ ...current(), targets: [chosen] }))) return;
    chosen = (await firstHealthy(current())) ?? chosen;
    if (chosen) await network.route(`${current().address}/32`, chosen.host);
  });
}

function firstHealthy({ targets, healthPath, source }: LoadBalancer): Promise<Target | undefined> {
  const checked = (target: Target) =>
    new Promise<Target>((resolve, reject) => {
      // A cloud's load balancer does not verify its targets' certificates either.
      const options = { ...target, path: healthPath, localAddress: source, agent: false, rejectUnauthorized: false };
      request({ ...options, signal: AbortSignal.timeout(3000) }, (response) =>
        response.resume().statusCode === 200 ? resolve(target) : reject(),
      )
        .on("error", reject)
        .end();
    });
  return Promise.any(targets.map(checked)).catch(() => undefined);
}
