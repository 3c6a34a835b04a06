import { parseDuration } from "../../base/go-values.js";
import { sortedSet } from "../../base/order.js";
import { helmRelease } from "../../catalog/programs.js";
import { addonAccess } from "../access.js";
import type { Context } from "../cloud.js";
import { mirrored } from "../host/programs.js";
import type { Hosts } from "../host/types.js";
import { imagesIn, relocated } from "../images/references.js";
import type { AccessRule, Infrastructure } from "../topology.js";
import { coreDnsSettings } from "./coredns.js";
import { resolveCustomAddons } from "./custom.js";
import { type AddonDefinition, type AddonInput, defaultVersion, writtenField } from "./definition.js";
import { CLUSTER_VALUES, checkDeployValues, roleValueName } from "./deploy-values.js";
import { selectAddons } from "./selection.js";
import type { Addon, Addons } from "./types.js";

const DEFAULT_ENFORCE_INTERVAL = "5m";

export interface ResolvedAddons {
  readonly addons: Addons;
  /** The firewall rules that they need. */
  readonly access: readonly AccessRule[];
}

export function resolveAddons(context: Context, cluster: Infrastructure, hosts: Hosts): ResolvedAddons {
  const { spec, place, problems } = context;
  const { registry, fileRepository } = hosts;
  const { addons: written = {}, customAddons, addonEnforceInterval = DEFAULT_ENFORCE_INTERVAL } = spec.keelson ?? {};
  const { installed: selected, leftToUser } = selectAddons(context, cluster);
  const { workloadIdentity } = cluster;
  const ofIdentity = workloadIdentity
    ? [...workloadIdentity.accounts.map(roleValueName), ...(context.cloud.profile.workloadIdentity?.values ?? [])]
    : [];
  const known = [...CLUSTER_VALUES, ...ofIdentity];
  checkDeployValues({ addons: written, customAddons }, known, place.at("keelson"), problems);

  const upstream: string[] = [];
  const image = (name: string): string => {
    upstream.push(name);
    return relocated(name, registry);
  };
  const has = (name: string): boolean => leftToUser.includes(name) || selected.some((addon) => addon.name === name);
  const installed: Addon[] = [];
  const access: AccessRule[] = [];
  let dnsCacheAddress: string | null = null;
  let needsApiName = false;
  for (const addon of selected) {
    const field = writtenField(addon, context);
    const input = { context, cluster, version: versionOf(addon, field, context, cluster), image, has, ...field };
    installed.push(resolveAddon(addon, input));
    access.push(...addonAccess(addon.name, addon.ports?.(input) ?? [], cluster));
    dnsCacheAddress ??= addon.clusterDns?.(input) ?? null;
    needsApiName ||= addon.needsApiName?.(input) ?? false;
  }

  installed.push(...coreDnsSettings(context, cluster, needsApiName));
  const custom = resolveCustomAddons(context, installed, registry);
  const seconds = Math.ceil(parseDuration(addonEnforceInterval) ?? 0);
  const isEnforced = seconds > 0 && [...installed, ...custom].some(({ applied }) => applied === "always");
  const [tokenWebhookPort] = selected.flatMap((addon) => addon.tokenWebhookPort ?? []);
  const objects = customAddons?.map((addon) => addon.objects);
  const addons: Addons = {
    installed,
    custom,
    ...(leftToUser.length > 0 && { leftToUser }),
    enforceSeconds: isEnforced ? seconds : null,
    ...(tokenWebhookPort && { tokenWebhookPort }),
    dnsCacheAddress,
    upstreamImages: registry === null ? [] : sortedSet([...upstream, ...imagesIn(objects)]),
    helm: helmDownloads(fileRepository),
  };
  return { addons, access };
}

function versionOf(
  addon: AddonDefinition,
  { settings, place }: Pick<AddonInput, "settings" | "place">,
  { spec, problems }: Context,
  { kubernetesVersion }: Infrastructure,
): string {
  const pinned = spec.keelson?.addons?.[addon.name]?.version?.replace(/^v/, "");
  const inField = addon.versionIn?.(settings);
  if (pinned !== undefined && inField !== undefined && pinned !== inField) {
    const message = `spec.keelson.addons.${addon.name}.version is ${pinned}, and that is what is installed`;
    problems.warn(place.at("version"), message, "Keep one of the two.");
  }
  return pinned ?? inField ?? defaultVersion(addon.releases, kubernetesVersion);
}

function resolveAddon(addon: AddonDefinition, input: AddonInput): Addon {
  const { name, chart, servingCertificate } = addon;
  const { context, version } = input;
  const { ensure, values } = context.spec.keelson?.addons?.[name] ?? {};
  addon.check?.(input);
  const amends = addon.amends?.(input);
  const facts = addon.facts?.(input) ?? (addon.permissions ? input.settings : {});
  if (values && !chart) {
    const at = context.place.at("keelson", "addons", name, "values");
    context.problems.error(at, `${name} is not a chart, so it takes no values`, "Remove them.");
  }
  return {
    name,
    version,
    applied: ensure === undefined ? "on-change" : ensure ? "always" : "once",
    objects: addon.objects(input),
    chart: chart && {
      repository: (context.spec.keelson?.chartMirror ?? chart.repository).replace(/\/+$/, ""),
      name: chart.name,
      version: chart.versionPrefix + version,
      namespace: chart.namespace,
      crdChart: chart.crdChart?.(version) ?? null,
      values: values ? [chart.values(input), values] : [chart.values(input)],
      patches: chart.patches?.(input) ?? [],
    },
    ...(Object.keys(facts).length > 0 && { facts }),
    ...(addon.signIns && { signIns: addon.signIns(input) }),
    ...(servingCertificate && { servingCertificate }),
    ...(amends && { amends }),
  };
}

function helmDownloads(fileRepository: Hosts["fileRepository"]): Addons["helm"] {
  const { site, version } = helmRelease;
  return Object.fromEntries(
    Object.entries(helmRelease.sha256).map(([architecture, sha256]) => [
      architecture,
      { url: mirrored(`${site}/helm-v${version}-linux-${architecture}.tar.gz`, fileRepository), sha256 },
    ]),
  );
}
