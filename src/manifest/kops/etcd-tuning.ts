import * as z from "zod";
import { durationOfAtLeast, matching, quantity } from "../scalars.js";

/** The settings of one of `spec.etcdClusters`, besides its members. */
export const etcdTuning = {
  cpuRequest: quantity.optional().describe("The CPU that each member's pod requests. Default: 100m."),
  memoryRequest: quantity.optional().describe("The memory that each member's pod requests. Default: 100Mi."),
  heartbeatInterval: durationOfAtLeast("1ms")
    .optional()
    .describe("How often the leader is heard from. Default: 100ms."),
  leaderElectionTimeout: durationOfAtLeast("5ms")
    .optional()
    .describe("How long members wait for it before they elect another. Default: 1s."),
  manager: z
    .object({
      backupInterval: durationOfAtLeast("1m")
        .optional()
        .describe("For main, the same as spec.keelson.etcd.backup.interval. Events are not backed up."),
      backupRetentionDays: z
        .int()
        .positive()
        .optional()
        .describe("For main, the same as spec.keelson.etcd.backup.retention, in days."),
      env: z
        .array(
          z.object({
            name: matching(/^\w+$/, "a variable's name", "Write it like ETCD_QUOTA_BACKEND_BYTES.").describe(
              "ETCD_ and the name of one of etcd's flags.",
            ),
            value: z.string().optional().describe("The flag's value."),
          }),
        )
        .optional()
        .describe("etcd's flags, as variables."),
      listenMetricsURLs: z
        .array(matching(/^http:\/\/[\d.a-z]+:\d+$/, "a metrics URL", "Write it like http://0.0.0.0:8081."))
        .optional()
        .describe("Where else each member serves its metrics. The port is opened to the cluster's machines."),
    })
    .optional(),
};
