import { type Handler, urlOf } from "../http.js";
import type { Machine } from "../machine.js";
import type { Manager } from "./applied.js";

export const project = "lab-project";

export interface Caller {
  readonly account: string;
  readonly token: string;
}

export interface Instance extends Caller {
  readonly name: string;
  readonly address: string;
  /** As it was at the launch. */
  readonly manager: Manager;
  readonly created: Date;
  machine?: Machine;
}

/** It knows an instance by the address that it calls from. */
export function metadataServer(instances: () => readonly Instance[]): Handler {
  return (request, response) => {
    const caller = instances().find(({ address }) => address === request.socket.remoteAddress);
    response.setHeader("Metadata-Flavor", "Google");
    if (!caller || request.headers["metadata-flavor"] !== "Google") return void response.writeHead(403).end();
    const answer = metadataOf(caller)[urlOf(request).pathname.replace("/computeMetadata/v1/", "")];
    response.writeHead(answer === undefined ? 404 : 200).end(answer);
  };
}

function metadataOf({ name, address, token, manager }: Instance): Record<string, string> {
  const grant = { access_token: token, expires_in: 3599, token_type: "Bearer" };
  return {
    "project/project-id": project,
    "instance/name": name,
    // The real server names the project by its number here.
    "instance/zone": `projects/123456789012/zones/${manager.zone}`,
    "instance/network-interfaces/0/ip": address,
    "instance/service-accounts/default/token": JSON.stringify(grant),
  };
}
