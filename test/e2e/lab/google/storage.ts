import type { IncomingMessage } from "node:http";
import type { Authorize } from "./iam.js";

export interface Answer {
  readonly status: number;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: Buffer | string;
}

export function storageError(status: number, code: string): Answer {
  return { status, body: `<?xml version='1.0' encoding='UTF-8'?><Error><Code>${code}</Code></Error>` };
}

/** One bucket, as Cloud Storage's XML API serves it. */
export class Bucket {
  readonly objects = new Map<string, { readonly content: Buffer; readonly generation: string }>();
  private writes = 0;

  constructor(readonly name: string) {}

  put(key: string, content: Buffer): void {
    this.objects.set(key, { content, generation: String(Date.now() * 1000 + this.writes++) });
  }

  answer({ method, headers }: IncomingMessage, key: string, body: Buffer, authorize: Authorize): Answer {
    const bucket = `projects/_/buckets/${this.name}`;
    const resource = `${bucket}/objects/${key}`;
    const object = this.objects.get(key);
    if (method === "GET") {
      authorize("storage.objects.get", resource);
      if (object) return { status: 200, headers: { "x-goog-generation": object.generation }, body: object.content };
      // The stricter reading of Google's rules: only those who may list learn that an object is missing.
      authorize("storage.objects.list", bucket);
      return storageError(404, "NoSuchKey");
    }
    if (method === "DELETE") {
      authorize("storage.objects.delete", resource);
      return this.objects.delete(key) ? { status: 204 } : storageError(404, "NoSuchKey");
    }
    if (method !== "PUT") return storageError(405, "MethodNotAllowed");
    authorize("storage.objects.create", resource);
    const expected = headers["x-goog-if-generation-match"];
    if (expected !== undefined && expected !== (object?.generation ?? "0")) {
      return storageError(412, "PreconditionFailed");
    }
    if (object) authorize("storage.objects.delete", resource);
    this.put(key, body);
    return { status: 200 };
  }
}
