import type { Topology } from "../model/topology.js";
import { type Credential, issueAdminCredential } from "./credential.js";
import { type Deployment, readCa, readDeployment } from "./deployment.js";
import { operatorOf } from "./operator.js";

/** All that a client needs to reach a cluster's API. */
export interface Access<Login = Credential> {
  readonly server: string;
  /** The name to expect in the server's certificate, when that is not the host of `server`. */
  readonly serverName: string | undefined;
  /** The CA certificate, as PEM. Undefined when the system's trust store verifies the server. */
  readonly ca: string | undefined;
  readonly credential: Login;
}

/** A program that kubectl runs to get a token: a kubeconfig's `exec`. */
export interface Plugin {
  readonly apiVersion: string;
  readonly command: string;
  readonly args?: readonly string[];
  readonly interactiveMode?: string;
  readonly installHint: string;
}

export interface Token {
  readonly token: string;
  readonly expires: Date;
}

export interface AccessOptions {
  readonly lifetimeMs: number;
  /** Overrides the deployed endpoint, for example with a tunnel. */
  readonly server: string | undefined;
}

export function routeTo(
  { api }: Topology,
  { apiEndpoint }: Deployment,
  server = apiEndpoint,
): Pick<Access, "server" | "serverName"> {
  const isDeployedHost = new URL(server).hostname === new URL(apiEndpoint).hostname;
  return { server, serverName: isDeployedHost ? undefined : api.internalName };
}

/** Issues an admin client certificate. The CA key is only ever held in memory. */
export async function adminAccess(topology: Topology, options: AccessOptions): Promise<Access> {
  const store = await operatorOf(topology).openStore();
  try {
    const deployment = await readDeployment(store, topology);
    const ca = await readCa(store, topology.name, deployment);
    return {
      ...routeTo(topology, deployment, options.server),
      ca: ca.trusted,
      credential: await issueAdminCredential(ca, `keelson:${store.caller}`, options.lifetimeMs),
    };
  } finally {
    store.close();
  }
}
