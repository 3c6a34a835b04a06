import type { Moto } from "../../support/moto.js";
import type { Authorize } from "./policy.js";
import { type Call, Refusal } from "./signature.js";

export interface Answer {
  readonly status: number;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: Buffer | string;
}

const actions: Readonly<Record<string, string>> = {
  GET: "s3:GetObject",
  HEAD: "s3:GetObject",
  PUT: "s3:PutObject",
  DELETE: "s3:DeleteObject",
};

/** moto's objects, behind the permissions and the conditional writes of the real S3. */
export class S3 {
  private lastWrite: Promise<unknown> = Promise.resolve();

  constructor(private readonly moto: Moto) {}

  async answer(call: Call, authorize: Authorize): Promise<Answer> {
    const [, bucket, ...key] = decodeURIComponent(call.url.pathname).split("/");
    const action = actions[call.method];
    if (!action || key.join("") === "") throw new Refusal(501, "NotImplemented");
    authorize(action, `arn:aws:s3:::${bucket}/${key.join("/")}`);

    if (action === "s3:GetObject") {
      const answer = await this.forward(call.method, call.url);
      // Only those who may list a bucket learn that a key is absent.
      if (answer.status === 404) authorize("s3:ListBucket", `arn:aws:s3:::${bucket}`);
      return answer;
    }
    const write = this.lastWrite.then(() => this.write(call));
    this.lastWrite = write.catch(() => undefined);
    return write;
  }

  private async write({ method, url, headers, body }: Call): Promise<Answer> {
    const current = await this.forward("HEAD", url);
    const exists = current.status === 200;
    if (headers["if-none-match"] === "*" && exists) throw new Refusal(412, "PreconditionFailed");
    if (headers["if-match"] && !exists) throw new Refusal(404, "NoSuchKey");
    if (headers["if-match"] && headers["if-match"] !== current.headers?.etag)
      throw new Refusal(412, "PreconditionFailed");
    return this.forward(method, url, new Uint8Array(body));
  }

  private async forward(method: string, url: URL, body?: Uint8Array<ArrayBuffer>): Promise<Answer> {
    const response = await this.moto.call("s3", url.pathname, { method, ...(body && { body }) });
    const etag = response.headers.get("etag");
    return { status: response.status, headers: etag ? { etag } : {}, body: Buffer.from(await response.arrayBuffer()) };
  }
}
