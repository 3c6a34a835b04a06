import type { Place } from "../base/problems.js";
import type { Placed } from "../manifest/cluster-manifest.js";
import type { InstanceGroupSpec } from "../manifest/kops/instance-group.js";
import type { Context } from "./cloud.js";
import type { Amount, Role, RollingUpdate } from "./topology.js";

const ONE_AT_A_TIME = { maxSurge: { count: 0 }, maxUnavailable: { count: 1 } } as const;

export function resolveRollingUpdate(context: Context, role: Role, group: Placed<InstanceGroupSpec>): RollingUpdate {
  const own = group.value.rollingUpdate ?? {};
  const { maxSurge = 1, maxUnavailable, drainAndTerminate = true } = { ...context.spec.rollingUpdate, ...own };
  if (role === "master") {
    if (!isNone(own.maxSurge ?? 0)) {
      const message = "a master cannot surge, since only one instance can hold its address and volumes";
      context.problems.error(group.place.at("rollingUpdate", "maxSurge"), message, "Remove this field.");
    }
    return { ...ONE_AT_A_TIME, drainAndTerminate };
  }
  if (context.cloud.profile.standaloneMachines) {
    warnOfPace(context, group.place, own);
    return { ...ONE_AT_A_TIME, drainAndTerminate };
  }
  const unavailable = maxUnavailable ?? (isNone(maxSurge) ? 1 : 0);
  if (drainAndTerminate && isNone(maxSurge) && isNone(unavailable)) {
    const { place } = own.maxUnavailable === undefined ? context : group;
    const message = "with maxSurge also 0, no machine could ever be replaced";
    context.problems.error(place.at("rollingUpdate", "maxUnavailable"), message, "Raise one of the two.");
  }
  return { maxSurge: amountOf(maxSurge), maxUnavailable: amountOf(unavailable), drainAndTerminate };
}

/** Standalone machines are deleted and made again under their own names, so only one pace is possible. */
export function warnOfPace({ cloud, problems }: Context, at: Place, written: InstanceGroupSpec["rollingUpdate"]): void {
  const { maxSurge = 0, maxUnavailable = 1 } = written ?? {};
  const message = `machines on ${cloud.profile.title} are replaced one at a time, without surge`;
  if (!isNone(maxSurge)) problems.warn(at.at("rollingUpdate", "maxSurge"), message, "Remove this field.");
  if (String(maxUnavailable) !== "1")
    problems.warn(at.at("rollingUpdate", "maxUnavailable"), message, "Remove this field.");
}

function isNone(written: number | string): boolean {
  return Number.parseInt(String(written), 10) === 0;
}

function amountOf(written: number | string): Amount {
  const number = Number.parseInt(String(written), 10);
  return number > 0 && String(written).endsWith("%") ? { percent: number } : { count: number };
}
