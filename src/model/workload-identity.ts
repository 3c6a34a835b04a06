import { sortedBy } from "../base/order.js";
import type { Placed } from "../manifest/cluster-manifest.js";
import type { Context } from "./cloud.js";
import { parseBucketUrl } from "./store.js";
import type { ServiceAccount, Store, WorkloadIdentity } from "./topology.js";

/** Under the issuer's URL, and the discovery folder. */
export const DISCOVERY_DOCUMENTS = [".well-known/openid-configuration", "openid/v1/jwks"] as const;

export function resolveWorkloadIdentity(
  context: Context,
  clusterRegion: string,
  store: Store,
): WorkloadIdentity | null {
  const { spec, place, cloud, problems } = context;
  const federation = cloud.profile.workloadIdentity;
  if (!federation) return null;
  const { discoveryStore } = spec.serviceAccountIssuerDiscovery ?? {};
  const accounts = federation.accounts(context);
  if (!discoveryStore) {
    warnOfMissingIssuer(context, accounts);
    return null;
  }

  const at = place.at("serviceAccountIssuerDiscovery", "discoveryStore");
  const { bucket, prefix } = parseBucketUrl(context, discoveryStore, at);
  const { create: isCreated = false, region = clusterRegion } = spec.keelson?.discoveryBucket ?? {};
  const regionAt = place.at("keelson", "discoveryBucket", "region");
  if (region !== clusterRegion && isCreated) {
    problems.error(regionAt, `a new bucket is made in the cluster's region, ${clusterRegion}`, "Remove this.");
  } else if (region !== clusterRegion && !cloud.profile.isRegion(region)) {
    problems.error(regionAt, `${JSON.stringify(region)} is not a region`, `Write it like ${clusterRegion}.`);
  }
  if (bucket === store.bucket) {
    const message = `${bucket} also holds the cluster's private keys, so it should allow no public access`;
    problems[isCreated ? "error" : "warn"](at, message, "Give discoveryStore a bucket of its own.");
  }

  const published = `${federation.bucketUrl(bucket, region)}/${prefix}`.slice(0, -1);
  const distinct = new Map(
    accounts.map(({ value: { namespace, name } }) => [`${namespace}/${name}`, { namespace, name }]),
  );
  return {
    issuer: ownIssuer(context) ?? published,
    discovery: { bucket, prefix, region, isCreated },
    forAddons: spec.iam?.useServiceAccountExternalPermissions ?? false,
    accounts: sortedBy(distinct, ([key]) => key).map(([, account]) => account),
  };
}

/** The user's own issuer is a name for the bucket's folder, as when a CDN serves it. */
function ownIssuer({ spec, place, problems }: Context): string | undefined {
  const written: Readonly<Record<string, unknown>> = spec.kubeAPIServer ?? {};
  const issuer = written.serviceAccountIssuer;
  if (typeof issuer !== "string" || issuer === "") return undefined;
  if (!/^https:\/\/[\w.-]+(\/[\w.~-]+)*$/.test(issuer)) {
    problems.error(
      place.at("kubeAPIServer", "serviceAccountIssuer"),
      `the cloud cannot fetch keys from the issuer ${JSON.stringify(issuer)}`,
      "Move it to additionalServiceAccountIssuers, or give an https:// URL that serves discoveryStore, without a last slash.",
    );
  }
  return issuer;
}

function warnOfMissingIssuer(context: Context, accounts: readonly Placed<ServiceAccount>[]): void {
  const { spec, place, cloud, problems } = context;
  const remedy = `Set spec.serviceAccountIssuerDiscovery.discoveryStore to ${cloud.profile.storeScheme}://BUCKET/FOLDER.`;
  const places = [
    accounts[0]?.place,
    spec.iam?.useServiceAccountExternalPermissions && place.at("iam", "useServiceAccountExternalPermissions"),
    Object.values(spec.serviceAccountIssuerDiscovery ?? {}).includes(true) && place.at("serviceAccountIssuerDiscovery"),
    spec.keelson?.discoveryBucket && place.at("keelson", "discoveryBucket"),
  ];
  for (const at of places) {
    if (at) problems.warn(at, "the cloud cannot verify pods' tokens, so no service account gets a role", remedy);
  }
}
