import * as z from "zod";
import { parsePortRange } from "../../base/go-values.js";
import { readCertificates } from "../../base/pem.js";
import { validated } from "../scalars.js";

/** Checks an issuer URL as the API server does. The URL is not quoted, since it may contain a password. */
export function issuerFault(value: string): readonly [message: string, remedy: string] | undefined {
  const remedy = "Write it as the issuer's tokens do in their iss claim, like https://login.example.com.";
  if (!value.startsWith("https://")) return ["the issuer's URL does not start with https://", remedy];
  if (/^https:\/\/[^/]*@|[?#]/.test(value)) return ["the issuer's URL has a user, a query or a fragment", remedy];
  if (!/^https:\/\/([\w.-]+|\[[\da-f:.]+\])(:\d{1,5})?(\/([^\s%]|%[\da-f]{2})*)?$/i.test(value)) {
    return ["the issuer's URL is not valid", remedy];
  }
  return value.endsWith("/.well-known/openid-configuration")
    ? ["this is the URL of the discovery document, not of the issuer", "Remove /.well-known/openid-configuration."]
    : undefined;
}

export const issuerUrl = validated(issuerFault);

export const caBundle = validated((value) => {
  const bundle = readCertificates(value);
  return "fault" in bundle
    ? [bundle.fault, "Give only the CA certificates, each from its BEGIN CERTIFICATE line to its END line."]
    : undefined;
});

export const nodePortRange = validated((value) => {
  const range = parsePortRange(value);
  if (!range) return [`${JSON.stringify(value)} is not a port range`, "Write it like 30000-32767 or 30000+2767."];
  const [from, to] = range;
  return from >= 1 && from <= to && to <= 65535
    ? undefined
    : [`${value} is not a port range`, "Put the lower port first, and stay within 1-65535."];
});

/** Parts of `spec.keelson`. */
export const controlPlaneSettings = {
  oidc: z
    .object({
      caBundle: caBundle
        .optional()
        .describe("The PEM CA certificates that verify the issuer's certificate. Default: the system's trust store."),
      extraScopes: z
        .array(
          validated((value) =>
            /^[!#-+\--[\]-~]+$/.test(value)
              ? undefined
              : [`${JSON.stringify(value)} is not a scope`, "Give each scope as an item of its own."],
          ),
        )
        .optional()
        .describe("The scopes that export kubeconfig --oidc requests besides openid. Default: those the claims need."),
    })
    .optional()
    .describe("OIDC settings that kubeAPIServer has no field for."),
  endpointReconciling: z
    .boolean()
    .optional()
    .describe("False stops the API servers from reconciling the kubernetes Service's endpoints. Default: true."),
};
