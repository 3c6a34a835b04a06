import { generateKeyPairSync, sign } from "node:crypto";
import { scratchFolder } from "../support/workspace.js";
import { serve, urlOf } from "./http.js";
import { outside } from "./network.js";
import { certify } from "./testbed.js";

export interface Issuer {
  readonly url: string;
  /** No machine's system trusts it. */
  readonly certificate: string;
  token(claims: Record<string, unknown>): string;
  stop(): void;
}

/** As much of an OpenID provider as an API server talks to: its discovery document and its keys. */
export async function startIssuer(): Promise<Issuer> {
  const url = `https://${outside.services}:5556`;
  const { tls } = await certify(outside.services, scratchFolder("issuer"), "issuer");
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const header = { alg: "RS256", kid: "lab" };
  const documents = new Map<string, unknown>();
  const { stop } = await serve(
    url,
    (request, response) => {
      const document = documents.get(urlOf(request).pathname);
      response.writeHead(document ? 200 : 404, { "content-type": "application/json" }).end(JSON.stringify(document));
    },
    tls,
  );
  documents.set("/.well-known/openid-configuration", { issuer: url, jwks_uri: `${url}/keys` });
  documents.set("/keys", { keys: [{ ...publicKey.export({ format: "jwk" }), ...header, use: "sig" }] });

  function token(claims: Record<string, unknown>): string {
    const payload = { iss: url, sub: "1", exp: Math.floor(Date.now() / 1000) + 3600, ...claims };
    const signed = [header, payload].map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
    return `${signed}.${sign("sha256", Buffer.from(signed), privateKey).toString("base64url")}`;
  }
  return { url, certificate: tls.cert, token, stop };
}
