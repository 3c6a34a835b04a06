import type { Graph } from "../../graph/graph.js";
import { SECRET_SHAPE, secretInputsOf } from "../../graph/secrets.js";
import type { PrintedBlock } from "./arguments.js";

/** A sensitive variable for each of the graph's secret inputs, by name. Undefined if it has none. */
export function variableBlocks(graph: Graph): Record<string, PrintedBlock> | undefined {
  const blocks = secretInputsOf(graph).map(({ name, description }) => {
    const validation = {
      condition: `\${can(regex("${SECRET_SHAPE.pattern}", var.${name}))}`,
      error_message: `The value is empty, or has a character that no token has. ${SECRET_SHAPE.remedy}`,
    };
    return [name, { description, type: "string", sensitive: true, validation: [validation] }] as const;
  });
  return blocks.length > 0 ? Object.fromEntries(blocks) : undefined;
}
