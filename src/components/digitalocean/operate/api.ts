import { setTimeout } from "node:timers/promises";
import * as z from "zod";
import { parseJson } from "../../../base/json.js";
import { formatPath, InputError, Place } from "../../../base/problems.js";
import { causeOf } from "../../../operate/cause.js";
import { InUse } from "../../../operate/delete/leftover.js";
import { type HttpResponse, send } from "../../../operate/http.js";
import { apiSettings } from "./environment.js";

const ATTEMPTS = 6;
const FIRST_PAUSE_MS = 500;
/** The limit for a minute is waited out. That for an hour is reported. */
const LONGEST_PAUSE_MS = 65_000;
const LARGEST_PAGE = 200;
const AGAIN = "Run the command again. It resumes where it stopped.";

const errorSchema = z.object({ message: z.string(), request_id: z.string().optional() });
const linksSchema = z.object({ pages: z.object({ next: z.string().optional() }).optional() }).nullish();

/** A kind of resource, which the API lists at /v2/NAME under the key NAME. */
export interface Listing<Item> {
  readonly name: string;
  readonly item: z.ZodType<Item>;
  /** The scopes that a token needs. */
  readonly scopes: { readonly list: string };
}

/** One of which the commands also delete items. */
export interface Collection<Item> extends Listing<Item> {
  readonly scopes: { readonly list: string; readonly remove: string };
}

export interface Api {
  /** Every item of every page. */
  list<Item>(listing: Listing<Item>, query?: Readonly<Record<string, string>>): Promise<Item[]>;
  /** Succeeds if it is gone already. Throws `InUse` if the cloud may allow it later. */
  remove(collection: Collection<unknown>, id: string | number): Promise<void>;
}

interface Call {
  readonly method: "GET" | "DELETE";
  readonly path: string;
  readonly scopes: string;
}

export function openApi(cluster: string): Api {
  const { endpoint, token, tokenVariable } = apiSettings(cluster);
  const failure = ({ method, path }: Call, cause: string, remedy: string): InputError =>
    InputError.at(Place.ofOption(cluster), `${method} /${path} failed: ${cause}`, remedy);

  /** Both methods may safely arrive twice. */
  async function request(call: Call, query: Readonly<Record<string, string>> = {}): Promise<HttpResponse> {
    const url = new URL(call.path, endpoint);
    url.search = String(new URLSearchParams(query));
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    for (let attempt = 1; ; attempt++) {
      const answer = await send({ method: call.method, url, headers }).catch((error: unknown) => {
        if (error instanceof InputError) throw error;
        if (attempt < ATTEMPTS) return undefined;
        throw failure(call, `could not reach ${url.host}: ${causeOf(error)}`, "Check your connection.");
      });
      const pauseMs = Math.max(FIRST_PAUSE_MS * 2 ** (attempt - 1), answer ? throttledMs(answer) : 0);
      const isPassing = !answer || answer.status === 429 || answer.status >= 500;
      if (answer && (!isPassing || attempt === ATTEMPTS || pauseMs > LONGEST_PAUSE_MS)) return answer;
      await setTimeout(pauseMs);
    }
  }

  function refusal(call: Call, answer: HttpResponse): InputError {
    const remedies: Readonly<Record<number, string>> = {
      401: `Check ${tokenVariable}: the token may have expired or been revoked.`,
      403: `The token in ${tokenVariable} needs ${call.scopes}. docs/reference/permissions.md lists what each command needs.`,
      429: `The token has reached its rate limit. Run the command again in ${Math.ceil(throttledMs(answer) / 60_000) || 1} min.`,
    };
    return failure(call, reasonIn(answer), remedies[answer.status] ?? AGAIN);
  }

  async function list<Item>({ name, item, scopes }: Listing<Item>, query = {}): Promise<Item[]> {
    const call: Call = { method: "GET", path: `v2/${name}`, scopes: scopes.list };
    const read = <T>(page: unknown, key: string, schema: z.ZodType<T>): T => {
      const result = schema.safeParse(z.record(z.string(), z.unknown()).catch({}).parse(page)[key]);
      if (result.success) return result.data;
      const field = formatPath([key, ...(result.error.issues[0]?.path.map(String) ?? [])]);
      throw failure(
        call,
        `the reply has no valid ${field}`,
        "Check your proxy, and DIGITALOCEAN_API_URL if it is set.",
      );
    };
    const items: Item[] = [];
    // Pages are asked for by number, so that the token goes to no address that a reply names.
    for (let number = 1; ; number++) {
      const answer = await request(call, { ...query, per_page: String(LARGEST_PAGE), page: String(number) });
      if (answer.status !== 200) throw refusal(call, answer);
      const page = parseJson(answer.text);
      items.push(...(read(page, name, z.array(item).nullable()) ?? []));
      if (!read(page, "links", linksSchema)?.pages?.next) return items;
    }
  }

  async function remove({ name, scopes }: Collection<unknown>, id: string | number): Promise<void> {
    const call: Call = { method: "DELETE", path: `v2/${name}/${encodeURIComponent(id)}`, scopes: scopes.remove };
    const answer = await request(call);
    if (answer.status === 204 || answer.status === 404) return;
    // Such as a volume that is attached, or a droplet with an action in progress.
    throw answer.status === 409 || answer.status === 422 ? new InUse(reasonIn(answer)) : refusal(call, answer);
  }

  return { list, remove };
}

/** Only the limit for a minute comes with Retry-After. Otherwise, the oldest request of the hour must expire. */
function throttledMs({ status, headers }: HttpResponse): number {
  if (status !== 429) return 0;
  return (
    Number(headers["retry-after"]) * 1000 || Math.max(Number(headers["ratelimit-reset"]) * 1000 - Date.now(), 0) || 0
  );
}

function reasonIn(answer: HttpResponse): string {
  const { message = "no reason given", request_id: id } = errorSchema.safeParse(parseJson(answer.text)).data ?? {};
  return `${message} (HTTP ${answer.status}${id ? `, request ${id}` : ""})`;
}
