import type { Scope } from "../../graph/builder.js";
import type { Topology } from "../../model/topology.js";
import type { DigitaloceanLookups, DigitaloceanResources } from "../../providers/digitalocean/resource-types.js";
import { GraphStack } from "../stack.js";

/** The shared model says all that this cloud needs, so it has no facts of its own. */
export type DigitalOceanFacts = Record<string, never>;
export type DigitalOceanTopology = Topology<DigitalOceanFacts, null>;

export type DigitalOceanScope = Scope<DigitaloceanResources, DigitaloceanLookups>;

export class DigitalOceanStack extends GraphStack<DigitaloceanResources, DigitaloceanLookups> {
  constructor(readonly topology: DigitalOceanTopology) {
    super(topology.name);
  }
}

/** For a resource whose old and new form cannot exist together. */
export const UNIQUE = { deleteBeforeReplace: true } as const;
