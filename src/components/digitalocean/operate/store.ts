import type { BackupCopy } from "../../../model/topology.js";
import type { Store } from "../../../operate/store.js";
import type { StoreAddress } from "../../library-support.js";
import { compatibleClient } from "../../s3/operate/compatible.js";
import { type Bucket, s3Store } from "../../s3/operate/store.js";
import { type Buckets, bucketsOf, holderOf, spacesRegionOf } from "../names.js";
import { spacesSettings } from "./environment.js";

/** One region of Spaces, with the user's access key. */
export interface Spaces {
  readonly endpoint: string;
  /** The key's ID, which is no secret. */
  readonly caller: string;
  bucket(name: string): Bucket;
  /** What to do about an error with that code, if it concerns the key. */
  remedyFor(code: string, bucket: string): string | undefined;
  close(): void;
}

export function openSpaces(region: string): Spaces {
  const settings = spacesSettings(region);
  const client = compatibleClient(settings);
  const caller = settings.credentials.accessKeyId;
  return {
    endpoint: settings.endpoint,
    caller,
    bucket: (name) => ({ client, Bucket: name }),
    remedyFor(code, bucket) {
      if (code === "InvalidAccessKeyId") return "Check SPACES_ACCESS_KEY_ID: the key may have been deleted.";
      if (code === "SignatureDoesNotMatch") return `Check that SPACES_SECRET_ACCESS_KEY is the secret of ${caller}.`;
      if (code !== "AccessDenied") return undefined;
      return `Use a Spaces access key of the team that owns ${bucket}, with full access or with that bucket among its own.`;
    },
    close: () => client.destroy(),
  };
}

export function openSpacesStore(address: StoreAddress): Store {
  const buckets = bucketsOf(address);
  const { prefix } = address.store;
  const holder = (key: string): keyof Buckets => holderOf(address, prefix + key);
  return storeIn(spacesRegionOf(address), prefix, (key) => buckets[holder(key)]);
}

/** Only masters read the second bucket, so all of it is in one. */
export function openSpacesCopy(copy: BackupCopy): Store {
  return storeIn(spacesRegionOf({ store: { ...copy, administrators: [] } }), copy.prefix, () => copy.bucket);
}

function storeIn(region: string, prefix: string, nameFor: (key: string) => string): Store {
  const { caller, bucket, remedyFor, close } = openSpaces(region);
  return s3Store({
    prefix,
    bucketOf: (key) => bucket(nameFor(key)),
    caller,
    remedyFor: (code, _, key) => remedyFor(code, nameFor(key)),
    // Spaces answers for a bucket of another region as for one that does not exist.
    whyEmpty: `check that its buckets are in ${region}`,
    close,
  });
}
