import "reflect-metadata";
import { type KeyObject, subtle, type webcrypto } from "node:crypto";
import * as x509 from "@peculiar/x509";
import { InputError, Place } from "../base/problems.js";
import type { CertificateAuthority } from "./deployment.js";

/**
 * Unlike `system:masters`, which bypasses authorization, this group gets its permissions from a revocable RBAC binding.
 */
const ADMIN_GROUP = "kubeadm:cluster-admins";
/** Allows for an API server whose clock is behind. */
export const BACKDATING_MS = 5 * 60_000;
const CLIENT_KEY = { name: "ECDSA", namedCurve: "P-256" };
const CURVES: Readonly<Record<string, string>> = { prime256v1: "P-256", secp384r1: "P-384", secp521r1: "P-521" };

export interface Credential {
  /** As PEM. */
  readonly certificate: string;
  readonly key: string;
  readonly expires: Date;
}

/** Generates a key and signs a client certificate for it, which expires no later than the CA's. */
export async function issueAdminCredential(
  ca: CertificateAuthority,
  user: string,
  lifetimeMs: number,
): Promise<Credential> {
  const issuer = new x509.X509Certificate(ca.certificate.toString());
  const now = Date.now();
  if (issuer.notAfter.getTime() <= now) {
    const message = `the cluster's certificate authority expired at ${issuer.notAfter.toISOString()}`;
    throw InputError.at(Place.ofOption("ca.crt"), message, "Check this computer's clock.");
  }
  const { publicKey, privateKey } = await subtle.generateKey(CLIENT_KEY, true, ["sign", "verify"]);
  const issuerKeyId = issuer.getExtension(x509.SubjectKeyIdentifierExtension)?.keyId;
  const certificate = await x509.X509CertificateGenerator.create({
    subject: new x509.Name([{ O: [{ utf8String: ADMIN_GROUP }] }, { CN: [{ utf8String: user }] }]),
    issuer: issuer.subjectName,
    notBefore: new Date(now - BACKDATING_MS),
    notAfter: new Date(Math.min(now + lifetimeMs, issuer.notAfter.getTime())),
    publicKey,
    signingKey: await signingKey(ca.key),
    signingAlgorithm: algorithmOf(ca.key),
    extensions: [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.clientAuth]),
      ...(issuerKeyId ? [new x509.AuthorityKeyIdentifierExtension(issuerKeyId)] : []),
    ],
  });
  return {
    certificate: `${certificate.toString("pem")}\n`,
    key: `${x509.PemConverter.encode(await subtle.exportKey("pkcs8", privateKey), "PRIVATE KEY")}\n`,
    expires: certificate.notAfter,
  };
}

export function signingKey(key: KeyObject): Promise<webcrypto.CryptoKey> {
  return subtle.importKey("pkcs8", key.export({ type: "pkcs8", format: "der" }), algorithmOf(key), false, ["sign"]);
}

/** kubeadm's CA keys are RSA or ECDSA. */
export function algorithmOf(key: KeyObject): { name: string; hash: string; namedCurve?: string } {
  const namedCurve = CURVES[key.asymmetricKeyDetails?.namedCurve ?? ""];
  return namedCurve ? { name: "ECDSA", namedCurve, hash: "SHA-256" } : { name: "RSASSA-PKCS1-v1_5", hash: "SHA-256" };
}
