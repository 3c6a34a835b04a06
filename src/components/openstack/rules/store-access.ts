import { concat, type Text } from "../../../graph/value.js";
import { COPIED_FOLDERS, type StoreArea, storeAreas } from "../../../model/store.js";
import type { Role, Topology } from "../../../model/topology.js";
import { SWIFT_ACCOUNT_PATH } from "../../../providers/openstack/resources.js";

export type StoreRule = { readonly service: string; readonly method: string; readonly path: Text };

/** Keystone's API takes 225 characters, but its database only these. */
export const LONGEST_RULE_PATH = 128;

const AREAS: readonly StoreArea[] = Object.values(storeAreas);
const [READ, WRITE] = [["GET"], ["PUT", "DELETE"]];

/** Swift has no permissions within a container, so the credentials' access rules keep nodes from the keys. */
export function storeAccessRules({ store }: Topology, container: Text, role: Role): StoreRule[] {
  const ofAreas = AREAS.flatMap(({ folder, readers, writers }) =>
    allow(concat(container, `/${store.prefix}${folder}**`), [
      ...(readers.includes(role) ? READ : []),
      ...(writers.includes(role) ? WRITE : []),
    ]),
  );
  // That shows a container's counts and no object. It tells a missing object from a missing container.
  return [...ofAreas, ...allow(container, ["HEAD"])];
}

/** For the masters. */
export function copyAccessRules({ backup }: Topology): StoreRule[] {
  if (!backup?.copy) return [];
  const { bucket, prefix } = backup.copy;
  const folders = COPIED_FOLDERS.flatMap((folder) => allow(`${bucket}/${prefix}${folder}**`, [...READ, ...WRITE]));
  return [...folders, ...allow(bucket, ["HEAD"])];
}

function allow(path: Text, methods: readonly string[]): StoreRule[] {
  return methods.map((method) => ({ service: "object-store", method, path: concat(SWIFT_ACCOUNT_PATH, path) }));
}
