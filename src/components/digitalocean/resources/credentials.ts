import { SecretInput, type Text } from "../../../graph/value.js";
import { currentGeneration, generationsOf } from "../../../model/standalone.js";
import type { Role } from "../../../model/topology.js";
import { found } from "../../stack.js";
import type { DigitalOceanStack } from "../facts.js";
import { CLUSTER_TOKEN_INPUT, resourceName } from "../names.js";
import type { Store } from "./store.js";

/** The variables in a new droplet's user data. */
export type Credentials = (role: Role) => Readonly<Record<string, Text>>;

interface Key {
  readonly id: Text;
  readonly secret: Text;
}

/** The API makes no tokens, so the user gives this one. Its description is part of the masters' template hash. */
const TOKEN = new SecretInput(
  CLUSTER_TOKEN_INPUT,
  "A DigitalOcean API token for the cluster's masters and controllers.",
);

export function addCredentials(stack: DigitalOceanStack, store: Store): Credentials {
  const { bucket: existing } = stack.topology.store;
  const copyBucket = stack.topology.backup?.copy?.bucket;
  // A key's grants cannot be changed. So a bucket that the manifest names is part of the key's address.
  const holder = existing === null ? (["masters"] as const) : (["masters", existing] as const);
  const masters = addKeys(stack, holder, "readwrite", [store.masters, store.nodes]);
  const nodes = addKeys(stack, ["nodes"], "read", [store.nodes]);
  const copies = copyBucket && {
    KEELSON_SPACES_COPY_BUCKET: copyBucket,
    ...variables("KEELSON_SPACES_COPY", addKeys(stack, ["copies", copyBucket], "readwrite", [copyBucket])),
  };
  return (role) =>
    role === "master"
      ? {
          ...variables("KEELSON_SPACES", masters),
          ...copies,
          KEELSON_DO_TOKEN: TOKEN,
        }
      : variables("KEELSON_SPACES", nodes);
}

function variables(prefix: string, { id, secret }: Key): Record<string, Text> {
  return { [`${prefix}_KEY`]: id, [`${prefix}_SECRET`]: secret };
}

/** Adds a key for each generation, and gives the newest. */
function addKeys(
  stack: DigitalOceanStack,
  holder: readonly [string, ...string[]],
  permission: "read" | "readwrite",
  buckets: readonly Text[],
): Key {
  const { topology } = stack;
  const grant = buckets.map((bucket) => ({ bucket, permission }));
  const keys = generationsOf(topology).map((generation) => {
    const args = { name: resourceName(topology.name, holder[0], String(generation)), grant };
    const key = stack.component("Identity").resource("digitalocean_spaces_key", [...holder, String(generation)], args);
    return [generation, { id: key.ref("accessKey"), secret: key.ref("secretKey") }] as const;
  });
  return found(new Map(keys), currentGeneration(topology));
}
