import type { Handle } from "../../../graph/builder.js";
import type { Text } from "../../../graph/value.js";
import type { Boot } from "../../boot.js";
import { nameWithin } from "../../google/names.js";
import type { GoogleScope } from "../../google/stack.js";
import { found } from "../../stack.js";
import { isAutoscaled } from "../addons/cluster-autoscaler.js";
import type { GceGroup, GceStack } from "../facts.js";
import { named, UNIQUE } from "../tags.js";
import type { Identity } from "./identity.js";
import type { Network } from "./network.js";
import type { Slot } from "./slots.js";
import { addTemplate } from "./template.js";

export interface Foundation {
  readonly network: Network;
  readonly identity: Identity;
  readonly firewall: readonly Handle[];
  readonly boot: Boot<GoogleScope>;
}

/** An instance's name is the base name and five more characters. It is also its host name and its Node's name. */
const BASE_NAME_LENGTH = 40;

/**
 * A new template applies only to new instances. A replacement keeps the old instance's name, and starts once that is
 * deleted.
 */
const UPDATE_POLICY = {
  type: "OPPORTUNISTIC",
  minimalAction: "REPLACE",
  replacementMethod: "RECREATE",
  maxSurgeFixed: 0,
  maxUnavailableFixed: 1,
};

/**
 * Adds a group's instance template and a managed instance group in each of its zones, and returns the instance groups.
 */
export function addInstanceGroups(
  stack: GceStack,
  scope: GoogleScope,
  foundation: Foundation,
  group: GceGroup,
  slot?: Slot,
): Text[] {
  const { topology } = stack;
  const { network, identity, firewall, boot } = foundation;
  const { email, grants } = found(identity.accounts, group.role);
  const { userData, objects } = boot.ofGroup(scope, group);
  const subnetwork = found(network.subnets, group.subnets[0]).id;
  const instanceTemplate = addTemplate(stack, scope, group, { subnetwork, email, userData, slot });

  // The template must not depend on these, since Terraform would propagate its create_before_destroy to them.
  const options = { ...UNIQUE, dependsOn: [...objects, ...grants, ...firewall, ...network.nat] };
  const ignoreChanges = isAutoscaled(group) ? (["targetSize"] as const) : [];
  return Object.entries(group.cloudFacts.sizes).map(([zone, targetSize]) => {
    const args = {
      ...named(topology, group.name, zone),
      zone,
      baseInstanceName: nameWithin(BASE_NAME_LENGTH, topology.name, group.name, zone),
      targetSize,
      version: [{ instanceTemplate }],
      updatePolicy: UPDATE_POLICY,
    };
    return scope
      .resource("google_compute_instance_group_manager", [group.name, zone], args, { ...options, ignoreChanges })
      .ref("instanceGroup");
  });
}
