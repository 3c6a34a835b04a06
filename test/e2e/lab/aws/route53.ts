import type { Moto } from "../../support/moto.js";
import type { Authorize } from "./policy.js";
import type { Answer } from "./s3.js";
import type { Call } from "./signature.js";

/** Has moto answer the call, if IAM allows it. */
export async function forwardToRoute53(moto: Moto, { method, url, body }: Call, authorize: Authorize): Promise<Answer> {
  const [, zone] = /^\/2013-04-01\/hostedzone\/(\w+)\/rrset\/?$/.exec(url.pathname) ?? [];
  if (zone) {
    const action = method === "GET" ? "ListResourceRecordSets" : "ChangeResourceRecordSets";
    authorize(`route53:${action}`, `arn:aws:route53:::hostedzone/${zone}`);
  } else if (`${method} ${url.pathname}` === "GET /2013-04-01/hostedzone") authorize("route53:ListHostedZones", "*");
  else throw new Error(`The lab cannot judge ${method} ${url.pathname} of Route 53`);
  const answer = await moto.call("route53", url.pathname + url.search, {
    method,
    ...(method !== "GET" && { body: new Uint8Array(body) }),
  });
  return { status: answer.status, body: await answer.text() };
}
