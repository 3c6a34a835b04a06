import * as z from "zod";

const count = z.int().nonnegative();

export const warmPool = z
  .object({
    minSize: count.optional().describe("The fewest stopped instances to keep. Default: 0."),
    maxSize: count
      .optional()
      .describe("The most instances, running and stopped together. 0 means no pool. Default: the group's maxSize."),
    enableLifecycleHook: z
      .boolean()
      .optional()
      .describe("Keeps an instance from being stopped before its software is installed. Default: false."),
    lifecycleHookTimeout: z
      .int()
      .min(30)
      .max(7200)
      .optional()
      .describe("The seconds after which an instance that is not prepared is replaced. Default: 600."),
  })
  .optional()
  .describe("Prepared, stopped instances from which a node group grows quickly. A group's overrides the cluster's.");
