import { InputError } from "../../base/problems.js";
import type { Topology } from "../../model/topology.js";
import { type Access, routeTo, type Token } from "../access.js";
import { type Credential, issueAdminCredential } from "../credential.js";
import { type Deployment, readCa, readCaCertificate } from "../deployment.js";
import { type IamSignIn, operatorOf } from "../operator.js";
import type { StoreReader } from "../store.js";
import { KubernetesClient } from "./client.js";

const LIFETIME_MS = 3_600_000;
/** Long enough for the load balancer to notice that a master is gone, and for etcd to elect a leader. */
const RETRY_FOR_MS = 120_000;

export interface ConnectOptions {
  /** Overrides the deployed endpoint, for example with a tunnel. */
  readonly server?: string | undefined;
  readonly signal?: AbortSignal | undefined;
}

interface Issuer {
  /** As PEM. */
  readonly ca: string;
  issue(): Promise<Credential | Token>;
}

/** A client with admin credentials. It reads the CA on its first call, and renews its credential as needed. */
export function connect(
  topology: Topology,
  store: StoreReader,
  deployment: Deployment,
  { server, signal }: ConnectOptions = {},
): KubernetesClient {
  const route = routeTo(topology, deployment, server);
  let issuer: Issuer | undefined;
  let held: { credential: Credential | Token; renewAt: number } | undefined;
  const access = async (): Promise<Access<Credential | Token>> => {
    issuer ??= await issuerFor(topology.name, store, deployment, operatorOf(topology).iamSignIn);
    const { ca } = issuer;
    if (!held || held.renewAt < Date.now()) {
      const credential = await issuer.issue();
      held = { credential, renewAt: (Date.now() + credential.expires.getTime()) / 2 };
    }
    return { ...route, ca, credential: held.credential };
  };
  const signOut = (): void => {
    issuer = undefined;
    held = undefined;
  };
  return new KubernetesClient(route.server, access, { retryForMs: RETRY_FOR_MS, signal }, signOut);
}

/** The CA's key comes first, since its certificates work even while no add-on does. */
async function issuerFor(
  cluster: string,
  store: StoreReader,
  deployment: Deployment,
  signIn: IamSignIn | undefined,
): Promise<Issuer> {
  try {
    const ca = await readCa(store, cluster, deployment);
    return {
      ca: ca.trusted,
      issue: () => issueAdminCredential(ca, `keelson:${store.caller}`, LIFETIME_MS),
    };
  } catch (error) {
    if (!signIn || !(error instanceof InputError)) throw error;
    return { ca: await readCaCertificate(store, cluster, deployment), issue: signIn.token };
  }
}
