// Reads a cluster from Google's APIs. Every request is a GET.

import * as z from "zod";
import { parseJson } from "../../../base/json.js";
import { InputError, Place, type Problems } from "../../../base/problems.js";
import { chooseFrom } from "../../../base/suggest.js";
import {
  errorMessageOf,
  type GoogleClient,
  type GoogleResponse,
  isThrottled,
  openGoogle,
} from "../../google/operate/client.js";
import { computeEndpoint, containerUrl } from "../../google/operate/endpoints.js";
import { type Description, type LivePool, ownPools, parseCluster } from "./live.js";

export interface Wanted {
  readonly name: string;
  readonly project: string;
  /** Without one, the project is searched. */
  readonly location: string | undefined;
}

type Reader = Pick<GoogleClient, "get">;

const listing = z.object({
  clusters: z.array(z.object({ name: z.string(), location: z.string() })).default([]),
  missingZones: z.array(z.string()).default([]),
});
const instanceGroup = z.object({ targetSize: z.int().default(0) });
const INSTANCE_GROUP = /projects\/[\w.:-]+\/zones\/[\w-]+\/instanceGroupManagers\/[\w-]+$/;

export async function describeLive(wanted: Wanted, account: string | null, problems: Problems): Promise<Description> {
  const google = await openGoogle(wanted.name, account, "leave out --impersonate-service-account");
  const location = wanted.location ?? (await findLocation(google, wanted));
  const path = `projects/${wanted.project}/locations/${location}/clusters/${wanted.name}`;
  const answer = await google.get(containerUrl(path));
  if (answer.status === 404 || answer.status === 400) await explainAbsence(google, wanted, answer);
  const place = Place.ofOption(wanted.name);
  const described = parseCluster(bodyOf(answer, z.unknown(), path, "container.clusters.get", place), place, problems);

  const sizes = new Map<string, number[]>();
  for (const pool of ownPools(described.cluster)) {
    if (!pool.autoscaling?.enabled) sizes.set(pool.name, await sizesOf(google, pool, place));
  }
  return { project: wanted.project, ...described, sizes };
}

/** A pool's `initialNodeCount` does not follow every resize, so this asks where the provider does. */
function sizesOf(google: Reader, { instanceGroupUrls = [] }: LivePool, place: Place): Promise<number[]> {
  // Only the path is used, so that an answer cannot send the token to another host.
  const paths = instanceGroupUrls.flatMap((url) => INSTANCE_GROUP.exec(url)?.[0] ?? []);
  const sizeAt = async (path: string): Promise<number> =>
    bodyOf(await google.get(computeEndpoint() + path), instanceGroup, path, "compute.instanceGroupManagers.get", place)
      .targetSize;
  return Promise.all(paths.map(sizeAt));
}

const allClustersOf = (project: string): string => `projects/${project}/locations/-/clusters`;

async function findLocation(google: Reader, wanted: Wanted): Promise<string> {
  const { name, project } = wanted;
  const [path, place] = [allClustersOf(project), Place.ofOption(name)];
  const found = bodyOf(await google.get(containerUrl(path)), listing, path, "container.clusters.list", place);
  const [location, ...others] = locationsOf(name, found);
  if (others.length > 0) {
    const message = `${project} has a cluster of this name in each of ${[location, ...others].join(", ")}`;
    throw InputError.at(place, message, "Choose one with --location.");
  }
  if (found.missingZones.length > 0) {
    throw InputError.at(place, `GKE could not search ${found.missingZones.join(", ")}`, "Give --location.");
  }
  if (location === undefined) throw notInProject(wanted, found);
  return location;
}

/** Says where the cluster is instead, if the caller may list the project's clusters. */
async function explainAbsence(google: Reader, wanted: Wanted, answer: GoogleResponse): Promise<never> {
  const { name, project, location } = wanted;
  const place = Place.ofOption(name);
  const listed = await google.get(containerUrl(allClustersOf(project)));
  const found = listed.status === 200 ? listing.safeParse(parseJson(listed.text)).data : undefined;
  const locations = found ? locationsOf(name, found) : [];
  if (found && locations.length === 0) throw notInProject(wanted, found);
  if (found && !locations.includes(location ?? "")) {
    const message = `this cluster is in ${locations.join(" and ")}, not in ${location}`;
    throw InputError.at(place, message, `Give --location ${locations[0]}.`);
  }
  const remedy = "gcloud container clusters list shows each cluster's name and location.";
  throw InputError.at(place, `could not find it in ${location} of ${project}: ${errorMessageOf(answer)}`, remedy);
}

function locationsOf(name: string, { clusters }: z.infer<typeof listing>): string[] {
  return clusters.filter((cluster) => cluster.name === name).map(({ location }) => location);
}

function notInProject({ name, project }: Wanted, { clusters }: z.infer<typeof listing>): InputError {
  const names = clusters.map((cluster) => cluster.name);
  const remedy = names.length > 0 ? chooseFrom(name, names) : "It has none at all. Check --project.";
  return InputError.at(Place.ofOption(name), `the project ${project} has no cluster of this name`, remedy);
}

function bodyOf<T>(answer: GoogleResponse, schema: z.ZodType<T>, path: string, permission: string, place: Place): T {
  if (answer.status !== 200) {
    throw InputError.at(place, `could not read ${path}: ${errorMessageOf(answer)}`, remedyFor(answer, permission));
  }
  const json = parseJson(answer.text);
  const parsed = schema.safeParse(json);
  if (json !== undefined && parsed.success) return parsed.data;
  throw InputError.at(place, `the answer for ${path} is not Google's`, "Check any proxy or custom endpoint.");
}

function remedyFor(answer: GoogleResponse, permission: string): string {
  if (answer.status === 401) return "Run gcloud auth application-default login, or renew GOOGLE_OAUTH_ACCESS_TOKEN.";
  if (answer.status >= 500 || isThrottled(answer)) return "Try again.";
  if (answer.status === 403) return `Check --project, and that you are signed in with ${permission}.`;
  return "Check --project and --location. If the cluster is being changed, try again afterwards.";
}
