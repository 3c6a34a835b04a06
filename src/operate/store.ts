/** A deployed cluster's store, accessed with the user's credentials. Keys are relative to the store's prefix. */
export interface StoreReader {
  /** The user's identity in the cloud. */
  readonly caller: string;
  /** What to do when an applied cluster's store seems empty, as the end of a sentence. */
  readonly whyEmpty: string;
  /** The URL of a key, with the bucket and prefix. */
  url(key: string): string;
  /** Undefined only when the cloud says that there is no such object or bucket. Other failures are an `InputError`. */
  read(key: string): Promise<string | undefined>;
  close(): void;
}

export function writeJson(store: Store, key: string, value: object): Promise<void> {
  return store.write(key, jsonText(value));
}

/** The store keeps every version, so what is written often should be written only when it differs. */
export async function writeChangedJson(store: Store, key: string, value: object): Promise<void> {
  if ((await store.read(key)) !== jsonText(value)) await writeJson(store, key, value);
}

function jsonText(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

export interface Store extends StoreReader {
  /** Replaces the object. A failure is an `InputError`. */
  write(key: string, text: string): Promise<void>;
}
