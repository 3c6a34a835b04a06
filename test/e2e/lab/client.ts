import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:https";
import { text } from "node:stream/consumers";
import { checkServerIdentity, type PeerCertificate } from "node:tls";
import { parse } from "yaml";
import type { Lab } from "./lab.js";
import type { Target } from "./load-balancer.js";

/** Calls the API with the exported kubeconfig's certificate. It is far cheaper than kubectl, for calls every second. */
export class Client {
  private readonly tls: object;

  constructor(private readonly lab: Lab) {
    const { clusters, users } = parse(readFileSync(lab.workspace.path("kubeconfig"), "utf8"));
    this.tls = {
      checkServerIdentity: (_: string, peer: PeerCertificate) => checkServerIdentity(lab.cloud.loadBalancer.name, peer),
      ca: atob(clusters[0].cluster["certificate-authority-data"]),
      cert: atob(users[0].user["client-certificate-data"]),
      key: atob(users[0].user["client-key-data"]),
    };
  }

  /** Through the load balancer. With a body, it is a POST. */
  call<Answer>(path: string, body?: object): Promise<Answer> {
    const { address, port } = this.lab.cloud.loadBalancer;
    return this.callAt({ host: address, port }, path, body);
  }

  /** Asks one API server, from the gateway, which the firewall does not filter. */
  callMaster<Answer>(target: Target, path: string): Promise<Answer> {
    return this.callAt({ ...target, localAddress: this.lab.testbed.site.network.gateway }, path);
  }

  private async callAt<Answer>(
    target: Target & { localAddress?: string },
    path: string,
    body?: object,
  ): Promise<Answer> {
    const call = request({
      ...this.tls,
      ...target,
      path,
      method: body ? "POST" : "GET",
      headers: { "content-type": "application/json" },
      agent: false,
      signal: AbortSignal.timeout(5000),
    });
    const [response] = await once(call.on("error", () => undefined).end(JSON.stringify(body)), "response");
    const answer = await text(response);
    if (response.statusCode >= 300) throw new Error(`${path} answered ${response.statusCode}: ${answer}`);
    return JSON.parse(answer);
  }
}
