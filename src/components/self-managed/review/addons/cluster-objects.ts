import type { Addon, CustomAddon } from "../../../../model/addons/types.js";
import type { Topology } from "../../../../model/topology.js";
import { type Fields, textAt } from "../documents.js";

/** A Kubernetes object of an add-on. */
export interface ClusterObject {
  readonly addon: string;
  /** Whether the user wrote it, rather than Keelson. */
  readonly isCustom: boolean;
  readonly kind: string;
  readonly name: string;
  /** Empty for the kinds that the review knows to have none. */
  readonly namespace: string;
  readonly fields: Fields;
}

/** By `keyOf`. */
type ClusterObjects = ReadonlyMap<string, ClusterObject>;

const CLUSTER_WIDE = /^(Cluster|Namespace$|PersistentVolume$|CustomResourceDefinition$|(Validating|Mutating)[A-Z])/;

export function keyOf({ kind, namespace, name }: Pick<ClusterObject, "kind" | "namespace" | "name">): string {
  return `${kind}/${namespace}/${name}`;
}

export function titleOf({ kind, name }: ClusterObject): string {
  return `${kind} ${name}`;
}

export function addonsOf({ addons }: Topology): (Addon | CustomAddon)[] {
  return [...addons.installed, ...addons.custom];
}

export function isBuiltIn(addon: Addon | CustomAddon): addon is Addon {
  return "version" in addon;
}

/** Every add-on's objects, in the order in which they are applied. Two add-ons may have one of the same key. */
export function objectsOf(topology: Topology): ClusterObject[] {
  return addonsOf(topology).flatMap((addon) =>
    addon.objects.map((object) => {
      const kind = textAt(object, "kind");
      return {
        addon: addon.name,
        isCustom: !isBuiltIn(addon),
        kind,
        name: textAt(object, "metadata", "name"),
        namespace: CLUSTER_WIDE.test(kind) ? "" : textAt(object, "metadata", "namespace") || "default",
        fields: { ...object },
      };
    }),
  );
}

export function byKey(objects: readonly ClusterObject[]): ClusterObjects {
  return new Map(objects.map((object) => [keyOf(object), object]));
}
