import * as z from "zod";
import { matching } from "../scalars.js";
import { inLowerCase, lowerCase, spelt } from "../spelling.js";
import { arn } from "./aws-ids.js";

const account = {
  name: matching(
    /^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$/,
    "a service account's name",
    "Use lower-case letters, digits, dots and hyphens. Only the namespace may have a wildcard.",
  ).describe("The Kubernetes service account."),
  namespace: matching(
    /^[a-z0-9*]([a-z0-9*-]{0,61}[a-z0-9*])?$/,
    "a namespace",
    "Use at most 63 lower-case letters, digits and hyphens, and * for any text.",
  ).describe("Its namespace. * matches any text."),
};

export const serviceAccountIssuerDiscovery = z
  .object({
    discoveryStore: spelt(z.string(), (url) => url.replace(/^\w+:/, lowerCase))
      .optional()
      .describe("The URL of a public bucket's folder, where masters publish the keys that verify pods' tokens."),
    enableAWSOIDCProvider: z.boolean().optional().describe("Creates the IAM OIDC provider that trusts those tokens."),
    additionalAudiences: z
      .array(z.string().min(1).max(255))
      .optional()
      .describe("Audiences that the provider accepts besides amazonaws.com, such as sts.amazonaws.com."),
  })
  .describe("Lets the cloud verify service accounts' tokens: IAM roles for service accounts (IRSA), or federation.");

/** Under `spec.iam`. */
export const serviceAccountIam = {
  useServiceAccountExternalPermissions: z
    .boolean()
    .optional()
    .describe("Gives each add-on a role of its own, and takes those permissions from the machines. Default: false."),
  serviceAccountExternalPermissions: z
    .array(
      z.object({
        ...account,
        aws: z
          .object({
            policyARNs: z
              .array(arn("an IAM policy", "iam", "policy/"))
              .optional()
              .describe("The ARNs of managed IAM policies to attach to its role."),
            inlinePolicy: z.string().optional().describe("A JSON list of IAM statements for its role."),
          })
          .optional(),
      }),
    )
    .optional()
    .describe("An IAM role for each of these service accounts."),
};

/** Under `spec.keelson.google`. */
export const serviceAccountPermissions = z
  .array(
    z.object({
      ...account,
      roles: z
        .array(
          matching(
            /^((projects|organizations)\/[\w.:-]+\/)?roles\/[\w.]+$/,
            "an IAM role",
            "Write it like roles/storage.objectViewer.",
          ),
        )
        .describe("The IAM roles that it gets."),
      bucket: matching(/^[a-z0-9][a-z0-9._-]{1,220}[a-z0-9]$/, "a bucket's name", "Give the name alone, without gs://.")
        .optional()
        .describe("The bucket on which it gets them. Default: the whole project."),
    }),
  )
  .describe("IAM roles for Kubernetes service accounts, through workload identity federation.");

/** Under `spec.keelson`. */
export const discoveryBucket = z.object({
  create: z
    .boolean()
    .optional()
    .describe("Creates the bucket of discoveryStore, and lets anyone read its two documents. Default: false."),
  region: inLowerCase(z.string()).optional().describe("The region of an existing one. Default: the cluster's."),
});
