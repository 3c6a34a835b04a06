import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { createServer as createTlsServer } from "node:https";

export type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void> | void;

export interface Service {
  stop(): void;
}

/** A handler's error is the lab's own fault, so it is left unhandled, which fails the run. */
export async function serve(url: string, handler: Handler, tls?: { key: string; cert: string }): Promise<Service> {
  const { hostname, port } = new URL(url);
  const server: Server = tls ? createTlsServer(tls, handler) : createServer(handler);
  await once(server.listen(Number(port || (tls ? 443 : 80)), hostname), "listening");
  return { stop: () => server.close().closeAllConnections() };
}

export function urlOf(request: IncomingMessage): URL {
  return new URL(request.url ?? "/", "http://lab");
}
