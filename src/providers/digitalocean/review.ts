import type { ProviderReview } from "../resource-spec.js";
import { DIGITALOCEAN_RESOURCES } from "./resources.js";

export const review: ProviderReview = {
  resources: DIGITALOCEAN_RESOURCES,
  escalates: () => false,
  target: () => ({ account: undefined, identity: undefined }),
};
