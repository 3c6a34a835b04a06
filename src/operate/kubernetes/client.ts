import { setTimeout } from "node:timers/promises";
import * as z from "zod";
import { parseJson } from "../../base/json.js";
import { InputError, Place } from "../../base/problems.js";
import type { Access, Token } from "../access.js";
import { causeOf } from "../cause.js";
import type { Credential } from "../credential.js";
import { type Call, exchange, type Reply } from "./transport.js";

export type { Call, Reply } from "./transport.js";

export interface ClientOptions {
  /** How long to retry a call while the API is unavailable. */
  readonly retryForMs: number;
  /** How long one attempt may take. */
  readonly attemptMs?: number;
  readonly signal?: AbortSignal | undefined;
}

const ATTEMPT_MS = 15_000;
const PAUSE_MS = { first: 200, longest: 3000 };
const PAGE_SIZE = "500";
const UNREACHABLE =
  "Check that the masters are running and that spec.kubernetesApiAccess allows your address, or give a tunnel with --server.";

const UNKNOWN_CALLER = "Check this computer's clock, and that the manifest lets you sign in.";

const statusSchema = z.object({ message: z.string() });

/** The API did not answer, or refused. `status` is undefined in the first case. */
export class ApiError extends InputError {
  constructor(
    server: string,
    readonly reason: string,
    readonly status?: number,
  ) {
    const remedy =
      status === undefined
        ? UNREACHABLE
        : status === 401
          ? UNKNOWN_CALLER
          : "On a master, journalctl -u keelson may say why.";
    super(InputError.at(Place.ofOption(server), reason, remedy).problems);
  }
}

/** What the server gave as its reason. */
export function messageOf({ status, text }: Reply): string {
  return statusSchema.safeParse(parseJson(text)).data?.message ?? `status ${status}`;
}

/** A minimal API client. Failed calls are retried, so each must be idempotent. */
export class KubernetesClient {
  constructor(
    readonly server: string,
    private readonly access: () => Promise<Access<Credential | Token>>,
    private readonly options: ClientOptions,
    /** Drops the credential and the CA, so that the next call reads the keys again. */
    readonly signOut: () => void = () => {},
  ) {}

  withOptions(options: Partial<ClientOptions>): KubernetesClient {
    return new KubernetesClient(this.server, this.access, { ...this.options, ...options }, this.signOut);
  }

  /** Returns a reply of any status, after retrying while the API is unreachable, failing or throttling. */
  async send(call: Call): Promise<Reply> {
    const { retryForMs, signal } = this.options;
    const deadline = performance.now() + retryForMs;
    for (let pause = PAUSE_MS.first; ; pause = Math.min(pause * 2, PAUSE_MS.longest)) {
      const outcome = await this.attempt(call);
      const isLast = performance.now() + pause > deadline;
      if (outcome instanceof ApiError) {
        if (isLast) throw outcome;
      } else if (isLast || !isTransient(call, outcome)) return outcome;
      const asked = outcome instanceof ApiError ? 0 : Math.min(outcome.retryAfterMs ?? 0, deadline - performance.now());
      await setTimeout(Math.max(pause, asked), undefined, { signal });
    }
  }

  /** As `send`, but a status other than success or one of `tolerated` is an `ApiError`. */
  async expect(call: Call, ...tolerated: number[]): Promise<Reply> {
    const reply = await this.send(call);
    if ((reply.status >= 200 && reply.status < 300) || tolerated.includes(reply.status)) return reply;
    const what = `${call.method} ${call.path.split("?")[0]}`;
    throw new ApiError(this.server, `the API refused ${what}: ${messageOf(reply)}`, reply.status);
  }

  /** Undefined when there is no such object. */
  async get<T>(path: string, schema: z.ZodType<T>): Promise<T | undefined> {
    const reply = await this.expect({ method: "GET", path }, 404);
    return reply.status === 404 ? undefined : this.parse(reply, schema);
  }

  /** Every page's items. */
  async list<T>(path: string, item: z.ZodType<T>, query: Readonly<Record<string, string>> = {}): Promise<T[]> {
    const page = z.object({ metadata: z.object({ continue: z.string().optional() }), items: z.array(item).nullable() });
    const found: T[] = [];
    const parameters = new URLSearchParams({ ...query, limit: PAGE_SIZE });
    for (;;) {
      const { metadata, items } = this.parse(await this.expect({ method: "GET", path: `${path}?${parameters}` }), page);
      found.push(...(items ?? []));
      if (!metadata.continue) return found;
      parameters.set("continue", metadata.continue);
    }
  }

  parse<T>(reply: Reply, schema: z.ZodType<T>): T {
    const result = schema.safeParse(parseJson(reply.text));
    if (result.success) return result.data;
    const field = result.error.issues[0]?.path.join(".") || "content";
    throw new ApiError(this.server, `the API's answer has no valid ${field}`, reply.status);
  }

  private async attempt(call: Call): Promise<Reply | ApiError> {
    const { attemptMs = ATTEMPT_MS, signal } = this.options;
    const access = await this.access();
    const timeout = AbortSignal.timeout(attemptMs);
    try {
      const reply = await exchange(access, call, signal ? AbortSignal.any([signal, timeout]) : timeout);
      // This is retried, since a new master's API server answers before its authenticator runs.
      const isRefused = reply.status === 401 && "token" in access.credential;
      return isRefused ? new ApiError(this.server, "the API does not accept your cloud identity", 401) : reply;
    } catch (error) {
      signal?.throwIfAborted();
      const cause = timeout.aborted ? `timed out after ${attemptMs / 1000}s` : causeOf(error);
      return new ApiError(this.server, `the API does not answer: ${cause}`);
    }
  }
}

/** For an eviction, 429 and 500 come from PodDisruptionBudgets, so they go to the caller instead of being retried. */
function isTransient({ path }: Call, { status }: Reply): boolean {
  return status === 429 || status === 500 ? !/\/eviction(\?|$)/.test(path) : [502, 503, 504].includes(status);
}
