import type { ProviderReview } from "../resource-spec.js";
import { DIGITALOCEAN_RESOURCES } from "./resources.js";

export const review: ProviderReview = {
  resources: DIGITALOCEAN_RESOURCES,
  escalates: ({ actions }) => actions.includes("*"),
  // The caller's token decides the team.
  target: () => ({ account: undefined, identity: undefined }),
  grantsName: "permissions on a Spaces bucket",
  ruleNotes: {
    "access-widened":
      "On DigitalOcean, a Spaces key with full access counts as an escalation, and the store's protection is its buckets' private ACL. The scopes of the cluster's API token are not visible to Keelson.",
    "volume-unencrypted":
      "DigitalOcean encrypts every volume. A droplet's own disk cannot be encrypted, and is not reported.",
    "ranges-overlap":
      "On DigitalOcean, no two VPCs of a team may overlap, so all new VPCs are compared. Acknowledge this for clusters of different teams.",
  },
};
