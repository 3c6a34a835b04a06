import { createPublicKey, type JsonWebKey, verify } from "node:crypto";
import type { Applied } from "./applied.js";
import { type Caller, newKeys } from "./instance.js";
import { permits } from "./policy.js";
import { element, fields } from "./query.js";
import { Refusal } from "./signature.js";

const ACTION = "AssumeRoleWithWebIdentity";

/** STS for web identities. It knows an issuer's keys only as anyone on the internet would. */
export class Sts {
  readonly sessions: Caller[] = [];

  constructor(
    private readonly applied: () => Applied,
    private readonly readAnonymously: (url: string) => Promise<string>,
  ) {}

  async assume(roleArn: string, token: string): Promise<Caller> {
    const { provider, claims } = await this.verified(token);
    const role = this.applied().roles.find(({ arn }) => arn === roleArn);
    const trust = (role?.trust ?? [])
      .filter(({ Principal }) => Object(Principal).Federated === provider.arn)
      .map((statement) => ({ ...statement, Principal: "*", Resource: roleArn }));
    const context = { [`${provider.url}:sub`]: claims.sub, [`${provider.url}:aud`]: claims.aud[0] ?? "" };
    if (!role || !permits(trust, { action: `sts:${ACTION}`, resource: roleArn, context })) {
      throw new Refusal(403, "AccessDenied", `${claims.sub} sts:${ACTION} ${roleArn}: by its trust policy`);
    }
    const session = { identity: role, keys: newKeys() };
    this.sessions.push(session);
    return session;
  }

  async answer(query: URLSearchParams): Promise<string> {
    const { keys } = await this.assume(query.get("RoleArn") ?? "", query.get("WebIdentityToken") ?? "");
    const Expiration = new Date(Date.now() + 3_600_000).toISOString();
    const credentials = fields({
      AccessKeyId: keys.id,
      SecretAccessKey: keys.secret,
      SessionToken: keys.token,
      Expiration,
    });
    return element(`${ACTION}Response`, element(`${ACTION}Result`, element("Credentials", credentials)));
  }

  private async verified(token: string) {
    const invalid = (reason: string) => new Refusal(400, "InvalidIdentityToken", reason);
    const [head = "", body = "", signature = ""] = token.split(".");
    const header: { kid: string; alg: string } = JSON.parse(Buffer.from(head, "base64url").toString());
    const claims: { iss: string; sub: string; aud: string[]; exp: number } = JSON.parse(
      Buffer.from(body, "base64url").toString(),
    );
    const provider = this.applied().providers.find(({ url }) => `https://${url}` === claims.iss);
    if (!provider) throw invalid(`no provider has the issuer ${claims.iss}`);

    const discovery = JSON.parse(await this.readAnonymously(`${claims.iss}/.well-known/openid-configuration`));
    if (discovery.issuer !== claims.iss) throw invalid("the discovery document names another issuer");
    const keys: JsonWebKey[] = JSON.parse(await this.readAnonymously(discovery.jwks_uri)).keys;
    const key = keys.find(({ kid }) => kid === header.kid);
    const [signed, bytes] = [Buffer.from(`${head}.${body}`), Buffer.from(signature, "base64url")];
    const isSigned =
      key && header.alg === "RS256" && verify("sha256", signed, createPublicKey({ key, format: "jwk" }), bytes);
    if (!isSigned) throw invalid("no published key signed it");
    if (claims.exp * 1000 < Date.now()) throw invalid("it has expired");
    if (!provider.client_id_list.includes(claims.aud[0] ?? "")) throw invalid("it is for another audience");
    return { provider, claims };
  }
}

/** As JSON, which the IAM authenticator asks for. */
export function callerIdentity({ identity: { arn } }: Caller): string {
  const Arn = `${arn.replace(":iam:", ":sts:").replace(":role/", ":assumed-role/")}/lab`;
  const GetCallerIdentityResult = { Account: arn.split(":")[4], Arn, UserId: "AROALAB:lab" };
  return JSON.stringify({ GetCallerIdentityResponse: { GetCallerIdentityResult } });
}
