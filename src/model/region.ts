import { sortedSet } from "../base/order.js";
import type { CloudProfile, Context } from "./cloud.js";

/** On a private cloud, whose operator names the zones. Its manifests need state no region, and a group no zone. */
export function hasSiteZones(profile: CloudProfile): boolean {
  return profile.regionOf(profile.exampleZone) === "";
}

/** The one region that the subnets' zones lie in. */
export function resolveRegion({ spec, place, cloud: { profile }, problems }: Context): string {
  const found = spec.subnets.flatMap(({ zone, region, id }, index) => {
    const at = place.at("subnets", index, "zone");
    if (zone === undefined && profile.subnetSpan === "region") {
      const regionAt = place.at("subnets", index, "region");
      if (region !== undefined && profile.isRegion(region)) return [{ region, at: regionAt }];
      if (region === undefined && hasSiteZones(profile)) return [];
      const message = region === undefined ? "a subnet needs a region" : `${region} is not a region of ${profile.name}`;
      problems.error(regionAt, message, `Give one such as ${profile.regionOf(profile.exampleZone)}.`);
      return [];
    }
    if (zone === undefined) {
      if (id === undefined) problems.error(at, "a new subnet needs a zone", `Add one, such as ${profile.exampleZone}.`);
      return region === undefined ? [] : [{ region, at }];
    }
    const own = profile.regionOf(zone);
    if (own === undefined) {
      const fault = profile.isRegion(zone) ? "is a region, not a zone" : `is not a zone of ${profile.name}`;
      problems.error(at, `${zone} ${fault}`, `Zones look like ${profile.exampleZone}.`);
      return [];
    }
    if (own === "") return region === undefined ? [] : [{ region, at }];
    if (region !== undefined && region !== own) {
      problems.error(place.at("subnets", index, "region"), `${zone} is not in region ${region}`, `Write ${own}.`);
    }
    return [{ region: own, at }];
  });

  const regions = sortedSet(found.map(({ region }) => region));
  const stray = found.find(({ region }) => region !== found[0]?.region);
  if (stray) {
    problems.error(
      stray.at,
      `the zones lie in several regions: ${regions.join(", ")}`,
      "Keep a cluster in one region.",
    );
  }
  const isZonal = profile.subnetSpan === "zone";
  if (spec.subnets.every(({ zone, id }) => isZonal && zone === undefined && id !== undefined)) {
    problems.error(place.at("subnets"), "no subnet with a zone is listed", "Add a subnet, or give each its zone.");
  }
  return regions[0] ?? "";
}
