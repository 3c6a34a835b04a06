import type { Topology } from "../../model/topology.js";

export interface DigitalOceanFacts {
  /** Null for a cluster without a key, or one whose key is already in the account. */
  readonly newSshKey: { readonly name: string; readonly publicKey: string } | null;
}

export type DigitalOceanTopology = Topology<DigitalOceanFacts, null>;
