import { knownAddons } from "../../manifest/kops/addons.js";
import type { Addon, Chart } from "../addons/types.js";
import { imageSettingsOf } from "../host/containerd-config.js";
import type { Topology } from "../topology.js";
import { kubeadmImages } from "./kubeadm.js";
import { imagesIn, qualified, relocated } from "./references.js";

export interface Pull {
  /** What machines ask for. */
  readonly image: string;
  /** Where to copy it from. The same as `image` unless that is a copy. */
  readonly source: string;
}

/** Why a list may be incomplete. */
export interface Gap {
  readonly message: string;
  readonly remedy: string;
}

export interface ImageList {
  readonly pulls: readonly Pull[];
  readonly gaps: readonly Gap[];
}

/** Every image that the cluster's machines pull for what Keelson installs. One may be listed twice. */
export function imagesOf(topology: Topology): ImageList {
  const { addons, backup, hosts, kubeadm } = topology;
  const own = kubeadmImages(topology);
  const moved = (source: string): Pull => ({ image: relocated(source, hosts.registry), source });
  const hooks = Object.values(hosts.groups).flatMap(({ units }) => units?.hooks ?? []);
  const upstream = [
    ...hooks.flatMap(({ source }) => source ?? []),
    ...addons.upstreamImages,
    ...(backup?.jobs.upstreamImages ?? []),
  ];
  const sources = new Map([...own.pulls, ...upstream.map(moved)].map((pull) => [pull.image, pull.source]));
  const traced = (image: string): Pull => ({
    image: qualified(image),
    source: qualified(sources.get(image) ?? image),
  });

  const sandboxes = Object.values(hosts.groups).map(
    ({ containerd }) => containerd && imageSettingsOf(containerd).sandboxImage,
  );
  const objects = [
    ...addons.installed.map(({ objects, amends }) => [objects, amends?.objects]),
    ...addons.custom.map(({ objects }) => objects),
  ];
  const named = [
    ...sandboxes.flatMap((image) => image ?? []),
    ...hooks.flatMap(({ source }) => (source === null ? [] : moved(source).image)),
    ...imagesIn([objects, backup?.jobs, kubeadm.podPatches]),
  ];
  const charts = addons.installed.map(imagesOfChart);
  return {
    pulls: [...own.pulls, ...named.map(traced), ...charts.flatMap(({ images }) => images.map(moved))],
    gaps: [
      ...own.gaps,
      ...(sandboxes.includes(null) ? [OWN_SANDBOX] : []),
      ...charts.flatMap(({ gaps }) => gaps),
      ...addons.custom.flatMap(({ name, chart }) =>
        chart ? gapOf(chart, `the chart of ${name} chooses its own images`) : [],
      ),
    ],
  };
}

const OWN_SANDBOX: Gap = {
  message: "a containerd that Keelson does not configure chooses its own sandbox image",
  remedy: "See containerd config dump on such a machine.",
};

function imagesOfChart({ name, version, chart }: Addon): { images: string[]; gaps: Gap[] } {
  if (!chart) return { images: [], gaps: [] };
  const tags = Object.entries(knownAddons.get(name)?.chart?.images(version, { ...chart.values[0] }) ?? {});
  const untagged = tags.filter(([, tag]) => tag === undefined).map(([repository]) => repository);
  const messages = [
    ...(untagged.length > 0
      ? [`${name} ${version} also pulls ${untagged.join(", ")}, with a tag that its chart chooses`]
      : []),
    ...(chart.values.length > 1 ? [`the values written for ${name} may add or change images`] : []),
  ];
  return {
    images: tags.flatMap(([repository, tag]) => (tag === undefined ? [] : `${repository}:${tag}`)),
    gaps: messages.map((message) => gapOf(chart, message)),
  };
}

function gapOf({ repository, name, version }: Chart, message: string): Gap {
  const from = repository.startsWith("oci:") ? `${repository}/${name}` : `${name} --repo ${repository}`;
  return { message, remedy: `See helm template ${from} --version ${version}, with any values of yours.` };
}
