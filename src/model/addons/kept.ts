// What masters spare when they delete an add-on's objects. They get these lists in the bundle, and a review reads them.

/** Deleting one of these can destroy data, or the password that opens it. */
export const DATA_KINDS: readonly string[] = [
  "CustomResourceDefinition",
  "Namespace",
  "PersistentVolume",
  "PersistentVolumeClaim",
  "Secret",
  "VolumeSnapshot",
  "VolumeSnapshotContent",
];

const SUFFIXED = `admissionregistration apiextensions apiregistration certificates coordination discovery
  flowcontrol.apiserver networking node rbac.authorization resource scheduling storage`.split(/\s+/);

/** Kubernetes' own API groups. An object of any other is a custom resource, which may stand for a database. */
export const BUILT_IN_GROUPS: readonly string[] = [
  ...["", "apps", "autoscaling", "batch", "policy"],
  ...SUFFIXED.map((group) => `${group}.k8s.io`),
];

export function isCustomResource(apiVersion: string): boolean {
  return !BUILT_IN_GROUPS.includes(apiVersion.split("/").slice(0, -1).join(""));
}
