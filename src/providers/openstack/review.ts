import type { ProviderReview } from "../resource-spec.js";
import { OPENSTACK_RESOURCES } from "./resources.js";

export const review: ProviderReview = {
  resources: OPENSTACK_RESOURCES,
  escalates: () => false,
  target: () => ({ account: undefined, identity: undefined }),
};
