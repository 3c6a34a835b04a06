import { request } from "node:https";
import { text } from "node:stream/consumers";
import type { Access, Token } from "../access.js";
import type { Credential } from "../credential.js";
import { ProxyingAgent } from "../proxy.js";

export interface Call {
  readonly method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** With its query, such as `/api/v1/pods?fieldSelector=spec.nodeName%3Da`. */
  readonly path: string;
  readonly body?: unknown;
  /** By default JSON, and for PATCH a JSON merge patch. */
  readonly contentType?: string;
}

export interface Reply {
  readonly status: number;
  readonly text: string;
  readonly retryAfterMs: number | undefined;
  /** The server's clock, in milliseconds since 1970, rounded down to a second. */
  readonly date: number | undefined;
}

/** Makes one attempt on a new connection, since a pooled connection may lead to a terminated master. */
export function exchange(
  access: Access<Credential | Token>,
  { method, path, body, contentType }: Call,
  signal: AbortSignal,
): Promise<Reply> {
  const type = contentType ?? (method === "PATCH" ? "application/merge-patch+json" : "application/json");
  const payload = body === undefined ? undefined : JSON.stringify(body);
  const { credential } = access;
  const options = {
    method,
    signal,
    agent: new ProxyingAgent({ signal }),
    ca: access.ca,
    ...("key" in credential && { cert: credential.certificate, key: credential.key }),
    servername: access.serverName,
    headers: {
      accept: "application/json, */*",
      "user-agent": "keelson",
      ...("token" in credential && { authorization: `Bearer ${credential.token}` }),
      ...(payload === undefined ? {} : { "content-type": type, "content-length": Buffer.byteLength(payload) }),
    },
  };
  return new Promise((resolve, reject) => {
    request(`${access.server.replace(/\/+$/, "")}${path}`, options, (response) => {
      const { statusCode: status = 0, headers } = response;
      const retryAfterMs = Number(headers["retry-after"]) * 1000 || undefined;
      const date = Date.parse(headers.date ?? "") || undefined;
      text(response).then((content) => resolve({ status, text: content, retryAfterMs, date }), reject);
    })
      .on("error", reject)
      .end(payload);
  });
}
