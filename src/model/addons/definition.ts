import type * as z from "zod";
import type { Place } from "../../base/problems.js";
import { isRecord } from "../../base/record.js";
import { minorOf } from "../../catalog/kubernetes.js";
import type { Effects } from "../../manifest/effects.js";
import type { Context } from "../cloud.js";
import type { Harm, Meaning } from "../meanings.js";
import type { Infrastructure, Topology, Traffic } from "../topology.js";
import type { ChartPatch, ObjectList } from "./objects.js";
import type { Addon, SignIn } from "./types.js";

/**
 * All of an add-on. One that runs anywhere is listed in `addons/index.ts`. One that calls a cloud is listed in that
 * cloud's profile, and has `Permissions` in that cloud's terms. `Settings` is what its manifest field holds.
 */
export type AddonDefinition<Permissions = unknown, Settings = unknown> = Parts<Permissions, Settings> &
  (
    | { readonly install: NetworkPlugin<Settings>; readonly field: Field<Settings, "spec.networking"> }
    | { readonly install: Always | WhenNeeded | OnRequest; readonly field: Field<Settings> | null }
  );

/** An add-on that calls no cloud. */
export type PortableAddon<Settings = unknown> = AddonDefinition<never, Settings>;

interface Parts<Permissions, Settings> {
  /** Its key under `spec.keelson.addons`. */
  readonly name: string;
  readonly description: string;
  readonly releases: Releases;
  /** Null when it calls no cloud, or with a credential that is the same without it. */
  readonly permissions: Permissions | null;
  /** What its field says beyond a plain switch: on, off, or that the user installs it. */
  switchedBy?(settings: Partial<Settings>, isWritten: boolean): boolean | "user" | undefined;
  /** The version that its field asks for, without a leading `v`. */
  versionIn?(settings: Partial<Settings>): string | undefined;
  /** Reports what is wrong with its settings, if it is installed. */
  check?(input: AddonInput<Settings>): void;
  /** They are applied before the chart, except for custom resources. */
  objects(input: AddonInput<Settings>): ObjectList;
  readonly chart: ChartDefinition<Settings> | null;
  /** See `Addon`. */
  readonly servingCertificate?: string;
  amends?(input: AddonInput<Settings>): Addon["amends"];
  /** The ports on a master's own address that its pods serve. Nodes accept everything from within the cluster. */
  ports?(input: AddonInput<Settings>): readonly MasterPort[];
  /** What its cloud's permissions and resources depend on, if that is more than its settings. */
  facts?(input: AddonInput<Settings>): object;
  /** The port on which its pod on each master authenticates the API server's tokens. */
  readonly tokenWebhookPort?: number;
  /** Whom it lets sign in. */
  signIns?(input: AddonInput<Settings>): readonly SignIn[];
  /** What changing a field of its objects can do, by the kind and then the dotted path. */
  readonly objectMeanings?: readonly Meaning[];
  /** For a review: what follows from uninstalling it, beyond the loss of what it does. */
  readonly removal?: Harm;
  /** For a DNS server: the address that kubelets give pods in place of CoreDNS's. */
  clusterDns?(input: AddonInput<Settings>): string;
  /** Whether it sends pods to the API's internal name, which the cluster's DNS must then know. */
  needsApiName?(input: AddonInput<Settings>): boolean;
}

export interface MasterPort extends Traffic {
  /** `masters` is for a webhook, which only API servers call. */
  readonly from: "masters" | "cluster";
}

export interface AddonInput<Settings = unknown> {
  readonly context: Context;
  readonly cluster: Infrastructure;
  /** Without a leading `v`. */
  readonly version: string;
  /** What is written in its field. */
  readonly settings: Partial<Settings>;
  /** The place of its field, or of its entry in `spec.keelson.addons` if it has none. */
  readonly place: Place;
  /** Where to pull an image from, given upstream's name for it. Every image goes through this. */
  image(upstream: string): string;
  /** Whether the cluster has that add-on, be it from Keelson or from the user. */
  has(addon: string): boolean;
}

/** The add-on's own part of a Cluster's schema. */
export interface Field<Settings = unknown, Parent = FieldParent> {
  readonly parent: Parent;
  readonly key: string;
  readonly schema: z.ZodType<Settings>;
  /** What changing each field within it can do. */
  readonly effects: Effects;
}

export type FieldParent = "spec" | `spec.${"authentication" | "cloudConfig" | "keelson" | "kubeDNS" | "networking"}`;

interface Always {
  readonly when: "always";
  /** What goes wrong if the user turns it off. Null when that needs no warning. */
  readonly without: string | null;
}

interface WhenNeeded {
  readonly when: "needed";
  /** `isNeeded` in words, for the reference. */
  readonly condition: string;
  isNeeded(cluster: Infrastructure, context: Context): boolean;
  readonly without: string | null;
}

/** It is off until the cluster or its platform switches it on. */
interface OnRequest {
  readonly when: "requested";
  /** The path under `spec` of kOps' own switch, if there is one. */
  readonly switch: string | null;
  /** A sentence that says how to switch it on, where `switchedBy` decides. */
  readonly remedy?: string;
}

/** It is installed when its field is the one under `spec.networking`. */
interface NetworkPlugin<Settings> {
  readonly when: "networking";
  routing(settings: Partial<Settings>): "overlay" | "cloud-addresses";
  /** What an overlay's agents send each other. Routed pods get every port but etcd's. */
  ports(settings: Partial<Settings>): readonly Traffic[];
  /** With cloud addresses: a machine takes whole prefixes, so its interfaces do not limit its pods. */
  assignsPrefixes?(settings: Partial<Settings>): boolean;
  /** For one that can do kube-proxy's work. The paths are among its chart's values. */
  readonly replacesKubeProxy?: {
    /** kOps' field that sets the rest. */
    readonly field: string;
    readonly switch: string;
    readonly on: string;
    /** Each is a way to tell it where the API is, since it can no longer use the API's Service. */
    readonly apiServer: readonly [string, ...string[]];
  };
}

export interface Releases {
  /** The repository whose release tags these are. */
  readonly source: string;
  /** The chart's version, or else the image's, for each Kubernetes minor from `since` on. Newest first. */
  readonly versions: readonly [Release, ...Release[]];
  /** For each of its minor versions, the oldest and newest Kubernetes minor that its makers test it with. */
  readonly tested?: Readonly<Record<string, readonly [oldest: number, newest: number]>>;
  /** Its makers support an upgrade only to the next minor version. */
  readonly movesOneMinor?: true;
}

interface Release {
  readonly since: number;
  readonly version: string;
}

interface ChartDefinition<Settings> {
  readonly repository: string;
  readonly name: string;
  /** What the repository puts before a version. */
  readonly versionPrefix: "v" | "";
  readonly namespace: string;
  /** The chart of the same repository and version that holds its CRDs: itself, for a crds folder. Null for templates. */
  crdChart?(version: string): string | null;
  values(input: AddonInput<Settings>): ChartValues;
  /** What the chart runs with those values, and what its operator then starts. */
  images(version: string, values: ChartValues): ImageTags;
  /** For what the chart has no value. */
  patches?(input: AddonInput<Settings>): readonly ChartPatch[];
  /** What changing a value can do, by its dotted path, with the chart's defaults. A review judges no other value. */
  readonly meanings: readonly Meaning[];
}

export type ChartValues = Readonly<Record<string, unknown>>;

/** Tags by repository. Undefined where the chart chooses one that is not known here. */
export type ImageTags = Readonly<Record<string, string | undefined>>;

/** The oldest release also serves any older Kubernetes. */
export function defaultVersion({ versions: [newest, ...older] }: Releases, kubernetesVersion: string): string {
  const minor = minorOf(kubernetesVersion);
  return older.reduce((chosen, next) => (chosen.since > minor ? next : chosen), newest).version;
}

export function installedAmong<T extends AddonDefinition>(
  addons: readonly T[],
  { addons: { installed } }: Pick<Topology, "addons">,
): { addon: T; facts: object }[] {
  return addons.flatMap((addon) =>
    installed.filter(({ name }) => name === addon.name).map(({ facts = {} }) => ({ addon, facts })),
  );
}

/** Undefined when neither switch is set. A platform only switches on, so a false is the cluster's own, and wins. */
export function isRequested(name: string, kopsSwitch: string | null, { spec }: Context): boolean | undefined {
  const switches = [spec.keelson?.addons?.[name]?.enabled, kopsSwitch && valueAt(spec, kopsSwitch.split("."))];
  return switches.includes(false) ? false : switches.includes(true) || undefined;
}

/** The add-on's field, which has passed its schema. */
export function writtenField(
  { name, field }: AddonDefinition,
  { spec, place }: Context,
): Pick<AddonInput, "settings" | "place"> & { readonly isWritten: boolean } {
  if (!field) return { settings: {}, isWritten: false, place: place.at("keelson", "addons", name) };
  const path = [...field.parent.split(".").slice(1), field.key];
  const settings = valueAt(spec, path);
  return { settings: settings ?? {}, isWritten: settings !== undefined, place: place.at(...path) };
}

function valueAt(root: unknown, path: readonly string[]): unknown {
  return path.reduce((value, key) => (isRecord(value) ? value[key] : undefined), root);
}
