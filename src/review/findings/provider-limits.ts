import { listed } from "../../base/listed.js";
import { groupBy } from "../../base/order.js";
import type { Name } from "../../providers/resource-spec.js";
import { items } from "../../providers/values.js";
import type { Declaration } from "../plan/configuration.js";
import { keptArguments } from "../plan/resource.js";
import { nameOf, specOf } from "../roles.js";
import type { Finding } from "../types.js";
import {
  type Comparison,
  danger,
  destroyed,
  destroys,
  nameReader,
  resourcesOf,
  type Side,
  warning,
} from "./comparison.js";

/** Edits that a provider accepts, but does not or cannot carry out. */
export function judgeProviderLimits(comparison: Comparison): Finding[] {
  return [...ignoredRemovals(comparison), ...stallingUpdates(comparison), ...caveatsOf(comparison)];
}

export function judgeUnknownTypes({ changes }: Comparison): Finding[] {
  const unknown = changes.filter(({ type }) => specOf(type) === undefined);
  return [...groupBy(unknown, ({ type }) => type)].map(([type, some]) => {
    const addresses = listed(some.map(({ address }) => address));
    const message = `Keelson does not know this resource type, so it cannot judge the change to ${addresses}. Read the real plan with care.`;
    return danger("not-compared", type, message);
  });
}

function ignoredRemovals(comparison: Comparison): Finding[] {
  const { before, after, changes } = comparison;
  const rebuilt = new Set(changes.filter(destroys).map(({ address }) => address));
  const namesOf = nameReader(comparison);
  return resourcesOf(after).flatMap((resource) => {
    const { address } = resource;
    const old = before?.configuration?.resources.get(address);
    const kept = old && !rebuilt.has(address) ? keptBy(old, resource) : [];
    if (kept.length === 0) return [];
    return warning(
      "edit-ignored",
      subjectOf(namesOf(address)),
      `Removing ${listed(kept)} will not take effect: the provider keeps what ${address} has. Write the value that you want instead, or replace the resource.`,
    );
  });
}

function keptBy(old: Declaration, { type, arguments: wanted, lifecycle }: Declaration): string[] {
  return keptArguments(type, old.arguments, wanted).filter(
    (path) => !specOf(type)?.plan.superseded?.includes(path) && !lifecycle.ignoreChanges.includes(path),
  );
}

/** An etcd volume is named as `data-loss` names it. */
function subjectOf([first = "cluster", member]: Name): string {
  return member && first.startsWith("etcd-") ? `${member}.${first}` : first;
}

function stallingUpdates(comparison: Comparison): Finding[] {
  const { before, after, changes } = comparison;
  const lostSubnets = destroyed(comparison, "subnet");
  return changes
    .filter(({ action }) => action === "update")
    .flatMap(({ type, address }) =>
      Object.entries(specOf(type)?.plan.stallsOnRemoval ?? {}).flatMap(([argument, cost]) => {
        const membersOn = (side: Side | null): string[] =>
          items(side?.configuration?.resources.get(address)?.arguments[argument]).map((item) => JSON.stringify(item));
        const isLost = (member: string): boolean =>
          !membersOn(after).includes(member) || lostSubnets.some((subnet) => member.includes(`{${subnet.address}.`));
        if (!membersOn(before).some(isLost)) return [];
        const message = `An entry of ${argument} is removed or replaced, but the plan is only an update, so the apply may stall or be refused. Replace the resource instead: with Terraform, add -replace=${address}. ${cost}`;
        return warning("apply-may-fail", nameOf(address)[0] ?? "cluster", message);
      }),
    );
}

/** One for all the resources that it concerns. A resource that is replaced for another reason simply gets the new value. */
function caveatsOf({ changes }: Comparison): Finding[] {
  const caveats = changes.flatMap((change) => {
    const edited = change.action === "update" ? change.arguments : change.forcedBy;
    return Object.entries(specOf(change.type)?.plan.caveats ?? {}).flatMap(([argument, caveat]) =>
      edited.includes(argument) ? caveat : [],
    );
  });
  return [...new Set(caveats)].map(({ rule, subject, message }) => warning(rule, subject, message));
}
