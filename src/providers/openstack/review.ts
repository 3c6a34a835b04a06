import type { ProviderReview } from "../resource-spec.js";
import { OPENSTACK_RESOURCES } from "./resources.js";

export const review: ProviderReview = {
  resources: OPENSTACK_RESOURCES,
  escalates: ({ actions }) => actions.some((action) => action === "*" || /^identity:(?!GET|HEAD)/.test(action)),
  // The credentials in clouds.yaml or OS_* decide both.
  target: () => ({ account: undefined, identity: undefined }),
  grantsName: "access rules",
  ruleNotes: {
    "access-widened":
      "On OpenStack, an application credential can escalate if it has no access rules, or one that writes to Keystone. The store's protection is that its container has no ACL.",
    "volume-unencrypted": "On OpenStack a volume's type decides that, and Keelson cannot see it.",
    "subnet-too-small": "OpenStack takes at least 4 addresses of each subnet.",
    "too-many-routes": "A Neutron router takes 30 routes unless the site allows more.",
  },
};
