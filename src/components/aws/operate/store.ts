import { S3Client } from "@aws-sdk/client-s3";
import { storeAreas } from "../../../model/store.js";
import type { Store } from "../../../operate/store.js";
import { type Bucket, s3Store } from "../../s3/operate/store.js";
import { bucketName } from "../names.js";
import { requestHandler } from "./calls.js";
import { type AwsAddress, openSession, principalOf, type Session, WITHOUT_ROLE } from "./session.js";

export function openBucket({ name, region, store, cloudFacts }: AwsAddress, { account, credentials }: Session): Bucket {
  const owner = cloudFacts.accountId ?? account;
  const Bucket = store.bucket ?? generatedBucket(name, owner, region);
  // A generated name can be guessed, so another account could create the bucket first and supply its own API endpoint.
  const ExpectedBucketOwner = store.bucket === null ? owner : undefined;
  // As in the boot program: a custom endpoint seldom has a host name for each bucket.
  const forcePathStyle = Boolean(process.env.AWS_ENDPOINT_URL);
  const client = new S3Client({ region: store.region, credentials, requestHandler, forcePathStyle });
  return { client, Bucket, ExpectedBucketOwner };
}

/** `regionField` is where the manifest gives the bucket's region, under `spec.keelson`. */
export async function openAwsStore(topology: AwsAddress, regionField = "storeRegion"): Promise<Store> {
  const { store } = topology;
  const session = await openSession(topology);
  const { caller } = session;
  const bucket = openBucket(topology, session);
  return s3Store({
    prefix: store.prefix,
    bucketOf: () => bucket,
    caller,
    remedyFor(code, access, key) {
      if (code === "AccessDenied") {
        return access === "read" ? accessRemedy(topology, caller, key) : `${caller} needs s3:PutObject on it.`;
      }
      const isElsewhere = code === "PermanentRedirect" || code === "AuthorizationHeaderMalformed";
      return isElsewhere
        ? `The bucket is not in ${store.region}. Set spec.keelson.${regionField} to its region.`
        : undefined;
    },
    whyEmpty: `check that ${caller} is in the right account`,
    close: () => bucket.client.destroy(),
  });
}

function generatedBucket(cluster: string, account: string, region: string): string {
  const name = bucketName(cluster, account, region);
  if (typeof name !== "string") throw new Error("A bucket's name is made of literals.");
  return name;
}

function accessRemedy({ store, cloudFacts }: AwsAddress, caller: string, key: string): string {
  const principal = principalOf(caller);
  const isGuarded = store.bucket === null && key.startsWith(storeAreas.secrets.folder);
  const path = principal === caller ? "" : " (with the role's path, if it has one)";
  return [
    isGuarded && !store.administrators.includes(principal)
      ? `Add ${principal}${path} to spec.keelson.administrators, then apply.`
      : "Check that these are the right credentials, and that the latest manifest has been applied.",
    "You need s3:GetObject; without s3:ListBucket, S3 also denies an object that does not exist yet.",
    ...(store.kmsKey ? [`You also need kms:Decrypt on ${store.kmsKey}.`] : []),
    ...(cloudFacts.assumeRole ? [WITHOUT_ROLE] : []),
  ].join(" ");
}
