import * as z from "zod";
import { labels } from "../scalars.js";

export const API_VERSION = "kops.k8s.io/v1alpha2";
export const CLUSTER_LABEL = "kops.k8s.io/cluster";
export const GROUP_LABEL = "kops.k8s.io/instancegroup";

export const apiVersion = z.enum([API_VERSION, "kops/v1alpha2"]);

/** Metadata that kOps adds to what it prints. It does not affect the cluster, so it causes no warning. */
export const objectMeta = {
  labels: labels.optional().describe(`${CLUSTER_LABEL} names the cluster that an object belongs to.`),
  annotations: labels
    .optional()
    .describe("Annotations for your own tools. Keelson reads only kOps' openstack.kops.io/ ones, on a group."),
  creationTimestamp: z.string().optional().describe("Written by kOps. On a Cluster, see keelson.refuseKopsStore."),
  generation: z.int().optional().describe("Written by kOps, and ignored."),
};
