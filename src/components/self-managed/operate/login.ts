import { InputError, Place } from "../../../base/problems.js";
import type { Oidc } from "../../../model/kubeadm/types.js";
import type { Topology } from "../../../model/topology.js";
import { type Access, adminAccess, type Plugin, routeTo } from "../../../operate/access.js";
import type { Login, LoginOptions } from "../../../operate/commands.js";
import { readCaCertificate, readDeployment } from "../../../operate/deployment.js";
import { operatorOf } from "../../../operate/operator.js";

const DAY_MS = 24 * 3_600_000;
const KUBELOGIN_HINT = "Install kubelogin with kubectl krew install oidc-login";

export async function adminLogin(topology: Topology, options: LoginOptions): Promise<Login> {
  const access = await adminAccess(topology, options);
  const expiry = access.credential.expires.toISOString().replace(/\.\d+Z/, "Z");
  const isLong = options.lifetimeMs > DAY_MS;
  return {
    access,
    summary: `Its administrator's credential expires at ${expiry}.`,
    notes: isLong ? ["Kubernetes cannot revoke a certificate, so keep this file safe until then."] : [],
  };
}

export async function oidcLogin(topology: Topology, { server }: LoginOptions): Promise<Login> {
  const { oidc } = topology.kubeadm;
  if (!oidc) {
    const remedy = "Give it one in the Platform, or with oidcIssuerURL and oidcClientID in spec.kubeAPIServer.";
    throw InputError.at(Place.ofOption("--oidc"), `the manifests name no OIDC issuer for ${topology.name}`, remedy);
  }
  const summary = `kubectl will open a browser for you to sign in. ${KUBELOGIN_HINT}.`;
  return { access: await accessThrough(kubelogin(oidc), topology, server), summary, notes: [] };
}

export async function iamLogin(topology: Topology, { server }: LoginOptions): Promise<Login> {
  const { plugin } = operatorOf(topology).iamSignIn ?? {};
  if (!plugin) {
    const message = `${topology.name} does not accept its cloud's identities`;
    throw InputError.at(Place.ofOption("--iam"), message, "Give it an authenticator under spec.authentication.");
  }
  const summary = `kubectl will sign in with your cloud credentials. ${plugin.installHint}.`;
  return { access: await accessThrough(plugin, topology, server), summary, notes: [] };
}

/** Access that holds no secret and needs none: kubectl gets a token from the plug-in. */
async function accessThrough(
  credential: Plugin,
  topology: Topology,
  server: string | undefined,
): Promise<Access<Plugin>> {
  const certified = server === undefined ? certifiedEndpoint(topology) : undefined;
  if (certified) return { server: certified, serverName: undefined, ca: undefined, credential };

  const store = await operatorOf(topology).openStore();
  try {
    const deployment = await readDeployment(store, topology);
    const ca = await readCaCertificate(store, topology.name, deployment);
    return { ...routeTo(topology, deployment, server), ca, credential };
  } finally {
    store.close();
  }
}

/**
 * Unlike a client certificate, a token passes through a load balancer that terminates TLS.
 * No certificate covers the load balancer's own DNS name.
 */
function certifiedEndpoint({ api: { balancer, publicName } }: Topology): string | undefined {
  const listener = balancer?.listeners.find(({ tls }) => tls !== null);
  return listener && publicName !== null ? new URL(`https://${publicName}:${listener.port}`).origin : undefined;
}

function kubelogin({ issuerUrl, clientId, caBundle, extraScopes }: Oidc): Plugin {
  return {
    apiVersion: "client.authentication.k8s.io/v1",
    // By its own name rather than through kubectl, so that a client that misses it shows the hint.
    command: "kubectl-oidc_login",
    args: [
      "get-token",
      `--oidc-issuer-url=${issuerUrl}`,
      `--oidc-client-id=${clientId}`,
      // With no client secret, only PKCE ties the code to this client, so it is not left to discovery.
      "--oidc-pkce-method=S256",
      ...extraScopes.map((scope) => `--oidc-extra-scope=${scope}`),
      ...(caBundle === null ? [] : [`--certificate-authority-data=${btoa(caBundle)}`]),
    ],
    interactiveMode: "IfAvailable",
    installHint: KUBELOGIN_HINT,
  };
}
