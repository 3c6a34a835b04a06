import { addressOf, password, type ServiceType } from "./services.js";

interface Token {
  readonly user: { readonly id: string };
  readonly project: { readonly id: string };
  readonly roles: readonly { readonly name: string }[];
}

/** A signed-in caller of the site's APIs, over loopback. */
export class Session {
  private constructor(
    private readonly secret: string,
    readonly token: Token,
  ) {}

  /** Each user has a project of the same name. */
  static ofUser(name: string): Promise<Session> {
    const named = { name, domain: { id: "default" } };
    const identity = { methods: ["password"], password: { user: { ...named, password } } };
    return Session.signIn({ identity, scope: { project: named } });
  }

  static ofCredential(id: string, secret: string): Promise<Session> {
    return Session.signIn({
      identity: { methods: ["application_credential"], application_credential: { id, secret } },
    });
  }

  /** Signs in to the same project again, with this session's token. */
  exchangeToken(): Promise<Session> {
    const identity = { methods: ["token"], token: { id: this.secret } };
    return Session.signIn({ identity, scope: { project: { id: this.token.project.id } } });
  }

  private static async signIn(auth: object): Promise<Session> {
    const response = await fetch(`${addressOf("identity")}/auth/tokens?nocatalog`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ auth }),
    });
    const { token } = await answerOf<{ token: Token }>(response);
    return new Session(response.headers.get("x-subject-token") ?? "", token);
  }

  /** Makes a call that may be refused. An object is sent as JSON, and text as it is. */
  call(type: ServiceType, method: string, path: string, body?: object | string): Promise<Response> {
    const headers = {
      "x-auth-token": this.secret,
      accept: "application/json",
      "content-type": typeof body === "string" ? "application/octet-stream" : "application/json",
    };
    return fetch(addressOf(type).replace("$(project_id)s", this.token.project.id) + path, {
      method,
      headers,
      body: typeof body === "object" ? JSON.stringify(body) : (body ?? null),
    });
  }

  /** Makes a call that must succeed, and returns its answer. */
  async send<Answer>(type: ServiceType, method: string, path: string, body?: object | string): Promise<Answer> {
    return answerOf(await this.call(type, method, path, body));
  }

  /** The things at that path. Each API but Swift's answers with one list, and perhaps links. */
  async list<Thing = { id: string; name: string }>(type: ServiceType, path: string): Promise<Thing[]> {
    const answer = await this.send<object>(type, "GET", path);
    const [, things = answer] =
      Object.entries(answer).find(([key, value]) => Array.isArray(value) && !key.endsWith("links")) ?? [];
    if (!Array.isArray(things)) throw new Error(`${type} ${path} is no list: ${JSON.stringify(answer)}`);
    return things;
  }

  /** Makes a thing of that kind, and returns its ID. */
  async create(type: ServiceType, path: string, kind: string, fields: object): Promise<string> {
    const answer = await this.send<Record<string, { id: string }>>(type, "POST", path, { [kind]: fields });
    return String(answer[kind]?.id);
  }
}

async function answerOf<Answer>(response: Response): Promise<Answer> {
  const text = await response.text();
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}: ${text}`);
  return response.headers.get("content-type")?.includes("json") && text ? JSON.parse(text) : ({} as Answer);
}
