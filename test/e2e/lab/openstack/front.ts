import { createHmac } from "node:crypto";
import { type IncomingMessage, request as send } from "node:http";
import { pipeline } from "node:stream";
import { host, loopback, metadata, type ServiceType, services, serviceTypes } from "../../openstack/services.js";
import type { Site } from "../cloud.js";
import { type Handler, type Service, serve } from "../http.js";
import { outside } from "../network.js";

/** Where the catalogue sends machines and operators. */
export const origin = `https://${outside.services}`;

export interface Watcher {
  isReachable(type: ServiceType): boolean;
  answered(type: ServiceType, request: IncomingMessage, status: number): void;
}

/** Does what a site's own proxy does: ends TLS, and passes each request to the real service as it is. */
export function serveFront({ tls }: Site, watcher: Watcher): Promise<Service[]> {
  const relayTo =
    (type: ServiceType): Handler =>
    (request, response) => {
      if (!watcher.isReachable(type)) return void response.destroy();
      const headers = { ...request.headers, "x-forwarded-proto": "https" };
      const target = { host, port: services[type].port, method: request.method, path: request.url, agent: false };
      const onward = send({ ...target, headers }, (answer) => {
        const status = answer.statusCode ?? 502;
        watcher.answered(type, request, status);
        pipeline(answer, response.writeHead(status, answer.headers), () => undefined);
      });
      onward.on("error", () => response.destroy());
      request.pipe(onward);
      request.on("error", () => onward.destroy());
    };
  return Promise.all(serviceTypes.map((type) => serve(`${origin}:${services[type].port}`, relayTo(type), tls)));
}

export interface Caller {
  readonly serverId: string;
  readonly projectId: string;
  readonly address: string;
}

/** Asks Nova's metadata service on a server's behalf, as Neutron's metadata proxy does. */
export function askMetadata({ serverId, projectId, address }: Caller, path: string): Promise<Response> {
  const headers = {
    "x-instance-id": serverId,
    "x-instance-id-signature": createHmac("sha256", metadata.secret).update(serverId).digest("hex"),
    "x-tenant-id": projectId,
    "x-forwarded-for": address,
  };
  return fetch(`${loopback}:${metadata.port}${path}`, { headers });
}

/** It knows a server by the address that it calls from. */
export function metadataProxy(callerAt: (address: string) => Caller | undefined): Handler {
  return async (request, response) => {
    const caller = callerAt(request.socket.remoteAddress ?? "");
    if (!caller) return void response.writeHead(404).end();
    const answer = await askMetadata(caller, request.url ?? "/");
    response.writeHead(answer.status).end(await answer.text());
  };
}
