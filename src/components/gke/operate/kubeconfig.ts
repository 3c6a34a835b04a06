import * as z from "zod";
import { parseJson } from "../../../base/json.js";
import { InputError, Place } from "../../../base/problems.js";
import type { Access, Plugin } from "../../../operate/access.js";
import type { Login, LoginOptions } from "../../../operate/commands.js";
import { errorMessageOf, openGoogle } from "../../google/operate/client.js";
import { containerUrl } from "../../google/operate/endpoints.js";
import type { GkeTopology } from "../model/types.js";
import { AUTH_PLUGIN } from "./plugin.js";

const readyCluster = z.object({
  endpoint: z.string().min(1),
  masterAuth: z.object({ clusterCaCertificate: z.base64().min(1) }),
});

export async function gkeLogin(topology: GkeTopology, { server, isLifetimeChosen }: LoginOptions): Promise<Login> {
  const access = await gkeAccess(topology, server);
  return {
    access,
    summary: `kubectl signs in through ${access.credential.command}, with the IAM permissions of your Google account.`,
    notes: isLifetimeChosen ? ["--admin has no effect on GKE, where Google issues the tokens."] : [],
  };
}

/** Asks GKE where the cluster is. The kubeconfig gets no credential: kubectl asks gcloud for one each time. */
async function gkeAccess(topology: GkeTopology, server: string | undefined): Promise<Access<Plugin>> {
  const { name, project, location, impersonateServiceAccount: account } = topology;
  const place = Place.ofOption(name);
  const path = `projects/${project}/locations/${location}/clusters/${name}`;
  const answer = await (await openGoogle(name, account)).get(containerUrl(path));
  if (answer.status === 404) {
    const remedy = topology.cluster ? "Apply its Terraform, CDKTF or Pulumi." : "Check its project and location.";
    throw InputError.at(place, `this cluster is not deployed: there is no ${path}`, remedy);
  }
  if (answer.status !== 200) {
    const remedy = "Check that you are signed in with container.clusters.get, which roles/container.clusterViewer has.";
    throw InputError.at(
      place,
      `could not read ${path}: ${errorMessageOf(answer)}`,
      answer.status < 429 ? remedy : "Try again.",
    );
  }
  const cluster = readyCluster.safeParse(parseJson(answer.text)).data;
  if (!cluster) {
    const remedy = "If the cluster is still being created, try again in a few minutes.";
    throw InputError.at(place, `the answer for ${path} has no endpoint and certificate`, remedy);
  }
  return {
    server: server ?? `https://${cluster.endpoint}`,
    serverName: server === undefined ? undefined : cluster.endpoint,
    ca: atob(cluster.masterAuth.clusterCaCertificate),
    credential: AUTH_PLUGIN,
  };
}
