import { portableAddons } from "../../addons/index.js";
import type { CloudProfile, Context } from "../cloud.js";
import type { Infrastructure } from "../topology.js";
import { type AddonDefinition, isRequested, writtenField } from "./definition.js";

export interface Selection {
  /** In the order in which they are applied. */
  readonly installed: readonly AddonDefinition[];
  readonly leftToUser: readonly string[];
}

/** Decides which built-in add-ons a cluster gets, and warns of what the user loses by one that is off. */
export function selectAddons(context: Context, cluster: Infrastructure): Selection {
  const { spec, place, cloud, problems } = context;
  const available = addonsOn(cloud.profile).filter((addon) => suits(addon, cluster, context));
  for (const name of Object.keys(spec.keelson?.addons ?? {})) {
    if (available.some((addon) => addon.name === name)) continue;
    const remedy = "Remove it. The cloud, spec.networking and GPU groups choose the add-ons.";
    problems.warn(place.at("keelson", "addons", name), `this cluster does not run ${name}`, remedy);
  }
  const states = available.map((addon) => ({ addon, state: stateOf(addon, context) }));
  return {
    installed: states.flatMap(({ addon, state }) => (state === true ? [addon] : [])),
    leftToUser: states.flatMap(({ addon, state }) => (state === "user" ? addon.name : [])),
  };
}

/** A cloud's own version of a portable add-on takes its place. Optional ones go last, since they need the others. */
export function addonsOn({ addons: own }: CloudProfile): AddonDefinition[] {
  const portable = portableAddons.map((addon) => own.find(({ name }) => name === addon.name) ?? addon);
  const isOptional = ({ install }: AddonDefinition): boolean => install.when === "requested";
  const others = own.filter((addon) => !portable.includes(addon));
  return [...others.filter((addon) => !isOptional(addon)), ...portable, ...others.filter(isOptional)];
}

function suits({ install, field }: AddonDefinition, cluster: Infrastructure, context: Context): boolean {
  if (install.when === "networking") return field?.key === cluster.podNetwork.plugin;
  return install.when !== "needed" || install.isNeeded(cluster, context);
}

/** An add-on that the cluster needs is never uninstalled by a switch, since its user may be taking it over. */
function stateOf(addon: AddonDefinition, context: Context): boolean | "user" {
  const { name, install } = addon;
  const { enabled, ensure, values } = context.spec.keelson?.addons?.[name] ?? {};
  const at = context.place.at("keelson", "addons", name);
  const { settings, isWritten, place } = writtenField(addon, context);
  const byField = addon.switchedBy?.(settings, isWritten);
  if (install.when !== "requested") {
    const without = install.when === "networking" ? "nodes are not Ready" : install.without;
    const remedy = "Install it yourself once the API answers, with any permissions in additionalPolicies.";
    if (enabled === false && without) context.problems.warn(at.at("enabled"), `without ${name}, ${without}`, remedy);
    return enabled === false || byField === false || byField === "user" ? "user" : true;
  }

  const requested = isRequested(name, install.switch, context);
  if (requested === false || byField === false) return false;
  if (requested ?? byField) return byField ?? true;
  if (ensure !== undefined || values) {
    context.problems.warn(at, `${name} is off, so this has no effect`, "Add enabled: true, or remove it.");
  }
  // A field with no switch of its own may look like one. A platform's setting has one place, so a fleet is warned once.
  const [first] = Object.keys(settings);
  if (install.switch === null && first !== undefined) {
    const message = `the add-on ${name} is off, so these settings have no effect`;
    context.problems.warn(place.at(first), message, install.remedy ?? "Switch it on, or remove them.");
  }
  return false;
}
