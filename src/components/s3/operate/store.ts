import { GetObjectCommand, PutObjectCommand, type S3Client, S3ServiceException } from "@aws-sdk/client-s3";
import { InputError, Place } from "../../../base/problems.js";
import { causeOf } from "../../../operate/cause.js";
import type { Store } from "../../../operate/store.js";

// For every cloud whose object storage has S3's API.

export interface Bucket {
  readonly client: S3Client;
  readonly Bucket: string;
  readonly ExpectedBucketOwner?: string | undefined;
}

export interface S3Store extends Pick<Store, "caller" | "whyEmpty" | "close"> {
  readonly prefix: string;
  bucketOf(key: string): Bucket;
  /** What to do about an error with that code. Undefined if the cloud has nothing particular to advise. */
  remedyFor(code: string, access: "read" | "write", key: string): string | undefined;
}

export function s3Store({ prefix, bucketOf, remedyFor, caller, whyEmpty, close }: S3Store): Store {
  const url = (key: string): string => `s3://${bucketOf(key).Bucket}/${prefix}${key}`;

  async function read(key: string): Promise<string | undefined> {
    const { client, ...bucket } = bucketOf(key);
    try {
      const { Body } = await client.send(new GetObjectCommand({ ...bucket, Key: prefix + key }));
      return (await Body?.transformToString()) ?? "";
    } catch (error) {
      const code = codeOf(error);
      if (code === "NoSuchKey" || code === "NoSuchBucket") return undefined;
      throw InputError.at(
        Place.ofOption(url(key)),
        `${code === "AccessDenied" ? `${caller} may not read this` : "cannot be read"}: ${causeOf(error)}`,
        remedyFor(code, "read", key) ?? "Check your connection and credentials, and try again.",
      );
    }
  }

  async function write(key: string, Body: string): Promise<void> {
    const { client, ...bucket } = bucketOf(key);
    try {
      await client.send(new PutObjectCommand({ ...bucket, Key: prefix + key, Body }));
    } catch (error) {
      const remedy = remedyFor(codeOf(error), "write", key) ?? "Check your connection, and try again.";
      throw InputError.at(Place.ofOption(url(key)), `cannot be written: ${causeOf(error)}`, remedy);
    }
  }

  return { caller, url, read, write, whyEmpty, close };
}

/** Empty if the service did not answer. */
export function codeOf(error: unknown): string {
  return error instanceof S3ServiceException ? error.name : "";
}
