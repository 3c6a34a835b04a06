import { listed } from "../../../base/listed.js";
import { sortedSet } from "../../../base/order.js";
import type { Declaration } from "../../plan/configuration.js";
import { specOf } from "../../roles.js";
import type { Finding } from "../../types.js";
import { type Comparison, danger, nameReader, resourcesOf, type Side, warning } from "../comparison.js";
import { contextOf, keepsStore } from "./grants.js";

/** Changes that widen access without saying to whom or to what, so that they fit neither access table. */
export function judgeSafeguards(comparison: Comparison): Finding[] {
  return [lostGuards, exposedMetadata, attachedFirewalls, changedBoundaries].flatMap((judge) => judge(comparison));
}

function lostGuards(comparison: Comparison): Finding[] {
  const guardsOn = (side: Side | null): string[] =>
    resourcesOf(side).flatMap(
      (resource) => specOf(resource.type)?.guards?.(resource.arguments, contextOf(resource, side)) ?? [],
    );
  const kept = guardsOn(comparison.after);
  const lost = sortedSet(guardsOn(comparison.before).filter((guard) => !kept.includes(guard)));
  if (lost.length === 0 || !keepsStore(comparison)) return [];
  const message = `The bucket that holds the cluster's keys loses ${listed(lost)}, so a policy or an ACL can expose it. Keep the protection on.`;
  return [danger("access-widened", "store", message)];
}

function attachedFirewalls({ before, after }: Comparison): Finding[] {
  const attachedTo = (resource: Declaration | undefined): readonly string[] =>
    (resource && specOf(resource.type)?.existingFirewalls?.(resource.arguments)) ?? [];
  const attached = resourcesOf(after).flatMap((resource) => {
    const known = attachedTo(before?.configuration?.resources.get(resource.address));
    return attachedTo(resource).filter((id) => !known.includes(id));
  });
  const message = `This attaches ${listed(sortedSet(attached))}, whose rules Keelson cannot see. Read them.`;
  return attached.length > 0 ? [warning("access-widened", "security-groups", message)] : [];
}

function changedBoundaries({ before, after }: Comparison): Finding[] {
  const boundaries = resourcesOf(before).flatMap(({ type, address, arguments: was }) => {
    const argument = specOf(type)?.boundaryArgument;
    const now = after?.configuration?.resources.get(address)?.arguments;
    return now && argument && was[argument] !== undefined && now[argument] !== was[argument] ? [now[argument]] : [];
  });
  if (boundaries.includes(undefined)) {
    const message = "The roles lose their permissions boundary, so nothing caps what their policies allow.";
    return [danger("access-widened", "permissions-boundary", message)];
  }
  const message =
    "The roles get another permissions boundary, which may allow more or less. Keelson cannot see into it.";
  return boundaries.length > 0 ? [warning("access-widened", "permissions-boundary", message)] : [];
}

/** A new group may be as exposed as one that is there already, but a renamed one must not slip through. */
function exposedMetadata(comparison: Comparison): Finding[] {
  const exposuresOf = ({ type, arguments: args }: Declaration): readonly string[] =>
    specOf(type)?.metadataExposures?.(args) ?? [];
  const { before, after } = comparison;
  const usual = sortedSet(resourcesOf(before).flatMap(exposuresOf));
  const namesOf = nameReader(comparison);
  return resourcesOf(after).flatMap((resource) => {
    const old = before?.configuration?.resources.get(resource.address);
    const known = old ? exposuresOf(old) : usual;
    const exposures = exposuresOf(resource).filter((exposure) => !known.includes(exposure));
    if (exposures.length === 0) return [];
    const message = `The machines' cloud credentials are less protected: ${listed(exposures)}. Keep the default.`;
    return danger("access-widened", namesOf(resource.address)[0] ?? "metadata", message);
  });
}
