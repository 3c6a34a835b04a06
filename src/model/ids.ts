import type { Place } from "../base/problems.js";
import type { Context, IdShape } from "./cloud.js";

/** Only the prefix is checked, since the rest differs between older and newer IDs. */
export function prefixed(what: string, prefix: string): IdShape {
  return { pattern: new RegExp(`^${prefix}-[\\w-]+$`), what, remedy: `Give an ID that starts with ${prefix}-.` };
}

/** Checks the IDs of existing resources against the cloud's formats. */
export function checkIds({ spec, place, manifest, cloud: { profile }, problems }: Context): void {
  const check = (id: string | undefined, shape: IdShape | undefined, at: Place, kind: string): void => {
    if (id === undefined || shape?.pattern.test(id)) return;
    if (shape) problems.error(at, `${JSON.stringify(id)} is not ${shape.what}`, shape.remedy);
    else problems.error(at, `Keelson cannot use ${kind} on ${profile.title}`, `Remove ${JSON.stringify(id)}.`);
  };

  check(spec.networkID, profile.ids.network, place.at("networkID"), "an existing network");
  for (const [index, { id }] of spec.subnets.entries()) {
    check(id, profile.ids.subnet, place.at("subnets", index, "id"), "an existing subnet");
  }
  for (const group of manifest.groups) {
    for (const [index, id] of (group.value.spec.additionalSecurityGroups ?? []).entries()) {
      const at = group.place.at("spec", "additionalSecurityGroups", index);
      check(id, profile.ids.securityGroup, at, "an existing security group");
    }
  }
  for (const field of ["kubernetesApiAccess", "sshAccess", "nodePortAccess"] as const) {
    for (const [index, source] of (spec[field] ?? []).entries()) {
      if (!source.includes("/")) check(source, profile.ids.prefixList, place.at(field, index), "a prefix list");
    }
  }
}
