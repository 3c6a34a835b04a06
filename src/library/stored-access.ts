// Access to a cluster whose keys are in its store. This is imported only when a kubeconfig is asked for.

import * as z from "zod";
import { parseJson } from "../base/json.js";
import { InputError, Place } from "../base/problems.js";
import { librarySupport } from "../components/library.js";
import type { StoreAddress } from "../components/library-support.js";
import type { Topology } from "../model/topology.js";
import { type Access, routeTo } from "../operate/access.js";
import { issueAdminCredential } from "../operate/credential.js";
import { type Deployment, readCa, readDeployment } from "../operate/deployment.js";
import { awaitFirstBoot, type FirstBootOptions, findCaCertificate } from "../operate/first-boot.js";
import type { Store } from "../operate/store.js";

export { FIRST_BOOT_MS } from "../operate/first-boot.js";

/** A client runs the program again when its certificate expires. */
const LIFETIME_MS = 3_600_000;

const addressSchema = z.object({
  name: z.string(),
  cloud: z.string(),
  region: z.string(),
  store: z.object({
    bucket: z.string().nullable(),
    prefix: z.string(),
    region: z.string(),
    administrators: z.array(z.string()),
  }),
  cloudFacts: z.looseObject({}),
});

type Route = Omit<Access, "credential">;

/** `address` is a `StoreAddress` as JSON. */
async function inStore<T>(
  address: string,
  use: (store: Store, deployment: Deployment, cluster: string) => Promise<T>,
): Promise<T> {
  const parsed: StoreAddress | undefined = addressSchema.safeParse(parseJson(address)).data;
  const openStore = librarySupport.get(parsed?.cloud ?? "")?.openStore;
  if (!parsed || !openStore) {
    const remedy = "It serves the kubeconfig of a Pulumi program. For one of your own, run keelson export kubeconfig.";
    throw InputError.at(Place.ofOption("keelson-credential"), "the argument is not the address of a store", remedy);
  }
  // The cloud wrote these facts itself.
  const store = await openStore(parsed as StoreAddress<never>);
  try {
    return await use(store, await readDeployment(store, parsed), parsed.name);
  } finally {
    store.close();
  }
}

export function awaitRoute(topology: Topology, address: string, options: FirstBootOptions): Promise<Route> {
  return inStore(address, async (store, deployment) => ({
    ...routeTo(topology, deployment, options.server),
    ca: await awaitFirstBoot(topology, store, deployment, options),
  }));
}

/** Looks once, and never calls the API. */
export function readRoute(topology: Topology, address: string, server: string | undefined): Promise<Route> {
  return inStore(address, async (store, deployment, cluster) => {
    const ca = await findCaCertificate(store, cluster, deployment);
    if (ca !== undefined) return { ...routeTo(topology, deployment, server), ca };
    throw InputError.at(Place.ofOption(cluster), "no master has made the CA yet", "An update waits for that.");
  });
}

/** What a client of Kubernetes expects of a credential plug-in. The CA's key is only ever held in memory. */
export function execCredential(address: string): Promise<object> {
  return inStore(address, async (store, deployment, cluster) => {
    const ca = await readCa(store, cluster, deployment);
    const { certificate, key, expires } = await issueAdminCredential(ca, `keelson:${store.caller}`, LIFETIME_MS);
    return {
      apiVersion: "client.authentication.k8s.io/v1",
      kind: "ExecCredential",
      status: { expirationTimestamp: expires.toISOString(), clientCertificateData: certificate, clientKeyData: key },
    };
  });
}
