import { listed } from "../../../../base/listed.js";
import { sortedSet } from "../../../../base/order.js";
import { isSame } from "../../../../base/record.js";
import { type Concern, concern, grave, mild } from "../concerns.js";
import { at, type Fields, mappingsAt, textAt, textsAt, without } from "../documents.js";
import { isWithdrawn, type NamedFile, unjudgedFile } from "./named-files.js";

/** One way to read stored objects. The first of a resource's also writes them. */
interface Key {
  /** Safe to show. */
  readonly label: string;
  readonly material: unknown;
}

const PLAIN_TEXT: Key = { label: "identity", material: null };
const UNREADABLE = "What was written that way can no longer be read, unless every such object was rewritten first.";

/** Compares two EncryptionConfigurations. Without one, everything is stored as plain text. */
export function judgeEncryption(subject: string, was?: NamedFile, now?: NamedFile): Concern[] {
  if (!was && !now?.document) return [];
  if (was && (!now || isWithdrawn(was, now))) {
    const event = now ? `Nothing delivers the encryption file, ${now.path}` : "Encryption at rest is switched off";
    return [concern(grave("data-loss", "What is encrypted in etcd can no longer be read."), subject, event)];
  }
  if ((was && !was.document) || !now?.document) {
    if (was?.path === now?.path) return [unjudgedFile(subject, was, now)];
    const harm = grave("data-loss", "Unless it has all the old keys, what is encrypted in etcd can no longer be read.");
    return [concern(harm, subject, `The encryption file is now ${now?.path}`)];
  }

  const [old, next] = [was?.document ?? {}, now.document];
  const entries = [old, next].flatMap((document) => mappingsAt(document, "resources"));
  return sortedSet(entries.flatMap((entry) => textsAt(entry, "resources"))).flatMap((resource) => {
    const [before, after] = [keysFor(resource, old), keysFor(resource, next)];
    const lost = without(before, after).map(({ label }) => label);
    if (lost.length > 0) {
      return concern(grave("data-loss", UNREADABLE), subject, `For ${resource}, ${listed(lost)} is dropped or changed`);
    }
    const [writer = PLAIN_TEXT] = after;
    if (isSame(writer, before[0])) return [];
    if (writer === PLAIN_TEXT) {
      const harm = grave("protection-removed", "They are written to etcd and its backups as plain text.");
      return concern(harm, subject, `For ${resource}, identity now comes first`);
    }
    if (before[0] === PLAIN_TEXT || without([writer], before).length === 0) return [];
    const harm = mild("data-loss", "Old masters cannot read what new ones write. Add it second, and then move it up.");
    return concern(harm, subject, `For ${resource}, ${writer.label} is new and comes first`);
  });
}

function keysFor(resource: string, document: Fields): Key[] {
  const group = resource.split(".").slice(1).join(".");
  const having = (name: string): Fields[] =>
    mappingsAt(document, "resources").filter((entry) => textsAt(entry, "resources").includes(name));
  // The API server prefers the resource's own name, and then its group's wildcard.
  const entries = [resource, `*.${group}`, "*.*"].map(having).find((found) => found.length > 0);
  return entries ? entries.flatMap((entry) => mappingsAt(entry, "providers")).flatMap(keysOf) : [PLAIN_TEXT];
}

function keysOf(provider: Fields): Key[] {
  return Object.entries(provider).flatMap(([type, settings]): Key[] => {
    if (type === "identity") return [PLAIN_TEXT];
    if (type === "kms") {
      const material = [at(settings, "apiVersion") ?? "v1", at(settings, "endpoint")];
      return [{ label: `the KMS provider ${textAt(settings, "name")}`, material }];
    }
    return mappingsAt(settings, "keys").map(({ name, secret }) => ({
      label: `the ${type} key ${name}`,
      material: secret,
    }));
  });
}
