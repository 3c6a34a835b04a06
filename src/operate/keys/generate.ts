import "reflect-metadata";
import { createPrivateKey, generateKeyPairSync, type KeyObject } from "node:crypto";
import * as x509 from "@peculiar/x509";
import { algorithmOf, BACKDATING_MS, signingKey } from "../credential.js";
import { BRIDGE, type KeyFiles, type Keyring } from "./keyring.js";
import type { KeyKind } from "./progress.js";

/** By the stem of their files, with the names that kubeadm gives them. */
const AUTHORITIES = { ca: "kubernetes", "front-proxy-ca": "front-proxy-ca", "etcd/ca": "etcd-ca" };

interface Signer {
  readonly name: x509.Name;
  readonly key: KeyObject;
  readonly keyId: string | undefined;
}

/** Successors to these kinds of key, each of its predecessor's algorithm, size and lifetime. They stay in memory. */
export async function generateKeys({ files, generation }: Keyring, kinds: readonly KeyKind[]): Promise<KeyFiles> {
  const made: Record<string, string> = {};
  if (kinds.includes("service-account-key")) {
    const { privateKey, publicKey } = pairLike(createPrivateKey(files["sa.key"] ?? ""));
    made["sa.key"] = pemOf(privateKey);
    made["sa.pub"] = pemOf(publicKey);
  }
  for (const [stem, commonName] of kinds.includes("ca") ? Object.entries(AUTHORITIES) : []) {
    const old = new x509.X509Certificate(files[`${stem}.crt`] ?? "");
    const oldKey = createPrivateKey(files[`${stem}.key`] ?? "");
    const { privateKey, publicKey } = pairLike(oldKey);
    // Verifiers take a certificate for self-signed if its issuer has its own name.
    const subject = new x509.Name([{ CN: [`${commonName}-${generation + 1}`] }]);
    const lifetimeMs = old.notAfter.getTime() - old.notBefore.getTime();
    const signedBy = (signer: Signer): Promise<string> => certify(subject, publicKey, lifetimeMs, signer);
    made[`${stem}.key`] = pemOf(privateKey);
    made[`${stem}.crt`] = await signedBy({ name: subject, key: privateKey, keyId: undefined });
    if (stem !== "ca") continue;
    const keyId = old.getExtension(x509.SubjectKeyIdentifierExtension)?.keyId;
    made[BRIDGE] = await signedBy({ name: old.subjectName, key: oldKey, keyId });
  }
  return made;
}

function pairLike({ asymmetricKeyDetails }: KeyObject): Record<"privateKey" | "publicKey", KeyObject> {
  const { namedCurve, modulusLength = 2048 } = asymmetricKeyDetails ?? {};
  return namedCurve ? generateKeyPairSync("ec", { namedCurve }) : generateKeyPairSync("rsa", { modulusLength });
}

function pemOf(key: KeyObject): string {
  return key.export({ type: key.type === "private" ? "pkcs8" : "spki", format: "pem" }).toString();
}

async function certify(subject: x509.Name, key: KeyObject, lifetimeMs: number, signer: Signer): Promise<string> {
  const { digitalSignature, keyCertSign } = x509.KeyUsageFlags;
  const publicKey = new x509.PublicKey(pemOf(key));
  const notBefore = new Date(Date.now() - BACKDATING_MS);
  const certificate = await x509.X509CertificateGenerator.create({
    subject,
    issuer: signer.name,
    notBefore,
    notAfter: new Date(notBefore.getTime() + lifetimeMs),
    publicKey,
    signingKey: await signingKey(signer.key),
    signingAlgorithm: algorithmOf(signer.key),
    extensions: [
      new x509.BasicConstraintsExtension(true, undefined, true),
      new x509.KeyUsagesExtension(digitalSignature | keyCertSign, true),
      await x509.SubjectKeyIdentifierExtension.create(publicKey),
      ...(signer.keyId ? [new x509.AuthorityKeyIdentifierExtension(signer.keyId)] : []),
    ],
  });
  return `${certificate.toString("pem")}\n`;
}
