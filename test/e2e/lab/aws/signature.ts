import { createHash, createHmac } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";

export interface Call {
  readonly method: string;
  readonly url: URL;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
}

export interface Keys {
  readonly id: string;
  readonly secret: string;
  readonly token: string;
}

/** An error as AWS would answer it. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message = code,
  ) {
    super(message);
  }
}

const authorization = /^AWS4-HMAC-SHA256 Credential=(\w+)\/([^,]+), ?SignedHeaders=([^,]+), ?Signature=(\w+)$/;

/** Checks a Signature Version 4 from AWS's description of it, with no code in common with any signer. */
export function verify<Caller extends { readonly keys: Keys }>(
  call: Call,
  region: string,
  callers: readonly Caller[],
): { caller: Caller; service: string } {
  const { method, url, headers, body } = call;
  const { id, scope, signedNames, signature, token, time } = signatureOf(call);
  const caller = callers.find(({ keys }) => keys.id === id && keys.token === token);
  if (!caller) throw new Refusal(403, "InvalidAccessKeyId");

  const service = scope.split("/")[2] ?? "";
  if (scope !== `${time.slice(0, 8)}/${region}/${service}/aws4_request`) {
    throw new Refusal(400, "AuthorizationHeaderMalformed");
  }
  const signed = signedNames.split(";");
  const mustBeSigned = ["host", ...Object.keys(headers).filter((name) => name.startsWith("x-amz-"))];
  if (mustBeSigned.some((name) => !signed.includes(name))) throw new Refusal(403, "AccessDenied", "unsigned headers");
  if (service === "s3" && headers["x-amz-content-sha256"] !== sha256(body)) {
    throw new Refusal(400, "XAmzContentSHA256Mismatch");
  }

  const canonical = [
    method,
    url.pathname.split("/").map(decodeURIComponent).map(encode).join("/"),
    [...url.searchParams]
      .filter(([name]) => name !== "X-Amz-Signature")
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map((pair) => pair.map(encode).join("="))
      .join("&"),
    ...signed.map((name) => `${name}:${String(headers[name]).trim().replace(/ +/g, " ")}`),
    "",
    signedNames,
    sha256(body),
  ];
  const toSign = ["AWS4-HMAC-SHA256", time, scope, sha256(canonical.join("\n"))].join("\n");
  const expected = [...scope.split("/"), toSign].reduce<Buffer>(
    (key, part) => createHmac("sha256", key).update(part).digest(),
    Buffer.from(`AWS4${caller.keys.secret}`),
  );
  if (signature !== expected.toString("hex")) throw new Refusal(403, "SignatureDoesNotMatch");
  return { caller, service };
}

export function isSigned({ url, headers }: Call): boolean {
  return headers.authorization !== undefined || url.searchParams.has("X-Amz-Signature");
}

/** From the headers, or from the query of a presigned URL. */
function signatureOf({ url, headers }: Call) {
  const of = (name: string): string => url.searchParams.get(`X-Amz-${name}`) ?? "";
  const presigned = `AWS4-HMAC-SHA256 Credential=${of("Credential")}, SignedHeaders=${of("SignedHeaders")}, Signature=${of("Signature")}`;
  const [, id, scope = "", signedNames = "", signature] = authorization.exec(headers.authorization ?? presigned) ?? [];
  const [token, time] = [headers["x-amz-security-token"] ?? of("Security-Token"), headers["x-amz-date"] ?? of("Date")];
  return { id, scope, signedNames, signature, token, time: String(time) };
}

function sha256(content: Buffer | string): string {
  return createHash("sha256").update(content).digest("hex");
}

function encode(text: string): string {
  return encodeURIComponent(text).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
}
