import { isSame } from "../../../../base/record.js";
import { DATA_KINDS } from "../../../../model/addons/kept.js";
import { SYSTEM_NAMESPACE } from "../../../../model/addons/objects.js";
import type { Harm } from "../../../../model/meanings.js";
import { type Concern, concern, grave, mild, unjudged } from "../concerns.js";
import { at, type Fields, mappingsAt, textAt, textsAt } from "../documents.js";
import { fieldEntries } from "../settings/entries.js";
import { isLaxer } from "../settings/policies.js";
import { type ClusterObject, titleOf } from "./cluster-objects.js";
import { isBinding, isBuiltInRole, isRole } from "./grants.js";

/** Says what an object does that is worth a finding. It is reported when the object did not do that before. */
type Trait = (object: ClusterObject) => Harm | false;

/** `export kubeconfig` and the masters rely on these. */
const ADMIN_BINDINGS = ["kubeadm:cluster-admins", "cluster-admin"];
/** kubeadm and Keelson keep the cluster's settings in these, and the API server whom add-ons' servers trust. */
const SETTINGS_MAPS = ["kubeadm-config", "kubelet-config", "keelson", "extension-apiserver-authentication"];

const isAdminAccess = (object: ClusterObject): boolean =>
  (object.kind === "ClusterRoleBinding" && ADMIN_BINDINGS.includes(object.name)) ||
  (object.kind === "ClusterRole" && object.name === "cluster-admin");

const TRAITS: readonly Trait[] = [
  (object) => isAdminAccess(object) && grave("locked-out", "It replaces what gives administrators their permissions."),
  ({ kind, fields }) =>
    kind.endsWith("WebhookConfiguration") &&
    mappingsAt(fields, "webhooks").some(blocksEverything) &&
    grave("locked-out", "While its webhook is down, the API refuses every write, even to bring the webhook back."),
  ({ kind, fields }) =>
    kind === "PersistentVolume" &&
    textAt(fields, "spec", "persistentVolumeReclaimPolicy") === "Delete" &&
    mild("data-loss", "Its disk is deleted with its claim."),
  ({ fields }) =>
    reachesHost(fields) && mild("access-widened", "Its pods have the run of the machines that they are on."),
];

function blocksEverything(webhook: Fields): boolean {
  const isEmpty = (key: string): boolean => fieldEntries(at(webhook, key)).every(({ value }) => value === "");
  const isWild = (rule: Fields, key: string): boolean => textsAt(rule, key).some((item) => /^\*(\/\*)?$/.test(item));
  return (
    webhook.failurePolicy !== "Ignore" &&
    ["namespaceSelector", "objectSelector", "matchConditions"].every(isEmpty) &&
    mappingsAt(webhook, "rules").some((rule) => isWild(rule, "apiGroups") && isWild(rule, "resources"))
  );
}

function reachesHost(fields: Fields): boolean {
  return fieldEntries(fields.spec).some(
    ({ name, value }) =>
      (/(^|\.)(securityContext\.privileged|hostPID|hostNetwork)$/.test(name) && value === "true") ||
      (name.endsWith("hostPath.path") && /^\/($|etc\b|mnt\b|root\b|var\/lib\b|(var\/)?run\/containerd)/.test(value)),
  );
}

/** An object that is new or edited. What roles and bindings grant is judged across all of them. */
export function judgeObject(was: ClusterObject | undefined, now: ClusterObject): Concern[] {
  if (was && isSame(was.fields, now.fields)) return [];
  const { addon, kind, name, namespace } = now;
  const event = `The add-on ${addon} ${was ? "changes" : "applies"} the ${titleOf(now)}`;
  const harms = [
    ...TRAITS.map((trait) => (isAdminAccess(now) || !was || !trait(was)) && trait(now)),
    kind === "ConfigMap" &&
      namespace === SYSTEM_NAMESPACE &&
      SETTINGS_MAPS.includes(name) &&
      grave("not-judged", "It can replace settings that the review judges, and was not judged itself."),
    was !== undefined && loosening(was, now),
  ].filter((harm) => harm !== false);
  const isRbac = (isRole(now) && !isBuiltInRole(now)) || isBinding(now);
  return [
    ...harms.map((harm) => concern(harm, addon, event, [addon])),
    ...(isRbac ? [] : [unjudged(addon, titleOf(now), [addon])]),
  ];
}

function loosening(was: ClusterObject, now: ClusterObject): Harm | false {
  const both = (read: (fields: Fields) => string): [string, string] => [read(was.fields), read(now.fields)];
  if (now.kind === "Namespace") {
    const levels = both((fields) => textAt(fields, "metadata", "labels", "pod-security.kubernetes.io/enforce"));
    return isLaxer(...levels) && grave("protection-removed", `Pod Security no longer enforces ${levels[0]} there.`);
  }
  if (now.kind === "CustomResourceDefinition") {
    const stored = mappingsAt(was.fields, "spec", "versions").find(({ storage }) => storage === true)?.name;
    const isKept = mappingsAt(now.fields, "spec", "versions").some(({ name }) => name === stored);
    return (
      stored !== undefined && !isKept && grave("data-loss", `It drops ${stored}, in which its objects are stored.`)
    );
  }
  if (now.kind === "NetworkPolicy") {
    // A rule that is empty matches all traffic.
    const admitsAll = ({ fields }: ClusterObject): boolean =>
      mappingsAt(fields, "spec", "ingress").some((rule) => Object.keys(rule).length === 0);
    return admitsAll(now) && !admitsAll(was) && grave("protection-removed", "It now admits all traffic.");
  }
  if (now.kind === "ValidatingAdmissionPolicyBinding") {
    const [denied, denies] = both((fields) => textsAt(fields, "spec", "validationActions").join()).map((actions) =>
      actions.includes("Deny"),
    );
    return denied === true && !denies && grave("protection-removed", "What its policy refused is let through.");
  }
  return false;
}

const GUARDS = /NetworkPolicy$|^Validating(WebhookConfiguration|AdmissionPolicy(Binding)?)$/;

/** An object that has left its add-on. The masters delete it, unless the add-on is installed only once. */
export function judgePruned(object: ClusterObject): Concern[] {
  const { addon, kind, fields } = object;
  const say = (harm: Harm): Concern[] => [
    concern(harm, addon, `The ${titleOf(object)} leaves the add-on ${addon}`, [addon]),
  ];
  if (DATA_KINDS.includes(kind)) return say(mild("edit-ignored", "The masters never delete that kind, so it stays."));
  if (isAdminAccess(object)) return say(grave("locked-out", "Once it is deleted, administrators have no permissions."));
  if (GUARDS.test(kind)) return say(grave("protection-removed", "Once it is deleted, nothing enforces it."));
  if (textAt(fields, "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted") === "Delete") {
    return say(grave("data-loss", "Once it is deleted, its retention policy deletes its volume claims too."));
  }
  return isRole(object) || isBinding(object) ? [] : [unjudged(addon, `${titleOf(object)} (removed)`, [addon])];
}
