import { STSClient } from "@aws-sdk/client-sts";
import { SignatureV4 } from "@smithy/signature-v4";
import type { Token } from "../../../operate/access.js";
import type { AwsTopology } from "../facts.js";
import { openSession } from "./session.js";

/** The authenticator takes a token for 15 minutes, whatever its URL says. */
const LIFETIME_MS = 14 * 60_000;

/** A signed request that asks STS who the caller is. The authenticator sends it, with its own cluster's ID. */
export async function iamToken(topology: AwsTopology, clusterId: string): Promise<Token> {
  const { region, cloudFacts } = topology;
  const client = new STSClient({ region, credentials: (await openSession(topology)).credentials });
  const { credentials, sha256 } = client.config;
  client.destroy();
  const hostname = `sts.${region}.${cloudFacts.partition.domain}`;
  const request = {
    method: "GET",
    protocol: "https:",
    hostname,
    path: "/",
    query: { Action: "GetCallerIdentity", Version: "2011-06-15" },
    headers: { host: hostname, "x-k8s-aws-id": clusterId },
  };
  const signer = new SignatureV4({ service: "sts", region, credentials, sha256 });
  const { query = {} } = await signer.presign(request, { expiresIn: 60 });
  const parameters = new URLSearchParams(
    Object.entries(query).map(([name, value]): [string, string] => [name, String(value)]),
  );
  const token = `k8s-aws-v1.${Buffer.from(`https://${hostname}/?${parameters}`).toString("base64url")}`;
  return { token, expires: new Date(Date.now() + LIFETIME_MS) };
}
