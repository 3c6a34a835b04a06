import { listed } from "../../../base/listed.js";
import { groupBy, sortedSet } from "../../../base/order.js";
import type { Harm } from "../../../model/meanings.js";
import type { Topology } from "../../../model/topology.js";
import { sentences } from "../../../review/findings/wording.js";
import type { Finding } from "../../../review/types.js";

/** A finding in the making. Those of one severity, rule and subject become one finding. */
export interface Concern extends Pick<Harm, "severity" | "rule"> {
  readonly subject: string;
  /** Sentences. For a `not-judged` warning, only the name of what changes. */
  readonly text: string;
  /** The keys and names that a manifest may have for it. */
  readonly settings: readonly string[];
  /** The groups that it applies to, unless that is all of them. */
  readonly groups?: readonly string[];
}

/** `event` is a clause that says what changes. */
export function concern(harm: Harm, subject: string, event: string, settings: readonly string[] = []): Concern {
  const { severity, rule, consequence } = harm;
  return { severity, rule, subject, text: `${event}. ${consequence}`, settings };
}

export function grave(rule: Harm["rule"], consequence: string): Harm {
  return { severity: "danger", rule, consequence };
}

export function mild(rule: Harm["rule"], consequence: string): Harm {
  return { severity: "warning", rule, consequence };
}

export function unjudged(subject: string, name: string, settings: readonly string[]): Concern {
  return { severity: "warning", rule: "not-judged", subject, text: name, settings };
}

/**
 * Judges each group against its old self. A new group is judged against every old one of its role, and what one of
 * those had already is not reported, so that copying or renaming a group raises nothing.
 */
export function byGroup(
  old: Topology,
  next: Topology,
  judge: (was: string | null, now: string) => Concern[],
): Concern[] {
  const keyOf = ({ rule, subject, settings }: Concern): string => JSON.stringify([rule, subject, settings]);
  const found = next.groups.flatMap(({ name, role }) => {
    const peers = old.groups.filter((group) => group.role === role).map((group) => group.name);
    const [first = null, ...others] = peers.includes(name) ? [name] : peers;
    let concerns = judge(first, name);
    for (const was of others) {
      const shared = new Set(concerns.length > 0 ? judge(was, name).map(keyOf) : []);
      concerns = concerns.filter((one) => shared.has(keyOf(one)));
    }
    return concerns.map((one) => ({ one, name }));
  });
  const members = next.groups.filter(({ role }) => role !== "bastion");
  return [...groupBy(found, ({ one }) => keyOf(one) + one.text).values()].flatMap((same) => {
    const groups = sortedSet(same.map(({ name }) => name));
    const isEverywhere = members.every(({ name }) => groups.includes(name));
    return same.slice(0, 1).map(({ one }) => (isEverywhere ? one : { ...one, groups }));
  });
}

export function findingsOf(concerns: readonly Concern[]): Finding[] {
  const merged = groupBy(concerns, ({ severity, rule, subject }) => `${severity} ${rule} ${subject}`);
  return [...merged.values()].flatMap((same) =>
    same.slice(0, 1).map(({ severity, rule, subject }): Finding => {
      if (rule !== "not-judged") return { severity, rule, subject, message: spelledOut(same) };
      const names = sortedSet(same.map(({ text }) => text));
      const message =
        severity === "warning" ? `The review did not judge the change to ${listed(names)}.` : spelledOut(same);
      return { severity, rule, subject, message, settings: sortedSet(same.flatMap(({ settings }) => settings)) };
    }),
  );
}

const MOST_SPELLED_OUT = 4;

function spelledOut(concerns: readonly Concern[]): string {
  const texts = concerns.map(({ text, groups }) => (groups ? `${text} This applies to ${listed(groups)}.` : text));
  const distinct = [...new Set(texts)];
  const rest = distinct.length - MOST_SPELLED_OUT;
  return sentences(...distinct.slice(0, MOST_SPELLED_OUT), rest > 0 && `The change has ${rest} more of this kind.`);
}
